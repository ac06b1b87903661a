import asyncio

from crawler.settings.crawl import Network
from crawler.tools.requests import probe_sitemaps
from crawler.tools.robots.lint.context import SitemapOutcome
from crawler.urls.site import Site
from tests.support.site import Reply, redirect


def test_a_sitemap_is_followed_within_its_site_alone(serve):
    other = serve()
    routes = {
        "/moved": redirect("/list.txt"),
        "/circle": redirect("/circle"),
        "/away": redirect(other.url),
        "/down": Reply(status=503),
    }
    site = serve(routes | {"/list.txt": "{origin}/"})
    urls = [site.origin + path for path in routes]
    outcomes = asyncio.run(probe_sitemaps(urls, Site(site.url), Network()))
    assert {url.removeprefix(site.origin): each for url, each in outcomes.items()} == {
        "/moved": SitemapOutcome(200, ""),
        "/circle": SitemapOutcome(None, "it redirects on and on"),
        "/down": SitemapOutcome(503, "it lists no URLs"),
    }
    assert not other.requests
