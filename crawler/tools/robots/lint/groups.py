"""Problems in how groups and their rules work together."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from crawler.robots.agents.access import CrawlerAccess, blanket_rule, takes_effect
from crawler.robots.agents.directory import Purpose
from crawler.robots.file import EVERY_AGENT, Group, PathRule, RobotsFile, agent_token
from crawler.robots.lines import LineKind
from crawler.robots.paths import ROBOTS_PATH
from crawler.robots.policy import IGNORE_EVERY_AGENT, Policy
from crawler.tools.robots.lint.problems import Problem, RobotsFinding, quoted

# Every crawler can have its own mix of groups, so the work can grow with the square of the file.
MAX_COMPARISONS = 150_000
_EXAMPLES = 3


def check_search_engines(
    file: RobotsFile, table: tuple[CrawlerAccess, ...]
) -> Iterator[RobotsFinding]:
    """Find the rules that close the site, or its home page, to search engines."""
    by_group: dict[str, list[CrawlerAccess]] = defaultdict(list)
    for row in table:
        if row.crawler.purpose is Purpose.SEARCH and row.group:
            by_group[row.group].append(row)
    shut_out: dict[tuple[int, str, str], list[CrawlerAccess]] = defaultdict(list)
    for name, rows in by_group.items():
        policy = Policy(file, name)
        blanket, home = blanket_rule(policy), policy.decide("/")
        if blanket:
            extent = "all but what is expressly allowed" if home.allowed else "the site"
            shut_out[blanket.line, blanket.text, extent] += rows
        elif home.rule and not home.allowed:
            shut_out[home.rule.line, home.rule.text, "the home page"] += rows
    for (line, text, extent), rows in shut_out.items():
        hidden = extent == "the site" and any(row.crawler.major for row in rows)
        problem = Problem.SITE_BLOCKED if hidden else Problem.SEARCH_LIMITED
        names = ", ".join(row.crawler.token for row in rows)
        yield problem.at(line, f"{quoted(text)} closes {extent} to {names}.")


def check_layout(file: RobotsFile) -> Iterator[RobotsFinding]:
    first_named: dict[str, int] = {}
    for group in file.groups:
        yield from _check_run_on(file, group)
        for agent in group.agents:
            first = first_named.setdefault(agent.token, agent.line)
            if agent.token and first < group.line:
                message = f"{_name_at(file, agent.line)} already has a group at line {first}."
                yield Problem.GROUP_REPEATED.at(agent.line, message)
        first_stated: dict[PathRule, int] = {}
        for rule in group.rules:
            if (first := first_stated.setdefault(rule, rule.line)) != rule.line:
                message = f"{quoted(rule.text)} repeats line {first}."
                yield Problem.RULE_REDUNDANT.at(rule.line, message)
            elif not rule.allow and rule.pattern.removesuffix("$") == ROBOTS_PATH:
                message = "Crawlers may always fetch robots.txt itself."
                yield Problem.RULE_REDUNDANT.at(rule.line, message)


def check_rules(file: RobotsFile) -> Iterator[RobotsFinding]:
    """Find rules that never apply, and named groups that open what `*` closes."""
    everyone = Policy(file, EVERY_AGENT)
    common = [rule for rule in everyone.rules if not rule.allow and takes_effect(everyone, rule)]
    # Naming a crawler is how a file that shuts out `*` lets that crawler in.
    common = [] if blanket_rule(everyone) else sorted(common, key=lambda rule: rule.line)
    reported: set[int] = set()
    comparisons = 0
    for groups, token in _audiences(file):
        comparisons += sum(len(group.lines) for group in groups)
        if comparisons > MAX_COMPARISONS:
            message = "The file has too many mixes of groups to compare them all."
            yield Problem.CHECK_INCOMPLETE.at(groups[0].line, message)
            return
        policy = Policy(replace(file, groups=groups), token)
        line = policy.group.line if policy.group else groups[0].line
        name = _name_at(file, line)
        for finding in _check_overridden(policy, name):
            if finding.line and finding.line not in reported:
                reported.add(finding.line)
                yield finding
        if token != EVERY_AGENT and token not in IGNORE_EVERY_AGENT and not blanket_rule(policy):
            comparisons += len(common)
            yield from _check_lost(policy, common, name, line)


def _audiences(file: RobotsFile) -> Iterator[tuple[tuple[Group, ...], str]]:
    """Yield each distinct mix of groups, with the name of one crawler that obeys it."""
    positions: dict[str, list[int]] = defaultdict(list)
    for position, group in enumerate(file.groups):
        for token in dict.fromkeys(agent.token for agent in group.agents if agent.token):
            positions[token].append(position)
    mixes: dict[tuple[int, ...], str] = {}
    for token, mix in positions.items():
        if mixes.setdefault(tuple(mix), token) in IGNORE_EVERY_AGENT:
            mixes[tuple(mix)] = token  # one that has the * rules to lose says more
    for chosen, token in mixes.items():
        yield tuple(file.groups[position] for position in chosen), token


def _check_overridden(policy: Policy, name: str) -> Iterator[RobotsFinding]:
    for rule in policy.rules:
        winner = policy.governing(rule.pattern)
        if winner is None or winner == rule or not rule.pattern.startswith(("/", "*")):
            continue
        pair = f"{quoted(winner.text)} (line {winner.line})"
        if winner.allow != rule.allow:
            message = f"For {name}, {pair} beats {quoted(rule.text)} on every URL."
            yield Problem.RULE_OVERRIDDEN.at(rule.line, message)
        else:
            message = f"For {name}, {pair} already covers {quoted(rule.text)}."
            yield Problem.RULE_REDUNDANT.at(rule.line, message)


def _check_lost(
    policy: Policy, common: list[PathRule], name: str, line: int
) -> Iterator[RobotsFinding]:
    lost = list(islice((rule for rule in common if not takes_effect(policy, rule)), _EXAMPLES + 1))
    if lost:
        rules = ", ".join(f"{quoted(rule.text)} (line {rule.line})" for rule in lost[:_EXAMPLES])
        more = " and more" if len(lost) > _EXAMPLES else ""
        message = f"The group for {name} lacks these rules of the * group: {rules}{more}."
        yield Problem.GROUP_LOSES_RULES.at(line, message)


def _check_run_on(file: RobotsFile, group: Group) -> Iterator[RobotsFinding]:
    """Find names that look like a group of their own, since they have their own Crawl-delay."""
    own_lines = (LineKind.CRAWL_DELAY, LineKind.CONTENT_SIGNAL, LineKind.OTHER)
    divider = next((line.number for line in group.lines if line.kind in own_lines), None)
    later = next((agent for agent in group.agents if divider and agent.line > divider), None)
    if later and group.rules:
        first, second = _name_at(file, group.line), _name_at(file, later.line)
        message = f"{first} (line {group.line}) and {second} are one group."
        yield Problem.GROUP_RUNS_ON.at(later.line, message)


def _name_at(file: RobotsFile, line: int) -> str:
    return quoted(agent_token(file.lines[line - 1].value))
