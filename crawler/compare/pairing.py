"""Going through the other side's pages and ours, and keeping what was lost and what changed."""

import sqlite3
from collections.abc import Iterator
from itertools import islice
from statistics import median_low

from crawler.compare.addresses import Addresses
from crawler.compare.crawls import CrawlPages
from crawler.compare.differences import OUR_JUDGEMENTS, Leeway, page_changes
from crawler.compare.exports import ExportPages
from crawler.compare.losses import Loss, LossCause, LossGroup, cause_of_loss, group_losses
from crawler.compare.pages import KnownPage
from crawler.model import Verdict
from crawler.page.content.overlap import Template, same_share
from crawler.store.database import Store
from crawler.store.other_crawl import page_text, template_of
from crawler.timeline.causes import ChangeGroup, group_by_cause
from crawler.timeline.fields import Field, FieldChange, Measure
from crawler.timeline.recording import robots_text
from crawler.urls.identity import identity

_SAME_TEXT = 95  # percent; a clock or a counter stays above it
_WORD_SAMPLE, _LEAST_SAMPLE = 500, 5
_FOLLOW_FROM_OTHERS = (Measure.WORDS, Measure.DEPTH, Measure.INLINKS)
_TABLES = """
    CREATE TABLE losses (url, old_url, cause, reason, verdict, inlinks, rank, PRIMARY KEY (url));
    CREATE TABLE changes (url, field, old, new, old_url, PRIMARY KEY (url, field)) WITHOUT ROWID;
"""
_RANKS = {cause: rank for rank, cause in enumerate(LossCause)}


