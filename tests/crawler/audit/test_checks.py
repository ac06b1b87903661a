"""One site on which every check fires, and one full of near misses on which none may."""

import ssl

import pytest
import trustme

from crawler.audit.analysis import ensure_audit
from crawler.audit.manual import checks_page
from crawler.store.database import open_store
from tests.support.audited import canonical, describe, found, prose, sitemap_of, sound, versions
from tests.support.command import Sitecomb
from tests.support.shared import ROOT
from tests.support.site import DROP, Reply, Site, redirect, typed

NOINDEX = '<meta name="robots" content="noindex">'
PNG = typed(b"png", "image/png")
SICK_ROBOTS = """\
User-agent: Googlebot
Disallow: /hidden
Disallow: no-slash
Crawl-delay: 1
"""
EXPECTED = {
    "broken-link": {"/gone": {"/", "/a", "/b"}, "/to-gone": {"/"}, "/nowhere": {"/"}},
    "server-error": {"/500": {"/"}},
    "no-response": {"/drop": {"/"}},
    "access-denied": {"/401": {"/"}},
    "link-to-redirect": {"/old": {"/"}, "/older": {"/"}, "/302": {"/"}},
    "redirect-chain": {"/older": {"/"}},
    "redirect-loop": {"/loop": {"/"}},
    "temporary-redirect": {"/302": {"/"}},
    "soft-404": {"/soft": {"/"}},
    "missing-fragment": {"/b#lost": {"/a"}, "#here": {"/a"}, "/old#lost": {"/"}},
    "slow-page": {"/slow": {"/slow"}},
    "huge-page": {"/huge": {"/huge"}},
    "http-link": {"http://{host}/a": {"/b"}},
    "broken-image": {"/lost.png": {"/a", "/b"}, "/b": {"/a"}},
    "broken-script": {"/lost.js": {"/a"}},
    "broken-style": {"/lost.css": {"/a"}},
    "mixed-content": {"{other}/ok.png": {"/b"}},
    "broken-external-link": {"{other}/dead": {"/b"}},
    "canonical-broken": {"/gone": {"/c-broken"}},
    "canonical-redirected": {"/old": {"/c-redirect"}},
    "canonical-noindex": {"/noindex": {"/c-noindex"}},
    "canonical-chain": {"/c-redirect": {"/c-chain"}},
    "canonical-off-site": {"{other}/ok": {"/c-off"}},
    "canonical-multiple": {"/c-two": {"/c-two"}},
    "canonical-outside-head": {"/c-body": {"/c-body"}},
    "noindex-with-canonical": {"/noindex": {"/noindex"}},
    "noindex-blocked": {"/hidden": {"/hidden"}},
    "nofollow-only": {"/shy": {"/b"}},
    "deep-page": {"/d3": {"/d3"}},
    "needs-javascript": {"/app": {"/app"}},
    "rendering-differs": {"/a": {"/a"}},
    "sitemap-orphan": {"/orphan": {"/orphan"}},
    "sitemap-missing": {"/b": set(), "/c-broken": set()},
    "sitemap-stray": {"/old": set(), "/noindex": set()},
    "robots-error": {"/robots.txt": set()},
    "robots-warning": {"/robots.txt": set()},
    "robots-note": {"/robots.txt": set()},
    "title-missing": {"/bare": {"/bare"}},
    "title-duplicate": {"Twin": {"/twin1", "/twin2"}},
    "title-multiple": {"/double": {"/double"}},
    "title-long": {"/long": {"/long"}},
    "title-short": {"/twin1": {"/twin1"}, "/twin2": {"/twin2"}},
    "description-missing": {"/bare": {"/bare"}},
    "description-duplicate": {"Alike": {"/twin1", "/twin2"}},
    "description-multiple": {"/double": {"/double"}},
    "description-long": {"/long": {"/long"}},
    "description-short": {"/twin1": {"/twin1"}, "/twin2": {"/twin2"}},
    "h1-missing": {"/bare": {"/bare"}},
    "h1-duplicate": {"twin": {"/twin1", "/twin2"}},
    "h1-multiple": {"/double": {"/double"}},
    "h1-long": {"/long": {"/long"}},
    "thin-page": {"/bare": {"/bare"}},
    "duplicate-page": [{"/twin1", "/twin2"}],  # either may be the subject
    "near-duplicate-page": [{"/near1", "/near2"}],
    "alt-missing": {"/ok.png": {"/a", "/b"}},
    "json-ld-invalid": {"/a": {"/a"}},
    "hreflang-invalid": {'hreflang="en_GB"': {"/en"}},
    "hreflang-conflict": {"/en": {"/en"}},
    "hreflang-no-self": {"/de": {"/de"}},
    "hreflang-no-return": {"/a": {"/a"}},
    "hreflang-not-indexable": {"/gone": {"/en"}},
}


