"""Reviewing and publishing in Chromium, as a user would."""

import tomllib

from tests.support.command import read_sitemap
from tests.support.site import NOT_FOUND, page, star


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
        tab.goto(f"{app.origin}/?site=shop#urls?open=/p4")
        for name in ("Strike off", "Put back", "Strike off"):
            tab.get_by_role("dialog").get_by_role("button", name=name).click()
        tab.get_by_role("dialog").get_by_role("button", name="Put back").wait_for()
        tab.keyboard.press("Escape")

        tab.get_by_role("link", name="Publish").click()
        wait_for("Update the preview")
        tab.get_by_label("Address or pattern").fill("/p1")
        tab.keyboard.press("Enter")
        press("Strike off 11 pages")
        wait_for("Pattern · 11 pages")
        press("Removed 23")
        tab.locator(".change-list").get_by_role("button", name="Put back /p3").click()
        wait_for("Update the preview")
        tab.get_by_label("Addresses that no link leads to").fill("/<b>\n")
        press("Add")
        press("Removed 22")
        assert "404" in tab.locator(".change-list li").first.inner_text()
        wait_for("The guard would hold this back.")
        expected = {site.url + path for path in ["", "%3Cb%3E", *(f"p{n}" for n in "02356789")]}
        with tab.expect_download() as download:
            tab.get_by_role("link", name="Download text").click()
        assert set(download.value.path().read_text().split()) == expected

        press("Publish")
        assert "It would drop 10 of the 31 published" in tab.get_by_role("alert").inner_text()
        assert tab.locator(":focus").inner_text() == "Keep the published sitemap"
        assert len(read_sitemap(sitemap)) == 31
        press("Publish anyway")
        wait_for("Published 10 pages.")

    assert read_sitemap(sitemap).keys() == expected
    assert tomllib.loads(config.read_text())["omit"] == [f"{site.url}p4", "/p1"]
