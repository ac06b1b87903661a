"""The same steps in the report and in the app, and then what only one of them does."""

import csv
import io
import re
import threading
import zipfile
from contextlib import closing
from types import SimpleNamespace

import pytest

from crawler.store.database import open_store
from crawler.store.notes import CrawlNote
from crawler.web.limits import Limits
from crawler.web.write import write_report
from tests.support.command import wait_until
from tests.support.site import Reply, Site, page, redirect

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect
expect.set_options(timeout=30_000)

BROKEN = 45
TITLE = "Green tea from the hills of Uji, picked by hand in the first days of May and steamed"
PROSE = "We have sold leaves and pots in this street for many years. " * 5


def routes():
    dead = "".join(f'<a href="/gone/{n}">=Dead {n}</a>' for n in range(BROKEN))
    items = {f"/item/{n}": page("/gone/0", title=f"Item {n}") for n in range(24)}
    return items | {
        "/": page("/links", "/old", "/copy", *items, title="Home"),
        "/links": f'<title>Links</title><a href="/">Home</a>{dead}<a href="/#no">Jump down</a>',
        "/old": redirect("/tea"),
        "/copy": page(title="Copy", head='<link rel="canonical" href="{origin}/tea">'),
        "/tea": page(title="Tea", text=f"{PROSE}</p><p>It is sold out for now"),
    }


@pytest.fixture(scope="module")
def shop(app):
    with closing(Site(routes())) as site:
        config = app.add_site("shop", site, "audit = true")
        app.sitecomb("crawl", "--config", config)
        site.routes["/tea"] = page(title=TITLE, text=f"{PROSE}</p><p>The new harvest has come")
        app.sitecomb("crawl", "--config", config)
    state = app.folder / "shop" / "state.db"
    (clicks := app.folder / "Pages.csv").write_text(
        f"Top pages,Clicks,Impressions,CTR,Position\n{site.origin}/tea,1234,5000,24%,3.5\n"
    )
    app.sitecomb("import", clicks, "--state", state)
    exported = app.sitecomb("export", "findings", "--check", "broken-link", "--state", state).out
    return SimpleNamespace(origin=site.origin, state=state, exported=rows_of(exported))


def report(shop, folder, **limits):
    with open_store(shop.state) as store:
        return write_report(store, store.load(CrawlNote), folder, Limits(**limits)).as_uri()


@pytest.fixture(scope="module", params=["report", "app"])
def tab(request, app, browser, shop):
    with app.tab(browser, "?site=shop") if request.param == "app" else browser.new_page() as tab:
        if request.param == "report":
            tab.goto(report(shop, app.folder / "report"))
        yield tab


def go(tab, address):
    tab.goto(f"{tab.url.partition('#')[0]}#{address}")


def section(tab, heading):
    return tab.locator("dialog section", has=tab.get_by_role("heading", name=heading))


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def downloaded(tab):
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download CSV").click()
    return rows_of(download.value.path().read_text(encoding="utf-8"))


def test_a_panel_tells_of_history_search_and_what_points_there(tab):
    go(tab, "findings?open=/old")
    expect(tab.locator(".verdict")).to_contain_text("It sends visitors on to another address")
    tab.locator(".verdict").get_by_role("link", name="/tea").click()
    expect(section(tab, "What points here").get_by_role("listitem")).to_have_text(
        ["/oldRedirects here", "/copyNames this URL as its canonical"]
    )
    expect(section(tab, "Inlinks")).to_have_count(0)
    expect(tab.locator(".preview .headline")).to_have_text(
        "Green tea from the hills of Uji, picked by hand in the first …"
    )
    expect(section(tab, "In search").locator("dd")).to_have_text(["1,234", "5,000", "3.5"])
    history = section(tab, "History")
    expect(history).to_contain_text("When a crawl saw its text change")
    expect(history).to_contain_text(f"TitleTea → {TITLE}")

    tab.locator(".verdict b").hover()
    tab.mouse.down()
    tab.mouse.move(10, 300)
    tab.mouse.up()
    assert tab.evaluate("document.querySelector('dialog').open && String(getSelection())")
    tab.mouse.click(10, 300)
    expect(tab.get_by_role("dialog")).to_be_hidden()

    go(tab, "findings?open=/never")
    expect(tab.locator(".verdict")).to_have_text("No crawled page links to this URL.")


def test_a_page_with_many_broken_links_leads_to_them_all(tab, shop):
    go(tab, "findings?open=/links")
    expect(section(tab, "Outlinks").locator("h3")).to_contain_text(f"47 links, {BROKEN} broken")
    tab.get_by_role("link", name=f"Show all {BROKEN}").click()
    expect(tab.locator(".one-page .card > header")).to_have_text(
        f"Broken link on /links{BROKEN} findings"
    )
    expect(tab.locator("main li").nth(1)).to_have_text("/gone/1HTTP 404 Not Found · “=Dead 1”")
    assert downloaded(tab) == [row for row in shop.exported if row["Source"].endswith("/links")]


