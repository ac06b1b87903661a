from pathlib import Path

import pytest

from crawler.errors import UsageError
from crawler.render.policy import Request, RequestPolicy, Route
from crawler.render.setup import find_browser
from crawler.settings.all import BY_KEY
from crawler.settings.render import Render
from crawler.urls.site import Site


@pytest.mark.parametrize(
    ("url", "settings", "route"),
    [
        ("https://shop.test/app.js", {"render_block": ("*",)}, Route.SITE),
        ("https://shop.test/private/a.js", {}, Route.DISALLOWED),
        ("https://shop.test/stats/matomo.php?id=1", {}, Route.SKIP),
        ("https://shop.test.cdn.test/a.js", {}, Route.OTHER_HOST),
        ("https://www.google-analytics.com./a.js", {}, Route.SKIP),
        ("https://not-plausible.io/a.js", {}, Route.OTHER_HOST),
        ("https://plausible.io/a.js", {"render_allow": ("plausible.io",)}, Route.OTHER_HOST),
        ("https://a.cdn.test/a.js", {"render_block": ("cdn.test",)}, Route.SKIP),
        ("https://cdn.test/a.js", {"render_block": ("*",)}, Route.SKIP),
    ],
)
def test_where_a_script_request_goes(url, settings, route):
    robots_txt = b"User-agent: *\nDisallow: /private/"
    policy = RequestPolicy(Site("https://shop.test/"), Render(**settings), robots_txt)
    assert policy.route(Request(url, "Script", "GET", {})) is route


@pytest.mark.parametrize("typed", ["cdn.test", "https://CDN.test/", "*.cdn.test", " .cdn.test"])
def test_a_host_may_be_pasted(typed):
    assert BY_KEY["render-block"].kind.convert(typed) == "cdn.test"


def test_a_missing_browser_is_named():
    with pytest.raises(UsageError, match="--render-browser: nowhere is not a program"):
        find_browser(Render(render_browser=Path("nowhere")))
