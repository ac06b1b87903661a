"""Finds a map's header row and its columns of old and new URLs, from the first rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from crawler.redirects.maps.headings import side
from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.addresses import form_of, is_url
from sitemap_writer.reading.tables import headers
from sitemap_writer.reading.tables.columns import Cells, cell, describe_columns, named_column
from sitemap_writer.reading.tables.headers import fold
from sitemap_writer.reading.tables.table import NO_VALUE

# What people write for a page that has no successor.
NO_TARGET = NO_VALUE | {"404", "410", "gone"}
_HEADER_WITHIN = 30
_MEDIA_TYPE = re.compile(r"(?:text|image|application|audio|video|font)/[\w.+-]+(?:;.*)?")


@dataclass(frozen=True, slots=True)
class MapColumns:
    header: Cells  # empty if there is none
    first_row: int  # index of the first row below the header
    old: int
    new: int | None


def find_map_columns(
    rows: Sequence[Cells], name: str, old_column: str | None, new_column: str | None
) -> MapColumns:
    first_row = _first_data_row(rows)
    header, body = rows[first_row - 1] if first_row else (), rows[first_row:]
    old = None if old_column is None else named_column(old_column, header, rows, name)
    new = None
    if new_column is not None:
        new = named_column(new_column, header, rows, name, "--target-column")
    filled = [i for i in _url_columns(header, body) if i not in (old, new)]
    exported = _exported_address(filled, header)
    sides = {i: side(cell(header, i)) for i in range(max(map(len, rows)))}
    if old is None:
        old = exported if exported is not None else min(filled, key=sides.__getitem__, default=None)
    if old is None:
        raise SitemapError(
            f"{name} has no column of old URLs. Write them out in the cells, as "
            "https://example.com/page or /page, or name the column with --column."
        )
    if new is None:
        # A column headed "New URL" is the one meant, even while it is empty.
        blank = [i for i in sides if sides[i] > 1 and not _values(body, i)]
        others = [i for i in filled + blank if i != old and _may_be_target(cell(header, i))]
        if exported is not None:
            others = [i for i in others if sides[i] > 1]
        best = max((sides[i] for i in others), default=0)
        likely = [i for i in others if sides[i] == best]
        if len(rivals := [i for i in likely if i in filled]) > 1:
            raise SitemapError(
                f"{name} has URLs in more than two columns: "
                f"{describe_columns(sorted([old, *rivals]), header)}. Name the old ones with "
                "--column and the new ones with --target-column, by name, letter or number."
            )
        new = next(iter(likely), None)
    return MapColumns(header, first_row, old, new)


def _is_address(text: str) -> bool:
    form = form_of(text)
    return form is not None and not (form == "loose" and _MEDIA_TYPE.fullmatch(text))


def _first_data_row(rows: Sequence[Cells]) -> int:
    """The header is the fullest row above the URLs. A title over it may hold the site's address."""
    first_row, best, has_seen_url = 0, (False, 0), False
    for index, row in enumerate(rows[:_HEADER_WITHIN]):
        is_heading = any(side(text) or fold(text) in headers.URL for text in row)
        if urls := sum(map(is_url, row)) or sum(map(_is_address, row)) // 2:
            if has_seen_url or best > (True, 1) or (urls > 1 and first_row):
                break
            has_seen_url = True
        elif not any(map(_is_address, row)) or not any(" " not in text for text in row if text):
            rank = (is_heading and sum(map(bool, row)) > 1, sum(map(bool, row)))
            if rank >= best and (rank[0] or not has_seen_url):
                first_row, best = index + 1, rank
    return first_row


def _values(body: Sequence[Cells], index: int) -> list[str]:
    return [text for row in body if (text := cell(row, index)).lower() not in NO_TARGET]


def _url_columns(header: Cells, body: Sequence[Cells]) -> list[int]:
    """Those in which half of the values are URLs. Under a telling heading, one is enough."""
    found = []
    for index in range(max(map(len, body), default=0)):
        values = _values(body, index)
        urls = sum(map(_is_address, values))
        is_named = abs(side(cell(header, index))) > 1 and any(map(is_url, values))
        if urls and (urls * 2 >= len(values) or is_named):
            found.append(index)
    return found


def _exported_address(columns: Sequence[int], header: Cells) -> int | None:
    """In a crawler's export, the other URLs tell what a page did, not where it should go."""
    if not any(re.search("status|code|stav|код", fold(heading)) for heading in header):
        return None
    return next((i for i in columns if fold(cell(header, i)) in headers.ADDRESS), None)


def _may_be_target(heading: str) -> bool:
    return side(heading) > 0 or not headers.ABOUT_THE_PAGE.search(fold(heading))
