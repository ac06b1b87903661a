"""Read the dates that pages and servers declare."""

from datetime import UTC, datetime

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.page import json_ld
from crawler.page.content.nodes import ancestors
from sitemap_writer import dates

_NOT_THE_PAGE = frozenset(
    {"Comment", "UserComments", "Answer", "WebSite", "Organization", "Person", "ListItem"}
    | {"ImageObject", "BreadcrumbList", "ItemList", "WPFooter", "WPSideBar"}
)
_MAX_MICRODATA_DATES = 200


def parse_date(text: str) -> int | None:
    """Epoch seconds for a date in a standard form. No zone means UTC."""
    try:
        moment = dates.parse_date(text)
    except ValueError:
        return None
    if not isinstance(moment, datetime):
        moment = datetime(moment.year, moment.month, moment.day)
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def declared_modified(tree: LexborHTMLParser, html: bytes) -> int | None:
    """When the page says it last changed: by JSON-LD, else Open Graph, else microdata."""
    # One scan rules out both "dateModified" and "article:modified_time"; backwards is quicker.
    if html.rfind(b"odified") < 0:
        return None
    has_schema_date = html.rfind(b"dateModified") >= 0
    if has_schema_date and (date := _from_json_ld(tree)) is not None:
        return date
    for meta in tree.tags("meta"):
        attributes = meta.attributes
        if "article:modified_time" in (attributes.get("property"), attributes.get("name")):
            date = parse_date(attributes.get("content") or "")
            if date is not None:
                return date
    return _from_microdata(tree) if has_schema_date else None


def _from_json_ld(tree: LexborHTMLParser) -> int | None:
    dated: list[tuple[set[str], int]] = []
    for block in json_ld.blocks(tree.tags("script")):
        if "dateModified" not in block:
            continue
        for entity in json_ld.top_entities(block):
            value = entity.get("dateModified")
            if isinstance(value, dict):
                value = value.get("@value")
            if isinstance(value, str) and (date := parse_date(value)) is not None:
                names = json_ld.values(entity, "@type")
                dated.append(({_type_name(name) for name in names if isinstance(name, str)}, date))
    return _own_date(dated)


def _from_microdata(tree: LexborHTMLParser) -> int | None:
    dated: list[tuple[set[str], int]] = []
    for node in tree.css("[itemprop~=dateModified]")[:_MAX_MICRODATA_DATES]:
        attributes = node.attributes
        value = attributes.get("content") or attributes.get("datetime") or node.text(deep=False)
        date = parse_date(value)
        if date is not None and (types := _item_types(node)) is not None:
            dated.append((types, date))
    return _own_date(dated)


def _item_types(node: LexborNode) -> set[str] | None:
    """The types of the item that `node` describes, or None if that is a part of something else."""
    for outer in ancestors(node):
        attributes = outer.attributes
        if outer.tag in ("aside", "nav"):
            return None
        if "itemscope" in attributes:
            role = attributes.get("itemprop") or "mainEntity"
            if "mainEntity" not in role and "blogPost" not in role:
                return None
            return set(map(_type_name, (attributes.get("itemtype") or "").split()))
    return set()


def _own_date(dated: list[tuple[set[str], int]]) -> int | None:
    """The date of the one thing the page is about, else the date of the page as a whole."""
    pages, things = set(), set()
    for types, date in dated:
        if any(name.endswith("Page") for name in types):
            pages.add(date)
        elif not types & _NOT_THE_PAGE:
            things.add(date)
    # Several things with dates of their own are the items of a listing.
    return max(pages | things) if len(things) == 1 else max(pages, default=None)


def _type_name(name: str) -> str:
    return name.rpartition("/")[2].rpartition(":")[2]
