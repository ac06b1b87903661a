import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from crawler.api.imports import import_files, open_for_import
from crawler.audit.tables.note import current_note
from crawler.model import DAY
from crawler.store.notes import CrawlNote
from tests.support.access_logs import line
from tests.support.audited import found, prose, sound
from tests.support.command import Sitecomb
from tests.support.site import Site

EXPECTED = {"bot-never-fetched", "bot-change-unseen", "crawl-budget-wasted"}
NOW = int(time.time())
AGES = {"/edited": 12, "/just-edited": 2, "/just-made": 3, "/blog/a": 90, "/blog/b": 80}
PAGES = ["/", "/undated", *AGES]


def date(days_ago, form="%Y-%m-%d"):
    return time.strftime(form, time.gmtime(NOW - days_ago * DAY))


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    routes = {"/": sound("home", *PAGES), "/undated": sound("undated")}
    for path, age in AGES.items():
        modified = date(age, "%a, %d %b %Y %H:%M:%S GMT")
        routes[path] = sound(path, headers={"Last-Modified": modified})
    site, command = Site(routes), Sitecomb(tmp_path_factory.mktemp("crawled"))
    command("crawl", site.url, "--state", "state.db", "--audit")
    site.close()
    command.close()
    return command.state, site.origin


@pytest.fixture
def audit(crawled, tmp_path):
    """The findings as a plain SQLite shows them after an import, and what was not checked."""

    def run(lines):
        state, log = shutil.copy(crawled[0], tmp_path / "state.db"), tmp_path / "log"
        log.write_text("".join(lines))
        with open_for_import(state) as store:
            import_files(store, store.load(CrawlNote), [log], {})
            unchecked = current_note(store).unchecked.keys() & EXPECTED
        with closing(sqlite3.connect(state)) as sql:
            rows = sql.execute("SELECT check_id, subject, detail FROM v_findings").fetchall()
        hits = {(c, s.removeprefix(crawled[1])): detail for c, s, detail in rows if c in EXPECTED}
        return hits, unchecked

    return run


def daily(target, days=range(1, 21), **more):
    return [line(target, NOW - day * DAY, **more) for day in days]


def test_findings_name_the_period_and_spare_what_is_too_new(audit):
    lines = daily("/") + daily("/edited", [15]) + daily("/just-edited", [15])
    lines += [each for n in range(3) for each in daily(f"/shop?colour={n}")]
    hits, unchecked = audit(lines)
    logs = f"the logs of 20 days from {date(20)} to {date(1)}"
    assert hits == {
        ("bot-never-fetched", "/blog/"): f"2 pages here have no visit in {logs}",
        ("bot-never-fetched", "/undated"): f"No visit in {logs}",
        ("bot-change-unseen", "/edited"): (
            f"Changed on {date(12)}, and last fetched on {date(15)}, by {logs}"
        ),
        ("crawl-budget-wasted", "/shop?colour"): (
            f"73% of the bots' 82 visits in {logs}: 60 Not met by the crawl"
        ),
    }
    assert not unchecked


def test_an_ordinary_log_gives_no_findings(audit):
    lines = [each for path in PAGES for each in daily(path)] + daily("/old", status=301)
    lines += 5 * (daily("/robots.txt", status=404) + daily("/app.css?v=3") + daily("/api/cart"))
    lines += 5 * daily("/mended-long-ago?x=1", range(50, 70))
    assert audit(lines) == ({}, set())


def test_without_logs_nothing_is_checked(audit):
    assert audit([]) == ({}, EXPECTED)


def test_logs_from_before_the_pages_blame_none(audit):
    assert audit(daily("/", range(400, 420))) == ({}, {"bot-never-fetched", "bot-change-unseen"})


def test_a_change_that_a_crawl_dated_may_have_come_before_the_visit(serve, sitecomb):
    site = serve({path: sound(path, "/a", "/b") for path in ("/", "/a", "/b")})
    command = "crawl", site.url, "--state", "state.db"
    sitecomb(*command, days_later=-20)
    for path in ("/a", "/b"):
        site.routes[path] = sound(path, "/a", "/b", text=f"{prose(path)} {prose(f'{path}2', 30)}")
    sitecomb(*command, days_later=-10)
    lines = daily("/") + daily("/a", [25]) + daily("/b", [15])
    (sitecomb.folder / "log").write_text("".join(lines))
    sitecomb("import", "log", "--state", "state.db")
    assert found(sitecomb.state, site.origin)["bot-change-unseen"].keys() == {"/a"}
