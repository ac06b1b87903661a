"""The values of --extract."""

import json

import pytest
from selectolax.lexbor import LexborHTMLParser

import crawler
from crawler.audit.facts.columns import check_columns, extract_columns
from crawler.engine.workers import guard, parser_process
from crawler.errors import UsageError
from tests.support.nights import Nights, framed, shop

GRAPH = [
    {
        "@type": ["Thing", "https://schema.org/Product"],
        "name": "Čaj",
        "sku": "",
        "odd": "\ud800",
        "brand": {"@id": "#us"},
        "offers": [{"@type": "Offer", "price": 0}, {"@type": "Offer", "price": "5.50"}],
    },
    {"@id": "#us", "name": {"@value": "Us"}, "owns": [{"@id": "#us"}] * 9, "in": {"a": True}},
]
HTML = f"""<script type="application/ld+json">{json.dumps({"@graph": GRAPH})}</script>
<script type="application/ld+json">{{broken</script><!-- GTM-A1 GTM-B2 -->
<p> one\xa0 two<p><p>three</p><b> </b><img alt><img src=a.png><re></re>{"<br>" * 60}"""


@pytest.mark.parametrize(
    ("query", "value"),
    [
        ("p", "one two | three"),
        ("b", "(empty)"),
        ("i", ""),
        ("img@SRC", "a.png"),
        ("img@alt", "(empty)"),
        ("img@title", ""),
        ("re:empty", "(empty)"),
        ("count(br)", 60),
        ("count( img@src )", 1),
        ("count(i)", 0),
        (r"regex(GTM-\w+)", "GTM-A1 | GTM-B2"),
        (r"regex(GTM-(A\d)|GTM-B(\d))", "A1 | 2"),
        ("regex(gtm|a@b)", ""),
        ("count(regex((?i)gtm))", 2),
        ("jsonld(Product.offers.price)", "0 | 5.50"),
        ("jsonld($.offers[1].price)", "5.50"),
        ("jsonld(Offer[0].price)", "0"),
        ("jsonld(Product.brand.name)", "Us"),
        ("jsonld(in)", '{"a": true}'),
        (f"jsonld({'owns.' * 30}name)", "Us"),
        ("jsonld(Product.sku)", "(empty)"),
        ("jsonld(Product.odd)", "?"),
        ("jsonld(Product.name.first)", ""),
        ("count(jsonld(Offer))", 2),
    ],
)
def test_values(query, value):
    check_columns(columns := [f"x={query}"])
    assert extract_columns(LexborHTMLParser(HTML), HTML.encode(), columns) == {"x": value}


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (r"re:\d+", r"not a CSS selector.*regex\(EXPRESSION\)"),
        ("count()", "not a CSS selector"),
        ("regex([)", "not a regular expression"),
        ("jsonld(a..b)", "not a path"),
    ],
)
def test_mistakes(query, message):
    with pytest.raises(UsageError, match=message):
        check_columns([f"x={query}"])


def test_a_slow_expression_costs_only_its_values(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(parser_process, "_BASE_SECONDS", 0.2)
    monkeypatch.setattr(guard, "_SLOW_PAGES", 1)
    slow = {f"/{name}": framed(name, head=f"<!-- {'7' * 60} -->") for name in "abc"}
    nights = Nights(serve(shop(slow)), tmp_path)
    result = nights.run(extract={"n": r"regex((?:7+)+!|U Mostu)", "top": "h1"})
    assert nights.listed() == set(slow)
    assert any("too slow, and was stopped" in each for each in result.warnings)
    with crawler.open_crawl(nights.state) as crawl:
        rows = {page.title: page.extracted for page in crawl.pages()}
    assert rows["Železářství"] == {"n": "U Mostu", "top": "Železářství"}
    assert [rows[name] for name in "abc"] == [{"n": "(too slow)", "top": name} for name in "abc"]
