"""One shop, before and after its exports and a log are imported."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from types import SimpleNamespace

import pytest

import crawler
from tests.crawler.web.conftest import browser  # noqa: F401
from tests.support.command import Sitecomb
from tests.support.site import Reply, Site, page, redirect

NOINDEX = '<meta name="robots" content="noindex">'
REASON = "=Procházeno – <b>neindexováno</b>"
CLICKS = {
    "/": 1200,
    "/tea": 30,
    "/hidden": 20,
    "/copy": 5,
    "/quiet": 0,
    "/sale": 40,
    "/gone": 9,
    "/moved": 8,
    "/astray": 7,
    "/down": 6,
    "/admin/old": 4,
    "/unseen": 0,
}
LOGGED = {"/tea": 200, "/archive": 200, "/app.js": 200, "/.env": 200, "/wp-login.php": 200}
LOGGED |= {"/tea?colour=red": 200, "/guess": 404}
ROUTES = {
    "/robots.txt": Reply("User-agent: *\nDisallow: /admin/"),
    "/": page("/tea", "/cups", "/hidden", "/copy", "/quiet", title="Home"),
    "/tea": page("/", title="Tea"),
    "/cups": page("/", title="Cups"),
    "/hidden": page(head=NOINDEX),
    "/quiet": page(head=NOINDEX, title="Quiet"),
    "/copy": page(head='<link rel="canonical" href="/tea">'),
    "/sale": page("/behind", "/tea", title="Sale"),
    "/behind": page(title="Behind"),
    "/unseen": page(title="Unseen"),
    "/archive": page(title="Archive"),
    "/moved": redirect("/tea", 302),
    "/astray": redirect("/nowhere"),
    "/down": Reply(status=500),
}
UNCHECKED = "not yet requested, so it may be gone or redirect"
EXPECTED = {
    "clicked-broken": {
        "/gone": "9 clicks; HTTP 404 Not Found",
        "/astray": "7 clicks; redirects to /nowhere: HTTP 404 Not Found",
        "/down": "6 clicks; HTTP 500 Internal Server Error",
    },
    "clicked-noindex": {"/hidden": "20 clicks; noindex", "/admin/old": "4 clicks; Blocked"},
    "clicked-canonicalised": {"/copy": "5 clicks; its canonical is /tea"},
    "clicked-unlinked": {"/sale": "40 clicks"},
    "imported-orphan": {"/unseen": "5,000 impressions", "/archive": "1 visit by bots"},
    "not-indexed": {"/cups": REASON},
}


def write_files(folder, origin):
    rows = "".join(f"{origin}{path},{n},5000,1%,3.5\n" for path, n in CLICKS.items())
    with zipfile.ZipFile(folder / "performance.zip", "w") as archive:
        archive.writestr("Stránky.csv", f"Stránky,Prokliky,Zobrazení,CTR,Pozice\n{rows}")
    with zipfile.ZipFile(folder / "indexing.zip", "w") as archive:
        archive.writestr("Tabulka.csv", f"URL,Procházeno\n{origin}/cups,N/A\n{origin}/quiet,N/A")
        archive.writestr("Metadata.csv", f"Vlastnost,Hodnota\nSitemap,Vše\nProblém,{REASON}")
    (folder / "access.log").write_text(
        "".join(
            f'192.0.2.1 - - [02/Mar/2026:10:00:00 +0000] "GET {path} HTTP/1.1" {status} 5 "-"'
            ' "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"\n'
            for path, status in LOGGED.items()
        )
    )
    return "performance.zip", "indexing.zip", "access.log"


def query(state, text):
    with closing(sqlite3.connect(state)) as sql:
        sql.row_factory = sqlite3.Row
        return [dict(row) for row in sql.execute(text)]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    run, site = Sitecomb(tmp_path_factory.mktemp("account")), Site(ROUTES)
    flags = "--audit", "--retries", "0", "--json", "--quiet", "--fail-on", "error"
    shop = SimpleNamespace(run=run, site=site, origin=site.origin, state=run.state)
    shop.first = run.crawl(site, *flags)
    shop.sitemap = run.sitemap.read_bytes()
    shop.plain = shutil.copy(run.state, run.folder / "plain.db")
    shop.said = run("import", *write_files(run.folder, site.origin), "--state", "state.db").out
    shop.imported = shutil.copy(run.state, run.folder / "imported.db")
    known = set(site.hits)
    shop.second = run.crawl(site, *flags)
    shop.new_requests = {path: site.hits[path] for path in site.hits.keys() - known}
    yield shop
    site.close()


def findings(shop, state, check):
    rows = query(state, f"SELECT subject, detail FROM v_findings WHERE check_id = '{check}'")
    return {
        row["subject"].removeprefix(shop.origin): row["detail"].replace(shop.origin, "")
        for row in rows
    }


@pytest.mark.parametrize("check", EXPECTED)
def test_each_check_finds_just_its_pages_and_needs_an_import(shop, check):
    found = findings(shop, shop.state, check)
    assert found.keys() == EXPECTED[check].keys()
    assert all(found[path].startswith(start) for path, start in EXPECTED[check].items())
    ((note,),) = map(
        dict.values, query(shop.plain, "SELECT value FROM notes WHERE name = 'AuditNote'")
    )
    assert check in json.loads(note)["unchecked"]


def test_an_import_brings_the_findings_up_to_date_without_a_crawl(shop):
    assert "12 URLs, 1,329 clicks, 60,000 impressions" in shop.said
    assert findings(shop, shop.imported, "not-indexed") == EXPECTED["not-indexed"]
    assert findings(shop, shop.imported, "clicked-noindex").keys() == {"/hidden"}
    assert findings(shop, shop.imported, "clicked-unlinked")["/sale"] == f"40 clicks; {UNCHECKED}"
    assert findings(shop, shop.imported, "imported-orphan").keys() == {"/unseen", "/archive"}


def test_orphans_are_asked_for_once_and_their_links_and_junk_are_not(shop):
    asked = "/sale", "/gone", "/moved", "/astray", "/nowhere", "/down", "/unseen", "/archive"
    named = {path: n for path, n in shop.new_requests.items() if "sitecomb" not in path}
    assert named == dict.fromkeys(asked, 1)
    rows = query(shop.state, "SELECT depth FROM v_pages WHERE url GLOB '*/[gnd]o*' OR clicks = 40")
    assert rows == [{"depth": None}] * 4


def test_orphans_change_nothing_else_that_a_nightly_job_says_or_publishes(shop):
    assert (shop.second.err, shop.second.json["alerts"]) == ("", [])
    assert shop.second.json["left_out"] == shop.first.json["left_out"]
    assert shop.run.sitemap.read_bytes() == shop.sitemap
    assert query(shop.state, "SELECT * FROM v_timeline") == []
    others = f"""SELECT check_id, subject, detail, source_count FROM v_findings
        WHERE check_id NOT IN {tuple(EXPECTED)} AND check_id NOT GLOB 'bot-*' ORDER BY 1, 2"""
    scores = "SELECT url, link_score, inlinks FROM v_pages WHERE depth NOT NULL ORDER BY 1"
    for same in (others, scores):
        assert query(shop.state, same) == query(shop.plain, same)


@pytest.mark.parametrize(
    ("flags", "asked"),
    [(("--max-orphans", "2"), {"/sale", "/gone"}), (("--max-depth", "0", "--dry-run"), set())],
)
def test_the_most_clicked_go_first_and_a_crawl_that_is_cut_short_checks_none(
    shop, sitecomb, flags, asked
):
    shutil.copy(shop.imported, sitecomb.state)
    shop.site.forget()
    sitecomb.crawl(shop.site, *flags, code=None)
    assert shop.site.hits.keys() & {"/sale", "/gone", "/moved", "/down", "/archive"} == asked


def test_the_export_the_library_and_the_view_agree_and_unknown_is_not_zero(shop):
    keys = "clicks", "impressions", "position", "index_status", "google_visits"
    keys += "google_last_visit", "bing_visits"
    with crawler.open_crawl(shop.state) as crawl:
        pages = {row.url: tuple(getattr(row, key) for key in keys) for row in crawl.pages()}
    view = query(shop.state, "SELECT * FROM v_pages")
    assert pages == {row["url"]: tuple(row[key] for key in keys) for row in view}
    assert pages[f"{shop.origin}/tea"] == (30, 5000, 3.5, None, 1, "2026-03-02T10:00:00Z", None)
    assert pages[f"{shop.origin}/cups"] == (None, None, None, REASON, 0, None, None)
    assert query(shop.plain, "SELECT DISTINCT google_visits AS n FROM v_pages") == [{"n": None}]


def test_why_gives_the_account_of_a_url_that_the_crawl_never_met(shop):
    said = shop.run("why", "/sale", "--state", shop.imported).out
    assert "Search    40 clicks, 5,000 impressions, position 3.5" in said
    assert "Google    no visit in the logs" in said
    assert "Path      none" in shop.run("why", "/gone", "--state", shop.state).out
    with crawler.open_crawl(shop.imported) as crawl:
        archive = crawl.why("/archive")
    assert (archive.met, archive.clicks, archive.bots["google"].visits) == (False, None, 1)


def test_the_report_has_the_columns_only_with_data(shop, browser):  # noqa: F811
    tab = browser.new_page()
    for state, has_data in ((shop.plain, False), (shop.state, True)):
        folder = shop.run.folder / f"report-{has_data}"
        shop.run("report", folder, "--state", state)
        tab.goto(f"{(folder / 'index.html').as_uri()}#urls{'?sort=-clicks' * has_data}")
        tab.wait_for_selector(".body .row")
        assert ("Clicks" in tab.inner_text(".head")) == has_data
    assert tab.locator(".body .is-sorted").all_inner_texts()[:2] == ["1,200", "40"]
    tab.click(".body .row:has-text('/cups')")
    assert REASON in tab.inner_text("section:has(> h3:text('In search'))")
