"""How one address of a list differs from another: by its page, its order or a filter.

The pages are the evidence: what they link to and say. So it holds in any language.
"""

import json
import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple
from urllib.parse import unquote

from crawler.audit.tables.pages import Page
from crawler.audit.tables.responses import response
from crawler.budget.series import page_number
from crawler.publish.lastmod.blocks import is_image
from crawler.publish.own_text import stored_blocks
from crawler.store.database import Store, unpack
from crawler.urls import families, twins

# In characters: of the labels that a filter adds, and of what a list says of one entry.
_LABELS, _TEASER = 80, 250
_ENDING = re.compile(r"/$|(/index)?\.\w+$")
_NUMBERS = re.compile(r"\d+")

Entry = tuple[str, str, str | None]  # a linked page's path, title and H1


class View(Enum):
    """How a page shows again what another does."""

    SORTED = auto()
    FILTERED = auto()
    SAME = auto()


class Turn(NamedTuple):
    """The number that an address adds to that of a list."""

    form: str  # such as ?page= or */page/*
    number: int
    is_named: bool  # by a usual word for a page


def stem(url: str) -> str:
    """What the addresses below a list start with."""
    return _ENDING.sub("", url)


def turn(url: str, first: str) -> Turn | None:
    path, first_path = url.partition("?")[0], first.partition("?")[0]
    own, theirs = twins.parameters(url), twins.parameters(first)
    if path != first_path:
        number = page_number(path, first_path) if own == theirs else None
        is_named = twins.series_key(url) == twins.series_key(first)
        ending = unquote(path.removeprefix(stem(first_path)))
        return None if number is None else Turn(f"*{_NUMBERS.sub('*', ending)}", number, is_named)
    if not theirs < own or len(own - theirs) > 1:
        return None
    (pair,) = own - theirs
    name, _, value = pair.partition("=")
    if not (value.isascii() and value.isdecimal()):
        return None
    return Turn(
        f"?{unquote(name)}=", int(value[:9]), twins.is_pager(pair) or families.is_pager(name)
    )


def is_later_page(store: Store, page: Page | None, first: Page) -> bool:
    """Whether `page` goes on with the list that starts on `first`."""
    if page is None or not (step := turn(page.url, first.url)):
        return False
    own, theirs = set(entries(store, page)), set(entries(store, first))
    if own <= theirs or shows_more(own, theirs):
        return False
    if step.is_named or page.url in first.details.next_pages:
        return True
    return _has_pager(store, first, step.form, own, theirs)


def shows_more(own: set[Entry], theirs: set[Entry]) -> bool:
    """As with a larger page size. A few links may differ by chance, as in a box of offers."""
    return bool(own - theirs) and 2 * len(theirs - own) <= len(own - theirs)


def _has_pager(store: Store, first: Page, form: str, later: set[Entry], shown: set[Entry]) -> bool:
    """A pager has a link "2", and no "1" that leads to another list; or just a link onwards."""
    stored = response(store, first.id)
    if stored is None or stored.audit is None:
        return False
    urls = store.sql.execute(
        "SELECT u.id, url FROM json_each(?) CROSS JOIN urls u ON u.id = value",
        (json.dumps(list(stored.targets)),),
    )
    steps = ((url_id, turn(url, first.url)) for url_id, url in urls)
    numbers = {url_id: step.number for url_id, step in steps if step and step.form == form}
    anchors = stored.audit.anchors
    targets = (stored.targets[position] for position in anchors.positions)
    links = zip(anchors.texts.split("\0"), targets, strict=False)
    labelled = {text.strip(): target for text, target in links if target in numbers}
    one = _entries(store, labelled["1"], first) if "1" in labelled else []
    if one and 2 * len(shown ^ set(one)) >= len(shown ^ later):
        return False
    return "2" in labelled or list(numbers.values()) in ([2], [len(shown - later)])


def entries(store: Store, page: Page) -> list[Entry]:
    """The pages that it links to, in order, but for other views of itself."""
    return _entries(store, page.id, page)


def _entries(store: Store, url_id: int, view: Page) -> list[Entry]:
    links = unpack(store.value("SELECT links FROM responses WHERE id = ?", url_id) or b"")
    rows = store.sql.execute(
        """SELECT url, title, h1 FROM json_each(?) j CROSS JOIN audit_pages p ON p.id = j.value
           CROSS JOIN visits v ON v.id = p.id CROSS JOIN urls u ON u.id = p.id
           WHERE status = 200 ORDER BY j.key""",
        (json.dumps(list(links)),),
    )
    own_series, own_title = twins.series_key(view.url), _plain(view.title)
    found: dict[Entry, None] = {}
    for url, title, h1 in rows:
        likeness = (_plain(title) == own_title) + (h1 == view.h1)
        # The path alone does not tell: on some sites every page is index.php.
        if likeness < 2 and not (likeness and twins.series_key(url) == own_series):
            found[url.partition("?")[0], title, h1] = None
    return list(found)


def view_of(
    store: Store, page: Page, plain: Page, home: Page, peers: Iterable[Page]
) -> View | None:
    """None if `page` is one of its own. `peers` are other addresses of the same form."""
    name, plain_name = _name(page, home), _name(plain, home)
    is_extended = plain_name in name and plain.id != home.id
    snippets = (page.title, plain.title), (page.description or "", plain.description or "")
    is_landing_page = all(_plain(own) != _plain(theirs) for own, theirs in snippets)
    if is_landing_page or not (name == plain_name or is_extended):
        return None
    own, theirs = entries(store, page), entries(store, plain)
    shared = set(own) & set(theirs)
    if has_own_text(store, page, [plain, *peers], len(own) - len(shared)):
        return None
    if list(filter(shared.__contains__, own)) != list(filter(shared.__contains__, theirs)):
        return View.SORTED
    if own == theirs:
        return View.SAME
    # Where all pages have one title, that says nothing, and this may be a category.
    is_nameless = name == _name(home, home) and len(own) > len(shared)
    return None if is_nameless else View.FILTERED


def has_own_text(store: Store, page: Page, others: Iterable[Page], new_entries: int) -> bool:
    """Whether it says more than `others` do, beyond labels and a teaser for each new entry."""
    known = {
        _plain(text)
        for other in others
        if other.id != page.id
        for text in stored_blocks(store, other.id)
    }
    own = {text for text in stored_blocks(store, page.id)[1:] if _plain(text) not in known}
    size = sum(_LABELS + 1 if is_image(text) else len(text) for text in own)
    return size > _LABELS + _TEASER * new_entries


def _name(page: Page, home: Page) -> str:
    """Its H1, unless that is the site's name. A number is a count, unless the address has it."""
    name = page.h1 if page.h1 and page.h1 != home.h1 else page.title
    own = _NUMBERS.findall(page.url.partition("?")[2])
    return _NUMBERS.sub(lambda number: number[0] * (number[0] in own), name).casefold()


def _plain(text: str) -> str:
    return text if is_image(text) else _NUMBERS.sub("", text)
