"""The checks of the head, headings, directives and placeholders, on one site."""

import csv
from dataclasses import replace

import pytest

from crawler.audit.analysis import ensure_audit
from crawler.audit.checks.directives import meant_prohibition
from crawler.audit.checks.head import language_problem
from crawler.audit.tables.findings import findings
from crawler.audit.tables.pages import url_of
from crawler.store.database import open_store
from tests.support.audited import VIEWPORT, canonical, describe, found, prose, sound, versions
from tests.support.command import Sitecomb
from tests.support.site import Site

GRAPH = (
    '<meta property="og:title" content="T"><meta property="og:type" content="website">'
    '<meta property="og:url" content="{origin}/"><meta property="og:image" content="{origin}/i">'
)
PIXEL = '<noscript><img alt="" src="data:,"></noscript>'


def robots(value, name="robots"):
    return f'<meta name="{name}" content="{value}">'


def page(name, *edit, head="", **parts):
    """A sound page with Open Graph, in whose HTML one text may be replaced by another."""
    reply = sound(name, head=head + GRAPH, **parts)
    return replace(reply, body=reply.body.replace(*edit)) if edit else reply


def showing(html):
    return page(prose(html, 1), body=html)


FINE = {
    "/czech": page("czech", title="<title>Příliš žluťoučký kůň úpěl ďábelské ódy</title>"),
    "/japanese": page("japanese", title=f"<title>{'靴' * 20}</title>"),
    "/too-long": page("too-long", title=f"<title>{'W' * 61}</title>"),
    "/too-short": page("too-short", title="<title>ii</title>", about=describe("ii")),
    "/ordered": page("ordered", text=prose(1, 600) + "<h2>a</h2><h3>b</h3><h2>c</h2>"),
    "/menu-first": page("menu-first", "<nav>", "<h4>Sale</h4><nav>", body="<h5>Contact</h5>"),
    "/noscript": page("noscript", head=f"<noscript>{robots('all')}</noscript>"),
    "/pixel": page("pixel", head=PIXEL + canonical("{origin}/pixel") + robots("all")),
    "/nothing-after": page("nothing-after", "</head>", "<div></div></head>"),
    "/icon": showing("<svg><title>Icon</title></svg>"),
    "/own-mobile": page(
        "own-mobile", VIEWPORT, '<link rel="alternate" media="(max-width: 640px)" href="/m">'
    ),
    "/scale-only": page("scale-only", "width=device-width", "initial-scale=1, min-width=900"),
    "/lang-header": page("lang-header", ' lang="en"', "", headers={"Content-Language": "cs, en"}),
    "/permissive": page(
        "permissive",
        head=robots("index, dofollow, noodp, max-snippet:-1") + robots("nofolow", "chatbot"),
    ),
    "/one-engine": page("one-engine", head=robots("index") + robots("noindex", "googlebot")),
    "/hidden": page("hidden", head=robots("noindex, nofollow")),
    "/manual": showing("<p>Write {{ name }}, or get [object Object]:</p><pre>undefined</pre>"),
    "/reference": page(
        "ref", title="<title>undefined - a guide to JavaScript</title>", body="<tt>undefined"
    ),
    "/vue": showing('<div v-if="a">{{ name }}</div>'),
    "/unseen": showing(
        "<script>a = '{{ b }} lorem ipsum dolor'; c = undefined</script><template>{{ d }}"
        "</template><p hidden><b>{{ e }}</b></p><textarea>Lorem ipsum dolor</textarea>"
    ),
    "/words": showing(
        "<dt>undefined</dt><p>It is <em>undefined</em>.</p><p>Note: undefined behaviour</p>"
        r'<p>On lorem ipsum</p><li><a href="/">undefined</a></li><p>\frac{{a}}{2}, {a, b}</p>'
    ),
}
FAULTY = {
    "/wide": page("wide", title=f"<title>{'Щ' * 40}</title>", about=describe("靴" * 80)),
    "/narrow": page("narrow", title=f"<title>{'i' * 30}</title>", about=describe("i" * 70)),
    "/same": page("same", h1="<h1>SAME: a title of just the right length</h1>"),
    "/wall": page("wall", text=prose(2, 600)),
    "/skip": page("skip", text=f"{prose(5)}<h2>{'h' * 71}</h2><h4>b</h4>"),
    "/div": page(
        "div",
        head='<script>"</head>"</script><!-- <body> --><div id="chat"></div>'
        + canonical("{origin}/div")
        + versions(en="{origin}/div"),
    ),
    "/bom": page("bom", "<title>", "\ufeff<title>"),
    "/body-first": page("body-first", "<head>", "<body><head>"),
    "/late": page("late", about="", body=describe(prose(3, 12)) + canonical("{origin}/late")),
    "/no-viewport": page("no-viewport", VIEWPORT, ""),
    "/fixed": page("fixed", "width=device-width", "width=1024"),
    "/no-lang": page("no-lang", ' lang="en"', ""),
    "/cz": page("cz", 'lang="en"', 'lang="cz"'),
    "/no-graph": page("no-graph", GRAPH, '<meta property="og:title" content="T">'),
    "/relative": page("relative", "{origin}/i", "/i"),
    "/typo": page("typo", head=robots("no index")),
    "/both": page("both", head=robots("index"), headers={"X-Robots-Tag": "noindex"}),
    "/limited": page("limited", head=robots("nosnippet")),
    "/lorem": showing("<p>Lorem ipsum dolor sit amet</p>"),
    "/braces": showing("<p>Hello, {{ user.name }}!</p>"),
    "/object": showing("<p>By [object Object]</p>"),
    "/price": showing("<p>Cena: <b>undefined</b> Kč</p>"),
    "/undefined": page("u", title="<title>undefined | The shop with the long name</title>"),
    "/plug-in": page("plug-in", about=describe(f"%%excerpt%% {prose(4, 12)}")),
}
EXPECTED = {
    "title-wide": {"/wide": f"750 pixels: {'Щ' * 40}"},
    "title-narrow": {"/narrow": f"133 pixels: {'i' * 30}"},
    "title-short": {"/too-short": "2 characters: ii"},
    "description-wide": {"/wide": f"1,120 pixels: {'靴' * 80}"},
    "description-narrow": {"/narrow": f"218 pixels: {'i' * 70}"},
    "title-same-as-h1": {"/same": "same: a title of just the right length"},
    "h2-missing": {"/wall": "No H2"},
    "h2-long": {"/skip": f"71 characters: {'h' * 71}"},
    "heading-order": {"/skip": "h2 is followed by h4"},
    "head-ends-early": {
        "/div": '<div id="chat"> pushes out: canonical, hreflang',
        "/bom": r"The text '\ufeff' pushes out: title, description",
        "/body-first": "A misplaced <body>, </body> or </html> pushes out: title, description",
    },
    "tag-outside-head": {"/late": "In the body: description"},
    "viewport-missing": {
        "/no-viewport": "No viewport tag",
        "/fixed": "The viewport has a fixed width: width=1024",
    },
    "lang-missing": {"/no-lang": "No lang attribute on the html element"},
    "lang-invalid": {"/cz": f'lang="cz": {language_problem("cz")}'},
    "open-graph-missing": {"/no-graph": "No og:type, og:url, og:image"},
    "open-graph-invalid": {"/relative": "og:image is not a full URL"},
    "directive-misspelt": {"/typo": '"no index" should be noindex'},
    "directive-conflict": {"/both": f"It overrules the index in {robots('index')}"},
    "directive-limits": {"/limited": 'In <meta name="robots">'},
    "placeholder-text": {"/lorem": "It shows: Lorem ipsum dolor"},
    "template-unrendered": {
        "/braces": "It shows: {{ user.name }}",
        "/object": "It shows: [object Object]",
        "/price": "It shows: undefined",
        "/undefined": "It shows: undefined",
        "/plug-in": "It shows: %%excerpt%%",
    },
}


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    routes = FINE | FAULTY
    site = Site(routes | {"/": sound("home", *routes, head=GRAPH)})
    command = Sitecomb(tmp_path_factory.mktemp("head"))
    try:
        command.crawl(site, "--add-check", "all")
    finally:
        site.close()
    command.origin = site.origin
    yield command
    command.close()


