"""Which address of the other crawl is which of ours: the sites' own addresses, and --map."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from crawler.errors import UsageError
from crawler.urls.identity import Cleaner, join, split_origin, uniform_escapes
from crawler.urls.site import Site

_BEFORE_AN_ADDRESS = re.compile(r"(?<!\(\?)(?<!\(\?<)=(?=/|https?://)")  # but not in (?=/)
_ORIGIN = re.compile(r"(?i)^(\^?)https?://[^/]*/?")
_ESCAPED_LETTERS = re.compile(r"(?i)(?:%[89a-f][0-9a-f]|%20)+")
_GROUP = re.compile(r"\$(?:(\d)|\{(\w+)\})")
_is_plain = re.compile(r"(?a)(?:[\w/-]++|\.(?=\w))*+").fullmatch  # nothing to escape or resolve
_LOOKS_LIKE_REGEX = re.compile(r"^\^|\*|\\|\(\.[+*]")


@dataclass
class PathRule:
    written: str
    rewrite: Callable[[str], str | None]  # a path with its query; None if it does not match
    is_used: bool = False


def parse_rule(written: str) -> PathRule:
    """`/old/=/new/` replaces a prefix, and `re:PATTERN=NEW` every match."""
    cut = match.start() if (match := _BEFORE_AN_ADDRESS.search(written)) else written.rfind("=")
    old, new = written[:cut].removeprefix("re:"), written[cut + 1 :]
    if cut < 0 or not old:
        raise UsageError(f"--map: {written!r} is not OLD=NEW. Write it as /blog/=/news/.")
    old, new = (_unescaped(_ORIGIN.sub(r"\1/", each)) for each in (old, new))
    if written.startswith("re:"):
        return PathRule(written, _by_regex(written, old, new))
    if _LOOKS_LIKE_REGEX.search(old):
        raise UsageError(
            f"--map: {old!r} is no plain prefix. For a regular expression, begin with re:, as in"
            " 're:^/p/(.+)=/shop/$1'."
        )
    if not old.startswith("/") or new[:1] not in ("/", ""):
        raise UsageError(f"--map: begin both paths in {written!r} with a slash.")
    old = _unescaped(uniform_escapes(old))
    return PathRule(written, lambda path: new + path[len(old) :] if path.startswith(old) else None)


def _by_regex(written: str, old: str, new: str) -> Callable[[str], str | None]:
    template = _GROUP.sub(lambda group: rf"\g<{group[1] or group[2]}>", new)
    try:
        pattern = re.compile(old)
        pattern.sub(template, "")  # to find a group that does not exist
    except (re.error, IndexError, OverflowError, RecursionError) as error:
        raise UsageError(
            f"--map: {written!r} is not a valid regular expression: {error}."
        ) from None

    def rewrite(path: str) -> str | None:
        if not (first := pattern.search(path)):
            return None
        # (.*) would match once more, at the end.
        return pattern.sub(template, path, count=1 if first.end() == len(path) else 0)

    return rewrite


def _unescaped(text: str) -> str:
    """Letters and spaces as people type them, so that a rule may have either spelling."""

    def letters(escapes: re.Match[str]) -> str:
        return escapes[0] if "\ufffd" in (plain := unquote(escapes[0])) else plain

    return _ESCAPED_LETTERS.sub(letters, text) if "%" in text else text


class Addresses:
    """Tells both crawls' addresses in terms of ours. Those of other sites stay as they are."""

    def __init__(
        self, ours: Site, theirs: Site, rules: Sequence[PathRule] = (), stripped: Iterable[str] = ()
    ) -> None:
        self.base, self.rules = ours.base, rules
        self._origin, self._clean = ours.origin, Cleaner(stripped)
        # The longest first, as one site may lie in a folder of the other.
        bases = {ours.base, ours.copy or ours.base, theirs.base, theirs.copy or theirs.base}
        self.bases = tuple(sorted(bases, key=len, reverse=True))

    def same(self, url: str) -> str:
        """The same path on our site."""
        for base in self.bases:
            if url.startswith(base):
                return self.base + url[len(base) :]
        return url

    def mapped(self, url: str) -> str:
        """Where a URL that the other crawl names is expected now, by the first rule to match."""
        if self.rules and url.startswith(self.bases):
            target = split_origin(url)[1]
            target = target if _is_plain(target) else _unescaped(uniform_escapes(target))
            for rule in self.rules:
                if (path := rule.rewrite(target)) is not None:
                    rule.is_used = True
                    moved = f"{self._origin}/{path.removeprefix('/')}"
                    return moved if _is_plain(path) else self._clean(join(moved, moved)) or moved
        return self.same(url)

    def in_text(self, text: str) -> str:
        """With the sites' own addresses taken off each URL."""
        for base in self.bases:
            text = text.replace(base, "/")
        return text
