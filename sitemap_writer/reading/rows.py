"""What reading yields, and what the caller asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from sitemap_writer.entries import Alternate, Entry, News, Video

Kind = Literal["text", "table", "urlset", "index", "rss", "atom"]


@dataclass(slots=True)
class Row:
    """One absolute http(s) URL, with whatever else its file says about it."""

    url: str
    line: int
    lastmod: datetime | date | None = None
    title: str | None = None
    is_sitemap: bool = False
    priority: float | None = None
    changefreq: str | None = None
    alternates: tuple[Alternate, ...] = ()
    images: tuple[str, ...] = ()
    videos: tuple[Video, ...] = ()
    news: News | None = None
    # A table's other cells, by header, or by column letter where there is none.
    cells: Mapping[str, str] = field(default_factory=dict)

    def entry(self) -> Entry:
        """The row as a writer takes it."""
        return Entry(
            self.url,
            lastmod=self.lastmod,
            title=self.title,
            priority=self.priority,
            changefreq=self.changefreq,
            alternates=self.alternates,
            images=self.images,
            videos=self.videos,
            news=self.news,
        )


@dataclass(frozen=True, slots=True)
class Skipped:
    """A row that held something, but no usable URL."""

    line: int
    text: str
    reason: str


@dataclass(frozen=True, slots=True)
class ReadContext:
    """One file's options, and the notes on choices that were made in reading it."""

    name: str
    base: str | None
    column: str | None
    with_dates: bool
    encoding: str | None
    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        if (note := f"{self.name}: {text}") not in self.notes:
            self.notes.append(note)

    def note_guess(self, encoding: str | None) -> None:
        if encoding:
            self.note(
                f"the text is not UTF-8 and was read as {encoding}. "
                "If letters come out wrong, name its encoding with --encoding, or save it as UTF-8."
            )


def quote(text: str, limit: int = 120) -> str:
    """A file's text in quotes, short and free of control characters, for a message."""
    return repr(text if len(text) <= limit else text[: limit - 1] + "…")
