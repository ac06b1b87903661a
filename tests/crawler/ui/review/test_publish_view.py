"""Reviewing and publishing in Chromium, as a user would."""

import os
import tomllib

import pytest

from tests.support.command import read_sitemap
from tests.support.site import NOT_FOUND, page, star

expect = pytest.importorskip("playwright.sync_api").expect


def test_strike_off_add_download_and_force_a_publish(app, browser, serve):
    site = serve(star(30) | {"/%3Cb%3E": page(title="Lone")})
    config, sitemap = app.add_site("shop", site), app.folder / "shop/public/sitemap.xml"
    app.sitecomb("crawl", "--config", config)
    site.routes |= {f"/p{n}": NOT_FOUND for n in range(20, 30)}
    app.sitecomb("crawl", "--config", config, "--dry-run", code=None)

    with app.tab(browser, "?site=shop#urls?q=/p3") as tab:
        tab.set_default_timeout(60_000)

        def press(name):
            tab.get_by_role("button", name=name, exact=True).click()

        def wait_for(text):
            tab.get_by_text(text).first.wait_for()

        tab.get_by_role("checkbox", name="Select", exact=True).click()
        press("Strike off")
        wait_for("Struck off 1 page.")
        tab.goto(f"{app.origin}/?site=shop#publish?open=/p4")
        for name in ("Strike off", "Put back", "Strike off"):
            tab.get_by_role("dialog").get_by_role("button", name=name).click()
        tab.get_by_role("dialog").get_by_role("button", name="Put back").wait_for()
        tab.keyboard.press("Escape")

        tab.get_by_label("Address or pattern").fill("/p1")
        tab.keyboard.press("Enter")
        press("Strike off 11 pages")
        tab.get_by_label("Addresses that no link leads to").fill("/<b>\n")
        press("Add")
        wait_for("Pattern · 11 pages")
        press("Removed 23")
        tab.locator(".change-list").get_by_role("button", name="Put back /p3").click()
        press("Update the preview")
        press("Removed 22")
        expect(tab.locator(".change-list li", has_text="/p29")).to_contain_text("404")
        wait_for("The guard would hold this back.")
        expected = {site.url + path for path in ["", "%3Cb%3E", *(f"p{n}" for n in "02356789")]}
        with tab.expect_download() as download:
            tab.get_by_role("link", name="Download text").click()
        assert set(download.value.path().read_text().split()) == expected

        press("Publish")
        expect(tab.get_by_role("alert")).to_contain_text("It would drop 10 of the 31 published")
        expect(tab.get_by_role("button", name="Keep the published sitemap")).to_be_focused()
        assert len(read_sitemap(sitemap)) == 31
        if shot := os.environ.get("SHOT"):
            tab.screenshot(path=shot, full_page=True)
        press("Publish anyway")
        wait_for("Published 10 pages.")

    assert read_sitemap(sitemap).keys() == expected
    assert tomllib.loads(config.read_text())["omit"] == [f"{site.url}p4", "/p1"]
