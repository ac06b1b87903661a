"""Making the audit of a crawl: its tables, then its findings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from crawler.audit.catalogue import CHECKS
from crawler.audit.check import AuditedSite, Check, Hit, is_content
from crawler.audit.choice import obstacle
from crawler.audit.facts.columns import parse_column
from crawler.audit.materials import PAGES
from crawler.audit.tables import writer
from crawler.audit.tables.note import AuditNote, CheckTally, current_note
from crawler.audit.tables.pages import pages
from crawler.audit.tabulate import tabulate
from crawler.errors import UsageError
from crawler.model import Verdict
from crawler.settings.audit import Audit
from crawler.settings.crawl import Scope
from crawler.store.database import Store, continue_on_copy, pack
from crawler.store.lock import is_in_use
from crawler.store.notes import CrawlNote
from crawler.store.snapshot import take_snapshot
from crawler.version import VERSION


def ensure_audit(store: Store, *, holds_lock: bool = False) -> AuditNote:
    """Makes sure that the audit's tables hold the latest crawl. It never uses the network.

    The store may have been opened for reading. If the crawl is unfinished, or a run is using the
    file, the store goes on with a private copy, and the file stays as it is.
    """
    crawl = store.load(CrawlNote)
    if crawl is None:
        raise UsageError(f"{store.path} holds no crawl yet. Run `sitecomb crawl` first.")
    note = current_note(store) or AuditNote(crawl=0, settings=Audit(), engines=Scope().engine)
    if note.version == VERSION:
        return note
    if crawl.phase != "closed":
        take_snapshot(store)
    elif not (store.is_copy or holds_lock) and is_in_use(store.path):
        continue_on_copy(store)
    return make_audit(AuditedSite(store, crawl, note.settings, note.engines))


def remember_settings(site: AuditedSite) -> AuditNote:
    """So that `ensure_audit` goes by them, if it is left to make the audit."""
    earlier = current_note(site.store)
    note = AuditNote(
        crawl=site.crawl.number,
        settings=replace(site.settings, report=None, baseline=None),
        engines=site.engines,
        columns=tuple(parse_column(each).name for each in site.settings.extract),
        gathered_for=earlier.known_checks if earlier else tuple(CHECKS),
    )
    with writer.writing(site.store):
        site.store.save(note)
    return note


def make_audit(site: AuditedSite, probe: Callable[[], None] | None = None) -> AuditNote:
    """`probe` requests the assets and outbound links, once the tables name them."""
    note = remember_settings(site)
    with writer.writing(site.store):
        tabulate(site.store, site.crawl, site.engines)
        if probe:
            probe()
        obstacles = {name: obstacle(c, site, note.gathered_for) for name, c in CHECKS.items()}
        note.tallies = _run_checks(site, [CHECKS[n] for n, why in obstacles.items() if not why])
        note.unchecked = {n: why for n, why in obstacles.items() if why} | _idle(site, note.tallies)
        note.version = VERSION
        site.store.save(note)
    return note


def _idle(site: AuditedSite, tallies: Mapping[str, CheckTally]) -> dict[str, str]:
    """The checks that found nothing because they had nothing to test, and what they lacked."""
    clean = {n: CHECKS[n].tests or PAGES for n, tally in tallies.items() if not tally.findings}
    lacking = {material for material in set(clean.values()) if not material.is_there(site)}
    return {name: material.lack for name, material in clean.items() if material in lacking}


def _run_checks(site: AuditedSite, checks: list[Check]) -> dict[str, CheckTally]:
    size = writer.highest_id(site.store) + 1
    counts = {check.id: 0 for check in checks}
    to_edit = {check.id: bytearray(size) for check in checks}
    rows = writer.RowWriter(site.store, "findings")
    severities = {check.id: check.severity.value for check in checks}
    copies = _copies(site.store)
    for name, (subject, detail, named) in _hits(site, checks):
        sources = _without_copies(named, copies)
        about = (subject, None) if isinstance(subject, int) else (None, subject)
        rows.add((None, name, severities[name], *about, detail, len(sources), pack(sources)))
        counts[name] += 1
        marks = to_edit[name]
        for source in sources:
            marks[source] = 1
    rows.flush()
    return {name: CheckTally(count, to_edit[name].count(1)) for name, count in counts.items()}


def _copies(store: Store) -> dict[int, int]:
    """Each URL that stands for another and has the same bytes, with that other."""
    rows = store.sql.execute(
        """SELECT v.id, t.id FROM visits v CROSS JOIN visits t ON t.id = v.target
           CROSS JOIN responses a ON a.id = v.id CROSS JOIN responses b ON b.id = t.id
           WHERE v.answered AND t.answered AND t.target IS NULL
           AND json_extract(a.facts, '$.body_hash') = json_extract(b.facts, '$.body_hash')"""
    )
    return dict(rows)


def _without_copies(sources: Sequence[int], copies: Mapping[int, int]) -> Sequence[int]:
    """/dir/ and /dir/index.html are one page to edit."""
    if not copies or copies.keys().isdisjoint(sources):
        return sources
    named = set(sources)
    return [source for source in sources if copies.get(source) not in named]


def _hits(site: AuditedSite, checks: list[Check]) -> Iterator[tuple[str, Hit]]:
    tests = [(check.id, check.on_page) for check in checks if check.on_page]
    settings = site.settings
    for page in pages(site.store, [Verdict.LISTED]):
        if is_content(page):
            for name, test in tests:
                if (detail := test(page, settings)) is not None:
                    yield name, Hit(page.id, detail, (page.id,))
    for check in checks:
        if check.on_site:
            yield from ((check.id, hit) for hit in check.on_site(site))
