from pathlib import Path

from playwright.sync_api import expect

from crawler.store.last_run import noting_dry_run
from tests.crawler.ui.sites.conftest import MARKUP

expect.set_options(timeout=30_000)


def test_from_the_list_to_what_changed_and_back(sites, browser):
    with sites.app.tab(browser) as tab:
        shop, staging = (tab.locator(f"[data-name={name}]") for name in ("shop", "staging"))
        expect(shop).to_contain_text("7 in the sitemap")
        expect(staging).to_contain_text("Not published yet")
        with noting_dry_run(sites.app.folder / "staging" / "state.db"):
            running = staging.get_by_role("link", name="Crawling now")
            expect(running).to_have_attribute("href", "/?site=staging#crawl")
        shop.get_by_role("link", name="began to redirect").click()
        tab.get_by_label("Period").select_option("In the last 7 days")
        tab.get_by_role("button", name="Show").click()
        expect(tab.locator("span.remark", has_text="Since").last).to_be_visible()
        tab.get_by_text("1 page changed its title").click()
        expect(tab.locator("main dd")).to_have_text(["Product 1", MARKUP])
        tab.get_by_role("link", name="/p1").click()
        expect(tab.get_by_role("dialog")).to_contain_text(MARKUP)
        tab.keyboard.press("Escape")
        tab.get_by_role("link", name="All sites").click()
        tab.get_by_role("link", name="new", exact=True).click()
        expect(tab.get_by_role("heading", level=1)).to_have_text("new")


def test_staging_against_the_live_site(sites, browser):
    with sites.app.tab(browser, "?site=staging#comparison") as tab:
        tab.get_by_label("Compare with").select_option("before")
        tab.get_by_text("Pages have moved").click()
        for rule, words in [("/blog/", "is not OLD=NEW"), ("/old/=/new/", "6 pages under /blog/")]:
            tab.get_by_label("Old path = new path").fill(rule)
            tab.get_by_role("button", name="Compare").click()
            expect(tab.locator(".compared")).to_contain_text(words)
        expect(tab.get_by_text("The rule /old/=/new/ matched no page")).to_be_visible()
        with tab.expect_download() as saved:
            tab.get_by_role("button", name="Download CSV").click()
        assert saved.value.suggested_filename == "staging-comparison.csv"
        assert "Renamed" in Path(saved.value.path()).read_text(encoding="utf-8")
