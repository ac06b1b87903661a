"""The price and availability that a product's page declares in its structured data."""

from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from crawler.page import json_ld
from crawler.page.content.nodes import ancestors

_PROPERTIES = ("price", "lowPrice", "availability")
_MAX_VALUES = 200


def read_offer(tree: LexborHTMLParser, html: bytes) -> str:
    """In one spelling, so that only a change of the offer changes it. Empty if there is none."""
    if html.rfind(b"offers") < 0:
        return ""
    values = set(_from_json_ld(tree)) or set(_from_microdata(tree))
    return " ".join(sorted(filter(None, map(_normalised, values)))[:_MAX_VALUES])


def _from_json_ld(tree: LexborHTMLParser) -> Iterator[str]:
    products = [
        entity
        for block in json_ld.blocks(tree.tags("script"))
        if "offers" in block
        for entity in json_ld.top_entities(block)
        if "offers" in entity
    ]
    # Several are a listing, or the suggestions beside the page's own.
    for offer in json_ld.values(products[0], "offers") if len(products) == 1 else ():
        if isinstance(offer, dict):
            for part in (offer, *json_ld.values(offer, "priceSpecification")):
                if isinstance(part, dict):
                    yield from (str(part[name]) for name in _PROPERTIES if name in part)


def _from_microdata(tree: LexborHTMLParser) -> Iterator[str]:
    """The first offer in the item that holds the page's heading."""
    heading = tree.css_first("h1")
    around = ancestors(heading)[:-1] if heading else []
    item = next((node for node in around if "Product" in (node.attrs.get("itemtype") or "")), None)
    offer = item and item.css_first("[itemprop=offers]")
    for name in _PROPERTIES:
        if offer and (node := offer.css_first(f"[itemprop={name}]")):
            yield node.attrs.get("content") or node.attrs.get("href") or node.text()


def _normalised(value: str) -> str:
    value = "".join(value[:200].split()).rpartition("/")[2]
    try:
        return f"{float(value.replace(',', '.')):.2f}"
    except ValueError:
        return value.lower().encode(errors="replace").decode()
