import asyncio
import logging
import os
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from json import loads
from pathlib import Path

import pytest

import crawler
from tests.support.command import read_sitemap, wait_until
from tests.support.shared import ROOT
from tests.support.site import Reply, page, redirect, star

NOINDEX = '<meta name="robots" content="noindex">'


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "xdg"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def shop(serve):
    links = "/a", "/hidden", "/old", "/gone"
    routes = {"/a": page("/b", title="A"), "/b": page(title="B"), "/hidden": page(head=NOINDEX)}
    return serve({"/": page(*links), "/old": redirect("/a"), **routes})


@pytest.fixture
def stalling(serve):
    """A site whose last page answers only once `site.go_on` is set."""
    site = serve(star(5))
    site.go_on = threading.Event()
    site.routes["/p4"] = lambda _: site.go_on.wait(30) and page(title="Last")
    yield site
    site.go_on.set()


def assert_resumes(site):
    assert not Path("out/sitemap.xml").exists()
    site.go_on.set()
    site.forget()
    assert crawler.crawl(site.url, out="out", state="state.db").listed == 6
    assert (site.hits["/p0"], site.hits["/p4"]) == (0, 1)


def python(code, *arguments):
    return subprocess.Popen(
        [sys.executable, "-c", code, *arguments],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_the_library_gives_what_the_command_does(shop, sitecomb):
    printed = sitecomb.crawl(shop, "--json", "--seed", "/nope", "--extract", "top=h1").json
    result = crawler.crawl(shop.url, out=Path("lib"), seed=("/nope",), extract={"top": "h1"})
    assert Path("lib/sitemap.xml").read_bytes() == sitecomb.sitemap.read_bytes()
    own = {"seconds": result.seconds, "state": result.state}
    printed["files"][0]["path"] = "lib/sitemap.xml"
    assert list(result.as_dict().items()) == list((printed | own).items())
    assert (result.outcome, result.listed, len(result.warnings)) == ("published", 3, 1)
    for value, name in (result, "listed"), (result.files[0], "urls"), (result.audit, "errors"):
        with pytest.raises(AttributeError, match="immutable"):
            setattr(value, name, 0)

    with crawler.open_crawl(result.state) as crawl:
        for name in ("pages", "links", "findings"):
            lines = sitecomb("export", name, "--format", "jsonl", "--state", result.state).out
            rows = [row.as_dict() for row in getattr(crawl, name)()]
            assert rows == list(map(loads, lines.splitlines())) != []
        assert {each.url: each.verdict for each in crawl.pages()}[f"{shop.url}hidden"] == "noindex"
        why = sitecomb("why", "/b", "--state", result.state, "--json").json
        assert crawl.why("/b").as_dict() == why
        assert crawl.why("/b").path == [shop.url, f"{shop.url}a", f"{shop.url}b"]
        assert (crawl.why("/never").met, crawl.why("/never").verdict) == (False, None)
    with pytest.raises(crawler.UsageError, match="inside its `with"):
        next(crawl.pages())
    with pytest.raises(sqlite3.IntegrityError, match="own"), crawler.open_crawl(result.state):
        raise sqlite3.IntegrityError("the caller's own")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"max_url": 5}, "Did you mean 'max_urls'?"),
        ({"max_url": None}, "Did you mean 'max_urls'?"),
        ({"max_urls": -1}, "max_urls: -1 will not do"),
        ({"max_urls": True}, "max_urls: True will not do"),
        ({"gzip": "yes"}, "gzip: 'yes' will not do"),
        ({"exclude": [b"/a"]}, "exclude: b'/a' will not do"),
        ({"exclude": "re:("}, "not a valid regular expression"),
        ({"seeds": Path("nope.txt")}, "no file nope.txt"),
        ({"log_file": "."}, "cannot write ."),
        ({"progress": True}, "progress: True will not do"),
        ({"url": None}, "Name the site"),
    ],
)
def test_a_wrong_setting_is_refused_before_any_request(shop, settings, message):
    with pytest.raises(crawler.UsageError) as caught:
        crawler.crawl(**{"url": shop.url} | settings)
    assert message in str(caught.value)
    assert not shop.requests


def test_python_values_stand_for_those_of_the_config():
    folder = Path("example.org")
    folder.mkdir()
    for name in ("index", "a", "b"):
        (folder / f"{name}.html").write_text(page("a.html", "b.html", title=name).body)
    result = crawler.crawl(
        folder,
        public_url="https://example.com",
        out="out",
        format=("xml", "txt"),
        exclude={"/b.html"},
        max_time=timedelta(minutes=1),
        max_depth=None,
    )
    assert [file.path for file in result.files] == ["out/sitemap.xml", "out/sitemap.txt"]
    assert list(read_sitemap(Path("out/sitemap.xml"))) == [result.site, f"{result.site}a.html"]


def test_a_held_back_run_returns_and_a_failed_one_raises(serve):
    site = serve(star(4))
    files = {"out": "out", "log_file": "log", "metrics_file": "prom", "retries": 0}
    crawler.crawl(site.url, **files)
    site.routes = star(1)
    result = crawler.crawl(site.url, **files)
    assert (result.outcome, result.exit_code, result.removed) == ("held_back", 3, 3)
    site.routes["/robots.txt"] = Reply(status=500)
    with pytest.raises(crawler.SitecombError, match="HTTP 500"):
        crawler.crawl(site.url, **files)
    assert f'sitecomb_exit_code{{site="{site.url}"}} 1\n' in Path("prom").read_text()
    assert all(each in Path("log").read_text() for each in ("5 listed", "held_back", "HTTP 500"))
    with pytest.raises(crawler.UsageError, match="no state file"), crawler.open_crawl("nope.db"):
        pass


