from tests.support.shared import ROOT
from tests.support.site import Reply, page, typed

SAMPLES = ROOT / "tests/crawler/tools/robots/samples"
SHOP, CLOUDFLARE = ((SAMPLES / name).read_text("utf-8") for name in ("shop.txt", "cloudflare.txt"))


def codes(result):
    return {(finding["code"], finding["line"]) for finding in result.json["findings"]}


def test_urls_come_from_arguments_and_lists_and_each_names_its_line(sitecomb, tmp_path):
    (tmp_path / "urls.csv").write_text("Name;Address\nSale;/výprodej/\n", "utf-8")
    urls = ("/boty/?razeni=cena", "https://shop.example/boty:diskuse", "/boty/", "urls.csv")
    results = sitecomb("robots", "test", SAMPLES / "shop.txt", *urls, "--json").json["results"]
    assert [(r["url"], r["allowed"], r["line"], r["group_line"]) for r in results] == [
        ("/boty/?razeni=cena", False, 5, 2),
        ("https://shop.example/boty:diskuse", False, 6, 2),
        ("/boty/", True, None, 2),
        ("/v%C3%BDprodej/", False, 10, 8),
    ]
    header = "Mozilla/5.0 (compatible; GPTBot/1.2)"
    out = sitecomb("robots", "test", "-", "--agent", header, "/admin/", stdin=SHOP).out
    assert "allowed  /admin/" in out
    assert "line 13: Allow: /  (the group for gptbot, line 12)" in out


def test_a_site_without_the_file_allows_all_but_speaks_only_for_itself(serve, sitecomb):
    other = serve()
    site = serve({"/urls.txt": f"/a\n{other.url}\n"})
    flags = ("--urls-from", f"{site.url}urls.txt", "--json")
    document = sitecomb("robots", "test", site.url, *flags).json
    assert document["availability"] == "missing"
    assert [result["allowed"] for result in document["results"]] == [True, None]
    assert not other.requests


def test_the_cloudflare_block_stands_apart_from_the_shop_s_rules(sitecomb, tmp_path):
    assert sitecomb("robots", "check", SAMPLES / "shop.txt", "--json").json["cloudflare"] is None
    (tmp_path / "robots.txt").write_text(CLOUDFLARE + SHOP, "utf-8")
    out = sitecomb("robots", "check", "robots.txt").out
    managed, _, own = out.partition("The site's own rules")
    assert "It shuts out: CCBot, ClaudeBot, GPTBot" in managed
    assert "cloudflare-conflict" in managed
    assert "cloudflare-conflict" not in own
    assert "Fix: " in own
    assert "ai-train=no" in out
    assert "nothing     line 7    CCBot" in out
    assert max(map(len, out.splitlines())) < 80


def test_a_served_file_has_its_sitemaps_and_its_serving_checked(serve, sitecomb):
    other = serve()
    sitemaps = ("{origin}/good.txt", "{origin}/gone.xml", "{origin}/page", f"{other.url}far.xml")
    text = "User-agent: *\nDisallow: /a\n" + "".join(f"Sitemap: {url}\n" for url in sitemaps)
    file = typed(text, "text/plain")
    site = serve({"/robots.txt": file, "/a/robots.txt": file, "/good.txt": "{origin}/"})
    site.routes["/page"] = page()
    result = sitecomb("robots", "check", site.url, "--json", code=None)
    assert codes(result) == {("sitemap-broken", 4), ("sitemap-broken", 5)}
    assert not other.requests
    astray = sitecomb("robots", "check", f"{site.url}a/robots.txt", "--json", code=4)
    assert ("file-outside-root", None) in codes(astray)
    site.routes["/robots.txt"] = Reply(status=503, headers={"Retry-After": "0"})
    down = sitecomb("robots", "check", site.url, "--json", code=4)
    assert codes(down) == {("file-unreachable", None)}
    assert {row["access"] for row in down.json["crawlers"]} == {"none"}


def test_a_draft_is_tried_on_the_latest_crawl_of_its_site(serve, sitecomb, tmp_path):
    head = '<link rel="stylesheet" href="/theme/a.css">'
    site = serve(
        {
            "/robots.txt": typed("User-agent: *\nDisallow: /old/\n", "text/plain"),
            "/": page("/old/a", "/shop/a", "/shop/b", "/Cart/", head=head),
            "/theme/a.css": typed("p {}", "text/css"),
        },
        fallback=page(status=404),
    )
    sitecomb("crawl", site.url, "--out", "out", "--audit")
    site.forget()
    rules = "User-agent: *\nDisallow: /shop/\nDisallow: /cart/\nDisallow: /theme/\n"
    (tmp_path / "robots.txt").write_text(f"{rules}Sitemap: {site.url}sitemap.xml\n")
    result = sitecomb("robots", "check", "robots.txt", "--json")
    impact = result.json["impact"]
    assert [rule["decided"]["count"] for rule in impact["rules"]] == [2, 0, 1]
    assert impact["newly_freed"]["samples"] == [f"{site.url}old/a"]
    assert {("draft-blocks", 2), ("rule-misses-by-case", 3), ("assets-blocked", 4)} <= codes(result)
    assert "2 blocked by line 2: Disallow: /shop/" in sitecomb("robots", "check", "robots.txt").out
    assert not site.requests
    assert sitecomb("robots", "check", SAMPLES / "shop.txt", "--json").json["impact"] is None


def test_what_is_made_passes_the_check_and_replaces_nothing_unasked(sitecomb, tmp_path):
    flags = ("--preset", "block-ai-training", "--disallow", "/cart/")
    flags += ("--sitemap", "https://shop.example/sitemap.xml", "--content-signal", "ai-train=no")
    sitecomb("robots", "make", *flags, "-o", "robots.txt")
    made = (tmp_path / "robots.txt").read_text()
    rows = sitecomb("robots", "check", "robots.txt", "--json").json["crawlers"]
    access = {row["name"]: row["access"] for row in rows}
    assert (access["GPTBot"], access["OAI-SearchBot"]) == ("none", "part")
    assert "--force" in sitecomb("robots", "make", "-o", "robots.txt", code=2).err
    assert (tmp_path / "robots.txt").read_text() == made
    staging = sitecomb("robots", "make", "--preset", "staging", "-o", ".", "--force", "--json")
    assert (tmp_path / "robots.txt").read_text() == staging.json["text"] != made
    assert "staging" in sitecomb("robots", "make", "--disallow", "/", code=2).err
    printed = sitecomb("robots", "make", "--disallow", "/é", env={"PYTHONIOENCODING": "ascii"})
    assert printed.out == "User-agent: *\nDisallow: /é\n"


def test_a_crawl_corrects_its_own_sitemap_line_and_no_other_byte(serve, sitecomb, tmp_path):
    site, path = serve({"/": page()}), tmp_path / "robots.txt"
    before = b"# caf\xe9\r\nUser-agent: *\r\nSitemap: %b  # ours\r\nSitemap: /blog/sitemap.xml"
    path.write_bytes(before % b"/sitemap.xml.gz")
    assert "Updated the Sitemap: line" in sitecomb.crawl(site, "--update-robots", "robots.txt").err
    assert path.read_bytes() == before % f"{site.url}sitemap.xml".encode()
