import os
import ssl
import subprocess
import sys

import trustme

from tests.support.shared import ROOT
from tests.support.site import page

PROGRAM = """
import asyncio, os, sys
import crawler

before = dict(os.environ)
crawler.crawl(sys.argv[1], out="out", state="state.db", workers=1)
assert dict(os.environ) == before

import aiohttp

async def status():
    async with aiohttp.request("GET", sys.argv[1]) as response:
        return response.status

print(asyncio.run(status()))
"""


def test_a_program_that_crawls_keeps_its_environment_and_its_trust(serve, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    site = serve({"/": page()}, tls=context)
    env = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    env |= {"PYTHONPATH": str(ROOT), "SSL_CERT_FILE": "ca.pem", "XDG_STATE_HOME": str(tmp_path)}
    command = sys.executable, "-c", PROGRAM, site.url
    result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert result.stdout == "200\n", result.stderr
