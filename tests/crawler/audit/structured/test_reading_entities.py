import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from multidict import CIMultiDict

from crawler.audit.facts.gather import AuditGatherer
from crawler.audit.facts.model import PageFacts
from crawler.audit.structured.rules import rulebook
from crawler.model import Job
from crawler.page.extract import ExtractOptions, Extractor
from crawler.page.response import Response
from crawler.settings.audit import AuditFactOptions
from crawler.urls.site import Site

URL = "https://example.com/bell"
EXTRACT = Extractor(
    Site("https://example.com/"), ExtractOptions(gatherers=(AuditGatherer(AuditFactOptions()),))
)
UNSOLD = "Product: offers or review or aggregateRating"


def read(html):
    response = Response(200, CIMultiDict(), "text/html", "utf-8", html.encode())
    return msgspec.msgpack.decode(EXTRACT(Job(1, URL), response).audit, type=PageFacts).details


def script(document):
    return f'<script type="application/ld+json">{json.dumps(document)}</script>'


def ld(*entities, context="https://schema.org"):
    return script({"@context": context, "@graph": entities})


def a(kind, at=None, **properties):
    return {"@type": kind, **({"@id": at} if at else {}), **properties}


def ref(at):
    return {"@id": at}


def item(kind, inner, more=""):
    return f'<div itemscope itemtype="https://schema.org/{kind}" {more}>{inner}</div>'


def prop(name, value):
    return f'<span itemprop="{name}">{value}</span>'


def crumbs(*entries):
    return a("BreadcrumbList", itemListElement=[a("ListItem", **entry) for entry in entries])


OFFER = a("Offer", price=0)
BELL = a("Product", name="Bell")
REVIEW = a("Review", author="Eva", reviewRating=a("Rating", ratingValue=4))
NAME = prop("name", "Bell")

SOUND = {
    "free": ld(BELL | {"offers": OFFER}),
    "price apart": ld(BELL | {"offers": a("Offer", priceSpecification=[{"price": "1"}])}),
    "range": ld(BELL | {"offers": a("AggregateOffer", lowPrice=1, priceCurrency="CZK")}),
    "in a list": ld(a("ItemList", itemListElement=[BELL, a("ListItem", item=BELL)])),
    "in a flat list": ld(a("ItemList", itemListElement=[ref("#1")]), BELL | ref("#1")),
    "reviewed": ld(REVIEW | {"itemReviewed": BELL}),
    "reviewed by id": ld(REVIEW | {"itemReviewed": ref("#p")}, BELL | ref("#p")),
    "review by id": ld(BELL | {"review": ref("#r")}, REVIEW | ref("#r")),
    "reference": ld(a("Product", "/other#p"), a("WebPage", video=a("VideoObject", "/v"))),
    "offer elsewhere": ld(BELL | {"offers": ref("/offer")}),
    "across blocks": ld(BELL | ref("#p")) + ld(a("Product", f"{URL}#p", offers=OFFER)),
    "across syntaxes": ld(a("Product", "#p", offers=OFFER)) + item("Product", NAME, "itemid=#p"),
    "related": ld(BELL | {"offers": OFFER, "isRelatedTo": BELL, "seller": a("Store", name="S")}),
    "variants": ld(a("ProductGroup", name="B", hasVariant=[a("Product", url="/red")])),
    "value objects": ld(a("Product", name={"@value": "B"}, offers={"@list": [OFFER]})),
    "other vocabulary": ld(a("Event"), context="https://www.w3.org/ns/activitystreams"),
    "terms": ld(
        {"type": "Product", "title": "B", "s:offers": OFFER},
        context=["http://schema.org/", {"s": "http://schema.org/", "title": "s:name"}],
    ),
    "crumbs": ld(crumbs({"position": 2, "name": "B"}, {"position": 1, "item": ref("/") | BELL})),
    "online": ld(a("Event", name="E", startDate="2026-05", location=a("VirtualLocation"))),
    "circle": ld(a("WebPage", "#a", mainEntity=ref("#a"), review=ref("#a"))),
    "microdata": item(
        "Product", f"<p>{NAME}</p>" + item("Offer", prop("price", 1), "itemprop=offers")
    ),
    "itemref": item("Product", "", 'itemref="n o"')
    + f'<p id="n"><b>{NAME}</b></p>'
    + item("Offer", '<i itemprop="price" content="1">1 Kč</i>', "itemprop=offers id=o"),
    "itemref to itself": item("Thing", NAME, "id=a itemref=a itemprop=mainEntity"),
    "microdata list": item("ItemList", item("Product", NAME, "itemprop=itemListElement")),
}
LACKING = [
    (ld(BELL), [UNSOLD]),
    (script([{"@context": "http://schema.org"} | BELL]), [UNSOLD]),
    (ld(a("Product", name=" ", offers=[])), ["Product: name", UNSOLD]),
    (ld(a("Product", name=None, offers=OFFER)), ["Product: name"]),
    (ld(BELL | {"@type": ["Car", "Product"]}), [UNSOLD]),
    (script(BELL | {"@type": "http://schema.org/Product"}), [UNSOLD]),
    (ld(a("s:Product", **{"s:name": "B"}), context={"s": "https://schema.org/"}), [UNSOLD]),
    (ld(BELL, context={"@vocab": "https://schema.org/"}), [UNSOLD]),
    (ld(a("WebPage", mainEntity=BELL)), [UNSOLD]),
    (ld(a("WebPage", mainEntity=ref("#p")), BELL | ref("#p")), [UNSOLD]),
    (ld(crumbs({"position": 1, "name": "B", "item": ref(URL)}), BELL | ref(URL)), [UNSOLD]),
    (ld(BELL | {"offers": ref("#o")}) + ld(a("Offer", "#o", sku=1)), ["Product: offers.price"]),
    (ld(BELL | {"offers": [OFFER, {"price": ""}]}), ["Product: offers.price"]),
    (ld(a("Dentist", name="D")), ["Dentist: address"]),
    (ld(REVIEW), ["Review: itemReviewed"]),
    (
        ld(a("Book", aggregateRating={"ratingValue": 4})),
        ["Book: aggregateRating.ratingCount or reviewCount"],
    ),
    (
        ld(a("WebPage", breadcrumb=crumbs({"position": 1, "name": "A"}, {"position": 2}))),
        ["BreadcrumbList: itemListElement.item", "BreadcrumbList: itemListElement.name"],
    ),
    (
        ld(a("MusicEvent", name="E", location=a("Place", name="P"))),
        ["MusicEvent: startDate", "MusicEvent: location.address"],
    ),
    (item("WebPage", item("Product", NAME)), [UNSOLD]),
    (item("Product", NAME).replace("itemtype", "itemType"), [UNSOLD]),
    (item("WebPage", item("Product", NAME, "itemprop=mainEntity")), [UNSOLD]),
    (item("Product", item("Brand", NAME, "itemprop=brand")), ["Product: name", UNSOLD]),
]


