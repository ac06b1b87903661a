import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from multidict import CIMultiDict

from crawler.model import Job
from crawler.page.extract import ExtractOptions, Extractor
from crawler.page.response import Response
from crawler.publish.extensions.facts import ArticleFacts, ExtensionFacts, VideoFacts
from crawler.publish.extensions.reading.gather import ExtensionGatherer
from crawler.publish.extensions.reading.videos import duration_seconds
from crawler.settings.crawl import Reading
from crawler.settings.extensions import Extensions
from crawler.urls.site import Site

SITE = "https://example.com/"
ALL = Extensions(hreflang=True, images=True, videos=True, news=True)
MAY_1 = 1_714_521_600


def gather(html):
    extract = Extractor(
        Site(SITE), ExtractOptions(Reading(strip_param=("id",)), (ExtensionGatherer(ALL),))
    )
    response = Response(200, CIMultiDict(), "text/html", "utf-8", html.encode())
    found = extract(Job(1, f"{SITE}page"), response).facts.extensions
    return msgspec.convert(found or {}, ExtensionFacts)


def json_ld(document):
    return f'<script type="application/ld+json">{json.dumps(document)}</script>'


def metas(**contents):
    return "".join(
        f'<meta property="{name.replace("__", ":")}" content="{content}">'
        for name, content in contents.items()
    )


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<img src="a.jpg"><img src="/a.jpg#x">', ["a.jpg"]),
        ('<img src="a.jpg" srcset="b.jpg 2x">', ["a.jpg"]),
        ('<img srcset="w_1,h_1/a.jpg 400w,w_9,h_9/a.jpg 900w, c.jpg 600w">', ["w_9,h_9/a.jpg"]),
        ('<img srcset="a.jpg, b.jpg 2x">', ["b.jpg"]),
        ('<img src="grey.gif" data-src="a.jpg">', ["a.jpg"]),
        ('<img src="data:image/gif;base64,AA" data-srcset="a.jpg 1x, b.jpg 2x">', ["b.jpg"]),
        ('<picture><source srcset="a.webp"><img src="/blank.gif"></picture>', ["a.webp"]),
        ('<img src="//cdn.example.net/a.jpg">', ["https://cdn.example.net/a.jpg"]),
        ('<img src="show?id=7">', ["show?id=7"]),
        ('<base href="/b/"><img src="a.jpg">', ["b/a.jpg"]),
        ('<img src="hoodie-with-logo.jpg"><img src="logo-dark@2x.png">', ["hoodie-with-logo.jpg"]),
        ('<header><img src="a.jpg"></header><main><header><img src="b.jpg"></header>', ["b.jpg"]),
        ('<header><div><h1>T</h1></div><p><img src="a.jpg"></header>', ["a.jpg"]),
        ('<nav><img src="a.jpg"></nav><footer><p><img src="b.jpg"></footer>', []),
        ('<img src="a.jpg" class="custom-logo"><img src="b.png" width="24" height="24">', []),
        ('<img src="t?e=1" width="1" height="1"><img src="u" style="display: none">', []),
        ('<img src=""><img src="javascript:x"><img src="http://["><img srcset=" , ">', []),
    ],
)
def test_images(html, expected):
    assert [url.removeprefix(SITE) for url in gather(html).images] == expected


def test_alternates_count_only_in_the_head():
    found = gather(
        '<html lang="en_GB"><head><noscript><img src="t"></noscript>'
        '<link rel="Alternate" hreflang="DE" href="/de">'
        '<link rel="alternate" hreflang="en" type="application/rss+xml" href="/feed">'
        '<link rel="alternate" hreflang="en" media="(width: 1px)" href="/m">'
        '</head><body><link rel="alternate" hreflang="fr" href="/fr">'
    )
    assert (found.alternates, found.language) == ((("de", f"{SITE}de"),), "en-GB")


def test_one_video_described_three_times():
    video = {"@type": "VideoObject", "name": "Q&amp;A", "description": "<p>Hi</p>"}
    video |= {"contentUrl": "/v.mp4", "duration": "PT1M5S", "uploadDate": "2024-05-01"}
    html = (
        json_ld({"@graph": [{"@type": "ExtractOptions", "video": video}]})
        + metas(og__video="/player", og__title="Other", og__image="/t.jpg")
        + '<video controls><source src="/v.webm"><source src="/v.mp4"></video><video></video>'
    )
    urls = f"{SITE}t.jpg", f"{SITE}v.mp4", f"{SITE}player"
    assert gather(html).videos == (VideoFacts("Q&A", "Hi", *urls, 65, MAY_1),)


def test_video_elements_borrow_from_the_page():
    html = (
        '<title>Page</title><meta name="description" content="About">'
        '<video src="bg.mp4" autoplay muted loop></video><video src="a.mp4" poster="a.jpg"></video>'
        '<figure><video src="b.mp4" title="B"></video><figcaption>Caption</figcaption></figure>'
    )
    assert gather(html).videos == (
        VideoFacts("Page", "About", f"{SITE}a.jpg", f"{SITE}a.mp4"),
        VideoFacts("B", "Caption", "", f"{SITE}b.mp4"),
    )


@pytest.mark.parametrize(
    ("text", "seconds"), [("PT1H2M3.5S", 3723), ("P0Y0M0DT0H1M0S", 60), ("90", 90), ("long", None)]
)
def test_durations(text, seconds):
    assert duration_seconds(text) == seconds


def article(headline, day="2024-05-01", **more):
    return {"@type": ["NewsArticle"], "headline": headline, "datePublished": day, **more}


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            json_ld(
                [
                    article("Head", publisher={"@id": "#us"}, inLanguage="cs"),
                    {"@id": "#us", "@type": "Organization", "name": "Times"},
                ]
            ),
            ArticleFacts(MAY_1, "Head", "Times", "cs"),
        ),
        (
            '<html lang="de"><title>Head | Post</title>'
            + metas(article__published_time="2024-05-01T02:00+02:00", og__site_name="Post")
            + "<article><h1>Head</h1>",
            ArticleFacts(MAY_1, "Head", "Post", "de"),
        ),
        (
            '<title>T</title><div itemscope itemtype="https://schema.org/NewsArticle">'
            '<time itemprop="datePublished" datetime="2024-05-01">',
            ArticleFacts(MAY_1, "T"),
        ),
        (json_ld([article("One"), article("Two", "2024-05-02")]), None),
        (json_ld({"@type": "ItemList", "itemListElement": [article("One")]}), None),
        (json_ld({"@type": "WebPage", "datePublished": "2024-05-01"}), None),
        (json_ld(article("Head", "0001-01-01")), None),
        ('<script type="application/ld+json">' + '[{"a":' * 5000 + "</script>", None),
    ],
    ids=["json-ld", "open-graph", "microdata", "teasers", "list", "page", "year-1", "broken"],
)
def test_articles(html, expected):
    assert gather(html).article == expected


KEYS = ("name", "description", "thumbnailUrl", "contentUrl", "duration", "publisher", "@id", "url")
values = st.recursive(
    st.none() | st.floats() | st.text(max_size=8) | st.sampled_from(["\ud800", "&#xd800;", "?"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(KEYS), values))
def test_any_json_ld_gives_facts_that_can_be_stored(fields):
    found = gather(json_ld(article("Head", **fields) | {"@type": ["VideoObject", "Article"]}))
    assert found.article.title == "Head"
    assert msgspec.json.decode(msgspec.json.encode(found), type=ExtensionFacts) == found
