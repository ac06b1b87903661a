"""What a class, id or role suggests about the box that has it."""

import re
from enum import Enum, auto


class Hint(Enum):
    FURNITURE = auto()
    # "sidebar-left" may be a sidebar, or the layout that has one.
    FURNITURE_UNLESS_MOST_TEXT = auto()
    # A restaurant's menu is content.
    FURNITURE_IF_LINKS = auto()
    # An article's header is content.
    FURNITURE_OUTSIDE_CONTENT = auto()


FURNITURE_ROLES = frozenset(
    ("navigation", "banner", "contentinfo", "complementary", "search", "dialog", "alertdialog")
)

_WORD = (
    r"(?:(?:site|page|main|top|sub|side|nav)?(?:nav|navbar|navigation|footer)|navheader|side-?bar"
    r"|breadcrumbs?|cookies?-?(?:banner|bar|notice|consent|law|popup)|consent|gdpr|onetrust"
    r"|ads?|adverts?|advertisement|adsbygoogle|sponsored|promo-(?:bar|banner|box)|newsletter"
    r"|related|recommended|recommendations|up-?sells?|cross-?sells?|recently-viewed|trending"
    r"|share|sharing|pagination|pager|colophon|sphinxsidebar|widget-area"
    r"|(?:jp-)?relatedposts|yarpp|sharedaddy|comment-(?:respond|form)|captcha|post-views"
    r"|announcement-bar|cart-drawer|mini-?cart)"
)
_FURNITURE_NAME = re.compile(rf"{_WORD}(?:-(?:posts|products|links|items|articles))?")
_FURNITURE_PART = re.compile(rf"-{_WORD}-|^-(?:cookies?|promo)-$")
_MENU_PART = re.compile(r"menu(?:bar)?(?:-|$)")
_HEADER_NAME = re.compile(r"(?:(?:site|global|main|top)-?)?header|masthead|top-?bar")
_STATE = re.compile(r"-(?:has|with|without|no|is|tag|category)-|[:\[]")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|_+")

_MAX_NAMES_LENGTH = 500
_MAX_REMEMBERED = 8192


def _hint_of(names: str) -> Hint | None:
    found = None
    for name in _WORD_BREAK.sub("-", names).lower().split():
        words = f"-{name}-"
        if _STATE.search(words):
            continue
        if _FURNITURE_NAME.fullmatch(name):
            return Hint.FURNITURE
        if _HEADER_NAME.fullmatch(name):
            found = Hint.FURNITURE_OUTSIDE_CONTENT
        elif _FURNITURE_PART.search(words):
            found = found or Hint.FURNITURE_UNLESS_MOST_TEXT
        elif _MENU_PART.search(name):
            found = found or Hint.FURNITURE_IF_LINKS
    return found


class _NameHints(dict[str | None, Hint | None]):
    """The hint for each class or id value. A site repeats few, and a lookup beats a call."""

    def __missing__(self, names: str | None) -> Hint | None:
        if names is not None and len(names) > _MAX_NAMES_LENGTH:
            return self[names[:_MAX_NAMES_LENGTH]]
        if len(self) >= _MAX_REMEMBERED:
            self.clear()
        hint = self[names] = _hint_of(names or "")
        return hint


NAME_HINTS = _NameHints()
