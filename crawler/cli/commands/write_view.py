"""The results of `write` and `index` as text."""

from collections.abc import Iterator

from crawler.cli.commands.crawl_view import file_lines
from crawler.cli.terminal import styled
from crawler.cli.text import heading, wrapped
from crawler.publish.summary import File, Summary
from crawler.tools.lists.writing import Written

_SHOWN_ROWS = 10


def written_lines(written: Written) -> Iterator[str]:
    yield heading(written.site)
    yield ""
    counts = written.listed, written.duplicates, written.skipped, written.non_indexable
    width = len(f"{max(counts):,}") + 2
    yield styled(f"{written.listed:>{width},} listed", "green")
    if written.duplicates:
        yield f"{written.duplicates:>{width},} repeated, and listed once"
    if written.non_indexable:
        yield f"{written.non_indexable:>{width},} non-indexable, and left out"
    if written.skipped:
        yield styled(f"{written.skipped:>{width},} skipped", "yellow")
    shown = written.skipped_rows[:_SHOWN_ROWS]
    has_several_files = len({row.file for row in shown}) > 1
    for row in shown:
        where = f"{row.file}, " if has_several_files else ""
        yield wrapped(f"{where}line {row.line}: {row.text} ({row.reason})", width + 3)
    if written.skipped > len(shown):
        yield f"{'':{width + 3}}and {written.skipped - len(shown):,} more"
    yield ""
    yield from file_lines(Summary(files=written.files))
    yield from _announcement(written.sitemap_url)


def index_lines(file: File, address: str) -> Iterator[str]:
    yield from file_lines(Summary(files=[file]))
    yield from _announcement(address)


def _announcement(address: str) -> Iterator[str]:
    if not address.endswith(".html"):
        yield ""
        yield "The line for robots.txt:"
        yield f"  Sitemap: {address}"
