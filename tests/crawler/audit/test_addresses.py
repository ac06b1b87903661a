"""Canonicals, pagination, parameters and URL form: one site with each fault, one with none."""

import pytest

from crawler.audit.lists import turn
from tests.support.audit_results import audited
from tests.support.audited import canonical, prose, sound
from tests.support.site import redirect

NOINDEX = '<meta name="robots" content="noindex">'
SEARCH_BOX = '<form action="/hledat"><input name="co"></form>'
NAMES = ["assam", "bancha", "ceylon", "darjeeling", "earl", "fujian", "gyokuro", "hojicha"]
TEAS = [f"/caj/{name}" for name in NAMES]

EXPECTED = {
    "canonical-missing": {'rel="canonical"': {"/bare"}},
    "canonical-invalid": {
        "A file: address": {"/file"},
        "An empty address": {"/empty"},
        "An hreflang, lang, media or type attribute": {"/media"},
    },
    "canonical-relative": {"A relative address": {"/relative"}},
    "canonical-fragment": {"An address with a fragment": {"/fragment"}},
    "canonical-repeated": {"/twice": {"/twice"}},
    "canonical-to-home": {"/": {"/story"}},
    "canonical-unlinked": {"/zbozi/*": {"/zbozi/a", "/zbozi/b"}},
    "facet-indexable": {
        "?razeni=&smer=": {"/caje?razeni=cena&smer=dolu"},
        "?цвет=": {"/caje?%D1%86%D0%B2%D0%B5%D1%82=1", "/caje?%D1%86%D0%B2%D0%B5%D1%82=2"},
        "/caje/*": {"/caje/zelene", "/caje/cerne"},
    },
    "search-indexable": {"?co=": {"/hledat?co=assam", "/hledat?co=assam&razeni=cena"}},
    "parameter-indexable": {"?zpet=": {"/login?zpet=a", "/login?zpet=b"}},
    "pagination-canonical": {"?list=": {"/akce?list=2", "/akce?list=3"}},
    "pagination-noindex": {"*/page/*": {"/nove/page/2"}},
    "pagination-unlinked": {'rel="next"': {"/scroll"}},
    "pagination-multiple": {'rel="next"': {"/forked"}},
    "pagination-loop": {'rel="next"': {"/ring2"}, 'rel="prev"': {"/forked"}},
    "pagination-sequence": {'rel="prev"': {"/step2"}},
    "url-tracking": {"/bare": {"/bare"}},
    "url-double-slash": {"/a//b": {"/a//b"}},
    "url-space": {"/a%20b": {"/a%20b"}},
    "url-uppercase": {"/Big": {"/Big"}},
    "url-underscore": {"/a_b": {"/a_b"}},
    "url-non-ascii": {"/%C4%8Daj": {"/%C4%8Daj"}},
    "url-repeated-folder": {"/x/y/x/z": {"/x/y/x/z"}},
    "url-long": {f"/{'l' * 100}": {f"/{'l' * 100}"}},
}


def named(path, name=None, *links, head="", **parts):
    """A page that names `path` as its canonical."""
    return sound(name or path, *links, head=canonical("{origin}" + path) + head, **parts)


def listing(path, name, entries, links=None, **parts):
    teasers = "".join(f'<a href="{TEAS[n]}">{NAMES[n]}</a> {prose(n, 20)}' for n in entries)
    controls = "".join(f'<a href="{href}">{text}</a>' for href, text in (links or {}).items())
    return named(path, name, text=teasers + controls, **parts)


def neighbours(**urls):
    return "".join(f'<link rel="{relation}" href="{url}">' for relation, url in urls.items())


def with_home(routes, unlinked=()):
    routes |= {tea: named(tea) for tea in TEAS}
    linked = (path for path in routes if path not in unlinked)
    return routes | {"/": named("/", "home", *linked, body=SEARCH_BOX)}


