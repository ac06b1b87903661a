"""Making the audit of a crawl: its tables, then its findings."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from crawler.audit.catalogue import CHECKS
from crawler.audit.check import AuditedSite
from crawler.audit.choice import obstacle
from crawler.audit.facts.columns import parse_column
from crawler.audit.materials import PAGES
from crawler.audit.ranking import rank
from crawler.audit.running import run_checks
from crawler.audit.tables import writer
from crawler.audit.tables.note import AuditNote, CheckTally, current_note
from crawler.audit.tabulate import tabulate
from crawler.errors import UsageError
from crawler.settings.audit import Audit
from crawler.settings.crawl import Scope
from crawler.store.database import Store, continue_on_copy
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
        checks = [CHECKS[name] for name, why in obstacles.items() if not why]
        run_checks(site, checks)
        note.tallies = rank(site.store, checks)
        note.unchecked = {n: why for n, why in obstacles.items() if why} | _idle(site, note.tallies)
        note.version = VERSION
        site.store.save(note)
    return note


def _idle(site: AuditedSite, tallies: Mapping[str, CheckTally]) -> dict[str, str]:
    """The checks that found nothing because they had nothing to test, and what they lacked."""
    clean = {n: CHECKS[n].tests or PAGES for n, tally in tallies.items() if not tally.findings}
    lacking = {material for material in set(clean.values()) if not material.is_there(site)}
    return {name: material.lack for name, material in clean.items() if material in lacking}
