"""What a robots.txt does to the URLs that a crawl knows, measured in one pass."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import quote, unquote

from crawler.robots.file import PathRule, RobotsFile
from crawler.robots.matcher import Matcher
from crawler.robots.paths import ROBOTS_PATH, path_of
from crawler.robots.policy import Policy

_NON_ASCII = re.compile(r"(?:%[89A-F][0-9A-F])+")


class UrlKind(StrEnum):
    PAGE = "page"
    STYLE = "style"
    SCRIPT = "script"


@dataclass(frozen=True, slots=True)
class KnownUrl:
    url: str
    kind: UrlKind = UrlKind.PAGE


@dataclass(slots=True)
class UrlCount:
    count: int = 0
    samples: tuple[str, ...] = ()  # the first few URLs counted


@dataclass(frozen=True, slots=True)
class RuleImpact:
    rule: PathRule
    decided: UrlCount  # the URLs that this rule blocks or, for an Allow, lets through
    assets: UrlCount  # the styles and scripts among them
    case_misses: UrlCount  # URLs whose verdict it would turn if letter case did not matter
    changed: UrlCount  # the URLs it decides that have the other verdict under the current file


@dataclass(frozen=True, slots=True)
class Impact:
    """What one agent's rules do to the known URLs. Counts are exact; samples are the first."""

    agent: str
    known: int
    blocked_pages: UrlCount
    blocked_assets: UrlCount
    rules: tuple[RuleImpact, ...]  # each rule that the agent obeys, in the order of the file
    newly_blocked: UrlCount | None  # None without a current file to compare with
    newly_freed: UrlCount | None


def measure_impact(
    file: RobotsFile,
    urls: Iterable[KnownUrl],
    *,
    current: RobotsFile | None = None,
    agent: str = "Googlebot",
    sample_size: int = 5,
) -> Impact:
    """Apply `file` to distinct URLs of its own site, in memory that does not grow with them.

    To try out a draft, pass it as `file` and the deployed file as `current`.
    """
    policy = Policy(file, agent)
    deployed = Policy(current, agent) if current else None
    caseless = Matcher([_fold_case(rule.pattern) for rule in policy.rules])

    def add(tally: UrlCount, url: str) -> None:
        tally.count += 1
        if tally.count <= sample_size:
            tally.samples += (url,)

    decided, assets, case_misses, changed = (
        defaultdict[PathRule | None, UrlCount](UrlCount) for _ in range(4)
    )
    blocked_pages, blocked_assets, newly_blocked, newly_freed = (UrlCount() for _ in range(4))
    known = 0
    for item in urls:
        known += 1
        url, is_page = item.url, item.kind == UrlKind.PAGE
        decision = policy.decide(url)
        add(decided[decision.rule], url)
        if not is_page:
            add(assets[decision.rule], url)
        if not decision.allowed:
            add(blocked_pages if is_page else blocked_assets, url)
        path = path_of(url)
        position = None if path == ROBOTS_PATH else caseless.first(_fold_case(path))
        if position is not None and policy.rules[position].allow != decision.allowed:
            add(case_misses[policy.rules[position]], url)
        if deployed and deployed.allows(url) != decision.allowed:
            add(newly_freed if decision.allowed else newly_blocked, url)
            add(changed[decision.rule], url)
    return Impact(
        agent,
        known,
        blocked_pages,
        blocked_assets,
        tuple(
            RuleImpact(rule, *(of[rule] for of in (decided, assets, case_misses, changed)))
            for rule in sorted(policy.rules, key=lambda rule: rule.line)
        ),
        newly_blocked if deployed else None,
        newly_freed if deployed else None,
    )


def _fold_case(path: str) -> str:
    """Lower the case of a normalised path or pattern, escaped letters such as Ž included."""
    return _NON_ASCII.sub(_fold_escapes, path).lower()


def _fold_escapes(match: re.Match[str]) -> str:
    letters = unquote(match[0], errors="surrogateescape")
    return quote(letters.lower(), errors="surrogateescape")
