import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from crawler.page.dates import declared_modified, parse_date

MIDNIGHT = 1709596800
OWN, OTHER = "2024-03-05", "2025-01-01"


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-05",
        " 2024-03-05T00:00Z\n",
        "2024-03-05 00:00:00",
        "2024-03-05T01:30:00.123+01:30",
        "2024-03-04T19:00:00-0500",
        "20240305T000000Z",
        "2024/03/05",
        "Tue, 05 Mar 2024 00:00:00 GMT",
        "4 Mar 2024 16:00:00 PST",
        "Tuesday, 05-Mar-24 00:00:00 GMT",
        "Tue Mar  5 00:00:00 2024",
        "March 5, 2024 at 12:00 AM",
        "Tue Mar 05 2024 01:00:00 GMT+0100 (Central European Time)",
    ],
)
def test_forms_of_one_moment(text):
    assert parse_date(text) == MIDNIGHT


@pytest.mark.parametrize(
    "text", ["", "0", "-1", "soon", "2024-02-30", "0000-00-00", "03/05/2024", "9" * 5000]
)
def test_what_is_no_date(text):
    assert parse_date(text) is None


@given(st.from_regex(r"\d{4}-\d\d-\d\dT\d\d:\d\d[-+]\d\d:\d\d", fullmatch=True) | st.text())
def test_parse_date_never_raises(text):
    assert isinstance(parse_date(text), int | None)


def declared(html):
    return declared_modified(LexborHTMLParser(html.encode()), html.encode())


def script(data, wrapper="%s"):
    return f'<script type="application/ld+json">{wrapper % json.dumps(data)}</script>'


def entity(kind, date, **more):
    return {"@type": kind, "dateModified": date, **more}


def item(kind, date, role="", inside=""):
    return (
        f'<div {role} itemscope itemtype="https://schema.org/{kind}">{inside}'
        f'<time itemprop="dateModified" datetime="{date}"></time></div>'
    )


META = f'<meta property="article:modified_time" content="{OWN}">'


@pytest.mark.parametrize(
    "html",
    [
        META,
        script(entity("Article", OWN, comment=[entity("Comment", OTHER)])),
        script({"@graph": [entity("WebSite", OTHER), entity(["WebPage"], OWN)]}),
        script([entity("Comment", OTHER), entity("Product", OWN)]),
        script({"@type": "WebPage", "mainEntity": entity("ExtractOptions", OWN)}),
        script(entity("Article", OWN), "//<![CDATA[\n%s;\n//]]>"),
        script(entity("Article", "never")) + META,
        '<script type="application/ld+json">{"dateModified": ' + "[" * 5000 + "</script>" + META,
        item("Article", OWN, inside=item("Article", OTHER, role='itemprop="citation"')),
        item("Article", OWN) + item("Comment", OTHER),
    ],
    ids=range(10),
)
def test_the_pages_own_date(html):
    assert declared(html) == MIDNIGHT


@pytest.mark.parametrize(
    "html",
    [
        "<p>Nothing</p>",
        f"<p>Set dateModified or article:modified_time to {OWN}</p>",
        script({"@type": "ItemList", "itemListElement": [entity("Article", OWN)]}),
        script([entity("BlogPosting", OWN), entity("BlogPosting", OTHER)]),
        script(entity(7, ["x"])),
    ],
)
def test_no_date_of_its_own(html):
    assert declared(html) is None
