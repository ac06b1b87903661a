"""Titles, descriptions and H1s of the pages that are listed."""

from collections.abc import Iterator
from typing import Literal

from crawler.audit.check import AUDIT, ERROR, NOTE, WARNING, AuditedSite, CheckGroup, Hit
from crawler.audit.tables import queries
from crawler.audit.tables.pages import Page
from crawler.settings.audit import Audit

group = CheckGroup("Titles, descriptions and H1s")


def _shared(site: AuditedSite, column: Literal["title", "description", "h1"]) -> Iterator[Hit]:
    for text, sources in queries.sharing(site.store, column):
        yield Hit(text, f"On {len(sources):,} pages", sources)


def _several(texts: tuple[str, ...]) -> str | None:
    return " | ".join(text[:100] for text in texts) if len(texts) > 1 else None


def _measured(text: str) -> str:
    return f"{len(text)} character{'' if len(text) == 1 else 's'}: {text}"


def _long(text: str | None, most: int) -> str | None:
    return _measured(text) if text and len(text) > most else None


def _short(text: str | None, least: int) -> str | None:
    return _measured(text) if text and len(text) < least else None


@group.page(
    "title-missing",
    ERROR,
    "Missing title",
    why="The title is the headline in search results, and engines must make one up.",
    fix="Add a title element that says what the page is about.",
)
def title_missing(page: Page, limits: Audit) -> str | None:
    return None if page.title else "No title, or an empty one"


@group.site(
    "title-duplicate",
    WARNING,
    "Duplicate title",
    why="Searchers and engines cannot tell the pages apart.",
    fix="Give each page its own title, or a canonical if it is a copy.",
)
def title_duplicate(site: AuditedSite) -> Iterator[Hit]:
    return _shared(site, "title")


@group.page(
    "title-multiple",
    WARNING,
    "Several titles",
    why="Browsers use the first, and engines may pick any.",
    fix="Keep one title element.",
    needs=AUDIT,
)
def title_multiple(page: Page, limits: Audit) -> str | None:
    return _several(page.details.titles)


@group.page(
    "title-long",
    NOTE,
    "Long title",
    why="Past --max-title-length, search results are likely to cut it off.",
    fix="Shorten it, and put what matters first.",
)
def title_long(page: Page, limits: Audit) -> str | None:
    return _long(page.title, limits.max_title_length)


@group.page(
    "title-short",
    NOTE,
    "Short title",
    why="Under --min-title-length, it leaves room in search results unused.",
    fix="Add the words that people would search for.",
)
def title_short(page: Page, limits: Audit) -> str | None:
    return _short(page.title, limits.min_title_length)


@group.page(
    "description-missing",
    NOTE,
    "Missing description",
    why="Engines then choose the text under the headline themselves.",
    fix="Add a meta description that sums the page up.",
    needs=AUDIT,
)
def description_missing(page: Page, limits: Audit) -> str | None:
    return "No description, or an empty one" if page.description == "" else None


@group.site(
    "description-duplicate",
    NOTE,
    "Duplicate description",
    why="A description that fits many pages says little about any, and is often replaced.",
    fix="Write one for each page, or leave it out of the template.",
    needs=AUDIT,
)
def description_duplicate(site: AuditedSite) -> Iterator[Hit]:
    return _shared(site, "description")


@group.page(
    "description-multiple",
    WARNING,
    "Several descriptions",
    why="Engines may pick any of them, or join them.",
    fix="Keep one. A theme and a plug-in may each be adding their own.",
    needs=AUDIT,
)
def description_multiple(page: Page, limits: Audit) -> str | None:
    return _several(page.details.descriptions)


@group.page(
    "description-long",
    NOTE,
    "Long description",
    why="Past --max-description-length, search results are likely to cut it off.",
    fix="Shorten it, and put what matters first.",
    needs=AUDIT,
)
def description_long(page: Page, limits: Audit) -> str | None:
    return _long(page.description, limits.max_description_length)


@group.page(
    "description-short",
    NOTE,
    "Short description",
    why="Under --min-description-length, it gives searchers little reason to click.",
    fix="Say in a sentence or two what the page offers.",
    needs=AUDIT,
)
def description_short(page: Page, limits: Audit) -> str | None:
    return _short(page.description, limits.min_description_length)


@group.page(
    "h1-missing",
    NOTE,
    "Missing H1",
    why="The main heading tells readers, screen readers and engines what the page is.",
    fix="Mark the page's heading up as h1.",
    needs=AUDIT,
)
def h1_missing(page: Page, limits: Audit) -> str | None:
    return "No H1, or an empty one" if page.h1 == "" else None


@group.site(
    "h1-duplicate",
    NOTE,
    "Duplicate H1",
    why="Pages with one heading look like one page. Often the site's name has taken the h1.",
    fix="Give each page its own first h1.",
    needs=AUDIT,
)
def h1_duplicate(site: AuditedSite) -> Iterator[Hit]:
    return _shared(site, "h1")


@group.page(
    "h1-multiple",
    NOTE,
    "Several H1s",
    why="It is allowed, but leaves open which heading is the page's own.",
    fix="Keep one h1, and make the others h2.",
    needs=AUDIT,
)
def h1_multiple(page: Page, limits: Audit) -> str | None:
    return _several(page.details.h1s)


@group.page(
    "h1-long",
    NOTE,
    "Long H1",
    why="Past --max-h1-length, a heading is hard to take in at a glance.",
    fix="Shorten it, and move the rest into the text.",
    needs=AUDIT,
)
def h1_long(page: Page, limits: Audit) -> str | None:
    return _long(page.h1, limits.max_h1_length)
