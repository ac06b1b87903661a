"""From a finished crawl to a published sitemap, or to the reasons for keeping the old one."""

import time
from collections.abc import Iterable
from copy import copy
from datetime import UTC, datetime

from crawler import runtime
from crawler.errors import Exit, SitecombError
from crawler.model import ChangeKind, Rule, Verdict
from crawler.publish import changes as stored_changes
from crawler.publish import history, inherited, remarks, upkeep
from crawler.publish.baseline import files_stamp
from crawler.publish.comparison import Comparison
from crawler.publish.entries import entries
from crawler.publish.guard import Cause
from crawler.publish.lastmod.judgement import TemplateChanges
from crawler.publish.lastmod.queries import remember_template
from crawler.publish.layout import with_news
from crawler.publish.notify import announce
from crawler.publish.questions import questions
from crawler.publish.rollback import undo
from crawler.publish.rollback.keeping import publishing
from crawler.publish.summary import Outcome, Summary, TemplateSummary, TrapSummary, files_in
from crawler.settings.all import Settings
from crawler.store import results
from crawler.store.database import Store
from crawler.store.notes import CrawlNote, PublishNote
from sitemap_writer.errors import PartlyWrittenError, SitemapError
from sitemap_writer.layout import Layout
from sitemap_writer.writing.publication import Publication
from sitemap_writer.writing.workspace import SitemapFile
from sitemap_writer.writing.writer import stage

_PRUNE_EVERY = 10  # crawls, while none is published


