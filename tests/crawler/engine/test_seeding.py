import gzip
import json

from crawler.engine.sitemap_guesses import OTHER_NAMES, USUAL_NAME, is_search_due
from crawler.model import DAY
from crawler.store.notes import SitemapsNote
from tests.support.site import page, redirect, typed


def urlset(*paths):
    entries = "".join(f"<url><loc>{{origin}}{path}</loc></url>" for path in paths)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return typed(f'<urlset xmlns="{namespace}">{entries}</urlset>', "application/xml")


def test_seeds_come_from_everywhere_and_get_the_same_checks(serve, sitecomb):
    names = ["argument", "flag", "file", "remote", "text-sitemap", "zipped"]
    site = serve({"/": page(), **{f"/{name}": page(title=name) for name in names}})
    site.routes |= {
        "/robots.txt": "Sitemap: {origin}/a.txt\nSitemap: /b.txt.gz\nSitemap: {origin}/lost.xml",
        "/a.txt": typed("{origin}/text-sitemap\n", "text/plain"),
        "/b.txt.gz": typed(gzip.compress(f"{site.origin}/zipped".encode()), "application/gzip"),
        "/list.csv": typed("Page,Clicks\n{origin}/remote,5\n", "text/csv"),
    }
    (sitecomb.folder / "seeds.txt").write_text("/file\n\nnot a url\n/gone\n", encoding="utf-16")
    result = sitecomb.crawl(
        *(site, f"{site.origin}/argument", "--seed", "flag"),
        *("--seeds", "seeds.txt", "--seeds", f"{site.origin}/list.csv"),
    )
    assert sitecomb.listed() == {"/", *(f"/{name}" for name in names)}
    assert f"The seed {site.origin}/gone is not listed: Client Error (HTTP 404" in result.err
    assert "skipped 1 row: line 3" in result.err
    assert "lost.xml: it answered HTTP 404" in result.err


def test_taking_over_a_sitemap_keeps_its_orphans_but_our_own_file_seeds_nothing(serve, sitecomb):
    site = serve(
        {
            "/": page("/linked", "/stays"),
            "/sitemap.xml": urlset("/", "/linked", "/orphan", "/old"),
            "/old": redirect("/moved-orphan"),
            **{path: page() for path in ("/linked", "/stays", "/orphan", "/moved-orphan")},
        }
    )
    sitecomb.crawl(site)
    site.routes["/sitemap.xml"] = lambda _: typed(sitecomb.sitemap.read_bytes(), "text/xml")
    site.routes["/"] = page("/stays")
    result = sitecomb.crawl(site)
    assert sitecomb.listed() == {"/", "/stays", "/orphan", "/moved-orphan"}
    assert "/linked  Excluded (no link leads to it any more)" in result.out


def test_our_own_text_sitemap_seeds_nothing(serve, sitecomb):
    site = serve({"/": page("/a", "/b"), "/a": page(), "/b": page()})
    sitecomb.crawl(site, "--format", "txt")
    listing = sitecomb.out / "sitemap.txt"
    site.routes["/robots.txt"] = "Sitemap: {origin}/sitemap.txt"
    site.routes["/sitemap.txt"] = typed(listing.read_bytes(), "text/plain")
    site.routes["/"] = page("/a")
    sitecomb.crawl(site, "--format", "txt")
    assert listing.read_text().split() == [site.url, f"{site.url}a"]


def test_list_mode_checks_only_the_given_urls_and_their_redirects(serve, sitecomb):
    site = serve({"/": page(), "/a": page("/d"), "/b": page("/"), "/c": redirect("/b")})
    listing = f"{site.origin}/a\n{site.origin}/c\n"
    sitecomb("crawl", "--list", "-", "--out", "out", "--state", "state.db", stdin=listing)
    assert sitecomb.listed() == {"/a", "/b"}
    assert set(site.hits) == {"/robots.txt", "/a", "/b", "/c"}
    assert sitecomb.why("/c")["target"] == f"{site.origin}/b"


def test_listed_redirects_are_followed_to_their_end(serve, sitecomb):
    routes = {"/dead": redirect("/nowhere"), "/far": redirect("/hop", 302), "/new": page()}
    site = serve(routes | {"/hop": redirect("/new")})
    run = sitecomb.crawl(f"{site.url}far", "--list", "--seed", "/dead", "--dry-run")
    assert f"{site.url}nowhere, to which a seed redirects, is not listed" in run.err
    lines = sitecomb("export", "redirects", "--format", "jsonl", "--state", "state.db").out
    keys = ("chain_statuses", "has_temporary", "final_indexability")
    assert {tuple(map(json.loads(line).get, keys)) for line in lines.splitlines()} == {
        ("302 > 301 > 200", True, "Indexable"),
        ("301 > 200", False, "Indexable"),
        ("301 > 404", False, "Non-Indexable"),
    }
    assert "redirects check" in sitecomb.crawl(f"{site.url}dead", "--list", code=1).err


def test_a_list_of_seeds_that_holds_none_gets_a_warning(serve, sitecomb):
    site = serve({"/": page()})
    (sitecomb.folder / "export.xml").write_text("<urlset></urlset>")
    assert "export.xml holds no URL" in sitecomb.crawl(site, "--seeds", "export.xml").err


def test_a_sitemap_under_another_name_is_searched_for_once_and_read_every_night(serve, sitecomb):
    site = serve({path: page(title=path) for path in ("/", "/a", "/b")})
    site.routes["/wp-sitemap.xml"] = urlset("/a")
    assert "Seeds" not in sitecomb.crawl(site).err
    site.routes["/wp-sitemap.xml"] = urlset("/b")
    sitecomb.crawl(site)
    assert sitecomb.listed() == {"/", "/a", "/b"}
    assert (site.hits["/wp-sitemap.xml"], site.hits["/sitemap_index.xml"]) == (2, 1)


def test_sitemaps_beside_the_start_page_and_in_its_head_are_read(serve, sitecomb):
    site = serve({path: page(title=path) for path in ("/docs/a", "/docs/b")})
    site.routes |= {
        "/docs/en/": '<link rel="sitemap" href="map.xml"><p>The manual.',
        "/docs/en/map.xml": urlset("/docs/a"),
        "/docs/sitemap.xml": typed("Notice: x\n<urlset><url><loc>/docs/b</loc><url>", "text/html"),
    }
    result = sitecomb.crawl(f"{site.origin}/docs/en/")
    assert sitecomb.listed() == {"/docs/en/", "/docs/a", "/docs/b"}
    assert "/docs/sitemap.xml is cut short" in result.err


def test_an_unreadable_sitemap_is_warned_of_unless_any_address_answers_so(serve, sitecomb):
    site = serve({"/": page(), "/sitemap.xml": "<br /><b>Fatal error</b>: out of memory"})
    for _ in range(2):
        assert "Seeds may be missing" in sitecomb.crawl(site).err
    site.routes |= {f"/{name}": page() for name in (USUAL_NAME, *OTHER_NAMES)}
    sitecomb.state.unlink()
    assert "Seeds" not in sitecomb.crawl(site).err


def test_when_the_next_search_is_due():
    last = SitemapsNote(start="/", searched_at=10 * DAY)
    assert [day for day in (9, 10, 16, 17) if is_search_due(last, "/", day * DAY)] == [9, 17]
    assert is_search_due(last, "/docs/", 11 * DAY)