@pytest.mark.parametrize("case", SOUND)
def test_sound_data_has_no_fault(case):
    details = read(SOUND[case])
    assert (details.schema_required, details.schema_invalid) == ({}, {})


@pytest.mark.parametrize(("html", "lacks"), LACKING, ids=range(len(LACKING)))
def test_a_missing_property_is_named(html, lacks):
    assert list(read(html).schema_required) == lacks


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("price", [0, 12.5, "1299.00"], ["1 299", "12,50", "$5", True, -1]),
        ("priceCurrency", ["CZK"], ["Kč", "руб"]),
        ("availability", ["InStock", "http://schema.org/PreOrder"], ["skladem", "In stock"]),
        ("validFrom", ["2026-01-02", "2026-01-02T03:04:05.6+01:00"], ["2. 1. 2026", 1767225600]),
        ("ratingCount", [1, "20"], [0, "20 votes"]),
        ("ratingValue", [1, "4,5", "60%", "6/10"], [0, 88, "good"]),
        ("duration", ["PT1H30M", "P0DT0H2M"], ["90 min", "PT"]),
    ],
)
def test_values_have_their_form(name, good, bad):
    for value in good + bad:
        faults = read(ld(BELL | {"offers": OFFER | {name: value}})).schema_invalid
        is_bad = any(value is each for each in bad)
        assert list(faults) == ([f"Product: offers.{name}"] if is_bad else []), value


@pytest.mark.parametrize(
    ("html", "key"),
    [
        (script(BELL), "Product: @context"),
        (
            ld(BELL | {"aggregateRating": {"ratingValue": 0, "reviewCount": 0}}),
            "Product: aggregateRating.reviewCount",
        ),
        ('<p itemscope itemtype="http://data-vocabulary.org/Breadcrumb">', "data-vocabulary.org"),
        (item("Product", NAME + prop("offers", "12 Kč")), "Product: offers"),
    ],
)
def test_what_google_ignores_is_one_fault(html, key):
    details = read(html)
    assert (list(details.schema_invalid), details.schema_required) == ([key], {})


def test_a_block_that_does_not_parse_is_not_judged_too():
    details = read(ld(BELL).replace("</", ";</"))
    assert details.json_ld_errors
    assert (details.structured_data, details.schema_required) == (("Product",), {})


def test_the_timeline_keeps_the_outermost_types_as_written():
    details = read(ld(a("schema:Product", offers=OFFER)) + item("WebPage", ""))
    assert details.structured_data == ("WebPage", "schema:Product")
    assert details.schema_types == ("Offer", "Product", "WebPage")


def test_every_part_has_a_rule():
    rules = rulebook().by_name
    assert {n for rule in rules.values() for names in rule.parts.values() for n in names} <= {
        *rules
    }


_KEYS = "@type @id @graph @context @value @list type id offers review mainEntity ratingValue price"
_LEAVES = ["Product", "Review", "https://schema.org", "#a", "", "\ud800", "nan", None, 1, 1e308]


@given(
    st.recursive(
        st.sampled_from(_LEAVES),
        lambda inner: (
            st.lists(inner, max_size=3)
            | st.dictionaries(st.sampled_from(["", ":", *_KEYS.split()]), inner, max_size=5)
        ),
        max_leaves=12,
    )
)
def test_any_json_gives_facts_that_can_be_stored(value):
    more = value if isinstance(value, dict) else {"offers": value}
    read(ld(BELL | ref("#a") | more, value) + script(value))
