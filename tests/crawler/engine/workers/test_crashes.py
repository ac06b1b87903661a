"""Faults in sitecomb itself. A dependency of the wrong version is what brings them about here."""

import pytest

from crawler.engine.workers.crashes import describe_crash
from tests.support.shared import ROOT
from tests.support.site import page, star

OLD_PARSER = """
from selectolax import lexbor
real = lexbor.LexborHTMLParser
class Parser(real):
    def __init__(self, html, **options):
        if isinstance(html, bytes) and b"unlucky" in html:
            raise TypeError("unexpected keyword argument 'scripting'")
        super().__init__(html, **options)
lexbor.LexborHTMLParser = Parser
"""


def installed(tmp_path, code):
    """The environment in which every process runs `code` first."""
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "sitecustomize.py").write_text(code)
    return {"PYTHONPATH": f"{tmp_path / 'lib'}:{ROOT}"}


def test_a_crash_is_told_once_and_the_pages_keep_their_grace(serve, sitecomb, tmp_path):
    site = serve(star(5))
    sitecomb.crawl(site)
    before = sitecomb.dates()
    site.routes["/p1"] = site.routes["/p2"] = page(text="unlucky")
    result = sitecomb.crawl(site, "--quiet", "--json", env=installed(tmp_path, OLD_PARSER))
    (line,) = result.err.splitlines()
    assert line.startswith(f"error: sitecomb itself failed on 2 pages, such as {site.origin}/p")
    assert "TypeError: unexpected keyword argument 'scripting', in crawler.page." in line
    assert line.removeprefix("error: ") in result.json["warnings"]
    assert sitecomb.dates() == before


def test_a_worker_that_cannot_start_says_why_once(serve, sitecomb, tmp_path):
    code = "import sys\nif '-P' in sys.orig_argv: sys.modules['aiohttp'] = None"
    site = serve(star(30))
    site.routes["/p29"] = page(delay=2)
    result = sitecomb.crawl(site, "--quiet", "--workers", 2, env=installed(tmp_path, code))
    (line,) = result.err.splitlines()
    assert "Cannot start a worker process (ModuleNotFoundError: import of aiohttp" in line
    assert len(sitecomb.listed()) == 31


@pytest.mark.parametrize(
    ("error", "text"),
    [
        (ValueError("bad header: Bearer hunter2"), "ValueError"),
        (KeyError("hunter2"), "KeyError"),
        (OSError(2, "No such file", "/hunter2"), "FileNotFoundError: No such file"),
        (NameError("name 'x' is not defined\nhunter2"), "NameError: name 'x' is not defined"),
    ],
)
def test_only_a_message_about_code_is_quoted(error, text):
    assert describe_crash(error) == text
