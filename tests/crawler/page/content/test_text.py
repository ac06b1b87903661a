import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from crawler.page.content.main_text import read_main_text, without_images
from crawler.page.content.nodes import check_selector
from crawler.page.content.outline import read_outline
from crawler.page.content.text import BREAK, IMAGE, read_text, unpack_text
from crawler.page.offers import read_offer
from crawler.page.tags import Tags
from tests.support.layouts import PROSE, layouts, links, page


def read(html, **selectors):
    return read_text(Tags(LexborHTMLParser(html)), **selectors)[0]


def main_text(html):
    tree = LexborHTMLParser(html)
    return without_images(read_main_text(tree, *read_text(Tags(tree))))


def test_the_parts_of_the_text():
    text = read(page("landmarks").replace("Kettle | ", "\n Kettle\t| "))
    assert text.title == "Kettle | Acme"
    assert {f"{IMAGE}/img/kettle.3f2a9c1b.jpg?v=1{IMAGE}", PROSE} < set(text.body.split(BREAK))
    assert "margin" not in text.body
    assert "var t" not in text.body
    assert unpack_text(text.pack()) == text


@layouts
def test_the_main_text_is_without_menus(layout):
    text = main_text(page(layout))
    assert PROSE in text
    assert "Steel kettle" in text
    assert "apple number" not in text


@layouts
def test_the_main_text_of_a_listing_is_its_list(layout):
    assert "pan number 3" in main_text(page(layout, f"<div><h1>Pans</h1>{links('pan')}</div>"))


def test_items_of_prose_and_nested_lists_count_once():
    items = "".join(f"<li><p><a href=/{n}>Note</a></p><p>{PROSE}</p>" for n in range(3))
    assert main_text(f"<h1>News</h1><p>{PROSE * 9}</p><ul>{items}</ul>").count(PROSE) == 12
    nested = "".join(f"<li><a href=/{n}>Part</a>{links(f'of{n}')}" for n in range(3))
    assert main_text(f"<main><h1>Index</h1><ul>{nested}</ul>").count("of1 number 2") == 1


def test_an_svg_title_is_not_the_title():
    assert read("<body><svg><title>Icon</title></svg>").title == ""
    assert read("<body><svg><title>Icon</title></svg><title>Late</title>").title == "Late"


def test_selectors_overrule_the_rules():
    html = page("landmarks")
    assert read(html, keep="footer, footer").body == "Generated at 2024-01-01 10:00"
    assert "$25" not in read(html, ignore="article > span").body
    assert "$25" not in read(html, keep="article", ignore="span").body
    assert read(html, keep="#absent") == read(html)
    assert read(html, ignore="*").body == ""


def test_check_selector():
    assert check_selector("article, #content > .price") is None
    assert check_selector("") is None
    assert "'div['" in check_selector("div[")


PIECES = "<main> </main> <h1> </h1> <div> </div> <ul> <li> <nav> <header> <img> <p> <table> <td>"
PIECES += " <frameset> <svg> <title> <noscript> </a> words ©2024 Related <h2> <!--c--> <template>"


@given(st.lists(st.sampled_from([*PIECES.split(), "<a href=/x>", "<div class=ad>"]), max_size=60))
def test_any_markup_has_an_outline_of_each_block(pieces):
    tree = LexborHTMLParser("".join(pieces))
    text, roots = read_text(Tags(tree))
    for root in roots:
        assert len(read_outline(tree, root).paths) == len(text.body.split(BREAK)) * bool(text.body)
    assert IMAGE not in without_images(read_main_text(tree, text, roots))


def json_ld(*offers):
    products = ",".join(f'{{"@type": "Product", "offers": {offer}}}' for offer in offers)
    return f'<script type="application/ld+json">[{products}]</script>'


@pytest.mark.parametrize(
    ("html", "offer"),
    [
        (json_ld('{"price": 12, "availability": "https://schema.org/InStock"}'), "12.00 instock"),
        (json_ld('[{"priceSpecification": {"price": "12,0"}}]'), "12.00"),
        (json_ld('{"price": 1}', '{"price": 2}'), ""),
        (
            '<i itemprop=offers><meta itemprop=price content=9></i><div itemtype="//s/Product">'
            "<h1>Cup</h1><p itemprop=offers><meta itemprop=price content=12></div>",
            "12.00",
        ),
        ("<h1>Our offers</h1>", ""),
    ],
)
def test_the_offer_is_the_pages_own(html, offer):
    assert read_offer(LexborHTMLParser(html), html.encode()) == offer
