"""Dating the pages of a finished crawl that are new or differ from their history."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from crawler.model import ChangeKind, Dating
from crawler.publish.lastmod import queries
from crawler.publish.lastmod.dates import Dater, deploy_minutes
from crawler.publish.lastmod.judgement import Judgement, TemplateChanges
from crawler.publish.lastmod.queries import Candidate
from crawler.publish.lastmod.site import SiteSample, many_of
from crawler.store.database import Store

_BATCH = 2_000  # pages whose differences are held in memory together
_SAMPLE = 400


class Redating:
    """Reads texts only for the pages that differ, a batch at a time, and writes nothing."""

    def __init__(self, store: Store, now: int, recipe: int, *, knows_site: bool) -> None:
        self.template = TemplateChanges()
        self._store, self._now, self._recipe, self._knows_site = store, now, recipe, knows_site

    def dates(self, pages: Iterable[Candidate]) -> Iterator[tuple[int, ChangeKind, Dating]]:
        differing = []
        for page in pages:
            earlier = page.earlier
            is_comparable = (
                earlier and earlier.digest is not None and earlier.recipe == self._recipe
            )
            if not (earlier and is_comparable) or page.digest in (None, earlier.digest):
                yield self._date(page, Judgement())
                continue
            differing.append(page)
            if len(differing) == self._batch_size:
                yield from self._date_all(differing)
                differing = []
        yield from self._date_all(differing)

    def _date_all(self, pages: list[Candidate]) -> Iterator[tuple[int, ChangeKind, Dating]]:
        if not pages:
            return
        from crawler.publish.lastmod.edits import Editions
        from crawler.publish.lastmod.versions import Versions

        site, compared, versions = self._site, [], []
        # Pages that all had one text were an error screen, which says nothing of their past.
        alike = Counter(page.earlier.digest for page in pages if page.earlier)
        for page in pages:
            assert page.earlier
            old = queries.text_of(self._store, page.earlier_id, page.earlier.digest)
            new = queries.text_of(self._store, page.id, page.digest)
            if new is None:  # a PDF, whose digest is its length
                yield self._date(page, Judgement(is_edited=True))
            elif not (old and old.body) or alike[page.earlier.digest] >= max(5, site.pages / 2):
                yield self._date(page, Judgement())
            else:
                compared.append(page)
                versions.append(Versions(old, new, site))
        peers = self._fetched * len(pages) / max(len(pages), self._differing)
        editions = Editions(versions, site, peers, self._known)
        yield from map(self._date, compared, editions.judge(self.template))

    def _date(self, page: Candidate, judgement: Judgement) -> tuple[int, ChangeKind, Dating]:
        dates = page.declared_date, page.header_date
        kind, dating = self._dater(page.earlier, page.digest, *dates, judgement)
        return page.id, kind if page.is_published else ChangeKind.ADDED, dating

    @cached_property
    def _dater(self) -> Dater:
        store, pages = self._store, len(self._texts)
        return Dater(
            self._now,
            self._recipe,
            deploy_minutes(queries.pages_by_minute(store, declared=False)),
            self._knows_site,
            deploy_minutes(queries.pages_by_minute(store, declared=True), many_of(pages)),
        )

    @cached_property
    def _fetched(self) -> int:
        """Only these can have been seen to change."""
        return self._site.pages - queries.count_stored(self._store)

    @cached_property
    def _differing(self) -> int:
        return queries.count_differing(self._store, self._recipe)

    @cached_property
    def _batch_size(self) -> int:
        """Even, so that the last batch has as much evidence as the others."""
        batches = -(-self._differing // _BATCH)
        return -(-self._differing // batches) if batches > 1 else _BATCH

    @cached_property
    def _known(self) -> set[int]:
        return queries.template_keys(self._store)

    @cached_property
    def _texts(self) -> list[int]:
        return queries.listed_texts(self._store)

    @cached_property
    def _site(self) -> SiteSample:
        from crawler.publish.lastmod.blocks import Blocks

        rows = self._texts[:: len(self._texts) // _SAMPLE + 1]
        counts: Counter[str] = Counter()
        for row in rows:
            counts.update(set(Blocks(queries.text_at(self._store, row)).texts))
        return SiteSample(len(self._texts), len(rows), counts)
