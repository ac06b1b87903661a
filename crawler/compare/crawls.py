"""The pages of a state file, as they would be if the site were live."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec

from crawler.audit.facts.model import PageFacts
from crawler.audit.tables.note import current_note
from crawler.compare.addresses import Addresses
from crawler.compare.pages import KnownPage, head_of
from crawler.model import VERDICT_LABELS, Directive, Facts, Rule, Ruling, Seed, Verdict
from crawler.page.directives import quote_directive, read_directives
from crawler.page.headers import HTML_TYPES
from crawler.settings.crawl import Scope
from crawler.store.database import Store, unpack
from crawler.store.depths import walk_depths
from crawler.store.frontier import decode_facts
from crawler.store.notes import CrawlNote
from crawler.store.results import NOT_IMPORTED
from crawler.timeline.fields import Field, Measure, Value, audit_fields
from crawler.tools.lists.claims import Claim
from crawler.urls.identity import identity
from crawler.urls.site import Site
from sitemap_writer.engines import ENGINES

_LIMITS = (Rule.MAX_URLS, Rule.MAX_DEPTH, Rule.BUDGET)
_USERS_OWN = {*_LIMITS, Rule.PATTERN, Rule.NOT_INCLUDED, Rule.OMITTED, Rule.TYPES, Rule.STRIPPED}
_VISITS = f"""
    SELECT v.id, u.url, verdict, rule, evidence, t.url, v.status, depth, parent, facts, audit
    FROM visits v CROSS JOIN urls u USING (id) LEFT JOIN urls t ON t.id = v.target
    LEFT JOIN responses r ON r.id = v.id AND answered AND v.status = 200 AND rule != '{Rule.GRACE}'
    WHERE verdict != '{Verdict.EXTERNAL}' AND (seed != {Seed.FORMER} OR v.status NOT NULL
                                               OR rule != '{Rule.UNLINKED}')
    AND {NOT_IMPORTED} AND"""


def _audit_decoder(*wanted: str) -> Callable[[bytes], Any]:
    """Of what --audit packed, the rest stays so."""
    fields = msgspec.structs.fields(PageFacts)
    parts = [(f.name, f.type if f.name in wanted else msgspec.Raw, None) for f in fields]
    return msgspec.msgpack.Decoder(msgspec.defstruct("Part", parts, array_like=True)).decode


_decode_audit, _decode_anchors = _audit_decoder("details", "words"), _audit_decoder("anchors")


def site_of_crawl(crawl: CrawlNote) -> Site:
    return Site(crawl.site, copy=crawl.copy)


class CrawlPages:
    """One crawl of a pair. What only tells a staging copy from its live site is set aside.

    `counts_anchors` leaves canonicals and the like out of the inlinks, as only --audit can.
    """

    has_fields = True

    def __init__(
        self, store: Store, crawl: CrawlNote, other: Site, *, counts_anchors: bool
    ) -> None:
        self.crawl, self.site, self.notes = crawl, site_of_crawl(crawl), list[str]()
        self.store, self._addresses = store, Addresses(self.site, other)
        audit = current_note(store)
        self._agents = [ENGINES[n].meta_name for n in (audit.engines if audit else Scope().engine)]
        self._is_elsewhere = other.base != crawl.site
        self._set_aside = self._staging_directives()
        self.is_cut_short = bool(
            store.value("SELECT 1 FROM visits WHERE rule IN (?, ?, ?)", *_LIMITS)
        )
        stand_ins = self._stand_ins()
        self._inlinks = self._count_inlinks(stand_ins, counts_anchors=counts_anchors)
        self._knows_inlinks = not self.is_cut_short and (crawl.is_audited or not counts_anchors)
        self._depths = walk_depths(store, stand_ins)[0] if stand_ins else None
        self.also_listed = self._rejudged_as_listed()

    def page(self, url: str) -> KnownPage | None:
        return next(self._where("v.id = (SELECT id FROM urls WHERE key = ?)", identity(url)), None)

    def pages(self) -> Iterator[KnownPage]:
        """The indexable ones first."""
        yield from self._where("verdict = ?", Verdict.LISTED)
        for url_id in self.also_listed:
            yield from self._where("v.id = ?", url_id)
        others = self._where("verdict != ?", Verdict.LISTED)
        yield from (page for page in others if not page.is_indexable)

    def claims(self) -> Iterator[tuple[str, Claim]]:
        for url_id, url, verdict in self.store.sql.execute(
            f"""SELECT id, url, verdict FROM visits CROSS JOIN urls USING (id)
                WHERE verdict != ? AND {NOT_IMPORTED}""",
            (Verdict.EXTERNAL,),
        ):
            is_listed = verdict == Verdict.LISTED or url_id in self.also_listed
            objection = None if is_listed else VERDICT_LABELS[verdict]
            yield url, Claim(verdict != Verdict.NOT_A_PAGE, objection)

    def _where(self, condition: str, *parameters: object) -> Iterator[KnownPage]:
        return map(self._page, self.store.sql.execute(f"{_VISITS} {condition}", parameters))

    def _page(self, row: tuple[Any, ...]) -> KnownPage:
        url_id, url, verdict, rule, evidence, target, status, depth, parent, stored, audit = row
        ruling = Ruling(Verdict(verdict), evidence, Rule(rule), target or "")
        fields: dict[str, Value] = {} if status is None else {Field.STATUS: status}
        if stored:
            facts = decode_facts(stored)
            ruling = self._as_if_live(url, ruling, facts)
            fields |= self._content(facts, audit)
            if self._inlinks and self._knows_inlinks:
                fields[Measure.INLINKS] = self._inlinks[url_id]
            depth = self._depths[url_id] if self._depths else depth
            if depth is not None and depth >= 0 and self._inlinks:
                fields[Measure.DEPTH] = depth
        is_listed = ruling.verdict is Verdict.LISTED
        if ruling.rule in _USERS_OWN and not is_listed:
            return KnownPage(url, fields, False, url_id)
        fields[Field.VERDICT] = ruling.verdict.value
        return KnownPage(url, fields, is_listed, url_id, ruling, parent)

    def _content(self, facts: Facts, audit: bytes | None) -> dict[str, Value]:
        kept = [each for each in facts.directives if each not in self._set_aside]
        fields = head_of(facts.title, kept, facts.canonicals)
        if any(each.name for each in self._set_aside):
            del fields[Field.ROBOTS]  # the tag may stand in the place of the live site's
        if facts.content_type not in HTML_TYPES:
            del fields[Field.TITLE]
        elif audit:
            audited = _decode_audit(audit)
            fields |= audit_fields(audited.details)
            if audited.words is not None:
                fields[Measure.WORDS] = audited.words
            if not self.crawl.rules:  # the first release did not look for any
                del fields[Field.STRUCTURED_DATA]
        return fields

    def _as_if_live(self, url: str, ruling: Ruling, facts: Facts) -> Ruling:
        if ruling.verdict is Verdict.NOINDEX and self._set_aside:
            if own := self._noindex([d for d in facts.directives if d not in self._set_aside]):
                return Ruling(Verdict.NOINDEX, quote_directive(own))
        elif ruling.verdict is not Verdict.CANONICALISED:
            return ruling
        named = {identity(self._addresses.same(each.url)) for each in facts.canonicals}
        if len(named) == 1 and identity(url) not in named:
            first = facts.canonicals[0]
            return Ruling(Verdict.CANONICALISED, first.source, target=first.url)
        if facts.redirect:
            return Ruling(Verdict.REDIRECTED, facts.redirect.source, target=facts.redirect.url)
        return Ruling(Verdict.LISTED)

    def _noindex(self, directives: list[Directive]) -> Directive | None:
        return read_directives(directives, self._agents, self.crawl.started_at).noindex

    def _staging_directives(self) -> list[Directive]:
        """The start page's noindex, if the crawl ignored it, or if it hides a whole other site."""
        verdict, stored = self.store.sql.execute(
            """SELECT verdict, facts FROM visits v CROSS JOIN responses USING (id)
               WHERE v.status = 200 AND verdict != ? AND depth = 0 ORDER BY seed DESC, seq""",
            (Verdict.REDIRECTED,),
        ).fetchone() or (None, "{}")
        directives = decode_facts(stored).directives
        found = [each for each in directives if self._noindex([each])]
        if verdict != Verdict.NOINDEX:
            return [each for each in directives if not each.name] if found else []
        if not self._is_elsewhere or self.store.value(
            """SELECT 1 FROM visits CROSS JOIN responses USING (id)
               WHERE verdict = ? AND json_extract(facts, '$.content_type') LIKE '%html%'""",
            Verdict.LISTED,
        ):
            return []
        self.notes.append(
            f"All of {self.site.base} is kept from the index by"
            f" {' and '.join(map(quote_directive, found))}. It was compared as a staging copy,"
            " without that. On a live site, remove it."
        )
        return found

    def _stand_ins(self) -> dict[int, int]:
        """Each link to the other site's address, with the same page here."""
        query = "SELECT id, url FROM visits CROSS JOIN urls USING (id) WHERE verdict = ?"
        rows = self.store.sql.execute(query, (Verdict.EXTERNAL,)) if self._is_elsewhere else ()
        return {
            url_id: own_id
            for url_id, url in rows
            if (own := self._addresses.same(url)) != url
            and (own_id := self.store.value("SELECT id FROM urls WHERE key = ?", identity(own)))
        }

    def is_linked_elsewhere(self, url: str) -> bool:
        """Whether a page links to it under the other site's address, which no crawl follows."""
        query = "SELECT 1 FROM urls CROSS JOIN visits USING (id) WHERE key = ? AND verdict = ?"
        path = identity(url).removeprefix(self.site.base)
        bases = self._addresses.bases if self._is_elsewhere else ()
        return any(self.store.value(query, base + path, Verdict.EXTERNAL) for base in bases)

    def _count_inlinks(self, stand_ins: dict[int, int], *, counts_anchors: bool) -> Counter[int]:
        """The other pages that link to each. A checked list has none."""
        counts = Counter[int]()
        for url_id, links, nofollow, audit in self.store.sql.execute(
            """SELECT id, links, nofollow_links, iif(?, audit, NULL)
               FROM responses CROSS JOIN visits USING (id) WHERE answered""",
            (counts_anchors,),
        ):
            ids: Sequence[int] = unpack(links + nofollow)
            if audit and (anchors := _decode_anchors(audit).anchors):
                ids = list(map(ids.__getitem__, anchors.positions))
            targets = set(map(stand_ins.get, ids, ids) if stand_ins else ids)
            targets.discard(url_id)
            counts.update(targets)
        return counts

    def _rejudged_as_listed(self) -> set[int]:
        if not self._is_elsewhere:
            return set()
        left_out = self._where("verdict IN (?, ?)", Verdict.NOINDEX, Verdict.CANONICALISED)
        found, away = set(), 0
        for page in left_out:
            if page.is_indexable:
                found.add(page.id)
                away += not str(page.fields[Field.CANONICAL] or page.url).startswith(self.site.base)
        if away:
            self.notes.append(
                f"On {self.site.base}, the canonicals of {away:,} of the pages name the same page"
                " on the other site. They count as indexable, as on a staging copy."
            )
        return found
