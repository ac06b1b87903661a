import time
from contextlib import closing
from types import SimpleNamespace

import pytest

import crawler
from tests.support.app import App
from tests.support.site import Site, page, redirect

PASSWORD = "correct-horse"
MARKUP = "<img src=x onerror=alert(1)>"
SLOW = "/" + "a" * 40 + "!"


def _routes(blog="/blog/", **changed):
    routes = {f"/p{n}": page(title=f"Product {n}") for n in range(4)} | {SLOW: page(title="Slow")}
    routes |= {f"{blog}{n}": page(title=f"Post {n}") for n in range(6)}
    routes |= {f"/{name}": reply for name, reply in changed.items()}
    return routes | {"/": page(*routes)}


@pytest.fixture(scope="package")
def sites(tmp_path_factory):
    """The shop is published twice, and loses its blog. Two others have had only a dry run."""
    folder = tmp_path_factory.mktemp("sites")
    with (
        closing(App(folder)) as app,
        closing(Site(_routes())) as shop,
        closing(Site(_routes("/news/", p0=page(title="Renamed")))) as staging,
    ):

        def crawl(name, site, **settings):
            own = {"out": folder / name / "public", "state": folder / name / "state.db"}
            crawler.crawl(site.url, workers=0, retries=0, **own, **settings)

        app.add_site("shop", shop, f'auth = "me:{PASSWORD}"')
        app.add_site("before", shop)
        app.add_site("staging", staging)
        app.add_site("new", shop)
        crawl("shop", shop)
        crawl("before", shop, dry_run=True)
        crawl("staging", staging, dry_run=True)
        shop.routes = _routes(p1=page(title=MARKUP.replace("<", "&lt;")), p9=page(title="New"))
        shop.routes |= {f"/blog/{n}": redirect(f"/in/{PASSWORD}", 302) for n in range(6)}
        time.sleep(1)  # what is published in the second of the first run is no change
        crawl("shop", shop, force=True)
        yield SimpleNamespace(app=app, shop=shop, staging=staging)
