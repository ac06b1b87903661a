"""The audit as a part of `sitecomb crawl`, and what can be read afterwards."""

from itertools import pairwise

from crawler.audit.analysis import ensure_audit
from crawler.audit.tables import assets, links, pages, redirects, runs
from crawler.store.database import open_store
from tests.support.audited import canonical, found, sitemap_of, sound
from tests.support.site import DROP, Reply, redirect, typed

PNG = typed(b"12345", "image/png")


def shop():
    return {
        "/": sound("home", "/a", "/a#x", "/old", "/gone", "/", headers={"ETag": '"1"'}),
        "/a": sound(
            "a",
            head='<meta name="robots" content="noarchive"><meta name="author" content="Zoë">',
            body='<h2 id="x">Sub</h2><b class="price">5  €</b><b class="price">6 €</b>'
            '<a href="/" rel="Nofollow UGC"><img src="/i.png" alt="Home"></a>',
            headers={"ETag": '"1"'},
        ),
        "/old": redirect("/a"),
        "/i.png": PNG,
    }


def test_the_facts_of_each_url_survive_a_304(serve, sitecomb):
    site = serve(shop())
    config = '[extract]\nprice = ".price"\nby = "meta[name=author]@content"\n'
    (sitecomb.folder / "c.toml").write_text(config)
    for _ in range(2):
        summary = sitecomb.crawl(site, "--config", "c.toml", "--json").json
    assert summary["not_modified"] >= 1
    assert summary["audit"]["errors"] == 1
    with open_store(sitecomb.state) as store:
        assert ensure_audit(store).columns == ("price", "by")
        home, page = (pages.page_by_url(store, site.origin + path) for path in ("/", "/a"))
        assert page.details.extracted == {"price": "5 € | 6 €", "by": "Zoë"}
        assert (page.h1, page.details.h2s, page.details.language) == ("a", ("Sub",), "en")
        assert (page.meta_robots, page.depth, page.parent) == ("noarchive", 1, home.id)
        assert (page.inlinks, page.unique_inlinks, page.link_score) == (2, 1, 100)
        assert (home.outlinks, home.unique_outlinks, home.link_score) == (4, 3, 1)
        inlinks = [link.text for link in links.edges(store) if link.target_id == page.id]
        assert inlinks == ["to /a", "to /a#x"]
        [link] = (link for link in links.edges(store) if link.source_id == page.id)
        assert (link.target_id, link.text, link.rel) == (home.id, "Home", "nofollow ugc")
        [image] = assets.images(store)
        assert (image.page, image.alt, image.status, image.size) == (page.url, "Home", 200, 5)
        assert list(assets.known_assets(store)) == [(f"{site.origin}/i.png", "image")]
        assert [each.final.url for each in redirects.redirects(store)] == [page.url]
        assert [run.listed for run in runs.runs(store)] == [2, 2]


def test_a_copy_of_a_page_is_no_second_page_to_edit(serve, sitecomb):
    home = sound("home", "/index.html", "/a/", "/a/index.html", "/print", "/gone")
    inner = sound(
        "a", "/gone", head=canonical("{origin}/a/"), body='<img src="/no.png" alt="" hidden>'
    )
    routes = {"/": home, "/index.html": home, "/a/": inner, "/a/index.html": inner}
    site = serve(routes | {"/print": sound("print", "/gone", head=canonical("{origin}/a/"))})

    flags = "--audit", "--skip-check", "canonical-missing", "--json"
    checks = sitecomb.crawl(site, *flags).json["audit"]["checks"]

    assert found(sitecomb.state, site.origin) == {
        "broken-link": {"/gone": {"/", "/a/", "/print"}},
        "broken-image": {"/no.png": {"/a/"}},
    }
    assert [check["pages"] for check in checks if check["id"].startswith("broken")] == [3, 1]


def test_a_plain_crawl_can_be_audited_later_by_its_own_settings(serve, sitecomb):
    site = serve(shop())
    flags = "--max-title-length", "37", "--skip-check", "link-to-redirect", "--json"
    assert sitecomb.crawl(site, *flags).json["audit"] is None
    assert found(sitecomb.state, site.origin) == {
        "broken-link": {"/gone": {"/"}},
        "title-long": {"/": {"/"}},
    }
    assert not site.hits["/i.png"]
    with open_store(sitecomb.state) as store:
        page = pages.page_by_url(store, f"{site.origin}/a")
        assert (page.description, page.words, page.inlinks) == (None, None, 1)
        assert not list(assets.known_assets(store))


def test_fail_on_and_the_report(serve, sitecomb):
    site = serve(shop())
    result = sitecomb.crawl(site, "--fail-on", "warning", "--report", "report", code=4)
    assert "the audit found broken-link" in result.err
    assert (sitecomb.folder / "report/index.html").is_file()
    assert sitecomb.listed() == {"/", "/a"}
    sitecomb.crawl(site, "--fail-on", "error,title-long", "--skip-check", "broken-link")
    site.forget()
    assert "'broken-link'?" in sitecomb.crawl(site, "--fail-on", "broken-links", code=2).err
    assert not site.requests


