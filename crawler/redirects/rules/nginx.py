"""Rules as nginx maps, which look a path up at once and leave the site's locations alone."""

import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote

from crawler.redirects.rules.address import Address, request_pattern
from crawler.redirects.rules.plan import Kind, Plan, Rule

_HEAD = """\
# Redirects for nginx, written by sitecomb. Include this file in the http block, above any other
# map, and put this line first in the server block of the old addresses:
#
#     if ($sitecomb_redirect) { return 301 $sitecomb_redirect; }
#
# If map_hash_ sizes are set elsewhere too, keep the larger ones, above all maps.
# nginx ignores letter case in these paths, except where the table tells two spellings apart.
"""
_DOLLAR = 'geo $sitecomb_dollar { default "$"; }  # nginx has no escape for it'
_HOST = r'map $http_host $sitecomb_host { "~*^(?:www\.)?(.+?)(?::80|:443)?$" $1; }'
_LONGEST = 4_000  # bytes in one word of the configuration
_HAS_ONE_SPELLING = re.compile(r"(?:[\w.&=-]|%[89A-F][0-9A-F])*", re.ASCII).fullmatch
_SLASHES = re.compile("//+")


def nginx_rules(plan: Plan) -> Iterator[str]:
    host = "${sitecomb_host}" if plan.is_by_host else ""
    by_path, by_query, by_pattern = list[str](), list[str](), list[str]()
    is_clear = _Keys(plan).is_clear
    longest = 0
    for rule in plan.rules:
        source = rule.source
        key = source.host if host else ""
        if is_clear(rule):
            key += unquote(source.path) + ("" if rule.takes_any_query else f"?{source.query}")
            entries = by_path if rule.takes_any_query else by_query
        else:
            pattern = request_pattern(source, takes_any_query=rule.takes_any_query)
            key, entries = f"~^{re.escape(key)}{pattern}$", by_pattern
        value = rule.location.replace("$", "${sitecomb_dollar}")
        words = _quoted(key), _quoted(value + ("$is_args$args" if rule.passes_query else ""))
        if max(len(word.encode()) for word in words) > _LONGEST:
            plan.name(rule, Kind.CANNOT_EXPRESS, "it is too long for nginx's configuration")
            continue
        entries.append(f"    {words[0]} {words[1]};")
        longest = max(longest, 0 if entries is by_pattern else len(key.encode()))
    yield _HEAD
    # With room for several of the longest keys in a bucket, nginx always finds a layout.
    yield f"map_hash_bucket_size {1 << (4 * (longest + 16)).bit_length()};"
    yield f"map_hash_max_size {max(2048, 4 * len(plan.rules))};"
    if any("$" in rule.new for rule in plan.rules):
        yield _DOLLAR
    if host:
        yield _HOST
    otherwise = '""'
    for subject, name, entries in (
        ("$request_uri", "by_pattern", by_pattern),
        ("$uri?$args", "by_query", by_query),
        ("$uri", "redirect", by_path),
    ):
        if entries or entries is by_path:
            yield f'\nmap "{host}{subject}" $sitecomb_{name} {{\n    default {otherwise};'
            yield from entries
            yield "}"
            otherwise = f"$sitecomb_{name}"


class _Keys:
    """A map's plain keys see a path decoded, with single slashes, and in any letter case."""

    def __init__(self, plan: Plan) -> None:
        self._is_by_host = plan.is_by_host
        addresses = {each for rule in plan.rules for each in (rule.source, rule.target)}
        self._with_query = Counter(map(self._key, addresses))
        paths = {each._replace(query="") for each in addresses}
        self._without_query = Counter(map(self._key, paths))

    def is_clear(self, rule: Rule) -> bool:
        """Whether such a key finds the rule's source, and no other URL of the table."""
        path = unquote(rule.source.path, errors="surrogateescape")
        counts = self._without_query if rule.takes_any_query else self._with_query
        return (
            counts[self._key(rule.source)] == 1
            and path.isprintable()
            and not any(each in rule.source.path for each in ("//", "%2F", "%3F"))
            and bool(_HAS_ONE_SPELLING(rule.source.query))
        )

    def _key(self, address: Address) -> tuple[str, str, str]:
        path = _SLASHES.sub("/", address.path.replace("%2F", "/"))
        return address.host if self._is_by_host else "", path.lower(), address.query.lower()


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
