"""The overview, the structure and the reader's place, in the app and in the report."""

import re
import signal
import threading

import pytest

from tests.support.command import wait_until
from tests.support.site import Site, page, star

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect
expect.set_options(timeout=30_000)  # a busy machine is no failure


@pytest.fixture(scope="module")
def report(app):
    """Crawls the site "shop", in a dry run that --max-depth cuts."""
    teas = {f"/tea/{n:02}": page(title=f"Tea number {n}") for n in range(45)}
    links = *teas, "/cups/gone", "/cups/lost", "/about", "/one/only", "https://elsewhere.example/"
    own = {"/": page(*links), "/about": page("/deep", title="About"), "/one/only": page(title="1")}
    site = Site(teas | own)
    config = app.add_site("shop", site, "max-depth = 1")
    app.sitecomb("crawl", "--config", config, "--dry-run", "--report", "report")
    site.close()
    return (app.folder / "report" / "index.html").as_uri()


@pytest.fixture(params=["app", "report"])
def tab(request, app, browser, report):
    with app.tab(browser, "?site=shop") if request.param == "app" else browser.new_page() as tab:
        if request.param == "report":
            tab.goto(report)
        yield tab


def go(tab, view):
    tab.get_by_role("navigation").get_by_role("link", name=view).click()
    expect(tab.locator("body")).to_have_attribute("data-view", view.lower())


def test_the_overview_the_structure_and_the_way_back(tab):
    expect(tab.locator(".ends")).to_contain_text("48 would be in the sitemap")
    expect(tab.locator(".bar", has_text="Not found, or refused").locator(".count")).to_have_text(
        "2"
    )
    expect(tab.locator(".notice")).to_contain_text(
        ["a dry run", "cut short by --max-depth, with 1 URL", "1 link to another site was not"]
    )

    tab.locator(".notice").get_by_role("link", name="1 URL").click()
    expect(tab.locator("[role=gridcell] .subject")).to_have_text(["/deep"])

    tab.set_viewport_size({"width": 360, "height": 600})
    go(tab, "Structure")
    expect(tab.locator(".entry .count")).to_have_text(["45", "2", "1", "1", "1", "1"])
    tab.get_by_label("Order").select_option("trouble")
    expect(tab.locator(".entry").first.get_by_text("2 broken")).to_be_visible()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    tab.locator(".tile", has_text=re.compile("Other URLs.*4 URLs")).click()
    expect(tab.locator("[role=gridcell] .subject")).to_have_text(
        ["/", "/about", "/one/only", "/deep"]
    )

    tab.go_back()
    expect(tab.get_by_label("Order")).to_have_value("trouble")
    tab.locator(".entry", has_text="tea/").click()
    tab.get_by_role("button", name="Show more").click()
    entry = tab.locator(".entry").nth(35)
    entry.click()
    expect(tab.get_by_role("dialog")).to_be_visible()
    tab.keyboard.press("Escape")
    expect(tab).to_have_url(re.compile(r"#structure\?folder=/tea/&order=trouble&shown=[^&]+$"))
    top = tab.evaluate("scrollY")
    assert top > 1000
    tab.evaluate("location.hash = '#overview'")
    expect(tab.locator(".figures")).to_be_in_viewport()
    for leave in (tab.go_back, tab.reload):
        leave()
        expect(entry).to_be_in_viewport()
        assert tab.evaluate("scrollY") == top
    tab.go_back()  # the panel has left no step
    expect(tab.locator(".entry").first).to_contain_text("cups/")


def test_the_theme_lasts_and_the_print_has_every_finding(browser, report):
    with browser.new_page() as tab:
        tab.goto(report)
        tab.get_by_label("Dark theme").click()
        tab.add_init_script(
            """new MutationObserver(() => {
                 const { body, documentElement: root } = document;
                 if (body) window.firstTheme ??= root.dataset.theme ?? "";
               }).observe(document, { childList: true, subtree: true })"""
        )
        tab.reload()
        assert tab.evaluate("firstTheme") == "dark"

        expect(tab.locator(".figures")).to_be_visible()
        tab.emulate_media(media="print")
        tab.evaluate("dispatchEvent(new Event('beforeprint'))")
        broken = tab.locator("article", has_text="Broken link")
        expect(broken.locator("dd")).to_contain_text(["error", "link", "/cups/gone"])
        assert tab.locator("article").count() == tab.evaluate("Data.summary.checks.length")
        expect(tab.locator("main, nav, button").filter(visible=True)).to_have_count(0)


def test_an_unfinished_crawl_is_shown_and_its_state_is_left_alone(app, serve):
    released = threading.Event()
    site = serve(star(3) | {"/p2": lambda _: released.wait(60) and page()})
    config = app.add_site("stopped", site, "concurrency = 1")
    assert app.get("/sites/stopped/summary") is None
    process = app.sitecomb.start("crawl", "--config", config)
    wait_until(lambda: site.hits["/p2"])
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    released.set()

    state = app.folder / "stopped" / "state.db"
    before = state.read_bytes()
    summary = app.get("/sites/stopped/summary")
    assert not summary["is_finished"]
    whole = app.get("/sites/stopped/structure")["whole"]
    assert (whole["count"], whole["queued"]) == (4, summary["verdicts"]["queued"])
    assert state.read_bytes() == before

    app.sitecomb("crawl", "--config", config, "--audit")
    assert app.get("/sites/stopped/summary")["verdicts"] == {"listed": 4}
    assert app.get("/sites/stopped/structure")["whole"]["queued"] == 0


def test_a_damaged_state_is_named_and_leaves_the_other_views(app, browser, serve):
    app.add_site("damaged", serve({}))
    (state := app.folder / "damaged" / "state.db").parent.mkdir()
    state.touch()  # as when a first crawl has just begun
    assert app.get("/sites/damaged/summary", brief=True) is None
    state.write_bytes(b"not a database" * 100)
    with app.tab(browser, "?site=damaged#overview") as tab:
        expect(tab.get_by_role("alert").first).to_contain_text("state file")
        expect(tab.locator("nav [aria-current]")).to_have_count(1)
