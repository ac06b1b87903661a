"""Reading JSON-LD: leniently for what it says, and strictly to tell what is wrong with it."""

import json
import re
from collections.abc import Container, Iterable, Iterator
from typing import Any

import msgspec
from selectolax.lexbor import LexborNode

Entity = dict[str, Any]

_START = re.compile(r"\{|\[\s*\{")
_CDATA_MARKS = r"^\s*(?://|/\*)?\s*<!\[CDATA\[(?:\s*\*/)?|(?://|/\*)?\s?\]\]>.{0,9}$"


def blocks(scripts: Iterable[LexborNode]) -> list[str]:
    """The text of those script elements that hold JSON-LD."""
    return [
        script.text_lexbor()
        for script in scripts
        if "ld+json" in (script.attributes.get("type") or "").lower()
    ]


def top_entities(block: str) -> list[Entity]:
    """The entities that may be the page: those at the top, in `@graph`, or named as main."""
    return _top_of(_parse(block))


def checked_entities(block: str) -> tuple[list[Entity], str]:
    """`top_entities` and `syntax_error`, for the price of one parse if the block is sound."""
    try:
        return _top_of(msgspec.json.decode(block)), ""
    except (msgspec.DecodeError, RecursionError):
        return top_entities(block), syntax_error(block)


def _top_of(document: object) -> list[Entity]:
    entities = _entities_in(document)
    for key in ("@graph", "mainEntity", "mainEntityOfPage"):
        entities += [inner for entity in entities for inner in _entities_in(entity.get(key))]
    return entities


def all_entities(block: str, skipped_keys: Container[str] = ()) -> Iterator[Entity]:
    """At any depth, outer ones first."""
    queue = [_parse(block)]
    for item in queue:
        if isinstance(item, list):
            queue += item
        elif isinstance(item, dict):
            yield item
            queue += (value for key, value in item.items() if key not in skipped_keys)


def values(entity: Entity, key: str) -> list[Any]:
    """A property may be written as one value or as a list."""
    value = entity.get(key, [])
    return value if isinstance(value, list) else [value]


def syntax_error(block: str) -> str:
    """Empty for JSON that parses, and for a script that is left empty to be filled in."""
    if "<![CDATA[" in block:
        block = re.sub(_CDATA_MARKS, "", block.strip())
    try:
        if block.strip():
            json.loads(block, parse_int=str, parse_constant=_refuse)
    except json.JSONDecodeError as error:
        return f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    except ValueError as error:
        return str(error)
    except RecursionError:
        return "It is nested too deeply"
    return ""


def _parse(block: str) -> object:
    # Templates wrap the JSON in comments or CDATA, and leave a semicolon after it.
    start = _START.search(block.replace("[CDATA[", " " * 7))
    try:
        return start and json.JSONDecoder(strict=False).raw_decode(block, start.start())[0]
    except (ValueError, RecursionError):
        return None


def _entities_in(value: object) -> list[Entity]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, dict)]


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not a JSON value")
