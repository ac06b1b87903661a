"""Titles, descriptions and headings of the pages that are listed."""

from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse, pairwise
from typing import Literal

from crawler.audit.check import AUDIT, ERROR, NOTE, WARNING, AuditedSite, CheckGroup, Hit
from crawler.audit.checks.parameters import told_of
from crawler.audit.facts.elements import Elements
from crawler.audit.folding import fold_repeats
from crawler.audit.lists import turn
from crawler.audit.materials import in_store
from crawler.audit.pixels import description_width, is_full_width, title_width
from crawler.audit.tables import queries
from crawler.audit.tables.pages import Page, url_of
from crawler.page.parsed import ParsedPage
from crawler.settings.audit import Audit

group = CheckGroup("Titles, descriptions and headings")

_LISTED = f"SELECT 1 {queries.FROM_CONTENT}"
_TITLES = in_store("no listed page has a title", f"{_LISTED} AND title != ''")
_DESCRIPTIONS = in_store("no listed page has a description", f"{_LISTED} AND description != ''")
_H1S = in_store("no listed page has an H1", f"{_LISTED} AND h1 != ''")
_H2S = in_store("no listed page has an H2", f"{_LISTED} AND instr(details, ?)", '"h2s":')
_WORDS_THAT_NEED_H2S = 500
_OUTLINE = (
    ":is(h1,h2,h3,h4,h5,h6)"
    ":not(:is(nav,aside,footer,[role=navigation],[role=complementary],[role=contentinfo]) *)"
)


def _shared(site: AuditedSite, column: Literal["title", "description", "h1"]) -> Iterator[Hit]:
    def hits() -> Iterator[Hit]:
        for text, sharing in queries.sharing(site.store, column):
            ids = list(filterfalse(told_of(site, f"{column}-duplicate"), sharing))
            if len(ids) > 1 and not (column == "h1" and _is_one_list(site, ids)):
                yield Hit(text, f"On {len(ids):,} pages", ids)

    return fold_repeats(site, hits())


def _is_one_list(site: AuditedSite, ids: Sequence[int]) -> bool:
    """A list keeps its heading from page to page."""
    first = min((url_of(site.store, each) for each in ids), key=len)
    turns = (turn(url, first) for each in ids if (url := url_of(site.store, each)) != first)
    return all(each and each.is_named for each in turns)


def _several(texts: tuple[str, ...]) -> str | None:
    return " | ".join(text[:100] for text in texts) if len(texts) > 1 else None


def _measured(text: str) -> str:
    return f"{len(text)} character{'' if len(text) == 1 else 's'}: {text}"


def _long(text: str | None, most: int) -> str | None:
    return _measured(text) if text and len(text) > most else None


def _short(text: str | None, least: int) -> str | None:
    """A full-width character takes the room of two."""
    if not text or len(text) >= least:
        return None
    extra = 0 if text.isascii() else sum(map(is_full_width, text))
    return _measured(text) if len(text) + extra < least else None


def _wide(text: str | None, width: Callable[[str], int], most: int) -> str | None:
    return f"{pixels:,} pixels: {text}" if text and (pixels := width(text)) > most else None


def _narrow(text: str | None, width: Callable[[str], int], least: int) -> str | None:
    return f"{pixels:,} pixels: {text}" if text and (pixels := width(text)) < least else None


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
    tests=_TITLES,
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
    tests=_TITLES,
    gist="Each page has several titles",
)
def title_multiple(page: Page, limits: Audit) -> str | None:
    return _several(page.details.titles)


@group.page(
    "title-long",
    NOTE,
    "Long title",
    why="Past --max-title-length, search results are likely to cut it off.",
    fix="Shorten it, and put what matters first.",
    tests=_TITLES,
)
def title_long(page: Page, limits: Audit) -> str | None:
    return _long(page.title, limits.max_title_length)


@group.page(
    "title-short",
    NOTE,
    "Short title",
    why="Under --min-title-length, it leaves room in search results unused.",
    fix="Add the words that people would search for.",
    tests=_TITLES,
)
def title_short(page: Page, limits: Audit) -> str | None:
    return _short(page.title, limits.min_title_length)


def _has_bad_title_length(page: Page, limits: Audit) -> bool:
    return bool(
        (title_long(page, limits) and "title-long" not in limits.skip_check)
        or (title_short(page, limits) and "title-short" not in limits.skip_check)
    )


