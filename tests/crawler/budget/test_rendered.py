import pytest

from crawler.errors import UsageError
from crawler.render.setup import ChromiumRendering
from crawler.settings.render import Render
from tests.crawler.budget.conftest import product
from tests.support.site import typed

ASKING = "<script>fetch('/a.json').then(() => fetch('/b.json'))</script>"


def test_a_rendered_pages_own_requests_count(shop):
    try:
        ChromiumRendering(Render(render=True)).check()
    except UsageError as error:
        pytest.skip(str(error))
    paths = ["/one", "/two", "/three"]
    shop.routes["/"] = product("home", *paths)
    shop.routes |= {path: product(path, text=ASKING) for path in paths}
    shop.routes |= dict.fromkeys(["/a.json", "/b.json"], typed("{}", "application/json"))
    shop.run(None, render=True)
    result = shop.run(9, render=True)
    assert (result.outcome, result.in_grace, result.budget.stored) == ("unchanged", 0, 2)
    assert len(shop.site.requests) == 9
