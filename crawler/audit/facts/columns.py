"""The user's own columns: what each --extract asks for, and its value on a page."""

import re
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from crawler.audit.facts import json_paths
from crawler.errors import UsageError
from crawler.page import json_ld
from crawler.page.content.nodes import check_selector

# Spelled out, as a spreadsheet has only one kind of empty cell, and that means no match.
EMPTY = "(empty)"
TOO_SLOW = "(too slow)"
SLOW_ADVICE = (
    "Avoid a repeat within a repeat, as in (a+)+, and a leading .*, which is never needed."
)

_MAX_MATCHES = 50
_MAX_LENGTH = 2_000
_FORMS = "Or write regex(EXPRESSION), jsonld(PATH), or any of these inside count()"


class Extraction(NamedTuple):
    """One column of --extract."""

    name: str
    kind: Literal["css", "regex", "jsonld"]
    query: str
    attribute: str = ""
    is_count: bool = False


@lru_cache
def parse_column(given: str) -> Extraction:
    """No CSS selector starts with a word and a bracket, so the other forms shadow none."""
    name, _, query = (part.strip() for part in given.partition("="))
    counted = _inside("count", query)
    is_count = counted is not None
    query = query if counted is None else counted.strip()
    if (expression := _inside("regex", query)) is not None:
        return Extraction(name, "regex", expression, "", is_count)
    if (path := _inside("jsonld", query)) is not None:
        return Extraction(name, "jsonld", path.strip(), "", is_count)
    if match := re.fullmatch(r"(?s)(.*[^\\])@([\w:-]+)", query):
        return Extraction(name, "css", match[1].strip(), match[2].lower(), is_count)
    return Extraction(name, "css", query, "", is_count)


def _inside(function: str, text: str) -> str | None:
    is_call = text.startswith(f"{function}(") and text.endswith(")")
    return text[len(function) + 1 : -1] if is_call else None


def has_expression(columns: Iterable[str]) -> bool:
    return any(parse_column(each).kind == "regex" for each in columns)


def check_columns(columns: Iterable[str]) -> None:
    names = set()
    for column in map(parse_column, columns):
        if problem := _problem(column):
            raise UsageError(f"--extract {column.name}: {problem}.")
        if column.name in names:
            raise UsageError(f"--extract: two columns are named '{column.name}'. Rename one.")
        names.add(column.name)


def _problem(column: Extraction) -> str | None:
    if column.kind == "regex":
        return check_expression(column.query)
    if column.kind == "jsonld":
        return json_paths.check_path(column.query)
    problem = check_selector(column.query or "@")
    return problem and f"{problem}. {_FORMS}"


def check_expression(expression: str) -> str | None:
    """What is wrong with a user's regular expression, if anything."""
    try:
        with warnings.catch_warnings(action="error", category=FutureWarning):
            re.compile(expression)
    except FutureWarning:  # as for [[:digit:]], which would match something else
        return f"'{expression}' has an ambiguous [set]; write \\d or \\w for a class, \\[ for a ["
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        return f"'{expression}' is not a regular expression ({error}); a \\ makes a sign literal"
    return None if expression else "the regular expression is empty"


def extract_columns(
    tree: LexborHTMLParser, html: bytes, columns: Iterable[str], *, skip_expressions: bool = False
) -> dict[str, str | int]:
    """An expression may never end, so run those only where they can be stopped."""
    extracted: dict[str, str | int] = {}
    for column in map(parse_column, columns):
        if skip_expressions and column.kind == "regex":
            extracted[column.name] = TOO_SLOW
        elif column.is_count:
            extracted[column.name] = sum(1 for _ in _matches(column, tree, html))
        else:
            extracted[column.name] = _joined(_matches(column, tree, html))
    return extracted


def _matches(column: Extraction, tree: LexborHTMLParser, html: bytes) -> Iterator[str]:
    if column.kind == "regex":
        return map(_captured, re.finditer(column.query, html.decode(errors="replace")))
    if column.kind == "jsonld":
        return json_paths.texts_at(column.query, json_ld.blocks(tree.css("script")))
    nodes, attribute = tree.css(column.query), column.attribute
    if attribute:
        found = (node.attributes for node in nodes)
        return (each[attribute] or "" for each in found if attribute in each)
    return (each.text_lexbor() for each in nodes)


def _captured(match: re.Match[str]) -> str:
    """The first group that took part, or the whole match if the expression has no groups."""
    groups = match.groups() or (match[0],)
    return next((each for each in groups if each is not None), "")


def _joined(matches: Iterator[str]) -> str:
    tidy = [" ".join(each.split()) for each in islice(matches, _MAX_MATCHES)]
    return " | ".join(filter(None, tidy))[:_MAX_LENGTH] or (EMPTY if tidy else "")
