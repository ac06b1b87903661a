"""The verdict on a URL that gets no request."""

import json

from crawler.engine.state import CrawlState
from crawler.model import Rule, Ruling, Seed, Verdict
from crawler.store import crawls
from crawler.store.database import Store
from crawler.store.frontier import Pending, decode_facts
from crawler.store.notes import CrawlNote

_WAITING = Ruling(
    Verdict.EXCLUDED,
    "a new URL that --budget did not reach; it waits for the next run",
    Rule.BUDGET,
)
_UNCHECKED = Ruling(Verdict.LISTED, "kept as published, as --budget did not reach it", Rule.BUDGET)
# These rest on today's robots.txt and settings, and need no new answer.
_TODAYS = frozenset({Verdict.LISTED, Verdict.BLOCKED, Verdict.EXCLUDED})


class Recall:
    """Judges a stored answer by today's rules. It moves no date and uses no grace."""

    def __init__(self, store: Store, note: CrawlNote, state: CrawlState) -> None:
        self._store, self._note, self._state = store, note, state

    def __call__(self, pending: Pending, *, is_unconfirmed: bool) -> None:
        """`is_unconfirmed` if tonight's answer was to be asked for once more."""
        state = self._state
        check = self._store.sql.execute(
            "SELECT fetched_at, failure, is_suspect FROM checks WHERE id = ?", (pending.id,)
        ).fetchone()
        fetched_at, failure, is_suspect = check or (pending.fetched_at, None, False)
        if failure and pending.seed != Seed.FORMER:
            self._repeat_failure(pending, *json.loads(failure))
        elif pending.status is None:
            state.frontier.finish(pending, self._as_published(pending) or _WAITING)
            return
        elif is_suspect or is_unconfirmed:
            facts = decode_facts(pending.facts)
            ruling = state.judge(pending.url, pending.status, facts, pending.seed)
            is_in_doubt = ruling.verdict not in _TODAYS
            state.recall(pending, self._as_published(pending) if is_in_doubt else None)
        else:
            state.recall(pending)
        state.frontier.mark_stored(pending, fetched_at)

    def _as_published(self, pending: Pending) -> Ruling | None:
        if not crawls.is_published(self._store, pending.id):
            return None
        return self._state.judge.forbids_listing(pending.url) or _UNCHECKED

    def _repeat_failure(
        self, pending: Pending, status: int, verdict: str, rule: str, evidence: str
    ) -> None:
        state, note = self._state, self._note
        ruling = Ruling(Verdict(verdict), evidence, Rule(rule))
        if ruling.verdict is Verdict.LISTED:
            ruling = state.judge.forbids_listing(pending.url) or ruling
        self._store.sql.execute(
            "UPDATE failing SET since = since + ?1, crawl = ?2 WHERE id = ?3 AND crawl != ?2",
            (note.started_at - note.previous_start, note.number, pending.id),
        )
        if pending.status is None:
            state.frontier.finish(pending, ruling, status)
        else:
            state.recall(pending, ruling, status)
