"""From the first screen to a crawl, its settings and its removal, in Chromium."""

import base64
import re

import pytest

from crawler.settings.load import written_in
from tests.support.command import wait_until
from tests.support.site import Reply, page, star

expect = pytest.importorskip("playwright.sync_api").expect

LOGIN = f"Basic {base64.b64encode(b'me:hush').decode()}"


def test_a_site_is_started_corrected_and_removed(app, browser, serve):
    pages = star(3) | {"/offers": page(title="Offers")}

    def behind_login(request):
        if request.headers["Authorization"] != LOGIN:
            return Reply(status=401)
        return pages.get(request.target, Reply(status=404))

    wrong, site = serve(fallback=Reply(status=403)), serve(fallback=behind_login)
    name, wrong_name = (f"127.0.0.1-{each.server_port}" for each in (site, wrong))
    config = app.folder / f"{name}.toml"

    def stage_at_end(name):
        wait_until(lambda: not app.get(f"/sites/{name}/crawl")["is_running"])
        return app.get(f"/sites/{name}/crawl")["stage"]

    with app.tab(browser) as tab:
        tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
        address = tab.get_by_label("Address of the site")
        expect(address).to_be_focused()
        tab.keyboard.type("my shop\n")
        expect(address).to_have_accessible_description(re.compile("not a web address"))

        options = tab.locator(".options > summary")
        options.click()
        tab.get_by_label("Sections that no link leads to").fill("/offers")
        tab.get_by_label("Exclusions").fill("/p1\n\n/p2\n")
        rate = tab.get_by_label("Requests a second")
        rate.fill("fast")
        options.click()
        address.fill(f" 127.0.0.1:{wrong.server_port}")
        address.press("Enter")
        expect(rate).to_be_focused()
        expect(rate).to_have_accessible_description(re.compile("expected a number"))
        rate.fill("")
        rate.press("Enter")
        tab.wait_for_url(f"{app.origin}/?site={wrong_name}#crawl")
        assert stage_at_end(wrong_name) == "failed"

        tab.evaluate("location.hash = '#settings?focus=user-agent'")
        expect(tab.get_by_label("User agent")).to_be_focused()
        tab.get_by_label("Address", exact=True).fill(site.url)
        tab.get_by_placeholder("User", exact=True).fill("me")
        tab.get_by_placeholder("Password", exact=True).fill("hush")
        tab.get_by_role("button", name="Save and crawl").click()
        tab.wait_for_url(f"{app.origin}/?site={name}#crawl")
        assert stage_at_end(name) == "finished"
        assert [site.hits[path] for path in ("/offers", "/p0", "/p1", "/p2")] == [1, 1, 0, 0]
        assert sorted(app.folder.iterdir()) == [app.folder / name, config]

        tab.goto(app.origin)
        address.fill(f"{site.url}p0")
        address.press("Enter")
        tab.wait_for_url(f"{app.origin}/?site={name}#*")

        tab.get_by_role("navigation").get_by_role("link", name="Settings").click()
        tab.get_by_role("button", name="Copy: The crontab line").click()
        expect(tab.get_by_text("Copied")).to_be_visible()
        assert f"crawl --config {config} --quiet" in tab.evaluate("navigator.clipboard.readText()")
        tab.get_by_role("button", name="Remove: User and password").click()
        tab.get_by_text("More settings").click()
        tab.get_by_label("txt", exact=True).check()
        tab.get_by_role("button", name="Save", exact=True).click()
        expect(tab.get_by_text("Saved. It applies")).to_be_visible()
        assert (written_in(config)["format"], "auth" in written_in(config)) == (
            ["xml", "txt"],
            False,
        )

        tab.get_by_role("button", name="Remove this site").click()
        expect(tab.get_by_role("button", name="Keep it")).to_be_focused()
        tab.keyboard.press("Enter")
        assert config.exists()
        tab.get_by_role("button", name="Remove this site").click()
        tab.get_by_role("button", name="Remove", exact=True).click()
        expect(tab.get_by_text("Which site shall we crawl?")).to_be_visible()
        assert list(app.folder.iterdir()) == []
