import pytest

from crawler.audit.facts.areas import Area
from tests.crawler.audit.facts.test_gather_audit import read

A = '<a href="/a">a</a>'


@pytest.mark.parametrize(
    ("html", "areas"),
    [
        (f"<header>{A}<nav>{A}</nav>{A}</header>{A}", "header navigation header content"),
        (f"<nav><header>{A}</header>{A}<nav>{A}</nav>{A}</nav>", "navigation " * 4),
        (f'<aside><a name="x"></a><a href="tel:1">t</a>{A}</aside><footer>{A}', "aside footer"),
        (f"<article><header>{A}</header><footer>{A}</footer><aside>{A}", "content content aside"),
        (f'<div role="banner">{A}</div><div id="footer">{A}</div>', "header footer"),
        (f'<ul class="x menu">{A}</ul><div class="card-footer">{A}</div>', "navigation content"),
        (f'<nav><div role="navigation">{A}</div>{A}</nav>', "navigation navigation"),
        (f'<div role="navigation"><nav>{A}</nav>{A}</div>', "navigation navigation"),
        (f'<body class="sidebar">{A}<table class="nav"><td>{A}', "content navigation"),
        ('<link rel="next" href="/2"><footer><iframe src="/f"></iframe>', "head footer"),
    ],
)
def test_areas(html, areas):
    assert [Area(each).name.lower() for each in read(html)[1].anchors.areas] == areas.split()


@pytest.mark.parametrize(
    ("html", "text", "look"),
    [
        ('<a href="/a" title="T"></a>', "T", None),
        ('<a href="/a" title="T"><img alt=""><img alt="Alt"></a>', "Alt", None),
        ('<a href="/a"><svg><title>Icon</title></svg></a>', "Icon", None),
        ('<a href="/a"><svg aria-label="Icon"></svg></a>', "Icon", None),
        ('<a href="/a" aria-labelledby="x y"></a><b id="x">Big</b><b id="y">Y</b>', "Big Y", None),
        ('<a href="/a"><img src="a.png" alt=""></a><a href="/a#x">Name</a>', "", None),
        ('<a href="/a" aria-hidden="true"></a>', "", None),
        ('<a href="/a"><img src="a.png"></a>', "", None),
        ('<a href="/a" aria-labelledby="lost" aria-label=" ">&nbsp;</a>', "", "<a>"),
        (
            '<a href="/a" class="tile-12"> <img src="a.png" alt=""></a>',
            "",
            '<a class="tile-*"><img>',
        ),
    ],
)
def test_what_names_a_link(html, text, look):
    anchors = read(html)[1].anchors
    assert (anchors.texts.split("\0")[0], anchors.empty.get(0)) == (text, look)


def links(text, *hrefs):
    return "".join(f'<a href="{href}">{text}</a>' for href in hrefs)


@pytest.mark.parametrize(
    ("html", "vague"),
    [
        (links("Tovább", "/a", "/b", "/c"), [0, 1, 2]),
        (links("→", "/a", "/b", "/c") + links("Name", "/b"), [0, 2]),
        (links("ПОДРОБНЕЕ »", "/a") + links("Here is a name", "/b"), [0]),
        (links("Next", "/a", "/a", "/a") + links("Previous", "/b", "/b"), []),
        (links("module", "/a#x", "/b#x", "/c#x") + links("more…", "/d#more"), [3]),
        (links("2", "/a", "/b", "/c"), []),
        (links("More", "/?page=2", "/page/2/"), []),
        ('<a href="/a" rel="next">More</a><a href="/b" aria-label="On bees">More</a>', []),
        (f"<nav>{links('All', '/a', '/b', '/c')}</nav>", []),
    ],
)
def test_which_texts_say_nothing(html, vague):
    assert read(html)[1].anchors.vague == vague


@pytest.mark.parametrize(
    "fragment",
    [
        *("a=1", "a%3d1", "a%253D1%2526b", "a%u003D1", "%7B%22a%22%3A1%7D", "eyJpZCI6IjcifQ"),
        *("%21%2Froute", "popup:form", "popup%3Aform", "15/50.08/14.42", "a,b", ".Ux3.share"),
        *("TOP", "tab", "caf%C3%A9"),
    ],
)
def test_a_fragment_for_a_script_is_not_missing(fragment):
    html = f'<a href="#{fragment}">x</a><i id="café"></i><script>on("#tab")</script>'
    assert read(html)[1].dead_fragments == []


def test_a_fragment_like_the_pages_ids_is_missing():
    html = '<a id="fnref:1" href="#fn:1">1</a><a href="#lost">A</a><a href="/b#lost">B</a> lost'
    assert read(html)[1].anchors.dead_fragment_texts == {"fn:1": "1", "lost": "A"}
