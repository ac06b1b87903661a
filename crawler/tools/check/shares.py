"""From the verdicts on a sitemap's URLs to the share of them that should not be there."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from msgspec import Struct

from crawler.advice import describe
from crawler.model import Ruling, Verdict
from crawler.urls.identity import identity, split_origin
from crawler.urls.site import Site, is_same_site
from sitemap_writer.checking import Finding

FAULTS = ("redirected", "canonicalised", "noindexed", "disallowed", "broken", "other")
_FAULT_OF = {
    Verdict.REDIRECTED: "redirected",
    Verdict.CANONICALISED: "canonicalised",
    Verdict.NOINDEX: "noindexed",
    Verdict.BLOCKED: "disallowed",
    Verdict.CLIENT_ERROR: "broken",
    Verdict.SERVER_ERROR: "broken",
    Verdict.NO_RESPONSE: "broken",
    Verdict.SOFT_404: "broken",
}


class ListedAt(NamedTuple):
    url: str
    file: str
    line: int


class Portion(Struct):
    count: int
    percent: float


class Live(Struct, kw_only=True):
    site: str
    checked: int
    elsewhere: int  # URLs on other sites, which are not fetched
    good: Portion
    bad: Portion
    faults: dict[str, Portion]
    max_bad: float
    passed: bool


class SitemapUrls:
    """The distinct URLs of the sitemaps, each with where it first stands."""

    def __init__(self) -> None:
        self._places: dict[str, ListedAt] = {}

    def __len__(self) -> int:
        return len(self._places)

    def add(self, url: str, file: str, line: int) -> None:
        self._places.setdefault(identity(url), ListedAt(url, file, line))

    def commonest_site(self, named: str | None) -> Site | None:
        """With an address that the user named, only its site counts, under any scheme or `www.`."""
        origins = Counter(split_origin(place.url)[0] for place in self._places.values())
        bases = (f"{origin}/" for origin, _ in origins.most_common() if "@" not in origin)
        return next((Site(base) for base in bases if not named or is_same_site(base, named)), None)

    def on(self, site: Site) -> dict[str, ListedAt]:
        return {key: place for key, place in self._places.items() if site.owns(place.url)}


def weigh(
    site: Site,
    places: Mapping[str, ListedAt],
    rulings: Iterable[tuple[str, Ruling]],
    *,
    elsewhere: int,
    max_bad: float,
    max_per_code: int | None,
) -> tuple[Live, list[Finding]]:
    """`rulings` are those against listing. Past `max_bad` percent, each is an error."""
    counts: Counter[str] = Counter()
    findings = []
    for url, ruling in rulings:
        place, fault = places[identity(url)], _FAULT_OF.get(ruling.verdict, "other")
        counts[fault] += 1
        if max_per_code is None or counts[fault] <= max_per_code:
            message = f"{place.url}: {describe(ruling)}."
            findings.append(Finding("warning", f"live-{fault}", place.file, place.line, message))

    def share(count: int) -> Portion:
        return Portion(count, round(100 * count / len(places), 4))

    bad = counts.total()
    live = Live(
        site=site.base,
        checked=len(places),
        elsewhere=elsewhere,
        good=share(len(places) - bad),
        bad=share(bad),
        faults={fault: share(counts[fault]) for fault in FAULTS},
        max_bad=max_bad,
        passed=100 * bad / len(places) <= max_bad,
    )
    return live, findings if live.passed else [replace(f, severity="error") for f in findings]