@pytest.mark.parametrize("level", [logging.WARNING, logging.CRITICAL])
def test_crawls_at_once_keep_their_own_warnings_at_any_log_level(serve, caplog, level):
    caplog.set_level(level)
    caplog.handler.setLevel(logging.NOTSET)
    both = threading.Barrier(2, timeout=30)
    sites = [serve({"/": page("/a"), "/a": lambda _: (both.wait(), page())[1]}) for _ in "01"]

    def crawl(n):
        return crawler.crawl(sites[n].url, out=f"out{n}", seed=f"/missing{n}")

    with ThreadPoolExecutor() as pool:
        for n, result in enumerate(pool.map(crawl, range(2))):
            assert [f"/missing{n}" in warning for warning in result.warnings] == [True]
    assert len(caplog.records) == (2 if level == logging.WARNING else 0)


def test_it_prints_nothing_and_leaves_the_process_as_it_was(serve):
    site, engine = serve(star(3)), serve(fallback=Reply())
    site.routes["/"].headers["Set-Cookie"] = "a,b(c=1"  # of which aiohttp complains
    site.routes["/list.txt"] = Reply("{origin}/missing", headers={"Content-Type": "text/plain"})
    code = """if True:
        import asyncio, gc, logging, os, signal, sys, crawler
        assert "asyncio" in sys.modules and "msgspec" not in sys.modules
        def process():
            loggers = logging.root, logging.getLogger("crawler")
            return (
                [(each.level, each.propagate, each.handlers[:]) for each in loggers],
                logging.lastResort.filters[:], gc.get_threshold(), gc.get_freeze_count(),
                [signal.getsignal(each) for each in signal.valid_signals()], dict(os.environ),
            )
        async def notebook():
            before = process()
            crawler.crawl(sys.argv[1], out="out", exclude="/p1", workers=1)
            result = crawler.crawl(
                sys.argv[1], out="out", seeds=sys.argv[1] + "list.txt", audit=True, json=True,
                indexnow_key="0123456789", indexnow_endpoint=sys.argv[2], on_publish="echo hi",
                workers=1,
            )
            assert (result.listed, result.indexnow_sent, len(result.warnings)) == (4, 1, 1)
            assert process() == before
        asyncio.run(notebook())
    """
    with python(code, site.url, engine.url) as process:
        assert (process.communicate(timeout=60)[0], process.returncode) == ("", 0)


def test_progress_comes_in_the_callers_thread_and_its_exception_stops_the_crawl(stalling):
    seen, error = [], OSError("the caller's own")

    def progress(figures):
        seen.append((threading.current_thread(), figures))
        if figures.done == 5:
            raise error

    with pytest.raises(OSError) as caught:
        crawler.crawl(stalling.url, out="out", state="state.db", progress=progress)
    assert caught.value is error
    assert seen[-1] == (threading.current_thread(), crawler.Progress(5, 1, requests=5))
    assert_resumes(stalling)


def test_nothing_is_published_before_the_last_progress_is_taken(shop):
    def progress(figures):
        if figures.done == 6:
            time.sleep(0.2)
            raise LookupError

    with pytest.raises(LookupError):
        crawler.crawl(shop.url, out="out", progress=progress)
    assert not Path("out/sitemap.xml").exists()


def test_a_cancelled_crawl_frees_its_locks_and_resumes(stalling):
    async def main():
        stalled, files = asyncio.Event(), {"out": "out", "state": "state.db"}

        async def progress(figures):
            if figures.done == 5:
                stalled.set()

        task = asyncio.create_task(crawler.crawl_async(stalling.url, progress=progress, **files))
        await asyncio.wait_for(stalled.wait(), 30)
        with pytest.raises(crawler.LockedError):
            await crawler.crawl_async(stalling.url, **files)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(main())
    assert_resumes(stalling)


def test_the_loop_runs_during_the_hook_and_can_cancel_it(shop):
    async def main():
        hook = "touch started; exec sleep 600"
        task = asyncio.create_task(crawler.crawl_async(shop.url, out="out", on_publish=hook))
        await asyncio.to_thread(wait_until, Path("started").exists)
        task.cancel()
        await asyncio.wait([task], timeout=30)
        assert task.cancelled()
        return await crawler.crawl_async(shop.url, out="out", on_publish="touch again")

    assert asyncio.run(main()).outcome == "unchanged"
    assert Path("again").exists()


def test_ctrl_c_comes_out_as_itself_and_the_crawl_resumes(stalling):
    code = """if True:
        import os, signal, sys, crawler
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def progress(figures):
            if figures.done == 5:
                os.kill(os.getpid(), signal.SIGINT)
        try:
            crawler.crawl(sys.argv[1], out="out", state="state.db", progress=progress)
        except KeyboardInterrupt:
            print("interrupted")
    """
    with python(code, stalling.url) as process:
        assert process.communicate(timeout=60)[0] == "interrupted\n"
    assert_resumes(stalling)