def test_a_check_downloads_and_keeps_its_place(tab, shop):
    go(tab, "findings?check=broken-link")
    rows = downloaded(tab)
    assert rows == shop.exported
    assert [rows[-1][name] for name in ("Subject", "Detail", "Source", "Anchor")] == [
        *(f"{shop.origin}/gone/44", "HTTP 404 Not Found", f"{shop.origin}/links", "'=Dead 44")
    ]

    tab.get_by_role("button", name="Show more (25 left)").click()
    tab.locator(".sources summary").nth(30).click()
    opened = tab.locator(".sources[open] li")
    expect(opened).to_have_text("/links“=Dead 30”")
    top = tab.evaluate("Math.round(scrollY)")
    expect(tab).to_have_url(re.compile(rf"(?=.*broken-link\.31).*at={top}\b"))
    shared = tab.url
    tab.get_by_role("link", name="Overview").dispatch_event("click")
    expect(tab.locator("body")).to_have_attribute("data-view", "overview")
    for step in (tab.go_back, lambda: (tab.goto("about:blank"), tab.goto(shared))):
        step()
        expect(opened).to_be_in_viewport()
        tab.wait_for_function("top => Math.round(scrollY) === top", arg=top)


def test_findings_name_the_link_and_tick_only_what_was_tested(tab):
    go(
        tab,
        "findings?expand=missing-fragment+missing-fragment.1+description-missing+passed+unchecked",
    )
    expect(tab.locator(".sources[open] li")).to_have_text("/links“Jump down”")
    folded = tab.locator(".check[open]", has_text="description-missing").locator(".subject")
    expect(folded).to_have_text(re.compile(r"^http://.*/\*$"))
    expect(folded.get_by_role("link")).to_have_count(0)
    unchecked = tab.locator(".card", has=tab.get_by_role("heading", name="Not checked"))
    for words in ("Scripts change", "sitemap"):
        expect(unchecked.locator(".subject", has_text=words).first).to_be_visible()
        expect(tab.locator(".passed li", has_text=words)).to_have_count(0)

    tab.get_by_label("Order").select_option("findings")
    notes = tab.locator(".card", has=tab.get_by_role("heading", name="Notes"))
    counts = [int(text) for text in notes.locator("summary .tag").all_inner_texts()]
    assert counts == sorted(counts, reverse=True)
    assert counts[0] > counts[-1]


def test_a_report_past_its_limits_says_so(browser, shop, tmp_path):
    with browser.new_page() as tab:
        tab.goto(f"{report(shop, tmp_path, findings=2, sources=3)}#findings?check=broken-link")
        assert len(downloaded(tab)) == 3 + 1
        expect(tab.locator("main .outcome")).to_contain_text("limits cut this file short")
        go(tab, "findings?open=/item/23")  # which is not among the three
        expect(section(tab, "To fix").get_by_role("listitem").first).to_contain_text("/gone/0")
        go(tab, "findings?check=description-missing")
        expect(tab.locator(".check[open]")).to_contain_text("27 pages to edit")
        assert len({row["Source"] for row in downloaded(tab)}) == 27


def test_the_server_pages_its_lists_and_names_what_is_wrong(app, shop):
    last = app.get("/sites/shop/url/inlinks", url="/gone/0", start=24, count=5)
    assert (last["total"], len(last["items"])) == (25, 1)
    book = app.request("GET", "/api/sites/shop/findings.xlsx?check=broken-link").body
    assert b"=Dead 44" in zipfile.ZipFile(io.BytesIO(book)).read("xl/worksheets/sheet1.xml")

    for url in ("é", "http://é", "http://x/%", "/\0", "javascript:1"):
        assert "verdict" not in app.get("/sites/shop/url", url=url)
    assert app.get("/sites/shop/url/findings", url="/never") == []
    assert "no check named" in app.get("/sites/shop/findings.csv", 400, check="../x")["error"]
    assert "count" in app.get("/sites/shop/url/outlinks", 400, url="/", count=10**6)["error"]
    assert "Reload" in app.get("/sites/shop/findings/sources", 400, finding=10**9)["error"]


def test_a_url_of_a_running_crawl_opens(app, browser, serve):
    release = threading.Event()
    site = serve(
        {"/": page("/slow", title="Home"), "/slow": lambda _: release.wait(60) and Reply()}
    )
    crawl = app.sitecomb.start("crawl", "--config", app.add_site("busy", site, "audit = true"))
    try:
        wait_until(lambda: site.hits["/slow"])
        wait_until(lambda: b'"listed"' in app.request("GET", "/api/sites/busy/url?url=/").body)
        with app.tab(browser, "?site=busy#crawl?open=/") as tab:
            expect(tab.locator(".preview .headline")).to_have_text("Home")
            expect(tab.get_by_role("dialog")).to_contain_text("come when the crawl has ended")
            section(tab, "Outlinks").get_by_role("link", name="/slow").click()
            expect(tab.locator(".verdict")).to_contain_text("Queued so far")
            expect(section(tab, "Click path").get_by_role("link")).to_have_text(["/", "/slow"])
    finally:
        release.set()
        crawl.communicate()
