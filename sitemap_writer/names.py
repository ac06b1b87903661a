"""What the files of a sitemap are called."""

import re
from typing import NamedTuple

from sitemap_writer.layout import FORMATS, NEWS_SECTION, Layout


class Series(NamedTuple):
    """Numbered files of one format and section, such as sitemap-blog-1.xml, -2.xml and so on."""

    stem: str
    extension: str
    # The first file has no number, so that there is an address which always answers.
    bare_first: bool

    def name(self, number: int, gzip: bool = False) -> str:
        suffix = "" if self.bare_first and number == 1 else f"-{number}"
        return f"{self.stem}{suffix}.{self.extension}{'.gz' if gzip else ''}"

    def number(self, file_name: str) -> int | None:
        """The number of a file in this series, compressed or not. None for any other file."""
        plain = file_name.removesuffix(".gz")
        digits = plain.removeprefix(f"{self.stem}-").removesuffix(f".{self.extension}")
        number = int(digits) if digits.isascii() and digits.isdigit() else 1
        return number if number and self.name(number) == plain else None


def root_name(layout: Layout) -> str:
    """The URL set of a small site, and the index of a large one."""
    return f"{layout.name}.xml"


def page_series(layout: Layout, extension: str, section: str = "") -> Series:
    if section:
        return Series(f"{layout.name}-{section}", extension, bare_first=False)
    return Series(layout.name, extension, bare_first=extension != "xml")


def news_series(layout: Layout) -> Series:
    return Series(f"{layout.name}-{NEWS_SECTION}", "xml", bare_first=True)


def is_own_name(file_name: str, layout: Layout) -> bool:
    """Could this layout write a file of that name, in any format, compressed or not?"""
    if not file_name.startswith(layout.name):
        return False
    extension = extension_of(file_name)
    if extension not in FORMATS:
        return False
    every = [page_series(layout, extension)]
    if extension in ("xml", "txt"):
        every += [page_series(layout, extension, section.name) for section in layout.sections]
    if layout.news:
        every.append(news_series(layout))
    return file_name.removesuffix(".gz") == root_name(layout) or any(
        series.number(file_name) for series in every
    )


def is_chunk_name(file_name: str, layout: Layout) -> bool:
    """Is it named like a file of pages under this index, whatever the sections were then?"""
    pattern = rf"{re.escape(layout.name)}(?:(?:-.+)?-[1-9][0-9]*\.(?:xml|txt)|\.txt)(?:\.gz)?"
    return re.fullmatch(pattern, file_name) is not None


def extension_of(file_name: str) -> str:
    return file_name.removesuffix(".gz").rpartition(".")[2]
