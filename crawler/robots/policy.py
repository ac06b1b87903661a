"""What one robots.txt lets one crawler fetch."""

import re
from dataclasses import dataclass

from crawler.robots.file import EVERY_AGENT, Agent, Group, PathRule, RobotsFile
from crawler.robots.lines import Line, LineKind
from crawler.robots.matcher import Matcher
from crawler.robots.paths import ROBOTS_PATH, path_of

MAX_CRAWL_DELAY = 86_400.0
# Google documents that these obey only a group that names them.
IGNORE_EVERY_AGENT = frozenset(
    ("adsbot-google", "adsbot-google-mobile", "apis-google", "mediapartners-google")
)
_SECONDS = re.compile(r"[0-9]+(?:\.[0-9]*)?|\.[0-9]+")


@dataclass(frozen=True, slots=True)
class Decision:
    allowed: bool
    rule: PathRule | None  # None when no rule matches
    group: Agent | None  # the User-agent line above the rule, else the first that applies


class Policy:
    """The rules for one crawler, named by its bare token: `Googlebot`, not a User-Agent header.

    `rules` is in order of precedence and free of repeats, so two policies with equal `rules`
    give the same verdicts. `token` is the name they were found under: in lower case, the
    crawler's own, the one that it falls back to or `*`; None when no group applies. `group` is
    the first line with that name.
    """

    def __init__(self, file: RobotsFile, agent: str) -> None:
        self.agent = agent
        groups = _groups_obeyed(file, agent.lower())
        self.group = groups[0][0] if groups else None
        self.token = self.group.token if self.group else None
        self._named_at: dict[PathRule, Agent] = {}
        for name, group in groups:
            for rule in group.rules:
                self._named_at.setdefault(rule, name)
        self.rules: tuple[PathRule, ...] = tuple(sorted(self._named_at, key=_precedence))
        self._matcher = Matcher([rule.pattern for rule in self.rules])
        # Lines that are not rules speak to the names above them, not to names further down.
        self.lines: tuple[Line, ...] = tuple(
            line for name, group in groups for line in group.lines if line.number > name.line
        )
        delays = (
            read_delay(line.value) for line in self.lines if line.kind is LineKind.CRAWL_DELAY
        )
        self.crawl_delay: float | None = max(filter(None, delays), default=None)

    def allows(self, url: str) -> bool:
        rule = self._deciding_rule(url)
        return rule is None or rule.allow

    def decide(self, url: str) -> Decision:
        rule = self._deciding_rule(url)
        if rule is None:
            return Decision(allowed=True, rule=None, group=self.group)
        return Decision(rule.allow, rule, self._named_at[rule])

    def governing(self, pattern: str) -> PathRule | None:
        """Return the strongest rule that matches every URL that a normalised pattern matches."""
        # No rule holds a plain `*`, so in this stand-in path only a wildcard can match one.
        path = pattern[:-1] if pattern.endswith("$") else pattern + "*"
        if path.startswith("*") and not path.lstrip("*").startswith("/"):
            path = "/" + path
        return self._strongest(path)

    def _deciding_rule(self, url: str) -> PathRule | None:
        if not self.rules:
            return None
        path = path_of(url)
        # The file itself is always allowed (RFC 9309, section 2.2.2).
        return None if path == ROBOTS_PATH else self._strongest(path)

    def _strongest(self, path: str) -> PathRule | None:
        position = self._matcher.first(path)
        return None if position is None else self.rules[position]


def read_delay(value: str) -> float | None:
    """Return a Crawl-delay in seconds, or None unless it is a plain number of a day at most."""
    if _SECONDS.fullmatch(value) and float(value) <= MAX_CRAWL_DELAY:
        return float(value)
    return None


def _precedence(rule: PathRule) -> tuple[int, bool, str]:
    """The most octets win, and Allow wins a tie."""
    return -len(rule.pattern), not rule.allow, rule.pattern


def _groups_obeyed(file: RobotsFile, token: str) -> list[tuple[Agent, Group]]:
    """Googlebot-Image, say, obeys a group for Googlebot before the one for everyone."""
    own = _groups_naming(file, token)
    if own or token in IGNORE_EVERY_AGENT:
        return own
    if any(agent.token != EVERY_AGENT for group in file.groups for agent in group.agents):
        from crawler.robots.agents.directory import fallback_name

        if inherited := _groups_naming(file, fallback_name(token)):
            return inherited
    return _groups_naming(file, EVERY_AGENT)


def _groups_naming(file: RobotsFile, token: str) -> list[tuple[Agent, Group]]:
    found = []
    for group in file.groups if token else ():
        if name := next((agent for agent in group.agents if agent.token == token), None):
            found.append((name, group))
    return found