def sick_site(site, other):
    images = '<img src="/lost.png" alt="Lost"><img src="/ok.png">'
    twin = sound("twin", title="<title>Twin</title>", about=describe("Alike"))
    good = {
        "/a": sound(
            "a", "/gone", "/b#lost", "#here",
            head='<script src="/lost.js"></script><link rel="stylesheet" href="/lost.css">'
            '<script type="application/ld+json">{"a": 1,}</script>',
            body=f'{images}<img src="/b" alt="A page">',
        ),
        "/c-two": sound("c-two", head=canonical("/a") + canonical("/b")),
        "/c-body": sound("c-body", body=canonical("/a")),
        "/slow": sound("slow", delay=1.6),
        "/huge": sound("huge", body=f"<!--{'x' * 20_000}-->"),
        "/d1": sound("d1", "/d2"),
        "/app": Reply('<title>App</title><div id="root"></div><script>start()</script>'),
        "/bare": sound("bare", title="<title> </title>", about="", h1="", text=prose(0, 60)),
        "/twin1": twin,
        "/twin2": twin,
        "/double": sound(
            "double",
            head="<title>Second</title>" + describe("Second"),
            body="<h1>Second</h1>",
        ),
        "/long": sound(
            "long",
            title=f"<title>{'t' * 61}</title>",
            about=describe("d" * 156),
            h1=f"<h1>{'h' * 71}</h1>",
        ),
        "/near1": sound("near1", text=prose("near", 600)),
        "/near2": sound("near2", text=prose("near", 600) + " and more"),
        "/en": sound("en", head=versions(en="/en", de="/de", en_GB="/gone") + versions(de="/a")),
        "/de": sound("de", head=versions(en="/en")),
    }  # fmt: skip
    others = {
        "/b": sound(
            "b", "/gone", site.origin.replace("https", "http") + "/a", f"{other.origin}/dead",
            body=f'{images}<img src="{other.origin}/ok.png" alt="">'
            '<a href="/shy" rel="nofollow">s</a>',
        ),
        "/to-gone": redirect("/gone"),
        "/nowhere": Reply(status=301),
        "/500": Reply(status=500),
        "/drop": DROP,
        "/401": Reply(status=401),
        "/old": redirect("/a"),
        "/older": redirect("/old"),
        "/302": redirect("/a", 302),
        "/loop": redirect("/loop-back"),
        "/soft": Reply("<title>Page not found</title><h1>Page not found</h1>"),
        "/c-broken": sound("c", head=canonical("/gone")),
        "/c-redirect": sound("c", head=canonical("/old")),
        "/c-noindex": sound("c", head=canonical("/noindex")),
        "/c-chain": sound("c", head=canonical("/c-redirect")),
        "/c-off": sound("c", head=canonical(f"{other.origin}/ok")),
        "/noindex": sound("noindex", head=NOINDEX + canonical("/a")),
        "/hidden": sound("hidden", head=NOINDEX),
    }  # fmt: skip
    return good | others | {
        "/": sound("home", *good, *others, "/gone", "/old#lost"),
        "/loop-back": redirect("/loop"),
        "/d2": sound("d2", "/d3"),
        "/d3": sound("d3"),
        "/orphan": sound("orphan"),
        "/ok.png": PNG,
        "/robots.txt": typed(SICK_ROBOTS, "text/plain"),
        "/sitemap.xml": sitemap_of(*good, "/d2", "/d3", "/orphan", "/old", "/noindex"),
    }  # fmt: skip


