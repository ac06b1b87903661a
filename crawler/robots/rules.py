"""robots.txt as it bears on a crawl: one policy for fetching, and the engines' for listing."""

from collections.abc import Collection

from crawler.model import Rule, Ruling, Verdict
from crawler.robots.clean_param import CleanParams
from crawler.robots.file import RobotsFile
from crawler.robots.policy import Policy
from crawler.settings.crawl import ROBOTS_TOKEN
from sitemap_writer.engines import ENGINES


class RobotsRules:
    def __init__(self, file: RobotsFile, engines: Collection[str]) -> None:
        self.file = file
        self._own = Policy(file, ROBOTS_TOKEN)
        tokens = (ENGINES[name].robots_token for name in engines)
        self._all_engines = [(token, Policy(file, token)) for token in tokens]
        self._engines = [pair for pair in self._all_engines if pair[1].rules != self._own.rules]
        self._clean_params = CleanParams(file) if "yandex" in engines else None

    @property
    def crawl_delay(self) -> float:
        return self._own.crawl_delay or 0.0

    @property
    def essence(self) -> list[list[str]]:
        """Equal for two files that give the same verdicts."""
        policies = [self._own, *(policy for _, policy in self._engines)]
        return [[rule.text for rule in policy.rules] for policy in policies]

    def forbids_fetching(self, url: str) -> Ruling | None:
        return None if self._own.allows(url) else _blocked(self._own, ROBOTS_TOKEN, url)

    def merges(self, url: str, *, but_pagers: bool = False) -> Ruling | None:
        if not (
            found := self._clean_params and self._clean_params.clean(url, but_pagers=but_pagers)
        ):
            return None
        target, line = found
        evidence = f"robots.txt line {line.number}: {line.text}"
        return Ruling(Verdict.DUPLICATE, evidence, Rule.CLEAN_PARAM, target)

    def forbids_listing(self, url: str) -> Ruling | None:
        for token, policy in self._engines:
            if not policy.allows(url):
                return _blocked(policy, token, url)
        return None

    def forbids_engines(self, url: str) -> Ruling | None:
        """As `forbids_listing`, but also for a URL that we may not fetch either."""
        shut = (pair for pair in self._all_engines if not pair[1].allows(url))
        return next((_blocked(policy, token, url) for token, policy in shut), None)


def _blocked(policy: Policy, token: str, url: str) -> Ruling:
    rule = policy.decide(url).rule
    where = f"robots.txt line {rule.line}: {rule.text}" if rule else "robots.txt"
    return Ruling(Verdict.BLOCKED, f"{where} (for {token})")