def faulty():
    views = {
        "/caje?razeni=cena&smer=dolu": [7, 3, 2, 1],
        "/caje?%D1%86%D0%B2%D0%B5%D1%82=1": [0, 2, 5],
        "/caje?%D1%86%D0%B2%D0%B5%D1%82=2": [1, 3, 6],
        "/caje/zelene": [1, 6],
        "/caje/cerne": [0, 2],
    }
    labels = dict(zip(views, ("Cena", "1", "2", "Zelené", "Černé"), strict=True))
    pager = {"?list=1": "1", "?list=2": "2", "?list=3": "3", "?limit=6": "6"}
    logins = "/login", "/login?zpet=a", "/login?zpet=b"
    odd = (path for check, hits in EXPECTED.items() if check.startswith("url-") for path in hits)
    routes = {
        **{path: named(path) for path in odd},
        "/bare": sound("bare", "/file?utm_source=banner"),
        "/file": sound("file", head=canonical("file:///usr/share/doc/file.html")),
        "/empty": sound("empty", head=canonical("")),
        "/media": sound("media", head='<link rel="canonical" media="print" href="/media">'),
        "/relative": sound("relative", head=canonical("/relative")),
        "/fragment": named("/fragment#top"),
        "/twice": named("/twice", head=canonical("{origin}/twice")),
        "/story": named("/", "story"),
        **{f"/sleva/{n}": named(f"/zbozi/{n}") for n in "ab"},
        **{f"/zbozi/{n}": named(f"/zbozi/{n}") for n in "ab"},
        "/caje": listing("/caje", "Čaje", range(4), labels),
        **{path: listing(path, "Čaje", entries) for path, entries in views.items()},
        **{
            path: listing(path, "Hledání: assam", entries)
            for path, entries in zip(
                EXPECTED["search-indexable"]["?co="], ([0, 4], [4, 0]), strict=True
            )
        },
        **{path: named(path, "login") for path in logins},
        # The last entry stands for a box of offers, which differs by chance.
        "/akce": listing("/akce", "Akce", [0, 1, 7], pager),
        "/akce?list=1": listing("/akce", "Akce", [0, 1, 6], pager),
        "/akce?limit=6": listing("/akce", "Akce", [0, 1, 2, 3, 4, 6], pager),
        "/akce?list=2": listing("/akce", "Akce", [2, 3, 5], pager),
        "/akce?list=3": listing("/akce", "Akce", [4], pager),
        "/nove": listing("/nove", "Nové", [0, 1], {"/nove/page/2": "Dál"}),
        "/nove/page/2": listing("/nove/page/2", "Nové", [2], head=NOINDEX),
        "/scroll": named("/scroll", head=neighbours(next="/scroll2")),
        "/scroll2": named("/scroll2", head=neighbours(prev="/scroll")),
        "/forked": named(
            "/forked", head=neighbours(next="/ring1", prev="/forked") + neighbours(next="/ring2")
        ),
        "/ring1": named("/ring1", head=neighbours(next="/ring2")),
        "/ring2": named("/ring2", head=neighbours(next="/ring1")),
        "/step1": named("/step1", head=neighbours(next="/step2")),
        "/step2": named("/step2", head=neighbours(prev="/ring1")),
    }
    return with_home(routes, ("/zbozi/a", "/zbozi/b", "/scroll2", "/nove/page/2"))


