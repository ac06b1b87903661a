import msgspec
import pytest
from multidict import CIMultiDict

from crawler.audit.facts.gather import AuditGatherer
from crawler.audit.facts.model import PageFacts
from crawler.audit.facts.wording import read_wording
from crawler.model import Job
from crawler.page.extract import ExtractOptions, Extractor
from crawler.page.response import Response
from crawler.settings.audit import AuditFactOptions
from crawler.urls.site import Site

HOME = "https://example.com/"


def read(html, **headers):
    response = Response(200, CIMultiDict(headers), "text/html", "utf-8", html.encode())
    record = Extractor(Site(HOME), ExtractOptions(gatherers=(AuditGatherer(AuditFactOptions()),)))(
        Job(1, HOME), response
    )
    return record, msgspec.msgpack.decode(record.audit, type=PageFacts)


def test_each_link_keeps_its_own_target_text_and_rel():
    record, facts = read(
        '<a href="/n" rel="nofollow">1</a><a href="http://[">bad</a><a href="a">2</a><a>none</a>'
        '<a href=" /a?utm_source=x#p ">3</a><a href="tel:1">tel</a><a href="/b" aria-label="4"></a>'
        '<map><area href="/c" alt="5" rel="ugc"></map><iframe src="/d" title="6"></iframe>'
    )
    targets, anchors = record.links + record.nofollow_links, facts.anchors
    assert [targets[position].removeprefix(HOME) for position in anchors.positions] == [*"naabcd"]
    assert anchors.texts.split("\0") == [*"123456"]
    assert anchors.rels == {0: "nofollow", 4: "ugc"}
    assert anchors.fragments == [(targets.index(f"{HOME}a"), "p")]


def test_links_in_shadow_roots_and_svg_keep_their_text():
    record, facts = read(
        '<p><template shadowrootmode="open"><a href="/b">2</a><area href="/c" alt="3"></template>'
        '<svg><a xlink:href="/a"><text>1</text></a></svg>'
    )
    assert [record.links[at].removeprefix(HOME) for at in facts.anchors.positions] == [*"abc"]
    assert facts.anchors.texts.split("\0") == [*"123"]


@pytest.mark.parametrize(
    ("html", "paths"),
    [
        ('<img src="data:," data-src="a.png">', ["a.png"]),
        ('<img srcset="a.png 1x,b.png 2x, w_1,h_2/c.png 3x">', ["a.png", "b.png", "w_1,h_2/c.png"]),
        ('<picture><source srcset="a.webp, b.webp 2x"></picture>', ["a.webp", "b.webp"]),
        ('<img src="a.png" data-src="a_{width}x.png" srcset="{size}/a.png 2x">', ["a.png"]),
        ('<img src="{{ a }}" data-srcset="a.png 1x"><video poster="${b}"></video>', ["a.png"]),
        ('<base href="/x/"><video poster="a.png"></video>', ["x/a.png"]),
        ('<img src=""><img src="#"><img src="pixel.gif" width="1">', []),
    ],
)
def test_images_are_found_however_they_are_written(html, paths):
    assert [embed.url.removeprefix(HOME) for embed in read(html)[1].embeds] == paths


@pytest.mark.parametrize(
    ("text", "is_valid"),
    [
        ('{"a": 1}', True),
        (" ", True),
        ('//<![CDATA[\n{"a": 1}\n//]]>', True),
        ('/*<![CDATA[*/{"a": 1}/*]]>*/', True),
        ('{"a": NaN}', False),
        ("{}{}", False),
        ("[" * 100_000, False),
    ],
    ids=range(7),
)
def test_json_ld(text, is_valid):
    facts = read(f'<script type="application/ld+json">{text}</script>')[1]
    assert bool(facts.details.json_ld_errors) != is_valid


def test_headers_give_the_language_and_its_versions():
    headers = {"Link": '</de>; rel="alternate"; hreflang="de"', "Content-Language": "en"}
    details = read("<p>Hello", **headers)[1].details
    assert (details.language, details.hreflang) == ("en", (("de", f"{HOME}de"),))


@pytest.mark.parametrize(("text", "words"), [("", 0), (" a \n\n\t b\xa0c ", 3), ("日本語 text", 4)])
def test_words(text, words):
    assert read_wording(text)[0] == words
