"""One shop with each fault of a link, and beside each the near misses that are none."""

import json

import pytest

from crawler.audit.catalogue import CHECKS
from crawler.audit.link_texts import _ABOUT_A_TARGET
from tests.support.audited import canonical, found, sound
from tests.support.command import Sitecomb
from tests.support.site import Reply, Site, redirect, typed

SHOP = "https://www.kolo.example"
NOINDEX = '<meta name="robots" content="noindex">'
NEWS = "robots.txt: Disallow: /news/ (for sitecomb)"
EXPECTED = {
    "anchor-empty": {"/a": {"/", "/b"}, '<a class="tile-*">': {"/tiles"}},
    "anchor-vague": {'"tovább"': {"/blog"}, '"click here"': {"/a"}},
    "nofollow-internal": {"/b": {"/a"}},
    "dead-end": {"/end": {"/end"}},
    "many-links": {"/many": {"/many"}},
    "link-to-staging": {
        "http://localhost:3000/a": {"/a", "/b"},
        "https://staging.kolo.example/": {"/a"},
        "https://dev.kolo.example/b": {"/a"},
    },
    "link-to-blocked": {NEWS: {"/b"}, "robots.txt: Disallow: /offer (for sitecomb)": {"/manual"}},
    "linked-from-non-indexable": {"/lone": {"/hidden"}, "/list?page=*": {"/list?page=2"}},
    "refresh-redirect": {"/refresh": {"/refresh"}},
    "script-redirect": {"/script": {"/script"}},
    "broken-link": {"/k%C5%AF%C5%88": {"/a", "/b"}, "/old": {"/a"}},
}


def to(href, text="", more=""):
    return f'<a href="{href}" {more}>{text}</a>'


def each(text, *hrefs):
    return "".join(to(href, text) for href in hrefs)


def shop():
    posts, shoes, items = (
        [f"/{name}{number}" for number in range(5)] for name in ("post", "shoes", "item")
    )
    blocked = [f"/{name}/{n}" for name in ("news", "cart", "cdn-cgi/x") for n in range(3)]
    ordinary = [*posts, *shoes, *items, "/lone", "/moved-here", "/login"]
    copies = [f"https://dev.kolo.example/{path}" for path in ("b", "", "api")]
    copies.append("https://staging.kolo.example/")
    routes = {
        "/a": sound(
            "a", "/", "/old", "/loop",
            "/cdn-cgi/l/email-protection#5a3b", "/cdn-cgi/content?id=1",
            body=each("Try it", *copies),
            text=to("/kůň", "Kůň") + to("/kůň#x", "=Horse") + to("/blog", "Click here!")
            + to("http://localhost:3000/a", "About") + to("#nowhere", "Down")
            + to("/login", "Log in", 'rel="nofollow"') + to("/hidden", "Draft", 'rel="nofollow"')
            + to("/end", "End", 'rel="nofollow ugc"') + to("/b#lost", "Bees", 'rel="nofollow"'),
        ),
        "/b": sound(
            "b", "/", "/kůň", *blocked, body=to("/a") + to("http://localhost:3000/a", "About")
        ),
        "/tiles": sound(
            "tiles", "/",
            body="".join(to(post, "", f'class="tile-{n}"') for n, post in enumerate(posts)),
        ),
        "/blog": sound("blog", "/", text=each("Tovább…", *posts) + each("Shoes", *shoes)),
        "/manual": sound(
            "manual", "/", "/search", "/search?q=1", "/search?q=2",
            text=f"Run it on localhost, and {to('http://localhost:8000/admin', 'log in')}."
            + to("/offer", "Our offer"),
            body=to("http://127.0.0.1:8000/", "127.0.0.1:8000"),
        ),
        "/end": sound("end", "/end", "https://other.example/"),
        "/many": sound("many", "/", *(f"https://other.example/{n}" for n in range(1000))),
        "/hidden": sound("hidden", "/lone", "/moved-here", "/b", head=NOINDEX),
        "/list": sound("list", "/list?page=2"),
        "/moved": redirect("/moved-here"),
        "/refresh": Reply('<meta http-equiv="refresh" content="0; url=/b">'),
        "/script": Reply('<script>location.href = "/b"</script>'),
    }  # fmt: skip
    robots = "".join(
        f"Disallow: /{name}\n" for name in ("news/", "cart/", "cdn-cgi/x", "search", "offer")
    )
    return routes | {path: sound(path, "/") for path in ordinary} | {
        "/": sound("home", *sorted(routes.keys() - {"/a"}), "/login", body=to("/a")),
        "/list?page=2": sound("list 2", *items, head=canonical("/list")),
        "/old": redirect("/k%C5%AF%C5%88"),
        "/loop": redirect("/loop"),
        "/robots.txt": typed(f"User-agent: *\n{robots}", "text/plain"),
    }  # fmt: skip


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    site, sitecomb = Site(shop()), Sitecomb(tmp_path_factory.mktemp("links"))
    try:
        sitecomb.crawl(site, "--public-url", SHOP, "--add-check", "many-links")
    finally:
        site.close()
    return sitecomb