def blameless():
    def numbered(address, name, number, entries, **parts):
        links = {address.format(n): n for n in (1, 2, 3)}
        return {
            address.format(number): listing(address.format(number), name, entries, links, **parts)
        }

    routes = {
        "/caje": listing(
            "/caje", "Čaje", [0, 1, 2], {"?s=2": 2, "?s=3": 3}, head=neighbours(next="/caje?s=2")
        ),
        "/caje?s=1": redirect("/caje"),
        **numbered("/caje?s={}", "Čaje", 2, [3, 4, 5], head=neighbours(prev="?s=1", next="?s=3")),
        **numbered("/caje?s={}", "Čaje", 3, [6], head=neighbours(prev="?s=2")),
        "/akce": listing("/akce", "Akce", [0, 1], {"/akce/oldal/2": "2", "/akce/oldal/3": "3"}),
        "/akce/oldal/2": listing("/akce/oldal/2", "Akce", [2, 3]),
        "/akce/oldal/3": listing("/akce/oldal/3", "Akce", [4]),
        "/nove": listing("/nove", "Nové", [0, 1], {"?od=2": "Dál"}),
        "/nove?od=2": listing("/nove?od=2", "Nové", [2, 3]),
        # Views that are closed, and a page that leaves it to the whole list.
        "/caje?razeni=cena": listing("/caje", "Čaje", [7, 2, 1]),
        "/caje?barva=2": listing("/caje", "Čaje", [2, 7]),
        "/hledat?co=assam": listing("/hledat?co=assam", "Hledání", [0], head=NOINDEX),
        "/vse": listing("/vse", "Vše", range(8)),
        "/vse?page=2": listing("/vse", "Vše", [4, 5]),
        # The query is the page itself.
        **{f"/?p={n}": named(f"/?p={n}", f"Post {n}", text="Short.") for n in (12, 13)},
        **{f"/?q={n}": named(f"/?q={n}", n) for n in ("about", "contact")},
        "/news": named("/news", "News"),
        **{f"/news?id={n}": named(f"/news?id={n}", "News", text=prose(n, 30)) for n in (7, 8)},
        **{f"/item?id={n}": named(f"/item?id={n}", "Item", text=NAMES[n]) for n in (1, 2)},
        "/caje?druh=cerne": listing("/caje?druh=cerne", "Černé čaje", [0, 2]),
        "/caje?znacka=ahmad": listing("/caje?znacka=ahmad", "Čaje Ahmad", [1]),
        "/index.html": named("/", "home"),
        "/partner": named("/partner", None, "http://127.0.0.1:1/?utm_source=tea"),
        "/2024/01/01/to/https://x": named("/2024/01/01/to/https://x"),
    }
    return with_home(routes)


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    return audited(tmp_path_factory.mktemp("faulty"), faulty(), "--add-check", "all")


@pytest.mark.parametrize("check", EXPECTED)
def test_a_check_finds_exactly_what_is_wrong(faults, check):
    assert faults.sources(check) == EXPECTED[check]


def test_a_finding_says_what_the_parameter_does(faults):
    details = faults.details("facet-indexable")
    assert details["?razeni=&smer="] == (
        "It sorts a list: 1 indexable URL, such as /caje?razeni=cena&smer=dolu"
    )
    assert details["?цвет="].startswith("It filters or sorts a list: 2 indexable URLs")


def test_no_check_fires_on_near_misses(tmp_path):
    audit = audited(tmp_path, blameless(), "--add-check", "all")
    assert {check: audit.details(check) for check in EXPECTED if check not in audit.passed} == {}


def test_a_site_without_canonicals_is_one_finding(tmp_path):
    audit = audited(tmp_path, {"/": sound("home", "/a"), "/a": sound("a")})
    assert audit.details("canonical-missing") == {
        'rel="canonical"': "No listed page has a usable canonical"
    }
    idle = {"canonical-broken", "pagination-loop", "search-indexable", "noindex-blocked"}
    assert idle | {"robots-error"} <= audit.unchecked.keys()


@pytest.mark.parametrize(
    ("url", "first", "expected"),
    [
        ("/a?page=2", "/a", ("?page=", 2, True)),
        ("/a?page=2&c=1", "/a?c=1&page=1", ("?page=", 2, True)),
        ("/a/oldal/3/", "/a/", ("*/oldal/*/", 3, False)),
        ("/a?page=2&c=1", "/a", None),
        ("/a?page=²", "/a", None),
        ("/about", "/a", None),
    ],
)
def test_the_number_that_an_address_adds(url, first, expected):
    assert turn(f"http://a.test{url}", f"http://a.test{first}") == expected
