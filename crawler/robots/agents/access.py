"""Who may crawl: how much of the site a robots.txt opens to each well-known crawler."""

from dataclasses import dataclass
from enum import StrEnum

from crawler.robots.agents.directory import Crawler, directory
from crawler.robots.file import EVERY_AGENT, PathRule, RobotsFile
from crawler.robots.policy import Policy


class Access(StrEnum):
    ALL = "all"
    PART = "part"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class CrawlerAccess:
    crawler: Crawler
    access: Access
    group: str | None  # the name whose rules it obeys, in lower case; None when there are none
    line: int | None  # where that name first stands


def who_may_crawl(file: RobotsFile) -> tuple[CrawlerAccess, ...]:
    """Return one row for each crawler of the directory, in its order."""
    names = {agent.token for group in file.groups for agent in group.agents}
    # Most crawlers share the `*` rules, which are worth judging only once.
    judged: dict[str, tuple[Access, str | None, int | None]] = {}
    rows = []
    for crawler in directory().crawlers:
        name = _name_obeyed(crawler, names)
        if name not in judged:
            policy = Policy(file, name)
            group = policy.group
            judged[name] = access_of(policy), policy.token, group.line if group else None
        rows.append(CrawlerAccess(crawler, *judged[name]))
    return tuple(rows)


def access_of(policy: Policy) -> Access:
    if blanket := blanket_rule(policy):
        stronger = policy.rules[: policy.rules.index(blanket)]
        opens = any(rule.allow and takes_effect(policy, rule) for rule in stronger)
        return Access.PART if opens else Access.NONE
    blocks = any(not rule.allow and takes_effect(policy, rule) for rule in policy.rules)
    return Access.PART if blocks else Access.ALL


def blanket_rule(policy: Policy) -> PathRule | None:
    """Return the `Disallow: /`, however spelt, that closes all but what is expressly allowed."""
    rule = policy.governing("/")
    return rule if rule and not rule.allow else None


def takes_effect(policy: Policy, rule: PathRule) -> bool:
    """Tell whether the URLs that a rule matches get, by and large, the verdict it asks for."""
    if not rule.pattern.startswith(("/", "*")):
        return False
    winner = policy.governing(rule.pattern)
    return rule.allow == (winner is None or winner.allow)


def _name_obeyed(crawler: Crawler, names: set[str]) -> str:
    candidates = (name.lower() for name in (crawler.token, crawler.falls_back_to) if name)
    return next((name for name in candidates if name in names), EVERY_AGENT)