@pytest.fixture(scope="module")
def hits(crawled):
    return found(crawled.state, SHOP)


def export(sitecomb, *arguments):
    result = sitecomb("export", *arguments, "--format", "jsonl", "--state", sitecomb.state)
    return [json.loads(line) for line in result.out.replace(SHOP, "").splitlines()], result.err


@pytest.mark.parametrize("check", EXPECTED)
def test_a_check_finds_exactly_what_is_wrong(hits, check):
    assert hits.get(check) == EXPECTED[check]


def test_a_finding_about_a_link_has_its_text_on_each_source(crawled):
    rows = export(crawled, "findings")[0]
    anchors = {(r["check_id"], r["readable_subject"], r["source"]): r["anchor"] for r in rows}
    expected = {
        ("broken-link", "/kůň", "/a"): "Kůň | =Horse",
        ("broken-link", "/kůň", "/b"): "to /kůň",
        ("link-to-redirect", "/moved", "/"): "to /moved",
        ("missing-fragment", "/b#lost", "/a"): "Bees",
        ("missing-fragment", "#nowhere", "/a"): "Down",
        ("anchor-vague", '"tovább"', "/blog"): "Tovább…",
        ("link-to-staging", "http://localhost:3000/a", "/a"): "About",
        ("link-to-blocked", NEWS, "/b"): ("to /news/0 | to /news/1 | to /news/2"),
        ("nofollow-internal", "/b", "/a"): "Bees",
        ("dead-end", "/end", "/end"): None,
    }
    assert {key: anchors[key] for key in expected} == expected
    assert CHECKS.keys() >= _ABOUT_A_TARGET


def test_links_that_redirect_to_an_error_are_offered_and_added(crawled):
    keys = "readable_target", "status", "position", "final_url", "final_status"
    direct = [("/kůň", 404, "Content", None, None)] * 2
    rows, said = export(crawled, "links", "--status", "4xx", "--source", "/a")
    assert [tuple(map(row.get, keys)) for row in rows] == direct
    assert "--through-redirects" in said
    rows, said = export(
        crawled, "links", "--status", "4xx", "--source", "/a", "--through-redirects"
    )
    redirected = "/old", 301, "Navigation", "/k%C5%AF%C5%88", 404
    assert [tuple(map(row.get, keys)) for row in rows] == [redirected, *direct]
    assert not said


def test_a_template_that_bars_many_links_is_one_finding(serve, sitecomb):
    tags = [f"/tag{number}" for number in range(5)]
    cloud = "".join(to(tag, tag[1:], 'rel="nofollow"') for tag in [*tags, "/login"])
    routes = {path: sound(path, "/") for path in [*tags, "/login"]}
    site = serve(routes | {"/": sound("home", *routes, "/a"), "/a": sound("a", body=cloud)})
    sitecomb.crawl(site, "--audit")
    [row] = export(sitecomb, "findings", "--check", "nofollow-internal")[0]
    assert (row["subject"], row["anchor"]) == ('rel="nofollow"', "tag0 | tag1 | tag2 | tag3 | tag4")
