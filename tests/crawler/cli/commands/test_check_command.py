from tests.support.site import Reply, page, redirect, typed

NS = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'


def document(root, tag, urls):
    entries = "".join(f"<{tag}><loc>{url}</loc></{tag}>\n" for url in urls)
    return f"<{root} {NS}>\n{entries}</{root}>\n"


def urlset(*urls):
    return document("urlset", "url", urls)


def index(*urls):
    return document("sitemapindex", "sitemap", urls)


def found(result):
    return {(f["code"], f["file"].rpartition("/")[2], f["line"]) for f in result.json["findings"]}


def test_a_site_s_sitemaps_are_found_through_robots_txt(serve, sitecomb):
    other = serve()
    site = serve(
        {
            "/robots.txt": typed("Sitemap: {origin}/index.xml\n", "text/plain"),
            "/index.xml": index("{origin}/a.xml", "{origin}/gone.xml", f"{other.url}far.xml"),
            "/a.xml": urlset("{origin}/", "/relative", "{origin}/"),
        }
    )
    result = sitecomb("check", site.url.removeprefix("http://"), "--json", code=4)
    assert found(result) == {
        ("relative-url", "a.xml", 3),
        ("duplicate-url", "a.xml", 4),
        ("missing-sitemap", "index.xml", 3),
        ("sitemap-elsewhere", "index.xml", 4),
        ("not-checked", "index.xml", 4),
    }
    assert [result.json[key] for key in ("files", "urls", "errors", "warnings")] == [2, 3, 2, 3]
    assert not other.requests
    assert "/" not in site.hits


def test_a_site_with_no_sitemap_fails_and_the_usual_address_is_tried(serve, sitecomb):
    site = serve()
    assert "missing-sitemap" in sitecomb("check", site.url, code=4).out
    site.routes |= {"/sitemap.xml": redirect("/real.xml"), "/real.xml": urlset("{origin}/", "x")}
    assert found(sitecomb("check", site.url, "--json", code=4)) == {("relative-url", "real.xml", 3)}


def test_robots_txt_frees_a_sitemap_from_its_folder(serve, sitecomb):
    site = serve({"/maps/a.xml": urlset("{origin}/maps/x", "{origin}/about")})
    address = f"{site.url}maps/a.xml"
    assert found(sitecomb("check", address, "--json")) == {("sitemap-elsewhere", "a.xml", 3)}
    site.routes["/robots.txt"] = f"Sitemap: {address}"
    assert found(sitecomb("check", address, "--json")) == set()


def test_a_site_in_a_folder_has_its_sitemap_there(serve, sitecomb):
    site = serve({"/docs": redirect("/docs/"), "/docs/": page(), "/map/": urlset("{origin}/")})
    assert "not-a-sitemap" in sitecomb("check", f"{site.url}docs/", code=4).out
    site.routes["/docs/sitemap.xml"] = urlset("{origin}/docs/")
    for folder in ("docs", "docs/", "map/"):
        assert sitecomb("check", site.url + folder, "--json").json["urls"] == 1


def test_a_local_index_is_checked_offline_and_its_text_fits_a_terminal(tmp_path, sitecomb):
    base = "https://shop.example"
    names = ("a.xml", "lost.xml", "blog/sitemap.xml")
    (tmp_path / "sitemap.xml").write_text(index(*(f"{base}/{name}" for name in names)))
    (tmp_path / "a.xml").write_text(urlset(f"{base}/", *(f"/{n}" for n in range(25))))
    out = sitecomb("check", "sitemap.xml", code=4).out
    assert "error  line 3  missing-sitemap" in out
    assert "warning  line 4  not-checked" in out
    assert "Not shown: 5 relative-url" in out
    assert out.endswith("26 errors, 1 warning.\n")
    assert max(map(len, out.splitlines())) < 80
    assert len(sitecomb("check", "a.xml", "--all", "--json", code=4).json["findings"]) == 25


def test_engine_and_site_change_the_rules(sitecomb):
    flags = ("--engine", "seznam", "--site", "b.example", "--json")
    result = sitecomb("check", "-", *flags, stdin="https://a.example/\n", code=4)
    assert set(result.json["totals"]) == {"unsupported-format", "other-host"}


def test_bad_usage_names_the_cause(sitecomb):
    assert "Cannot read nothing.xml" in sitecomb("check", "nothing.xml", code=2).err
    assert "Add --live" in sitecomb("check", "a.xml", "--max-bad", "5", code=2).err


def test_live_gives_each_share_and_fails_past_the_limit(serve, sitecomb, tmp_path):
    other = serve()
    routes = {
        "/moved": redirect("/unlisted"),
        "/copy": page(head='<link rel="canonical" href="/p0">'),
        "/hidden": page(headers={"X-Robots-Tag": "noindex"}),
        "/private": page(),
        "/flaky": [Reply(status=503, headers={"Retry-After": "0"}), page()],
        **{f"/p{n}": page("/unlisted", title=f"Page {n}", delay=0.02) for n in range(4)},
    }
    urls = [f"{{origin}}{path}" for path in (*routes, "/gone")]
    robots = typed("User-agent: *\nDisallow: /private\n", "text/plain")
    site = serve(routes | {"/robots.txt": robots, "/map.xml": urlset(*urls, other.url)})
    result = sitecomb("check", f"{site.url}map.xml", "--live", "--concurrency=2", "--json", code=4)
    live = result.json["live"]
    tenth = {"count": 1, "percent": 10}
    assert live["faults"] == {
        **dict.fromkeys(("redirected", "canonicalised", "noindexed", "disallowed"), tenth),
        "broken": tenth,
        "other": {"count": 0, "percent": 0},
    }
    assert (live["checked"], live["elsewhere"], live["passed"]) == (10, 1, False)
    assert ("live-redirected", "map.xml", 2) in found(result)
    assert not other.requests
    assert not {"/private", "/unlisted"} & set(site.hits)
    assert site.most_at_once <= 2

    (tmp_path / "local.xml").write_text(urlset(*urls).replace("{origin}", site.origin))
    out = sitecomb("check", "local.xml", "--live", "--max-bad", "50%").out
    assert "50.00% bad is within the limit of 50%" in out
    assert not (tmp_path / "xdg").exists()


def test_live_does_not_follow_a_site_that_has_moved(serve, sitecomb):
    moved = redirect("")
    site = serve({"/map.xml": urlset("{origin}/a", "{origin}/b"), "/a": moved, "/b": moved})
    moved.headers["Location"] = f"https://127.0.0.1:{site.server_port}/"
    live = sitecomb("check", f"{site.url}map.xml", "--live", "--json", code=4).json["live"]
    assert live["faults"]["redirected"] == {"count": 2, "percent": 100}
