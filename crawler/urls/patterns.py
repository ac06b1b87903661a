"""The user's URL patterns.

/blog/  *.pdf$     a prefix of the path and query, with * and $ as in robots.txt
*?sort=            after *, a ? also matches &, so the parameter may stand anywhere
re:^/p/[0-9]+$     a regular expression, searched in the path and query
https://host/page  that one page
"""

import re
from collections.abc import Callable, Iterable
from urllib.parse import quote

from crawler.urls.identity import Cleaner, identity, join, split_origin, uniform_escapes

_WHOLE_URL = re.compile(r"https?://", re.IGNORECASE)
_LOOKS_LIKE_REGEX = re.compile(r"^\^|^\.\*|/\.\*$|\\[.?d/]")

Matcher = Callable[[str], object]


class Patterns:
    """Raises ValueError for a pattern that cannot mean what was intended."""

    def __init__(self, patterns: Iterable[str], clean: Cleaner | None = None) -> None:
        clean = clean or Cleaner()
        self._pages: dict[str, str] = {}
        self._matchers: list[tuple[str, Matcher]] = []
        for pattern in patterns:
            if is_one_page(pattern):
                url = clean(join("https://invalid/", pattern))
                if not url:
                    raise ValueError(f"{pattern!r} is not a valid URL")
                self._pages[_target(url).replace("%2A", "*")] = pattern  # its way to spell a *
            else:
                self._matchers.append((pattern, _compile(pattern)))
        # A plain pattern with a ? needs a query, and most URLs have none.
        self._matchers_of_paths = [
            pair for pair in self._matchers if "?" not in pair[0] or pair[0].startswith("re:")
        ]

    def __bool__(self) -> bool:
        return bool(self._pages or self._matchers)

    def match(self, url: str) -> str | None:
        """The first pattern that matches, as it was written."""
        if not (self._matchers or self._pages):
            return None
        target = _target(url)
        for pattern, matches in self._matchers if "?" in target else self._matchers_of_paths:
            if matches(target):
                return pattern
        return self._pages.get(target.replace("%2A", "*"))


def is_one_page(pattern: str) -> bool:
    return bool(_WHOLE_URL.match(pattern)) and "*" not in pattern


def _target(url: str) -> str:
    return split_origin(identity(url))[1]


def _compile(pattern: str) -> Matcher:
    if pattern.startswith("re:"):
        try:
            return re.compile(_escape_letters(pattern[3:])).search
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"{pattern!r} is not a valid regular expression: {error}") from None
    if _LOOKS_LIKE_REGEX.search(pattern):
        raise ValueError(f"{pattern!r} looks like a regular expression: write it as 're:{pattern}'")
    glob = re.sub(r"^(?i:https?)://[^/]*/?", "/", pattern)
    if not glob.startswith(("/", "*")):
        glob = f"*{glob}"
    first, *rest = uniform_escapes(_escape_letters(glob.removesuffix("$"))).split("*")
    pieces = [re.sub(r"^\\\?", "[?&]", re.escape(piece)) for piece in rest]
    ending = ""
    if glob.endswith("$"):
        ending = f".*{pieces.pop()}$" if pieces else "$"
    # Atomic groups take each piece at its first place, so that no pattern can backtrack.
    return re.compile(re.escape(first) + "".join(f"(?>.*?{p})" for p in pieces) + ending).match


def _escape_letters(text: str) -> str:
    return re.sub(r"[^!-~]+", lambda match: quote(match[0]), text)