def test_our_own_sitemap_is_at_fault_only_until_it_is_replaced(serve, sitecomb):
    paths = [f"/p{n}" for n in range(30)]
    site = serve({"/": sound("home", "/lost", *paths), **{p: sound(p) for p in (*paths, "/lost")}})
    sitecomb.crawl(site)
    site.routes = {"/": sound("home", "/new", *paths), "/lost": sound("l"), "/new": sound("new")}
    sitecomb.crawl(site, "--fail-on", "error", code=3)
    result = found(sitecomb.state, site.origin)
    assert set(result["sitemap-stray"]) == set(paths)
    assert (set(result["sitemap-missing"]), set(result["sitemap-orphan"])) == ({"/new"}, {"/lost"})

    sitecomb.crawl(site, "--force", "--fail-on", "sitemap-stray,sitemap-missing,sitemap-orphan")
    assert sitecomb.listed() == {"/", "/new"}

    site.routes = {"/": sound("home", "/gone", head='<meta name="robots" content="noindex">')}
    summary = sitecomb.crawl(site, "--fail-on", "error", "--json", code=1).json
    assert summary["audit"]["failed_on"] == ["broken-link"]


def test_remembered_orphans_are_not_taken_for_another_tools_sitemap(serve, sitecomb):
    routes = {"/": sound("home", "/a"), "/a": sound("a"), "/x": sound("x", "/"), "/y": sound("y")}
    site = serve(routes | {"/sitemap.xml": sitemap_of("/x", "/y")})
    sitecomb.crawl(site)
    assert set(found(sitecomb.state, site.origin)["sitemap-missing"]) == {"/a"}
    site.routes = routes | {"/a": sound("a", "/x")}
    sitecomb.crawl(site)
    assert found(sitecomb.state, site.origin) == {"sitemap-orphan": {"/y": {"/y"}}}


def test_assets_are_asked_for_once_and_at_the_sites_pace(serve, sitecomb):
    other = serve()
    sources = "/1.png", "/2.png", "/moved.png", "/away.png", "/no/3.png", f"{other.origin}/4.png"
    body = "".join(f'<img src="{source}" alt="">' for source in sources)
    site = serve(
        {
            "/": sound("home", "/a", "/1.png", f"{other.origin}/page", body=body),
            "/a": sound("a", body=body),
            "/1.png": PNG,
            "/2.png": PNG,
            "/moved.png": redirect("/2.png"),
            "/away.png": redirect(f"{other.origin}/5.png"),
            "/robots.txt": typed("User-agent: *\nDisallow: /no/\nCrawl-delay: 0.1", "text/plain"),
        }
    )
    sitecomb.crawl(site, "--audit")
    asked = [request for request in site.requests if request.target.endswith(".png")]
    assert sorted(each.target for each in asked) == ["/1.png", "/2.png", "/away.png", "/moved.png"]
    assert asked[-1].at - asked[0].at >= 0.2
    assert not other.requests

    result = sitecomb.crawl(site, "--check-external")
    assert "private addresses: 3" in result.err
    assert not other.requests


def test_other_hosts_get_one_request_at_a_time_and_no_credentials(serve, sitecomb):
    other = serve({"/moved": redirect("/dead")})
    outbound = f"{other.origin}/moved", f"{other.origin}/dead"
    site = serve({"/": sound("home", *outbound, headers={"Set-Cookie": "session=1"})})
    flags = "--check-external", "--allow-private-addresses", "--auth", "a:b", "--header", "X-Key: 1"
    sitecomb.crawl(site, *flags)
    assert set(found(sitecomb.state, site.origin)["broken-external-link"]) == set(outbound)
    assert [request.target for request in other.requests] == ["/robots.txt", "/dead", "/moved"]
    assert sum(b.at - a.at for a, b in pairwise(other.requests)) >= 0.5
    for request in other.requests:
        assert not {"Authorization", "X-Key", "Cookie"} & set(request.headers)


def test_another_hosts_robots_txt_counts_when_it_redirects_or_fails(serve, sitecomb):
    cdn = serve({"/rules": typed("User-agent: *\nDisallow: /no", "text/plain")})
    moved = serve({"/robots.txt": redirect(f"{cdn.url}rules")})
    down = serve({"/robots.txt": Reply(status=503)})
    old, gone = serve(), serve(fallback=DROP)
    links = f"{moved.url}no", f"{moved.url}dead", f"{down.url}x", f"{old.url}x", f"{gone.url}x"
    site = serve({"/": sound("home", *links)})
    old.routes["/robots.txt"] = redirect(f"{site.url}logout")
    sitecomb.crawl(site, "--check-external", "--allow-private-addresses")
    assert (set(moved.hits), set(down.hits)) == ({"/robots.txt", "/dead"}, {"/robots.txt"})
    assert "/logout" not in site.hits
    broken = found(sitecomb.state, site.origin)["broken-external-link"]
    assert set(broken) == {f"{moved.url}dead", f"{old.url}x", f"{gone.url}x"}


def test_a_proxy_is_no_way_to_a_private_address(serve, sitecomb):
    proxy, other = serve(fallback=Reply(status=404)), serve()
    (sitecomb.folder / "site").mkdir()
    (sitecomb.folder / "site/index.html").write_text(sound("home", f"{other.origin}/x").body)
    flags = "--public-url", "https://example.com", "--check-external"
    sitecomb.crawl("site", *flags, env={"http_proxy": proxy.origin})
    assert not proxy.requests
    sitecomb.crawl("site", *flags, "--allow-private-addresses", env={"http_proxy": proxy.origin})
    assert proxy.hits[f"{other.origin}/x"] == 1
    assert not other.requests