class Pairing:
    """It compares at once, and keeps the result in tables of `scratch`."""

    def __init__(
        self,
        ours: CrawlPages,
        theirs: CrawlPages | ExportPages,
        addresses: Addresses,
        scratch: sqlite3.Connection,
    ) -> None:
        self._ours, self._theirs, self._addresses, self._sql = ours, theirs, addresses, scratch
        self.compared = self.not_crawled = 0  # pages
        self.fields: set[str] = set()  # those that both sides know of some page
        self._leeway = self._find_leeway()
        self._template: Template | None = None
        self._groups: dict[int, list[ChangeGroup]] = {}
        self._unfetched: set[int] = set()  # by the other crawl's ids
        scratch.executescript(_TABLES)
        is_paired = bytearray((ours.store.value("SELECT max(id) FROM urls") or 0) + 1)
        for old in theirs.pages():
            url = addresses.mapped(old.url)
            new = ours.page(url)
            if new and not is_paired[new.id]:
                is_paired[new.id] = True
                self._compare(old, new)
            if old.is_indexable:
                self._note_loss(old, url, new)
        if isinstance(theirs, CrawlPages):
            self._compare_robots(theirs)

    def losses(self) -> Iterator[Loss]:
        """The gravest cause first, and within it the pages that had the most links."""
        return self._losses("ORDER BY rank, inlinks DESC, url")

    def loss_of(self, url: str) -> Loss | None:
        return next(self._losses("WHERE url = ?", url), None)

    def _losses(self, clause: str, *parameters: object) -> Iterator[Loss]:
        rows = self._sql.execute(f"SELECT * FROM losses {clause}", parameters)
        for url, old_url, cause, reason, verdict, inlinks, _ in rows:
            yield Loss(
                url, old_url, LossCause(cause), reason, verdict and Verdict(verdict), inlinks
            )

    def changes(self, *, but_losses: bool = False) -> Iterator[FieldChange]:
        """By URL. `but_losses` leaves out what `losses` says already."""
        told = f"field IN ('{Field.STATUS}', '{Field.VERDICT}') AND url IN (SELECT url FROM losses)"
        query = f"SELECT url, field, old, new FROM changes WHERE NOT (? AND {told}) ORDER BY 1, 2"
        return map(FieldChange._make, self._sql.execute(query, (but_losses,)))

    @property
    def has_rough_words(self) -> bool:
        """Whether it reports word counts that the two sides arrived at in different ways."""
        rows = self._sql.execute("SELECT 1 FROM changes WHERE field = ?", (Measure.WORDS,))
        return self._leeway.extra_words is not None and rows.fetchone() is not None

    def old_url(self, url: str) -> str:
        rows = self._sql.execute("SELECT old_url FROM changes WHERE url = ?", (url,))
        return str(rows.fetchone()[0])

    def loss_groups(self, examples: int) -> list[LossGroup]:
        return group_losses(self.losses(), examples)

    def change_groups(self, examples: int) -> list[ChangeGroup]:
        if examples not in self._groups:
            groups = group_by_cause(self.changes(but_losses=True), examples)
            self._groups[examples] = sorted(
                groups, key=lambda g: g.kind.field in _FOLLOW_FROM_OTHERS
            )
        return self._groups[examples]

    def _find_leeway(self) -> Leeway:
        theirs = self._theirs
        if isinstance(theirs, CrawlPages):
            is_alike = theirs.crawl.content_recipe == self._ours.crawl.content_recipe
            return Leeway(extra_words=None if is_alike else self._extra_words())
        extra_words = self._extra_words() if theirs.is_foreign else None
        return Leeway(True, theirs.is_foreign, theirs.knows_headers, extra_words)

    def _extra_words(self) -> int:
        """Such as those of a sidebar, which one side counts and the other does not."""
        extras = []
        for old in islice(self._theirs.pages(), _WORD_SAMPLE):
            new = self._ours.page(self._addresses.mapped(old.url))
            before, now = old.fields.get(Measure.WORDS), new and new.fields.get(Measure.WORDS)
            if isinstance(before, int) and isinstance(now, int):
                extras.append(before - now)
        return median_low(extras) if len(extras) >= _LEAST_SAMPLE else 0

    def _compare(self, old: KnownPage, new: KnownPage) -> None:
        known = old.fields.keys() & new.fields.keys()
        self.fields |= known
        self.compared += bool(known)
        changes = list(page_changes(new.url, old.fields, new.fields, self._addresses, self._leeway))
        if Field.TITLE in known and isinstance(self._theirs, CrawlPages):
            share = self._same_text(self._theirs.store, old.id, new.id)
            if share is not None and share < _SAME_TEXT:
                changes.append(FieldChange(new.url, Measure.TEXT, 100, share))
        self._save(changes, old.url)

    def _same_text(self, store: Store, old_id: int, new_id: int) -> int | None:
        """In percent. None unless both crawls kept the text."""
        old = page_text(store, old_id)
        new = old and page_text(self._ours.store, new_id)
        if not old or not new:
            return None
        self.fields.add(Measure.TEXT)
        if old.body == new.body:
            return 100
        template = self._template = self._template or template_of(store, self._ours.store)
        return round(100 * same_share(template.own_blocks(old), template.own_blocks(new)))

    def _compare_robots(self, theirs: CrawlPages) -> None:
        old, new = robots_text(theirs.crawl), robots_text(self._ours.crawl)
        if self._addresses.in_text(old).split() != self._addresses.in_text(new).split():
            url, old_url = (f"{side.site.origin}/robots.txt" for side in (self._ours, theirs))
            self._save([FieldChange(url, Field.ROBOTS_TXT, old or None, new or None)], old_url)

    def _save(self, changes: list[FieldChange], old_url: str) -> None:
        if changes:
            rows = [(*change, old_url) for change in changes]
            self._sql.executemany("INSERT INTO changes VALUES (?, ?, ?, ?, ?)", rows)

    def _note_loss(self, old: KnownPage, url: str, new: KnownPage | None) -> None:
        former = self._addresses.same(old.url)
        if former != url and identity(former) != identity(url):
            # The page has moved, but its traffic still comes to the address that it had.
            left = self._ours.page(former)
            if left and left.ruling and (self._save_loss(old, left) or not new):
                return
        if new and new.ruling:
            self._save_loss(old, new)
        elif new or self._is_out_of_reach(old, url):
            self.not_crawled += 1
            self._unfetched.add(old.id)
        else:
            self._insert(old, url, LossCause.MISSING, "no link or redirect leads to it", None)

    def _is_out_of_reach(self, old: KnownPage, url: str) -> bool:
        """Whether our crawl may have missed it only by how it was run."""
        ours = self._ours
        return ours.is_cut_short or old.parent in self._unfetched or ours.is_linked_elsewhere(url)

    def _save_loss(self, old: KnownPage, new: KnownPage) -> bool:
        found = cause_of_loss(new, self._ours, self._addresses)
        if found is None or new.ruling is None:
            return False
        verdict = new.ruling.verdict
        if found[0] is LossCause.NON_INDEXABLE and (
            Field.VERDICT not in old.fields
            or (self._leeway.is_foreign and verdict in OUR_JUDGEMENTS)
        ):
            return False  # for all that the other side knows, it was so before
        self._insert(old, new.url, *found, verdict)
        return True

    def _insert(
        self, old: KnownPage, url: str, cause: LossCause, reason: str, verdict: Verdict | None
    ) -> None:
        row = url, old.url, cause, reason, verdict, old.fields.get(Measure.INLINKS), _RANKS[cause]
        self._sql.execute("INSERT OR IGNORE INTO losses VALUES (?, ?, ?, ?, ?, ?, ?)", row)
