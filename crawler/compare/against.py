"""One comparison from top to bottom: open the other side, pair the pages, set the lists apart."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from crawler.compare.addresses import Addresses, PathRule
from crawler.compare.comparison import ToolComparison
from crawler.compare.crawls import CrawlPages, site_of_crawl
from crawler.compare.exports import ExportPages
from crawler.compare.pairing import Pairing
from crawler.errors import UsageError
from crawler.net.lists import read_list
from crawler.settings.all import Settings
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.store.other_crawl import is_state_file, open_finished
from crawler.timeline.fields import Field, Measure
from crawler.urls.identity import Cleaner
from crawler.urls.site import is_same_site


@dataclass(frozen=True)
class Comparison:
    """The other side is the old one, and our crawl the new."""

    site: str
    source: str
    other_site: str
    is_crawl: bool  # the other side is a state file
    has_fields: bool  # and no sitemap or plain list
    listings: ToolComparison
    pages: Pairing
    notes: list[str]

    @property
    def fields(self) -> list[str]:
        """Those that were compared, in their usual order."""
        known = self.pages.fields
        usual = [each.value for each in (*Field, *Measure) if each in known]
        return usual + sorted(known.difference(usual))


@contextmanager
def compare(
    store: Store, crawl: CrawlNote, source: str, rules: Sequence[PathRule], settings: Settings
) -> Iterator[Comparison]:
    """`source` is a state file, or what `read_list` takes. Neither crawl's file is written to."""
    site, clean = site_of_crawl(crawl), Cleaner(crawl.stripped)
    with ExitStack() as stack:
        scratch = stack.enter_context(closing(sqlite3.connect("")))  # on disk, and gone at the end
        theirs: CrawlPages | ExportPages
        if is_state_file(Path(source)):
            old_store, old = stack.enter_context(open_finished(Path(source), "--against"))
            anchors = old.is_audited and crawl.is_audited
            theirs = CrawlPages(old_store, old, site, counts_anchors=anchors)
        else:
            theirs = ExportPages(read_list(source, settings, site), site, clean, scratch)
            anchors = theirs.is_audited and not theirs.is_foreign
        ours = CrawlPages(store, crawl, theirs.site, counts_anchors=anchors)
        addresses = Addresses(site, theirs.site, rules, crawl.stripped)
        pages = Pairing(ours, theirs, addresses, scratch)
        is_crawl = isinstance(theirs, CrawlPages)
        # A file that has the site under another scheme or with www. is told so, URL by URL.
        is_respelled = theirs.site != site and is_same_site(theirs.site.base, site.base)
        is_translated = (
            is_crawl or rules or (theirs.has_fields and pages.compared and not is_respelled)
        )
        claims = theirs.claims()
        if is_translated:
            claims = ((addresses.mapped(url), claim) for url, claim in claims)
        listings = ToolComparison(store, site, claims, ours.also_listed)
        if not listings.page_rows:
            raise UsageError(
                f"{source} holds no pages of {crawl.site}, the site that was crawled. Check the"
                " file, or name that site's crawl with --state."
            )
        notes = [*ours.notes, *theirs.notes, *_gaps(ours, pages, rules)]
        about = site.base, source, theirs.site.base, is_crawl, theirs.has_fields
        yield Comparison(*about, listings, pages, notes)


def _gaps(ours: CrawlPages, pages: Pairing, rules: Sequence[PathRule]) -> Iterator[str]:
    for rule in rules:
        if not rule.is_used:
            yield f"--map {rule.written} matched no page. Its left side is the other crawl's path."
    if pages.has_rough_words:
        yield (
            "The other side counted words by another tool, release or selector. Only large"
            " differences are shown, and even those may be no change."
        )
    if pages.not_crawled:
        why = "its limits or exclusions"
        if not ours.is_cut_short:
            why += ", or as links name them on the other site (--public-url follows those)"
        yield (
            f"This crawl did not fetch {pages.not_crawled:,} of the other side's pages, because of"
            f" {why}. They do not count as lost."
        )
