import os
import sqlite3
from contextlib import closing

import pytest

from tests.support.shared import ROOT
from tests.support.site import page, star


def newer(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


def foreign(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE mine (x)")


def overwritten(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * 8192 + data[16384:])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (newer, "newer sitecomb"),
        (foreign, "not a sitecomb state file"),
        (overwritten, "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (lambda path: path.write_text("my notes " * 99), "damaged"),
    ],
)
def test_a_state_file_that_cannot_be_used_is_named_and_left_alone(serve, sitecomb, spoil, message):
    sitecomb.crawl(site := serve(star(3)))
    spoil(sitecomb.state)
    before = sitecomb.state.read_bytes()
    error = sitecomb.crawl(site, "--fresh", code=2).err
    assert message in error
    assert "state.db" in error
    assert sitecomb.state.read_bytes() == before


def test_the_file_stops_growing_though_the_urls_keep_changing(serve, sitecomb):
    site, sizes = serve(), []
    for night in range(6):
        site.routes = star(150, f"/{night}-{'x' * 150}-")
        site.routes["/p"] = page()
        sitecomb.crawl(site, "--force", days_later=100 * night)
        sizes.append(sitecomb.state.stat().st_size)
    assert sizes[-1] <= 1.05 * sizes[3]


@pytest.mark.parametrize("line", [("crawl", "{}", "--seeds", "{}a.txt"), ("check", "{}", "--live")])
def test_an_old_sqlite_is_named_before_any_request(serve, sitecomb, line):
    site = serve(star(1))
    old = (
        "import sqlite3; sqlite3.sqlite_version_info = 3, 31, 1; sqlite3.sqlite_version = '3.31.1'"
    )
    (sitecomb.folder / "sitecustomize.py").write_text(old)
    env = {"PYTHONPATH": f"{ROOT}{os.pathsep}{sitecomb.folder}"}
    result = sitecomb(*(word.format(site.url) for word in line), env=env, code=1)
    (message,) = result.err.splitlines()
    assert "needs SQLite 3.34" in message
    assert "has 3.31.1" in message
    assert not site.requests
