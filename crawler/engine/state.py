"""The crawl's bookkeeping: each URL met is admitted or refused, each answer judged and saved."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from crawler.engine.admission import Admission
from crawler.engine.evidence.missing import keep_404_page
from crawler.engine.evidence.outages import unless_error_text
from crawler.engine.resume import needs_full_fetch
from crawler.engine.traps.watch import TrapWatch
from crawler.engine.verdict import Judge, failure_ruling
from crawler.engine.workers.crashes import CrashTally
from crawler.model import DAY, Facts, Job, Record, Rule, Ruling, Seed, Verdict
from crawler.net.retry import is_unreachable
from crawler.page.not_modified import updated_facts
from crawler.settings.all import Settings
from crawler.store import crawls, replaced
from crawler.store.database import Store, unpack
from crawler.store.frontier import MET, PROVISIONAL, Discovery, Frontier, Pending, decode_facts
from crawler.store.kept_html import has_html
from crawler.store.notes import CrawlNote

UNLINKED = Ruling(Verdict.EXCLUDED, "no link leads to it any more", Rule.UNLINKED)
_UNLINKED_AND_FAILING = Ruling(
    Verdict.EXCLUDED, f"{UNLINKED.evidence}, and it cannot be reached", Rule.UNLINKED
)
_ORPHAN = Ruling(
    Verdict.EXCLUDED, "no link leads to it; only imported files name it", Rule.UNLINKED
)
_NOFOLLOW = Ruling(Verdict.EXCLUDED, "only nofollow links lead to it", Rule.NOFOLLOW)
_BEHIND_SOFT_404 = Ruling(Verdict.EXCLUDED, "only soft 404 pages link to it", Rule.NOFOLLOW)
_BEHIND_OWN_MAP = Ruling(Verdict.EXCLUDED, "only our own HTML sitemap links to it", Rule.UNLINKED)
_SMALL_SITE = 50  # URLs


class _Answer(NamedTuple):
    status: int
    facts: Facts
    digest: int
    links: Sequence[int]
    nofollow_links: Sequence[int]
    text: bytes | None = None  # packed; None if the store has it


@dataclass(frozen=True)
class Rulebook:
    """What URLs are admitted and judged by. It stays the same for the whole crawl."""

    admission: Admission
    judge: Judge
    options_hash: int  # a stored response made with other options is fetched in full
    own_pages: frozenset[str] = frozenset()  # our HTML sitemap, whose links prove nothing


class CrawlState:
    """Decides what becomes of each URL that is discovered or answered, and records it.

    A URL is queued at most once and ends with one ruling. The file changes only at `checkpoint`,
    and a crawl can resume from any checkpoint.
    """

    def __init__(self, store: Store, note: CrawlNote, rules: Rulebook, settings: Settings) -> None:
        self.frontier = Frontier(store)
        self.traps = TrapWatch(store, self.frontier, note, rules.admission.is_vouched_for)
        self.crashes = CrashTally()
        self._store = store
        self._note = note
        self._urls = self.frontier.urls
        self._admission, self.judge = rules.admission, rules.judge
        self._options_hash = rules.options_hash
        self.own_pages = rules.own_pages
        self._follows_links = not settings.start.list
        self._follows_nofollow = settings.reading.follow_nofollow
        self._is_fresh = settings.run.fresh
        self._keeps_html = settings.run.keep_html
        self._grace_days = settings.guard.grace_days
        self.detours: dict[int, str] = {}  # for a second try: see `Job.via`
        self.is_limited = (settings.scope.max_depth, settings.scope.max_urls) != (None, None)

    def seed(self, url: str, seed: Seed) -> None:
        self.discover([self._urls.id(url)], Discovery(seed))

    def remembered_seeds(self) -> list[str]:
        return crawls.remembered_seeds(self._store)

    def try_again(self, ids: Sequence[int]) -> None:
        """Only while nothing is lent."""
        self.frontier.requeue(ids)
        crawls.suspend_failures(self._store, ids)

    def discover(self, ids: Sequence[int], via: Discovery) -> list[str]:
        """Queues or refuses those that are new, and returns the URLs that it queued."""
        queued = []
        for url_id in self.frontier.below(MET, ids):
            if self.frontier.has_met(url_id):
                continue  # under another spelling, or as a twin, a moment ago
            url = self._urls.url(url_id)
            ruling = self._admission.refusal(url, via.seed)
            if not ruling and self.traps.is_alert:
                found_on = self._urls.url(via.parent) if via.parent else ""
                ruling = self.traps.refusal(url_id, url, found_on, via.seed)
            if ruling:
                self.frontier.add(url_id, via, ruling)
                if ruling.target and via.seed > Seed.FORMER:
                    via_twin = Discovery(via.seed, via.depth, url_id, via.hops)
                    queued += self.discover([self._urls.id(ruling.target)], via_twin)
            elif ruling := self._admission.out_of_reach(via.depth, via.hops):
                self.skip([url_id], via, ruling)
            else:
                self.frontier.add(url_id, via)
                queued.append(url)
        return queued

    def skip(self, ids: Sequence[int], via: Discovery, reason: Ruling) -> None:
        """Records URLs that will not be fetched unless a better way to them turns up."""
        for url_id in self.frontier.below(PROVISIONAL, ids):
            ruling = self._admission.refusal(self._urls.url(url_id), via.seed) or reason
            self.frontier.add(url_id, via, ruling, PROVISIONAL)

    def job_for(self, pending: Pending, now: float) -> Job | None:
        """None if the URL has turned out to be part of a trap since it was queued."""
        if ruling := self.traps.refusal(pending.id, pending.url, pending.found_on, pending.seed):
            self.frontier.finish(pending, ruling)
            if pending.seed != Seed.IMPORTED:
                self._follow_target(pending, ruling)
            return None
        if pending.seed == Seed.IMPORTED:
            return Job(pending.id, pending.url, wants_outline=False)
        # A first crawl has nothing to compare with. Only a small site needs both versions outlined.
        wants_outline = self._note.number > 1 or pending.id <= _SMALL_SITE
        via = self.detours.get(pending.id, "")
        is_outdated = pending.options_hash != self._options_hash
        if via or self._is_fresh or is_outdated or (self._keeps_html and self._lacks_html(pending)):
            digest = pending.digest or 0
            return Job(pending.id, pending.url, "", "", None, digest, wants_outline, via)
        facts = decode_facts(pending.facts)
        validators = facts.etag, facts.last_modified
        is_due = needs_full_fetch(pending.id, pending.fetched_at, now)
        if is_due or self.judge.is_restricted_by_header(pending.url, facts):
            validators = "", ""
        # What a page's scripts fetch may change while its HTML does not.
        is_fixed = facts.body_hash and not facts.rendering
        answer = (facts.body_hash, facts.headers_hash) if is_fixed else None
        return Job(pending.id, pending.url, *validators, answer, pending.digest, wants_outline)

    def _lacks_html(self, pending: Pending) -> bool:
        body_hash = decode_facts(pending.facts).body_hash
        return bool(body_hash) and not has_html(self._store, pending.id, body_hash)

    def complete(self, pending: Pending, record: Record) -> None:
        """Takes the final answer for a URL."""
        self.crashes.add(pending.url, record)
        if pending.seed == Seed.IMPORTED:
            self._complete_imported(pending, record)
            return
        record = unless_error_text(self._store, self._note, pending, record)
        has_failed = is_unreachable(record)
        if not has_failed:  # or nights of outage would keep a stale crawl resumable
            self._note.progressed_at = max(int(time.time()), self._note.started_at)
        if record.respelled:
            self._urls.respell(pending.id, record.respelled)
        if pending.seed == Seed.FORMER:
            self._complete_former(pending, record)
        elif has_failed:
            self._complete_failure(pending, record)
        else:
            answer = self._answer(pending, record)
            ruling = self.judge(pending.url, answer.status, answer.facts, pending.seed)
            self._conclude(pending, answer, ruling, answer.status, record.seconds)

    def recall(
        self, pending: Pending, ruling: Ruling | None = None, status: int | None = None
    ) -> None:
        """Goes by the stored response. `ruling` and `status` take the place of its own."""
        if pending.seed == Seed.FORMER and ruling is None:
            self._complete_former(pending, Record(pending.id, pending.status or 0))
            return
        answer = _stored(pending)
        ruling = ruling or self.judge(pending.url, answer.status, answer.facts, pending.seed)
        self._conclude(pending, answer, ruling, answer.status if status is None else status, None)

    def _answer(self, pending: Pending, record: Record) -> _Answer:
        """The stored one, unless the record brings a new one, which is then saved."""
        facts = record.facts
        if facts is None or record.is_unchanged:
            stored = _stored(pending)
            if facts and record.status == 304:
                if updated := updated_facts(stored.facts, facts):
                    self.frontier.renew_response(pending.id, pending.fetched_at, updated)
                    return stored._replace(facts=updated)
            elif facts and (facts.etag or facts.last_modified or facts.header_date):
                kept = stored.facts
                kept.etag, kept.last_modified = facts.etag, facts.last_modified
                kept.header_date = facts.header_date
                self.frontier.renew_response(pending.id, self._note.progressed_at, kept)
            return stored
        if not self._follows_links and pending.status is not None:
            crawls.shelve_response(self._store, pending.id)
        if record.text and record.status == 200:
            self.frontier.save_text(pending.id, record.digest, record.text)
        elif record.text:
            keep_404_page(self._note, pending.url, record.text)
        if record.html:
            self.frontier.save_html(pending.id, facts.body_hash, record.html)
        nofollow = self._urls.ids(record.nofollow_links) if record.nofollow_links else ()
        links = self._urls.ids(record.links)
        about = record.status, self._note.progressed_at, self._options_hash, record.digest
        self.frontier.save_response(pending.id, about, facts, links, nofollow, record.audit)
        return _Answer(record.status, facts, record.digest, links, nofollow, record.text)

    def _complete_failure(self, pending: Pending, record: Record) -> None:
        """For a while, a page that cannot be reached keeps its place and its known links."""
        ruling = failure_ruling(record)
        screen = record.facts if record.status == pending.status == 200 else None
        is_old = screen and pending.options_hash != self._options_hash
        if screen and is_old and replaced.is_much_the_same(decode_facts(pending.facts), screen):
            # An earlier release took this very screen for a page, so there is none to wait for.
            self.frontier.finish(pending, ruling, record.status, record.seconds)
            return
        is_published = crawls.is_published(self._store, pending.id)
        grace = self.grace_for(pending.id, ruling.evidence)
        if grace and is_published and not self.judge.forbids_listing(pending.url):
            ruling = grace
        if grace and pending.status is not None:
            self._conclude(pending, _stored(pending), ruling, record.status, record.seconds)
        else:
            self.frontier.finish(pending, ruling, record.status, record.seconds)

    def _complete_former(self, pending: Pending, record: Record) -> None:
        if is_unreachable(record):
            status, unlinked = record.status, _UNLINKED_AND_FAILING
            ruling = self.judge.forbids_listing(pending.url)
        else:
            (status, facts, *_), unlinked = self._answer(pending, record), UNLINKED
            ruling = self.judge(pending.url, status, facts, pending.seed)
        if ruling is None or ruling.verdict is Verdict.LISTED:
            ruling = self._perhaps_linked or unlinked
        self.frontier.finish(pending, ruling, status)

    def _complete_imported(self, pending: Pending, record: Record) -> None:
        """Only its verdict is kept, so that nothing in its response bears on any other page."""
        if is_unreachable(record):
            ruling = failure_ruling(record)
        else:
            facts = record.facts or (decode_facts(pending.facts) if pending.facts else Facts())
            ruling = self.judge(pending.url, record.status, facts, pending.seed)
        ruling = _ORPHAN if ruling.verdict is Verdict.LISTED else ruling
        self.frontier.finish(pending, ruling, record.status)
        if ruling.verdict is Verdict.REDIRECTED and self._admission.site.owns(ruling.target):
            unmet = self.frontier.below(PROVISIONAL, [self._urls.id(ruling.target)])
            self.discover(unmet, Discovery(Seed.IMPORTED, 0, pending.id, pending.hops + 1))

    def grace_for(self, url_id: int, evidence: str) -> Ruling | None:
        """Notes that the URL is in trouble. None once it has been for all of the grace period."""
        now = self._note.started_at
        days = (now - crawls.failing_since(self._store, url_id, now, self._note.number)) / DAY
        if days >= self._grace_days:
            return None
        evidence = f"{evidence}; day {int(days) + 1} of {self._grace_days:g} of grace"
        return Ruling(Verdict.LISTED, evidence, Rule.GRACE)

    @cached_property
    def _perhaps_linked(self) -> Ruling | None:
        """For a published page that no link led to. Ask only once all links have been followed."""
        self.frontier.flush()
        if url := crawls.page_with_unknown_links(self._store):
            return Ruling(Verdict.LISTED, f"{url} cannot be reached and may link to it")
        return None

    def _conclude(
        self, pending: Pending, answer: _Answer, ruling: Ruling, status: int, seconds: float | None
    ) -> None:
        facts = answer.facts
        unfollowed = None
        if ruling.verdict is Verdict.SOFT_404:
            unfollowed = _BEHIND_SOFT_404
        elif self.own_pages and pending.url in self.own_pages:
            unfollowed = _BEHIND_OWN_MAP
        elif (
            facts.directives
            and not self._follows_nofollow
            and self.judge.restrictions(facts).nofollow
        ):
            unfollowed = _NOFOLLOW
        followed = self._follows_links and not unfollowed
        self.frontier.finish(pending, ruling, status, seconds, answered=True, followed=followed)

        onward = Discovery(Seed.NONE, pending.depth + 1, pending.id)
        if ruling.target or facts.redirect:
            self._follow_target(pending, ruling, facts)
        new_links = self.discover(answer.links, onward) if followed else []
        if not followed:
            self.skip(answer.links, onward, unfollowed or _NOFOLLOW)
        if answer.nofollow_links:
            self.skip(answer.nofollow_links, onward, _NOFOLLOW)
        self.traps.observe(pending, status, new_links, answer.text)

    def _follow_target(self, pending: Pending, ruling: Ruling, facts: Facts | None = None) -> None:
        if not self._follows_links and pending.seed < Seed.USER:
            return  # of a sitemap's entry, it is enough to know that it redirects
        redirect = facts.redirect.url if facts and facts.redirect else ""
        if ruling.verdict is not Verdict.CANONICALISED:
            redirect = ruling.target or redirect
        elif self._follows_links:
            self.discover(
                [self._urls.id(ruling.target)], Discovery(Seed.NONE, pending.depth + 1, pending.id)
            )
        if redirect:  # costs no click, and what a seed redirects to is as good as a seed
            target = self._urls.id(redirect)
            via = Discovery(Seed(pending.seed), pending.depth, pending.id, pending.hops + 1)
            self.discover([target], via)
            if self.is_limited:
                self.frontier.bring_closer(target, via)

    def checkpoint(self) -> None:
        self.frontier.flush()
        self._note.traps = [(trap.kind, trap.pattern, trap.advice) for trap in self.traps.traps]
        self._store.save(self._note)
        self._store.commit()


def _stored(pending: Pending) -> _Answer:
    facts, links = decode_facts(pending.facts), unpack(pending.links)
    nofollow = unpack(pending.nofollow_links) if pending.nofollow_links else ()
    return _Answer(pending.status or 0, facts, pending.digest, links, nofollow)
