from tests.support.site import Reply


def test_a_crawl_is_corrected_watched_paused_and_narrowed(app, browser, gated):
    config = app.add_site("shop", gated, "# my own remark")
    home, gated.routes["/"] = gated.routes["/"], Reply("No", 401)

    def press(tab, name):
        tab.get_by_role("button", name=name).press("Enter")

    with app.tab(browser, "?site=shop") as tab:
        press(tab, "Start the crawl")
        failure = tab.get_by_role("alert").filter(has_text="HTTP 401")
        assert "Give the login with the setting auth," in failure.inner_text()
        assert failure.get_by_role("link").first.get_attribute("href") == "#settings?focus=auth"
        gated.routes["/"] = home
        press(tab, "Try again")
        tab.get_by_role("heading", name="Crawling").wait_for()

    with app.tab(browser, "?site=shop") as tab:
        tab.get_by_role("row", name="/tea/2 Tea <b>2 200 In the sitemap").wait_for()
        tab.get_by_text("About 60 URLs").wait_for()
        press(tab, "Pause")
        press(tab, "Resume")
        tab.get_by_role("heading", name="Crawling").wait_for()
        tab.once("dialog", lambda dialog: dialog.accept())
        press(tab, "Leave out /shop*?colour=")
        press(tab, "Leave out /login$")
        tab.get_by_text("Left out from now on: /login$").wait_for()
        tab.get_by_role("heading", name="Crawl finished").wait_for()
        assert tab.locator(".figure", has_text="In the sitemap").locator("b").inner_text() == "4"
        tab.get_by_role("link", name="See the results").click()
        tab.wait_for_selector("[data-view=overview] .figure")
        tab.goto(f"{app.origin}/?site=shop")
        tab.wait_for_url("**#overview")

    assert gated.hits["/tea/0"] == 1
    assert config.read_text().endswith('# my own remark\nexclude = ["/shop*?colour=", "/login$"]\n')