@pytest.fixture(scope="module")
def details(crawled):
    result = {}
    with open_store(crawled.state) as store:
        for finding in findings(store):
            for source in finding.source_ids:
                path = url_of(store, source).removeprefix(crawled.origin)
                result.setdefault(finding.check_id, {})[path] = finding.detail
    return result


@pytest.mark.parametrize("check", EXPECTED)
def test_a_check_finds_exactly_what_is_wrong(details, check):
    assert details.get(check) == EXPECTED[check]


def test_a_canonical_that_was_pushed_out_is_reported_once(details):
    assert details["canonical-outside-head"].keys() == {"/late"}


def test_a_check_that_is_named_or_left_alone_still_reports(serve, sitecomb):
    site = serve(
        {"/": page("home", head="<p>" + canonical("/"), title=f"<title>{'W' * 61}</title>")}
    )
    sitecomb.crawl(
        site, "--fail-on", "canonical-outside-head", "--skip-check", "title-long", code=4
    )
    assert {"canonical-outside-head", "title-wide"} <= found(sitecomb.state, site.origin).keys()


def test_with_nothing_to_test_a_check_has_not_passed(serve, sitecomb):
    sitecomb.crawl(serve({"/": "<p>Bare</p>"}), "--audit")
    with open_store(sitecomb.state) as store:
        unchecked = ensure_audit(store).unchecked
    idle = "title-wide h1-duplicate lang-invalid open-graph-invalid directive-limits"
    assert unchecked.keys() >= set(idle.split())


def test_the_export_has_the_widths(crawled):
    rows = csv.DictReader(crawled("export", "pages", "--state", "state.db").out.splitlines())
    row = next(row for row in rows if row["Title 1"].startswith("Щ"))
    assert (row["Title 1 Pixel Width"], row["Meta Description 1 Pixel Width"]) == ("750", "1120")


@pytest.mark.parametrize(
    "code", ["en", "EN-gb", "fil", "es-419", "zh-Hant-TW", "de-CH-1996", "x-a"]
)
def test_a_good_language_code(code):
    assert language_problem(code) is None


@pytest.mark.parametrize(
    ("code", "words"),
    [("cz", "perhaps cs"), ("ru_RU", "hyphen"), ("en-UK", "GB"), ("english", "such as en")],
)
def test_a_bad_language_code(code, words):
    assert words in language_problem(code)


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("no-index", "noindex"),
        ("nofolow", "nofollow"),
        ("unavailable-after", "unavailable_after"),
        *((word, None) for word in ("noindex", "folow", "noai", "noyaca", "none", "max-snippet")),
    ],
)
def test_only_a_misspelt_prohibition_matters(word, meant):
    assert meant_prohibition(word) == meant