def sound_site(site, other):
    languages = versions(en="/en", de="/de", **{"x-default": "/choose"})
    good = {
        "/a": sound(
            "a", "/b#id", "/b#name", "/b#caf%C3%A9", "/b#top", "/b#:~:text=x", "/b#!/route", "#",
            "#own", "/doc.pdf#page=2", f"{other.origin}/ok#far", f"{other.origin}/members",
            f"{other.origin}/private/dead", "mailto:a@example.com",
            head=canonical("/a") + canonical("{origin}/a") + '<script src="/ok.js"></script>'
            '<link rel="stylesheet" href="/ok.css"><script type="text/plain" src="/no.js"></script>'
            '<script type="application/ld+json">{"a": [1]}</script>',
            body='<svg><title>Icon</title></svg><i id="own"></i><img src="/ok.png" alt="">'
            '<img src="/moved.png" alt="Moved"><img src="/ok.png" role="presentation">'
            '<img src="/private/lost.png" alt="Blocked"><a href="/b" rel="nofollow">b</a>',
        ),
        "/b": sound("b", "/c", body='<i id="id"></i><a name="name"></a><i id="café"></i>'),
        "/shortest": sound(
            "shortest", title=f"<title>{'t' * 30}</title>", about=describe("d" * 70),
            text=prose(1, 199), h1="<h1><img src='/ok.png' alt='Logo'>word</h1>\n",
        ),
        "/longest": sound(
            "longest", title=f"<title>{'é' * 60}</title>", about=describe("d" * 155),
            h1=f"<h1>{'h' * 70}<a href='#'>¶</a></h1>",
        ),
        "/half1": sound("half1", text=f"{prose('half', 400)} {prose(1, 100)}"),
        "/half2": sound("half2", text=f"{prose('half', 400)} {prose(2, 100)}"),
        "/en": sound("en", head=languages),
        "/de": sound("de", head=languages),
        "/doc.pdf": typed(b"x" * 30_000, "application/pdf"),
    }  # fmt: skip
    robots = "User-agent: *\nDisallow: /private/\nSitemap: {origin}/sitemap.xml\n"
    return good | {
        "/": sound("home", *good, "/a?copy", "/draft", "/private/page"),
        "/c": sound("c"),
        "/a?copy": good["/a"],
        "/draft": Reply(NOINDEX + canonical("/draft")),
        "/choose": redirect("/en"),
        "/ok.png": PNG,
        "/moved.png": redirect("/ok.png"),
        "/ok.js": typed("", "text/javascript"),
        "/ok.css": typed("", "text/css"),
        "/robots.txt": typed(robots, "text/plain"),
        "/sitemap.xml": sitemap_of("/", "/c", *good),
    }


def audit(folder, routes_of):
    """The findings, with the two servers' addresses as placeholders."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(folder / "ca.pem")
    rules = typed("User-agent: *\nDisallow: /private/", "text/plain")
    other = Site({"/ok": "ok", "/ok.png": PNG, "/members": Reply(status=403), "/robots.txt": rules})
    site, sitecomb = Site(tls=context), Sitecomb(folder)
    site.routes = routes_of(site, other)
    try:
        sitecomb.crawl(
            *(site, "--ca-file", "ca.pem", "--retries", "0", "--deep-page-clicks", "2"),
            *("--check-external", "--allow-private-addresses"),
            *("--slow-page-time", "1.5", "--huge-page-bytes", "20kB"),
        )
    finally:
        site.close()
        other.close()
    return sitecomb.state, site.origin, other.origin


@pytest.fixture(scope="module")
def sick(tmp_path_factory):
    state, origin, other = audit(tmp_path_factory.mktemp("sick"), sick_site)
    with open_store(state, write=True) as store:  # as a browser would have left it
        store.sql.execute(
            """UPDATE responses SET facts = json_set(facts, '$.rendering', json(?))
               WHERE id = (SELECT id FROM urls WHERE key = ?)""",
            ('{"differences": [["title", "Loading", "A"]]}', f"{origin}/a"),
        )
        store.sql.execute("UPDATE notes SET value = json_set(value, '$.version', '')")
        store.commit()
    host = origin.removeprefix("https://")
    return {
        check: {s.replace(other, "{other}").replace(host, "{host}"): v for s, v in hits.items()}
        for check, hits in found(state, origin).items()
    }


@pytest.mark.parametrize("check", EXPECTED)
def test_a_check_finds_exactly_what_is_wrong(sick, check):
    hits, expected = sick.get(check, {}), EXPECTED[check]
    assert (list(hits.values()) if isinstance(expected, list) else hits) == expected


def test_no_check_fires_on_near_misses(tmp_path):
    state, origin, _ = audit(tmp_path, sound_site)
    assert found(state, origin).keys() & EXPECTED.keys() == set()
    with open_store(state) as store:
        assert ensure_audit(store).tallies.keys() >= EXPECTED.keys()


def test_a_trap_names_the_page_that_leads_into_it(serve, sitecomb):
    def listing(request):
        number = request.target.partition("/list?page=")[2]
        if not number:
            return Reply(status=404)
        return Reply(
            f'<title>List</title><p>No results</p><a href="?page={int(number) + 1}">On</a>'
        )

    site = serve({"/": sound("home", "/list?page=1")}, fallback=listing)
    sitecomb.crawl(site, "--audit")
    [(pattern, sources)] = found(sitecomb.state, site.origin)["crawler-trap"].items()
    assert "page=" in pattern
    assert sources == {"/"}


def test_the_docs_page_is_up_to_date():
    assert (ROOT / "docs/audit-checks.md").read_text(encoding="utf-8") == checks_page()
