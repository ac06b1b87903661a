"""Crawling something that stands in for the public site. Nothing here contacts that site."""

from tests.support.command import read_sitemap
from tests.support.site import page, redirect

PUBLIC = "https://www.example.invalid"


def test_a_staging_copy_is_written_in_public_addresses(serve, sitecomb):
    staging = {"X-Robots-Tag": "noindex, nofollow"}
    links = [f"{PUBLIC}/public", "{origin}/local", "/old", "/secret", "/own-header"]
    site = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /",
            "/": page(*links, headers=staging),
            "/public": page(head=f'<link rel=canonical href="{PUBLIC}/public">', headers=staging),
            "/local": page(head='<link rel=canonical href="{origin}/local">', headers=staging),
            "/old": redirect("{origin}/new"),
            "/new": page(headers=staging),
            "/own-header": page(headers={"X-Robots-Tag": ["noindex, nofollow", "noindex"]}),
        }
    )
    (sitecomb.folder / "live.txt").write_text("User-agent: *\nDisallow: /secret")
    sitecomb.crawl(site, "--public-url", PUBLIC, "--robots", "live.txt", "--ignore-noindex-header")
    listed = {f"{PUBLIC}{path}" for path in ("/", "/public", "/local", "/new")}
    assert set(read_sitemap(sitecomb.sitemap)) == listed
    assert sitecomb.why(f"{site.origin}/secret")["verdict"] == "blocked_by_robots"


def write_site(folder, files):
    for name, reply in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(getattr(reply, "body", reply), encoding="utf-8")


def test_a_folder_is_crawled_as_a_static_host_would_serve_it(sitecomb):
    links = ["/about", "docs", "/čaj.html", "/index.html", "/no", "/..%2Foutside.html", "/x%00"]
    write_site(
        sitecomb.folder / "public",
        {
            "index.html": page(*links, "/draft.html"),
            **{name: page(title=name) for name in ("about.html", "docs/index.html", "čaj.html")},
            **{name: page() for name in ("lonely.html", "404.html", "draft.html")},
            "../outside.html": page(),
            "moved.html": '<meta http-equiv="refresh" content="0; url=/about">',
            "robots.txt": "User-agent: *\nDisallow: /draft",
        },
    )
    result = sitecomb.crawl("./public", "--public-url", PUBLIC)
    linked = {"/", "/about", "/docs/", "/%C4%8Daj.html"}
    assert sitecomb.listed() == linked
    assert f"lists them): {PUBLIC}/lonely.html\n" in result.err
    assert sitecomb.why("/lonely.html")["depth"] is None
    sitecomb.crawl("./public", "--public-url", PUBLIC, "--list-unlinked")
    assert sitecomb.listed() == {*linked, "/lonely.html"}


def test_our_html_sitemap_is_no_unlinked_file(sitecomb):
    write_site(sitecomb.folder / "out", {"index.html": page()})
    for _ in range(2):
        result = sitecomb.crawl("./out", "--public-url", PUBLIC, "--format", "xml,html")
    assert (sitecomb.folder / "out/sitemap.html").is_file()
    assert "No link leads" not in result.err


def test_a_folder_may_be_published_under_a_path(sitecomb):
    files = {"index.html": page("a.html", "/project/b", "/elsewhere"), "a.html": page()}
    write_site(sitecomb.folder / "site", files | {"b.html": page()})
    result = sitecomb.crawl("site", "--public-url", f"{PUBLIC}/project")
    assert sitecomb.listed() == {"/project/", "/project/a.html", "/project/b"}
    assert f"Sitemap: {PUBLIC}/project/sitemap.xml" in result.out
