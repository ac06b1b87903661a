"""What loses traffic: a page that was indexable, and now neither is nor leads to one that is."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from crawler.advice import describe
from crawler.compare.addresses import Addresses
from crawler.compare.crawls import CrawlPages
from crawler.compare.pages import KnownPage
from crawler.model import MAX_REDIRECTS, VERDICT_LABELS, Rule, Ruling, Verdict
from crawler.timeline.fields import Field
from crawler.urls.sections import Spread


class LossCause(StrEnum):
    """Printed by these names, and in this order."""

    GONE = "gone"
    MISSING = "missing"
    BAD_REDIRECT = "bad_redirect"
    HOME_REDIRECT = "home_redirect"
    FAILING = "failing"
    NON_INDEXABLE = "non_indexable"


_DEEDS = {
    LossCause.GONE: "gone with no redirect",
    LossCause.MISSING: "no longer found, with no redirect seen",
    LossCause.BAD_REDIRECT: "redirected to no indexable page",
    LossCause.HOME_REDIRECT: "redirected to the home page",
    LossCause.FAILING: "failing to answer",
    LossCause.NON_INDEXABLE: "no longer indexable",
}
_CAUSES = {
    Verdict.CLIENT_ERROR: LossCause.GONE,
    Verdict.SOFT_404: LossCause.GONE,
    Verdict.SERVER_ERROR: LossCause.FAILING,
    Verdict.NO_RESPONSE: LossCause.FAILING,
}


class Loss(NamedTuple):
    url: str  # on our site
    old_url: str
    cause: LossCause
    reason: str
    verdict: Verdict | None  # ours; None if the crawl never met the URL
    inlinks: int | None = None  # as it had them

    @property
    def kind(self) -> tuple[LossCause, Verdict | None]:
        return self.cause, self.verdict if self.cause is LossCause.NON_INDEXABLE else None


@dataclass
class LossGroup:
    kind: tuple[LossCause, Verdict | None]
    spread: Spread = field(default_factory=Spread)
    examples: list[Loss] = field(default_factory=list)

    @property
    def count(self) -> int:
        return self.spread.count

    @property
    def headline(self) -> str:
        cause, verdict = self.kind
        why = f" ({VERDICT_LABELS[verdict]})" if verdict else ""
        return f"{self.spread} {'is' if self.count == 1 else 'are'} {_DEEDS[cause]}{why}"


def group_losses(losses: Iterable[Loss], examples: int) -> list[LossGroup]:
    groups: dict[object, LossGroup] = {}
    for loss in losses:
        group = groups.get(loss.kind) or groups.setdefault(loss.kind, LossGroup(loss.kind))
        group.spread.add(loss.url)
        if len(group.examples) < examples:
            group.examples.append(loss)
    return list(groups.values())


def cause_of_loss(
    page: KnownPage, ours: CrawlPages, addresses: Addresses
) -> tuple[LossCause, str] | None:
    """With its reason, for our page whose address was indexable. None if nothing is lost."""
    ruling, status = page.ruling, page.fields.get(Field.STATUS)
    if ruling is None or ruling.verdict is Verdict.DUPLICATE:  # its twin is listed instead
        return None
    if ruling.verdict is Verdict.LISTED:
        is_failing = ruling.rule is Rule.GRACE and status != 200
        return (LossCause.FAILING, ruling.evidence) if is_failing else None
    if ruling.verdict is Verdict.REDIRECTED:
        return _by_redirect(page.url, ruling, ours, addresses)
    if ruling.rule is Rule.UNLINKED:
        return LossCause.MISSING, describe(ruling)
    return _CAUSES.get(ruling.verdict, LossCause.NON_INDEXABLE), describe(ruling)


def _by_redirect(
    url: str, ruling: Ruling, ours: CrawlPages, addresses: Addresses
) -> tuple[LossCause, str] | None:
    end = url
    for _ in range(MAX_REDIRECTS):
        if not ruling.target:
            return LossCause.BAD_REDIRECT, describe(ruling)
        page = ours.page(addresses.same(ruling.target))
        # Nothing is known of another site, be it the other crawl's under the same path.
        if page is None or page.ruling is None or (page.url == end and ruling.target != end):
            return None
        end, ruling = page.url, page.ruling
        if ruling.verdict is not Verdict.REDIRECTED:
            break
    else:
        return LossCause.BAD_REDIRECT, "its redirects never end"
    if ruling.verdict not in (Verdict.LISTED, Verdict.DUPLICATE):
        return LossCause.BAD_REDIRECT, f"ends at {end}: {describe(ruling)}"
    if end == addresses.base:
        return LossCause.HOME_REDIRECT, f"ends at {end}"
    return None
