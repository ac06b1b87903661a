"""The block that Cloudflare puts in front of a site's own robots.txt, and where the two clash."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from crawler.robots.agents.access import Access, access_of, blanket_rule, takes_effect
from crawler.robots.file import EVERY_AGENT, PathRule, RobotsFile, agent_token, from_lines
from crawler.robots.lines import Line, LineKind
from crawler.robots.policy import Policy
from crawler.tools.robots.lint.groups import MAX_COMPARISONS
from crawler.tools.robots.lint.problems import Problem, RobotsFinding, quoted

_MARKER = re.compile(r"#\s*(BEGIN|END) Cloudflare Managed content", re.IGNORECASE)
_MAX_NAMES = 200  # a real block names a few dozen


@dataclass(frozen=True, slots=True)
class ManagedBlock:
    first_line: int
    last_line: int
    blocked: tuple[str, ...]  # the crawlers that the block, read alone, shuts out
    lines: tuple[Line, ...]

    def holds(self, line: int) -> bool:
        return self.first_line <= line <= self.last_line


def find_managed_block(file: RobotsFile) -> ManagedBlock | None:
    """Return the lines from the BEGIN marker to the END marker, if the file has both."""
    comments = (line for line in file.lines if line.kind is LineKind.COMMENT)
    markers = [(m[1].upper(), line.number) for line in comments if (m := _MARKER.match(line.text))]
    first = next((number for word, number in markers if word == "BEGIN"), None)
    if first is None:
        return None
    last = next((n for word, n in markers if word == "END" and n > first), None)
    if last is None:
        return None
    lines = file.lines[first - 1 : last]
    managed = from_lines(lines)
    blocked = (name for name in _names(lines) if access_of(Policy(managed, name)) is Access.NONE)
    return ManagedBlock(first, last, tuple(blocked), lines)


def own_part(file: RobotsFile, block: ManagedBlock) -> RobotsFile:
    """Return the file as the site wrote it, with the block blanked so that no line moves."""
    lines = tuple(
        Line(line.number, LineKind.BLANK, "") if block.holds(line.number) else line
        for line in file.lines
    )
    return replace(file, lines=lines, groups=from_lines(lines).groups)


def check_conflicts(file: RobotsFile, block: ManagedBlock) -> Iterator[RobotsFinding]:
    own, managed = own_part(file, block), from_lines(block.lines)
    named_by_site = {agent.token for group in own.groups for agent in group.agents}
    comparisons = 0
    for name in _names(block.lines):
        # Adding a ban on a crawler that the site does not mention is what the block is for.
        if name.lower() not in named_by_site:
            continue
        merged = Policy(file, name)
        # Each line is read twice: in its own part, and merged.
        comparisons += 2 * len(merged.lines)
        if comparisons > MAX_COMPARISONS:
            message = "The file has too many rules to compare them all with Cloudflare's."
            yield Problem.CHECK_INCOMPLETE.at(block.first_line, message)
            return
        who = "crawlers without a group" if name == EVERY_AGENT else name
        yield from _compare(who, Policy(own, name), Policy(managed, name), merged)


def _compare(who: str, own: Policy, managed: Policy, merged: Policy) -> Iterator[RobotsFinding]:
    for rule in own.rules:
        winner = merged.governing(rule.pattern)
        if winner and winner.allow != rule.allow and own.governing(rule.pattern) == rule:
            message = f"For {who}, Cloudflare's {_cite(winner)} beats {quoted(rule.text)}."
            yield Problem.CLOUDFLARE_OVERRIDES_SITE.at(rule.line, message)
    ban = blanket_rule(managed)
    if ban is None or own.group is None or access_of(own) is Access.NONE:
        return
    opening = [rule for rule in reversed(own.rules) if rule.allow and takes_effect(merged, rule)]
    if opening:
        rule = opening[0]
        message = f"For {who}, {quoted(rule.text)} beats Cloudflare's {_cite(ban)}."
        yield Problem.CLOUDFLARE_CONFLICT.at(rule.line, message)
    else:
        message = f"The site's group lets {who} in, but Cloudflare's {_cite(ban)} shuts it out."
        yield Problem.CLOUDFLARE_OVERRIDES_SITE.at(own.group.line, message)


def _cite(rule: PathRule) -> str:
    return f"{quoted(rule.text)} (line {rule.line})"


def _names(lines: tuple[Line, ...]) -> list[str]:
    tokens = (agent_token(line.value) for line in lines if line.kind is LineKind.USER_AGENT)
    return list({token.lower(): token for token in tokens if token}.values())[:_MAX_NAMES]
