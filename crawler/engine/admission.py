"""The verdicts that a URL gets without being fetched."""

from dataclasses import dataclass, field

from crawler.model import MAX_REDIRECTS, Rule, Ruling, Seed, Verdict
from crawler.robots.rules import RobotsRules
from crawler.urls.identity import identity
from crawler.urls.patterns import Patterns, is_one_page
from crawler.urls.site import Site
from sitemap_writer.limits import MAX_URL_LENGTH


@dataclass(frozen=True)
class UserPatterns:
    include: Patterns
    exclude: Patterns
    allow: Patterns
    actions: Patterns
    omit: Patterns = field(default_factory=lambda: Patterns(()))


@dataclass(frozen=True)
class Admission:
    """Says whether a URL may be fetched. It does no I/O, and every refusal has its evidence."""

    site: Site
    robots: RobotsRules
    patterns: UserPatterns
    max_depth: int | None

    def refusal(self, url: str, seed: Seed) -> Ruling | None:
        """Why the URL is not to be fetched, however it is reached."""
        if not self.site.owns(url):
            if twin := self.site.twin(url):
                return Ruling(Verdict.EXTERNAL, "under the other scheme", Rule.OTHER_SCHEME, twin)
            return Ruling(Verdict.EXTERNAL, f"not under {self.site.base}")
        if len(url) > MAX_URL_LENGTH // 3 and len(identity(url)) >= MAX_URL_LENGTH:
            evidence = f"a sitemap takes only URLs under {MAX_URL_LENGTH:,} characters"
            return Ruling(Verdict.EXCLUDED, evidence, Rule.URL_LENGTH)
        if blocked := self.robots.forbids_fetching(url):
            return blocked
        pattern = self.patterns.exclude.match(url)
        # Striking one page off, or excluding the start page, must not lose all that it links to.
        if pattern and not is_one_page(pattern) and seed is not Seed.START:
            return excluded_by(pattern)
        if (pattern := self.patterns.actions.match(url)) and not self.is_vouched_for(url, seed):
            return Ruling(Verdict.EXCLUDED, f"an action link: {pattern}", Rule.ACTION)
        # A list's further pages may be the only way to its entries, so they are searched for links.
        return self.robots.merges(url, but_pagers=True) if seed < Seed.USER else None

    def out_of_reach(self, depth: int, hops: int) -> Ruling | None:
        """Why the URL is not to be fetched when reached this way. A shorter way may turn up."""
        if self.max_depth is not None and depth > self.max_depth:
            evidence = f"further than --max-depth {self.max_depth}"
            return Ruling(Verdict.EXCLUDED, evidence, Rule.MAX_DEPTH)
        if hops > MAX_REDIRECTS:
            evidence = f"at the end of over {MAX_REDIRECTS} redirects"
            return Ruling(Verdict.EXCLUDED, evidence, Rule.REDIRECT_LIMIT)
        return None

    def is_vouched_for(self, url: str, seed: int) -> bool:
        """Whether the user has said that this is a real page, whatever we might guess."""
        return seed >= Seed.USER or self.patterns.allow.match(url) is not None


def excluded_by(pattern: str) -> Ruling:
    return Ruling(Verdict.EXCLUDED, f"matches the exclusion {pattern}", Rule.PATTERN)
