"""From a map's rows to rules that agree with each other, whatever the server."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from crawler.redirects.maps.reader import MapRow
from crawler.redirects.rules.address import Address, address_of
from crawler.urls.identity import identity, split_origin, uniform_escapes

_REFUSED = re.compile("%00|%(?![0-9A-Fa-f]{2})")


class Kind(StrEnum):
    CHAIN = "chain"  # the only kind whose row still gets a rule
    LOOP = "loop"
    CONFLICT = "conflict"
    CANNOT_EXPRESS = "cannot_express"


class Problem(NamedTuple):
    line: int
    url: str
    kind: Kind
    detail: str


class Rule(NamedTuple):
    line: int
    old: str
    new: str
    source: Address
    target: Address
    takes_any_query: bool

    @property
    def location(self) -> str:
        """A path where the site is the same, so that the rules work on a copy of it too."""
        origin, rest = split_origin(self.new)
        rest = uniform_escapes(rest)
        is_local = origin == split_origin(self.old)[0] and not rest.startswith("//")
        return rest if is_local else origin + rest

    @property
    def passes_query(self) -> bool:
        """So that a campaign's parameters reach the new page."""
        return self.takes_any_query and "?" not in self.new and "#" not in self.new


@dataclass
class Plan:
    rules: list[Rule] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    without_target: int = 0
    is_by_host: bool = False  # the path alone does not tell which rule applies

    def name(self, row: MapRow | Rule, kind: Kind, detail: str) -> None:
        self.problems.append(Problem(row.line, row.old, kind, detail))


class _Step(NamedTuple):
    row: MapRow
    url: str
    target: Address


def plan_rules(rows: Iterable[MapRow]) -> Plan:
    plan, by_source = Plan(), defaultdict[Address, list[_Step]](list)
    queried = set()  # paths at which the query tells pages apart
    for row in rows:
        source, target = address_of(row.old), address_of(row.new or row.old)
        queried |= {each[:2] for each in (source, target) if each.query}
        if not row.new:
            plan.without_target += 1
        elif "#" in row.old:
            plan.name(row, Kind.CANNOT_EXPRESS, "a server is never sent the part after #")
        elif _REFUSED.search(row.old.partition("?")[0]):
            plan.name(row, Kind.CANNOT_EXPRESS, "servers refuse a path with %00 or a lone %")
        elif source != target:
            by_source[source].append(_Step(row, row.new, target))
        elif identity(row.old) == identity(row.new.partition("#")[0]):
            plan.name(row, Kind.LOOP, "it leads to itself")
        else:
            detail = "only the scheme, www or escaping differs; redirect that for the whole site"
            plan.name(row, Kind.CANNOT_EXPRESS, detail)
    steps = _without_conflicts(by_source, plan)
    for source, end in _ends(steps).items():
        row = steps[source].row
        if end is None:
            onward = steps[steps[source].target].row.line
            plan.name(row, Kind.LOOP, f"it leads to line {onward}, and so never to a page")
            continue
        if end is not steps[source]:
            detail = f"its target is redirected too, so the rule leads straight to {end.url}"
            plan.name(row, Kind.CHAIN, detail)
        takes_any_query = source[:2] not in queried
        plan.rules.append(Rule(row.line, row.old, end.url, source, end.target, takes_any_query))
    plan.rules.sort()
    paths = {rule.source.path for rule in plan.rules}
    plan.is_by_host = len({rule.source.host for rule in plan.rules}) > 1 or any(
        rule.target.host != rule.source.host and rule.target.path in paths for rule in plan.rules
    )
    return plan


def _without_conflicts(by_source: dict[Address, list[_Step]], plan: Plan) -> dict[Address, _Step]:
    """Which of two targets is meant cannot be known, so neither row gets a rule."""
    steps = {}
    for source, (first, *others) in by_source.items():
        if rival := next((each for each in others if each.target != first.target), None):
            for step in (first, *others):
                other = rival if step.target == first.target else first
                plan.name(step.row, Kind.CONFLICT, f"line {other.row.line} sends it to {other.url}")
        else:
            steps[source] = first
    return steps


def _ends(steps: dict[Address, _Step]) -> dict[Address, _Step | None]:
    """The last step on the way from each source, or None if the way has no end."""
    ends: dict[Address, _Step | None] = {}
    for start in steps:
        way, at = [], start
        while at in steps and at not in ends:
            way.append(at)
            ends[at], at = None, steps[at].target
        if way:
            ends.update(dict.fromkeys(way, ends[at] if at in steps else steps[way[-1]]))
    return ends
