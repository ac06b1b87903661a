"""What robots meta tags and X-Robots-Tag headers ask of a given set of search engines."""

import re
from collections.abc import Collection
from typing import NamedTuple

from crawler.model import Directive
from crawler.page.dates import parse_date

_TAKES_A_VALUE = r"unavailable_after|max-snippet|max-image-preview|max-video-preview"
_AGENT_PREFIX = re.compile(rf"(?:^|,)\s*(?!(?:{_TAKES_A_VALUE})\s*:)([a-z][\w.*-]*)\s*:")
_VALUED_RULE = re.compile(r"max-[a-z-]+\s*:\s*[\w-]+")
_UNAVAILABLE = re.compile(r"unavailable_after\s*:\s*((?:[a-z]{3,9}\s*,)?[^,]*)(,\s*\d[^,]*)?")


class Restrictions(NamedTuple):
    """The directive behind each restriction, if there is one."""

    noindex: Directive | None = None
    nofollow: Directive | None = None


def read_directives(
    directives: Collection[Directive], agents: Collection[str], now: float
) -> Restrictions:
    """`agents` are the engines' own names, in lower case."""
    noindex = nofollow = None
    # Yandex alone lets a tag that names it permit what a general one forbids.
    permitted: set[str] = set()
    if set(agents) == {"yandex"}:
        permitted.update(*(_words(d.value.lower()) for d in directives if d.name == "yandex"))
    for directive in directives:
        rules = _rules_for(directive, agents)
        words = _words(rules)
        if permitted and directive.name == "robots":
            words = words - {"none"} | ({"noindex", "nofollow"} if "none" in words else set())
            words -= {f"no{word}" for word in ("index", "follow") if permitted & {word, "all"}}
        if words & {"noindex", "none"} or _has_expired(rules, now):
            noindex = noindex or directive
        if words & {"nofollow", "none"}:
            nofollow = nofollow or directive
    return Restrictions(noindex, nofollow)


def quote_directive(directive: Directive) -> str:
    if directive.name:
        return f'<meta name="{directive.name}" content="{directive.value}">'
    return f"X-Robots-Tag: {directive.value}"


def rule_words(directive: Directive, agents: Collection[str]) -> set[str]:
    """The words of a directive that are addressed to those engines, or to all."""
    return {word.partition(":")[0] for word in _words(_rules_for(directive, agents))} - {""}


def _words(rules: str) -> set[str]:
    return set(re.split(r"[\s,;]+", _VALUED_RULE.sub("", rules)))


def _rules_for(directive: Directive, agents: Collection[str]) -> str:
    value = directive.value.lower()
    if directive.name:
        return value if directive.name == "robots" or directive.name in agents else ""
    for_all, *rest = _AGENT_PREFIX.split(value)
    addressed = zip(rest[::2], rest[1::2], strict=True)
    return ",".join([for_all, *(rules for name, rules in addressed if name in ("robots", *agents))])


def _has_expired(rules: str, now: float) -> bool:
    for start, more in _UNAVAILABLE.findall(rules):
        moment = parse_date((start + more).strip().upper()) or parse_date(start.strip().upper())
        if moment is not None and moment <= now:
            return True
    return False
