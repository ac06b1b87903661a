"""A search from the user's words to its table."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawler.audit.facts.columns import check_expression
from crawler.errors import UsageError
from crawler.export.table import Column, Table, rows_of
from crawler.search.pages import StoredPage
from crawler.search.phrases import phrase_expressions
from crawler.search.processes import map_in_processes
from crawler.search.query import Matches, Query
from crawler.urls.readable import readable_url

_LONGEST_TEXT = 2_000


class Result(NamedTuple):
    page: StoredPage
    matches: Matches


def make_query(
    text: str, *, is_regex: bool, is_case_sensitive: bool, in_source: bool, lacks: bool
) -> Query:
    if len(text) > _LONGEST_TEXT:
        raise UsageError(
            f"The text has over {_LONGEST_TEXT:,} characters. Search for a part of it."
        )
    if re.search("[\ud800-\udfff]", text):
        raise UsageError("The text holds bytes that are not text. Set LC_ALL=C.UTF-8.")
    if not is_regex:
        if not (starts := phrase_expressions(text, is_case_sensitive=is_case_sensitive)):
            raise UsageError("The text is blank. Name what to search for.")
        return Query(
            {start: re.compile(each) for start, each in starts.items()}, True, in_source, lacks
        )
    text = unicodedata.normalize("NFC", text)
    if not in_source:  # where every space is a plain one
        text = re.sub(r"[^\S\0-\x7f]", " ", text)
    if problem := check_expression(text):
        raise UsageError(f"--regex: {problem}.")
    expression = re.compile(text, re.NOFLAG if is_case_sensitive else re.IGNORECASE)
    return Query({"": expression}, False, in_source, lacks)


def search(pages: Iterable[tuple[StoredPage, bytes]], query: Query) -> Iterator[Result]:
    work = ((page, packed, len(packed)) for page, packed in pages)
    for page, matches in map_in_processes(query, work):
        if matches is not None:
            yield Result(page, matches)


def _context(result: Result) -> str | None:
    return " | ".join(map("".join, result.matches.excerpts)) or None


def _matched(result: Result) -> str | None:
    return " | ".join(dict.fromkeys(each.match for each in result.matches.excerpts)) or None


_COLUMNS: tuple[Column[Result], ...] = (
    Column("Address", "url", lambda r: r.page.url, wide=True),
    Column("Matches", "matches", lambda r: r.matches.total),
    Column("Matched Text", "matched", _matched),
    Column("Context", "context", _context, wide=True),
    Column("Title 1", "title", lambda r: r.page.title, wide=True),
    Column("Status Code", "status", lambda r: r.page.status),
    Column("Verdict", "verdict", lambda r: r.page.verdict.value),
    Column("Readable Address", "readable_url", lambda r: readable_url(r.page.url), wide=True),
)


def results_table(results: Iterable[Result]) -> Table:
    return Table("search", _COLUMNS, rows_of(_COLUMNS, results))