@group.page(
    "title-wide",
    NOTE,
    "Wide title",
    why="Past --max-title-pixels, search results are likely to cut it off.",
    fix="Shorten it, or use fewer capitals.",
    tests=_TITLES,
)
def title_wide(page: Page, limits: Audit) -> str | None:
    detail = _wide(page.title, title_width, limits.max_title_pixels)
    return None if detail and _has_bad_title_length(page, limits) else detail


@group.page(
    "title-narrow",
    NOTE,
    "Narrow title",
    why="Under --min-title-pixels, it leaves room in search results unused.",
    fix="Add the words that people would search for.",
    tests=_TITLES,
)
def title_narrow(page: Page, limits: Audit) -> str | None:
    if _has_bad_title_length(page, limits):
        return None
    return _narrow(page.title, title_width, limits.min_title_pixels)


@group.page(
    "title-same-as-h1",
    NOTE,
    "Title same as H1",
    why="Two wordings can match more searches than one.",
    fix="Word the title for search results, and the heading for the page.",
    needs=AUDIT,
    tests=_H1S,
    is_optional=True,
    gist="Each page's title repeats its H1",
)
def title_same_as_h1(page: Page, limits: Audit) -> str | None:
    return page.title if page.h1 and page.h1.casefold() == page.title.casefold() else None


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
    tests=_DESCRIPTIONS,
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
    tests=_DESCRIPTIONS,
    gist="Each page has several descriptions",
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
    tests=_DESCRIPTIONS,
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
    tests=_DESCRIPTIONS,
)
def description_short(page: Page, limits: Audit) -> str | None:
    return _short(page.description, limits.min_description_length)


def _has_bad_description_length(page: Page, limits: Audit) -> bool:
    return bool(
        (description_long(page, limits) and "description-long" not in limits.skip_check)
        or (description_short(page, limits) and "description-short" not in limits.skip_check)
    )


@group.page(
    "description-wide",
    NOTE,
    "Wide description",
    why="Past --max-description-pixels, search results are likely to cut it off.",
    fix="Shorten it, or use fewer capitals.",
    needs=AUDIT,
    tests=_DESCRIPTIONS,
)
def description_wide(page: Page, limits: Audit) -> str | None:
    detail = _wide(page.description, description_width, limits.max_description_pixels)
    return None if detail and _has_bad_description_length(page, limits) else detail


@group.page(
    "description-narrow",
    NOTE,
    "Narrow description",
    why="Under --min-description-pixels, it leaves room in search results unused.",
    fix="Say in a sentence or two what the page offers.",
    needs=AUDIT,
    tests=_DESCRIPTIONS,
)
def description_narrow(page: Page, limits: Audit) -> str | None:
    if _has_bad_description_length(page, limits):
        return None
    return _narrow(page.description, description_width, limits.min_description_pixels)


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
    tests=_H1S,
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
    tests=_H1S,
    gist="Each page has several H1s",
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
    tests=_H1S,
)
def h1_long(page: Page, limits: Audit) -> str | None:
    return _long(page.h1, limits.max_h1_length)


@group.page(
    "h2-missing",
    NOTE,
    "Long text without an H2",
    why=f"Over {_WORDS_THAT_NEED_H2S} words with no subheading are hard to skim.",
    fix="Divide the text into parts, each under an h2.",
    needs=AUDIT,
    is_optional=True,
)
def h2_missing(page: Page, limits: Audit) -> str | None:
    is_undivided = (page.words or 0) > _WORDS_THAT_NEED_H2S and not page.details.h2s
    return "No H2" if is_undivided else None


@group.page(
    "h2-long",
    NOTE,
    "Long H2",
    why="Past --max-h1-length, a subheading too is hard to take in at a glance.",
    fix="Shorten it, and move the rest into the text.",
    needs=AUDIT,
    tests=_H2S,
    is_optional=True,
)
def h2_long(page: Page, limits: Audit) -> str | None:
    return _long(max(page.details.h2s, key=len, default=None), limits.max_h1_length)


@group.markup(
    "heading-order",
    NOTE,
    "Skipped heading level",
    why="Screen readers and engines build the page's outline from the levels.",
    fix="Go down one level at a time, and set the size with CSS.",
    is_optional=True,
)
def heading_order(page: ParsedPage, elements: Elements) -> str | None:
    if not any(elements[tag] for tag in ("h3", "h4", "h5", "h6")):
        return None
    # The first may have any level, as a banner's headings often come before the h1.
    levels = [int((node.tag or "")[1]) for node in elements.tree.css(_OUTLINE)]
    skips = (f"h{a} is followed by h{b}" for a, b in pairwise(levels) if b > a + 1)
    return next(skips, None)
