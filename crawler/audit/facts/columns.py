"""The user's own columns: NAME=CSS, or NAME=CSS@ATTRIBUTE."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

_MAX_MATCHES = 50
_MAX_LENGTH = 2_000


class Extraction(NamedTuple):
    """One column of --extract."""

    name: str
    selector: str
    attribute: str


@lru_cache
def parse_column(given: str) -> Extraction:
    name, _, selector = given.partition("=")
    if match := re.fullmatch(r"(?s)(.*[^\\])@([\w:-]+)", selector):
        return Extraction(name.strip(), match[1].strip(), match[2].lower())
    return Extraction(name.strip(), selector.strip(), "")


def extract_columns(tree: LexborHTMLParser, columns: Iterable[str]) -> dict[str, str]:
    """Several matches are joined with " | "."""
    extracted = {}
    for name, selector, attribute in map(parse_column, columns):
        nodes = tree.css(selector)[:_MAX_MATCHES]
        values = (n.attributes.get(attribute) if attribute else n.text_lexbor() for n in nodes)
        tidy = (" ".join(value.split()) for value in values if value)
        extracted[name] = " | ".join(filter(None, tidy))[:_MAX_LENGTH]
    return extracted
