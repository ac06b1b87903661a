"""Starts the installed app, and has it serve its page and crawl a site."""

import json
import re
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

browser = build_opener(HTTPCookieProcessor(), ProxyHandler({}))


def ask(url, content=None):
    body = None if content is None else json.dumps(content).encode()
    return browser.open(Request(url, body, {"Content-Type": "application/json"})).read().decode()


def try_app(first_address, site):
    origin = first_address.partition("/?")[0]
    assets = re.findall(r'(?:src|href)="(sitecomb-files/[^"]+)"', ask(first_address))
    assert "sitecomb-files/scripts/api.js" in assets, assets
    assert all(ask(f"{origin}/{each}") for each in assets)
    name = json.loads(ask(f"{origin}/api/sites", {"url": site}))["name"]
    api = f"{origin}/api/sites/{name}"
    ask(f"{api}/crawl", {})
    deadline = time.monotonic() + 120
    while json.loads(ask(f"{api}/crawl"))["is_running"]:
        assert time.monotonic() < deadline
        time.sleep(0.2)
    assert json.loads(ask(f"{api}/summary"))["verdicts"]["listed"] == 1
    assert "The only page" in ask(f"{api}/urls.csv?columns=title")


root = Path("one-page")
root.mkdir()
(root / "index.html").write_text("<title>The only page</title><p>Hello")
server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root))
threading.Thread(target=server.serve_forever, daemon=True).start()
command = [sys.argv[1], "ui", "sites", "--no-browser"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
    try:
        try_app(app.stdout.readline().strip(), f"http://127.0.0.1:{server.server_port}/")
    finally:
        app.terminate()
