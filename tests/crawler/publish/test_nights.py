"""What one night hands on to the next."""

from tests.support.command import read_sitemap
from tests.support.site import NOT_FOUND, Reply, page, redirect, star

FAST = ("--retries", "0")
DATED = '<meta property="article:modified_time" content="2020-01-02">'


def test_a_site_that_moves_to_www_passes_in_time_with_its_dates_and_seeds(serve, sitecomb):
    old, new = "http://shop.invalid", "http://www.shop.invalid"
    pages = {"/": page("/dated"), "/dated": page(head=DATED), "/orphan": page()}
    proxy = serve({old + path: reply for path, reply in pages.items()})
    proxy.routes[f"{old}/sitemap.xml"] = f"<urlset><url><loc>{old}/orphan</loc></url></urlset>"
    env = {"http_proxy": proxy.origin}
    sitecomb.crawl(old, env=env)
    dates = sitecomb.dates()
    assert dates.keys() == pages.keys()

    proxy.routes = {new + path: reply for path, reply in pages.items()}
    proxy.fallback = lambda request: (
        NOT_FOUND if new in request.target else redirect(request.target.replace(old, new))
    )
    codes = [sitecomb.crawl(old, env=env, days_later=days, code=None).code for days in (1, 2, 3)]
    assert codes == [3, 3, 0]
    assert read_sitemap(sitecomb.sitemap) == {new + path: day for path, day in dates.items()}


def test_a_failing_page_keeps_its_section_after_a_bad_night_or_a_lost_state(serve, sitecomb):
    site = serve(star(6) | {"/p1": page("/a", "/b"), "/a": page("/c"), "/b": page(), "/c": page()})
    sitecomb.crawl(site)
    everything, home = sitecomb.listed(), site.routes["/"]
    site.routes["/"] = page(title="Back soon")
    sitecomb.crawl(site, code=3)

    site.routes |= {"/": home, "/p1": Reply(status=500), "/a": page()}
    sitecomb.crawl(site, *FAST)
    assert sitecomb.listed() == everything - {"/c"}

    sitecomb.state.unlink()
    del site.routes["/b"]
    sitecomb.crawl(site, *FAST)
    assert sitecomb.listed() == everything - {"/b", "/c"}


def test_a_long_maintenance_redirect_never_replaces_the_sitemap(serve, sitecomb):
    site = serve(star(3))
    sitecomb.crawl(site)
    site.routes, site.fallback = {"/back-soon": page()}, redirect("/back-soon", 302)
    for days in (1, 2, 3):
        sitecomb.crawl(site, days_later=days, code=3)


def test_our_own_html_sitemap_keeps_no_page_listed(serve, sitecomb):
    site = serve(star(6))
    sitecomb.crawl(site, "--format", "xml,html")
    site.routes["/sitemap.html"] = (sitecomb.out / "sitemap.html").read_text()
    site.routes["/"] = page("/sitemap.html", "/p0", "/p1", "/p2", "/p3")
    del site.routes["/p5"]
    sitecomb.state.unlink()
    result = sitecomb.crawl(site, "--format", "xml,html", "--json").json
    assert result["removed_by_verdict"] == {"excluded": 1, "client_error": 1}
    assert sitecomb.listed() == {"/", "/sitemap.html", "/p0", "/p1", "/p2", "/p3"}
