"""`_redirects`: one rule a line, as `FROM [NAME=:value ...] TO [STATUS[!]] [CONDITION ...]`.

Where the hosts differ, this follows Netlify, whose format the other took over in part.
"""

import heapq
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from crawler.net.hosting.addresses import Address, fill, is_address, path_key
from crawler.urls.identity import identity, join

_STATUS = re.compile(r"(200|30[12378]|[45]\d\d)(!?)", re.ASCII)
_VISITOR_CONDITIONS = frozenset({"country", "language", "cookie", "role"})
_SIGNATURES = frozenset({"sign", "signed"})  # of a proxied request: no condition


class Outcome(NamedTuple):
    status: int
    target: str  # a whole URL


@dataclass(frozen=True)
class _Rule:
    source: Address
    parameters: dict[str, str]
    target: str
    status: int
    is_forced: bool
    conditions: frozenset[str]

    def target_for(self, url: str) -> str | None:
        """None unless the rule matches."""
        values = self.source.match(url)
        if values is None or self.source.scheme not in ("", url.partition(":")[0]):
            return None
        query = url.partition("?")[2]
        given = dict(pair.partition("=")[::2] for pair in query.split("&"))
        for name, wanted in self.parameters.items():
            if name not in given or not (wanted.startswith(":") or wanted == given[name]):
                return None
            values[wanted.removeprefix(":")] = given[name]
        target = fill(self.target, values).partition("#")[0]
        if query and not self.parameters and "?" not in target:
            target += f"?{query}"
        return join(url, target)


class Redirects:
    """The first rule that matches decides. `problems` has the lines that could not be read."""

    def __init__(self, text: str) -> None:
        self.problems: list[tuple[int, str]] = []
        # Generators write thousands of plain rules, so those are looked up rather than tried.
        self._rules: dict[str | None, list[tuple[int, _Rule]]] = defaultdict(list)
        for number, line in enumerate(text.split("\n"), 1):
            if words := list(takewhile(lambda word: not word.startswith("#"), line.split())):
                try:
                    rule = _read_rule(words)
                except ValueError as error:
                    self.problems.append((number, str(error)))
                else:
                    self._rules[rule.source.key].append((number, rule))

    def apply(self, url: str, *, has_file: bool) -> Outcome | None:
        """What a visitor with no language, country, cookie or role gets instead of the file."""
        if not self._rules:
            return None
        needs_role = False
        for _, rule in heapq.merge(self._rules.get(path_key(url), ()), self._rules.get(None, ())):
            target = rule.target_for(url)
            if target is None or (300 <= rule.status < 400 and identity(target) == identity(url)):
                continue  # a rule that adds a slash matches its own target
            if rule.conditions:
                needs_role |= "role" in rule.conditions and rule.status == 200 and rule.is_forced
            elif rule.is_forced or needs_role or not has_file:
                return Outcome(rule.status, target)
            else:
                return None
        return Outcome(404, url) if needs_role else None


def _read_rule(words: list[str]) -> _Rule:
    source, rest = Address(words[0]), words[1:]
    parameters = {}
    while rest and "=" in rest[0] and not is_address(rest[0]):
        name, _, value = rest.pop(0).partition("=")
        parameters[name] = value
    # Only a rule that restricts or withdraws a page can do without a target.
    target = rest.pop(0) if rest and is_address(rest[0]) else ""
    status = _STATUS.fullmatch(rest.pop(0) if rest and "=" not in rest[0] else "301")
    if not target and (status is None or status[1].startswith("3")):
        raise ValueError("a target that starts with / or https:// must follow the address")
    if status is None:
        raise ValueError("the target must be followed by a status such as 301, or by nothing")
    options = {word.partition("=")[0].lower() for word in rest} - _SIGNATURES
    if not options <= _VISITOR_CONDITIONS:
        raise ValueError("only Country=, Language=, Role= or Cookie= may follow the status")
    return _Rule(source, parameters, target, int(status[1]), bool(status[2]), frozenset(options))