class Publisher:
    """Fills in `summary` as it goes. If it is killed at any point, it can run again."""

    def __init__(
        self, store: Store, crawl: CrawlNote, settings: Settings, layout: Layout, summary: Summary
    ) -> None:
        self._store = store
        self._crawl = crawl
        self._settings = settings
        self._layout = layout
        self._summary = summary
        self._out = settings.output.out
        self._published = store.load(PublishNote) or PublishNote()
        self._counts = results.count_verdicts(store)

    def run(self, *, defers_hook: bool = False) -> None:
        summary, guard = self._summary, self._settings.guard
        comparison = Comparison(
            self._store,
            self._crawl,
            self._published,
            is_list=self._settings.start.list,
            omitted=self._settings.scope.omit,
        )
        template = comparison.save_changes(self._crawl.progressed_at)
        self._sum_up(template)
        if not summary.listed:
            message = remarks.explain_empty(
                self._store, self._crawl.site, is_list=self._settings.start.list
            )
            self._close(Outcome.FAILED)
            raise SitecombError(message)
        remarks.warn_of_seeds(self._store, is_list=self._settings.start.list)
        remarks.warn_of_void_canonicals(self._store)
        remarks.warn_of_new_traps(self._store, self._crawl)
        if comparison.is_upgrade:
            remarks.tell_of_upgrade(comparison.dropped_by_new_rules, summary.added)
        remarks.warn_of_unlinked_files(self._store)
        remarks.warn_of_apps(self._store, self._counts)
        summary.questions = questions(self._store, self._settings)
        summary.reasons = [] if guard.force else comparison.objections(summary.listed, guard)
        summary.exit_code = Exit.HELD_BACK if summary.reasons else Exit.DONE
        if summary.reasons:
            if not guard.dry_run:
                stored_changes.note_gone(self._store, self._crawl.started_at)
            self._close(Outcome.HELD_BACK)
            return
        try:
            self._write(comparison, template.learnt)
        except PartlyWrittenError as error:
            summary.outcome = Outcome.PUBLISHED
            raise SitecombError(str(error)) from None
        except SitemapError as error:
            self._close(Outcome.FAILED)
            raise SitecombError(f"Nothing was published. {error}") from None
        if not guard.dry_run:
            self._notify(defers_hook=defers_hook)
            upkeep.shrink(self._store, self._crawl)

    def _sum_up(self, template: TemplateChanges) -> None:
        summary, store = self._summary, self._store
        changes = stored_changes.count_changes(store)
        summary.listed = self._counts.get(Verdict.LISTED, 0)
        summary.left_out = {v: n for v, n in self._counts.items() if v is not Verdict.LISTED}
        if Verdict.EXCLUDED in self._counts:
            summary.excluded_by_rule = results.count_exclusions(store)
        summary.in_grace = results.count_rule(store, Rule.GRACE)
        summary.previously_listed = history.count_published(store)
        summary.added, summary.changed = changes[ChangeKind.ADDED], changes[ChangeKind.CHANGED]
        summary.removed = changes[ChangeKind.REMOVED]
        summary.removed_by_verdict = stored_changes.count_removed(store)
        commonest = [template.examples[key] for key, _ in template.blocks.most_common(3)]
        summary.template = TemplateSummary(len(template.blocks), template.pages, commonest)
        summary.traps = [TrapSummary(*trap) for trap in self._crawl.traps]

    def _write(self, comparison: Comparison, learnt: set[int]) -> None:
        store, note, notify = self._store, self._published, self._settings.notify
        earlier = copy(note)
        if note.is_foreign and not self._settings.extensions.hreflang:
            inherited.warn_if_unused(store)
        pages = entries(store, self._crawl, self._settings)
        layout = with_news(self._layout) if self._settings.extensions.news else self._layout
        now = datetime.fromtimestamp(time.time(), UTC)
        with stage(pages, self._out, layout, owned=note.owned, now=now) as staged:
            self._describe(staged.files, staged.address)
            if self._settings.guard.dry_run:
                self._close(Outcome.DRY_RUN)
                return
            has_changed = any(file.changed for file in staged.files)
            # Saved first, so that a kill between the swap and the bookkeeping loses neither.
            note.hook_is_due |= has_changed and bool(notify.on_publish)
            note.owned = sorted({*note.owned, *(file.name for file in staged.files)})
            store.save(note)
            # Against nothing, or another tool's list, a difference is no change to the site.
            knows_site = note.settings is not None or (note.files_stamp and not note.is_foreign)
            if notify.indexnow_key and knows_site:
                from crawler.publish.notify import outbox

                outbox.queue_changes(store, self._crawl.started_at)
            store.commit()
            named_state = self._settings.run.state
            with publishing(staged, self._out, layout, named_state, store.path) as publication:
                if has_changed:  # and stays so, whatever fails from here on
                    self._summary.outcome = Outcome.PUBLISHED
                note.has_backlog = False
                if sampling := comparison.sampling:
                    note.has_backlog = sampling.waiting > 0 and not comparison.knows_site
                self._record(publication, earlier, learnt)
                if sampling:  # only now, as a rollback needs what it knew before
                    sampling.remember(self._settings.guard)
                self._close(Outcome.PUBLISHED if has_changed else Outcome.UNCHANGED)

    def _record(self, publication: Publication, earlier: PublishNote, learnt: set[int]) -> None:
        store, note = self._store, self._published
        stamp = files_stamp(self._out, self._layout)
        # After a kill, the files may have changed in the run before.
        if stamp != earlier.files_stamp or any(file.changed for file in publication.files):
            undo.remember(store, earlier, self._crawl.number)
        inherited.note_outdated(store, self._crawl.number)
        history.apply_changes(store, self._crawl.started_at)
        is_forced = self._settings.guard.force
        stored_changes.note_lost(store, self._crawl.started_at, is_settled=is_forced)
        remember_template(store, learnt, self._crawl.started_at)
        note.hook_is_due |= bool(publication.removed and self._settings.notify.on_publish)
        note.settings, note.owned = self._crawl.settings, list(publication.owned)
        note.rules, note.omitted = self._crawl.rules, self._settings.scope.omit
        note.files_stamp, note.is_foreign = stamp, False
        store.save(note)

    def _describe(self, files: Iterable[SitemapFile], address: str) -> None:
        summary = self._summary
        summary.files = files_in(self._out, files)
        if self._layout.formats != ("html",):  # a page for visitors is no sitemap to announce
            summary.sitemap_url = address
            if not announce.is_announced(self._crawl.robots_txt, address):
                summary.robots_line = f"Sitemap: {address}"

    def _close(self, outcome: Outcome) -> None:
        now = int(time.time())
        self._summary.outcome = outcome
        self._crawl.phase = "closed"
        self._store.save(self._crawl)
        upkeep.log_run(self._store, self._crawl.number, now, outcome, self._counts)
        # A bad night or a trial must not cost the stored responses, on which grace depends.
        is_live = outcome in (Outcome.PUBLISHED, Outcome.UNCHANGED)
        is_due = outcome is not Outcome.FAILED and self._crawl.number % _PRUNE_EVERY == 0
        is_due &= not self._crawl.is_rationed  # which is yet to be undone
        if is_live or (is_due and not stored_changes.count_cause(self._store, Cause.UNASKED)):
            upkeep.prune(self._store, now)
        self._store.commit()

    def _notify(self, *, defers_hook: bool) -> None:
        """In this order, since engines fetch the key and the pages that the hook uploads."""
        notify, note, summary = self._settings.notify, self._published, self._summary
        has_changed = self._write_side_files()
        if notify.on_publish and (note.hook_is_due or has_changed):
            note.hook_is_due = True
            self._store.save(note)
            self._store.commit()
        if notify.on_publish and note.hook_is_due and not defers_hook:
            from crawler.publish.notify.hook import run_hook

            note.hook_is_due = summary.hook_failed = not run_hook(
                notify.on_publish, self._out, summary
            )
            self._store.save(note)
            self._store.commit()
        if notify.indexnow_key:
            from crawler.publish.notify import outbox
            from crawler.publish.notify.indexnow import send_outbox

            if not (notify.on_publish and note.hook_is_due):
                target = self._crawl.site, notify.indexnow_key, notify.indexnow_endpoint
                summary.indexnow_sent = runtime.run(
                    send_outbox(self._store, *target, self._settings.network)
                )
            summary.indexnow_pending = outbox.count(self._store)

    def _write_side_files(self) -> bool:
        notify, summary, has_changed = self._settings.notify, self._summary, False
        if notify.update_robots and summary.sitemap_url:
            updated = announce.update_robots(
                notify.update_robots, summary.sitemap_url, self._layout
            )
            if updated is not None:
                summary.robots_line, has_changed = None, updated
        # A key file vouches only for its own folder and below.
        if notify.indexnow_key and self._layout.base_url == self._crawl.site:
            from crawler.publish.notify.indexnow import write_key_file

            has_changed |= write_key_file(self._out, notify.indexnow_key)
        return has_changed
