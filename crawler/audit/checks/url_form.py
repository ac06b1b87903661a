"""How the site's addresses are spelled. A change costs a redirect, so most are optional."""

import re
from collections import Counter
from urllib.parse import unquote

from crawler.audit.check import NOTE, WARNING, CheckGroup
from crawler.audit.facts.elements import Elements
from crawler.audit.materials import OWN_LINKS
from crawler.audit.tables.pages import Page
from crawler.page.parsed import ParsedPage
from crawler.settings.audit import Audit
from crawler.urls.identity import split_origin

group = CheckGroup("URLs")

_LONGEST = 115
_CAMPAIGN = re.compile(r"[?&](utm_(?:source|medium|campaign)=[^&#]{0,100})").search
_ON_NEW_PAGES = "Move an old page only with a 301 redirect."


def _path(page: Page) -> str:
    """As a reader sees it."""
    return unquote(split_origin(page.url)[1].partition("?")[0])


@group.markup(
    "url-tracking",
    WARNING,
    "Campaign parameters in an internal link",
    why="They hide where the visitor came from in analytics, and give engines a second address.",
    fix="Keep utm_ parameters for links from other sites.",
    tests=OWN_LINKS,
)
def url_tracking(page: ParsedPage, elements: Elements) -> str | None:
    if b"utm_" not in page.html:
        return None
    origin = f"{split_origin(page.url)[0]}/"
    for node in elements.tree.css('a[href*="utm_"]'):
        href = node.attributes["href"] or ""
        if (found := _CAMPAIGN(href)) and page.resolve(href).startswith(origin):
            return f"A link carries {found[1]}"
    return None


@group.page(
    "url-double-slash",
    NOTE,
    "Two slashes in a row",
    why="It is nearly always a slip in a link, and makes a second address for the page.",
    fix="Mend the links, and redirect the address to the one with single slashes.",
)
def url_double_slash(page: Page, limits: Audit) -> str | None:
    path = page.url.partition("?")[0].partition("://")[2]
    return "The path has //" if "//" in path.replace("://", ":") else None


@group.page(
    "url-space",
    NOTE,
    "Space in the path",
    why="Mail and chat programs cut such links short.",
    fix=f"Join words with hyphens. {_ON_NEW_PAGES}",
    is_optional=True,
)
def url_space(page: Page, limits: Audit) -> str | None:
    return "The path has %20" if " " in _path(page) else None


@group.page(
    "url-uppercase",
    NOTE,
    "Capitals in the path",
    why="Engines tell /Shoes from /shoes, and people who type or link do not.",
    fix=f"Use lower case. {_ON_NEW_PAGES}",
    is_optional=True,
)
def url_uppercase(page: Page, limits: Audit) -> str | None:
    return "The path has capitals" if any(map(str.isupper, _path(page))) else None


@group.page(
    "url-underscore",
    NOTE,
    "Underscore in the path",
    why="Google recommends hyphens between words.",
    fix=f"Join words with hyphens. {_ON_NEW_PAGES}",
    is_optional=True,
)
def url_underscore(page: Page, limits: Audit) -> str | None:
    return "The path has _" if "_" in _path(page) else None


@group.page(
    "url-non-ascii",
    NOTE,
    "Characters outside ASCII in the path",
    why="Engines read them well, but a copied link turns into a long row of escapes.",
    fix=f"Transliterate them. {_ON_NEW_PAGES}",
    is_optional=True,
)
def url_non_ascii(page: Page, limits: Audit) -> str | None:
    return None if _path(page).isascii() else "The path is not plain ASCII"


@group.page(
    "url-repeated-folder",
    NOTE,
    "Folder repeated in the path",
    why="It often comes from a relative link that lacks its first slash.",
    fix="Mend the link, or shorten the path.",
    is_optional=True,
)
def url_repeated_folder(page: Page, limits: Audit) -> str | None:
    names = Counter(name for name in _path(page).split("/") if name and not name.isdecimal())
    return next((f"The path repeats /{name}" for name, count in names.items() if count > 1), None)


@group.page(
    "url-long",
    NOTE,
    "Long URL",
    why=f"An address of over {_LONGEST} characters is hard to read and to share.",
    fix=f"Shorten it. {_ON_NEW_PAGES}",
    is_optional=True,
)
def url_long(page: Page, limits: Audit) -> str | None:
    length = len(unquote(page.url))
    return f"{length} characters" if length > _LONGEST else None
