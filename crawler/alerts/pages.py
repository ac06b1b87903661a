"""Finding the pages that have newly got into trouble together, and those that are out of it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from crawler.alerts.sections import Tally, struck_sections
from crawler.alerts.silence import Silence
from crawler.alerts.troubles import Trouble, behind_noindex, is_moved, trouble_of
from crawler.model import DAY, ChangeKind, Rule, Seed, Verdict
from crawler.settings.tracking import AlertKind, Tracking
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.store.results import Visit, visits_where
from crawler.timeline.fields import Field
from crawler.timeline.recording import IS_FRESH, IS_SEEN, OF_THE_SITE
from crawler.urls.identity import identity, split_origin
from crawler.urls.sections import sections_of

_TURNOVER_DAYS = 28
_LOST = {Field.TITLE: AlertKind.TITLE_LOST, Field.CANONICAL: AlertKind.CANONICAL_LOST}
_NEED_NO_REQUEST = (AlertKind.BLOCKED, AlertKind.UNLINKED)
_OF_VISITS = (
    *(AlertKind.NOINDEX, AlertKind.BLOCKED, AlertKind.CANONICALISED, AlertKind.BROKEN),
    *(AlertKind.UNLINKED, AlertKind.START_PAGE, AlertKind.LOGIN, AlertKind.REDIRECTED),
)
_IS_FINE = f"v.verdict = '{Verdict.LISTED}' AND v.rule != '{Rule.GRACE}'"
# A key lies in the section whose address is the second parameter.
_IS_INSIDE = "key >= ?2 AND key < ?2 || char(1114111)"


def note_recoveries(store: Store, crawl: CrawlNote) -> None:
    """A page that this run did not look at stays as it was, unless its stored facts are sound.

    Under --budget they are once its link is back, or the run that saw the trouble is undone.
    """
    for kind in _OF_VISITS:
        visits = visits_where(
            store,
            f"""u.key IN (SELECT subject FROM alerted WHERE kind = ?)
                AND ({IS_SEEN}
                     OR v.rule IN ('{Rule.PATTERN}', '{Rule.NOT_INCLUDED}', '{Rule.OMITTED}')
                     OR v.stored_at NOT NULL AND {_IS_FINE})""",
            kind,
        )
        store.sql.executemany(
            "UPDATE alerted SET is_over = ? WHERE kind = ? AND subject = ?",
            ((_has_recovered(visit, kind), kind, identity(visit.url)) for visit in visits),
        )
    for field, kind in _LOST.items():
        store.sql.execute(
            """UPDATE alerted SET is_over = 1 WHERE kind = ? AND subject IN (
               SELECT key FROM timeline CROSS JOIN urls USING (id)
               WHERE crawl = ? AND field = ? AND new NOT NULL)""",
            (kind, crawl.number, field),
        )


def _has_recovered(visit: Visit, kind: AlertKind) -> bool:
    trouble = trouble_of(visit)
    if trouble and trouble.kind is AlertKind.REDIRECTED and kind is not AlertKind.REDIRECTED:
        return is_moved(visit)
    return trouble is None or (trouble.is_deleted and trouble.kind is not kind)


class NewTroubles:
    """Adds to `alerted` the pages that were listed until `listed_at`, and now share a trouble."""

    def __init__(
        self, store: Store, crawl: CrawlNote, tracking: Tracking, silence: Silence, listed_at: int
    ) -> None:
        self._store, self._sql = store, store.sql
        self._crawl = crawl
        self._tracking = tracking
        self._silence = silence
        self._origin = split_origin(crawl.site)[0]
        # The history has taken this crawl in by now, unless it was held back.
        self._was_listed = f"""EXISTS (SELECT 1 FROM history h WHERE h.id = v.id
            AND coalesce(dropped_at >= {min(listed_at + 1, crawl.started_at)}, 1))
            AND (SELECT kind FROM changes WHERE id = v.id) IS NOT '{ChangeKind.ADDED}'"""

    def run(self) -> None:
        self._sql.execute(
            """CREATE TEMP TABLE hits (kind, section, key, id, cause, is_unlinked, is_deleted,
               PRIMARY KEY (kind, section, key)) WITHOUT ROWID"""
        )
        self._sql.executemany(
            "INSERT OR IGNORE INTO hits VALUES (?, ?, ?, ?, ?, ?, ?)", self._hits()
        )
        # Pages that each redirect to an address of their own have moved.
        self._sql.execute(
            """DELETE FROM hits WHERE kind = ?1 AND cause NOT IN (SELECT cause FROM hits
               WHERE kind = ?1 AND section = '/' GROUP BY cause HAVING count(*) >= ?2)""",
            (AlertKind.REDIRECTED, max(2, self._tracking.alert_min_pages)),
        )
        for kind, tallies in self._tallies().items():
            for section in struck_sections(tallies, self._tracking):
                self._alert(kind, section)
        self._sql.execute("DROP TABLE hits")
        self._check_start_page()

    def _hits(self) -> Iterator[tuple[object, ...]]:
        """One for each trouble and each section around its page."""
        for visit, (kind, cause, is_deleted) in self._troubles():
            key = identity(visit.url)
            if not self._silence.covers(kind, key) and not self._is_alerted(key, kind):
                for section in sections_of(key):
                    yield kind, section, key, visit.id, cause, visit.seed is Seed.FORMER, is_deleted

    def _troubles(self) -> Iterator[tuple[Visit, Trouble]]:
        condition = f"NOT ({_IS_FINE}) AND {self._was_listed} AND {IS_SEEN}"
        for visit in visits_where(self._store, condition):
            if visit.url.startswith(f"{self._origin}/") and (trouble := trouble_of(visit)):
                if visit.ruling and visit.ruling.rule is Rule.NOFOLLOW:
                    parent = next(visits_where(self._store, "v.id = ?", visit.parent), None)
                    trouble = behind_noindex(parent) or trouble
                yield visit, trouble
        for field, kind in _LOST.items():
            yield from self._losses(field, kind)

    def _losses(self, field: Field, kind: AlertKind) -> Iterator[tuple[Visit, Trouble]]:
        """One title in place of many that differed is as bad as none."""
        changes = f"FROM timeline WHERE crawl = {self._crawl.number} AND field = '{field}'"
        shared = self._sql.execute(
            f"""SELECT new {changes} AND new NOT NULL AND field = '{Field.TITLE}'
                GROUP BY new HAVING count(DISTINCT old) >= ? ORDER BY count(*) DESC LIMIT 10""",
            (max(2, self._tracking.alert_min_pages),),
        )
        for (value,) in [(None,), *shared]:
            trouble = Trouble(kind, f'they all say "{value}"' if value else "")
            # A page that is listed again has lost what was wrong with it.
            condition = f"""v.id IN (SELECT id {changes} AND new IS ?) AND {_IS_FINE}
                AND NOT EXISTS (SELECT 1 FROM timeline WHERE crawl = {self._crawl.number}
                                AND id = v.id AND field = '{Field.VERDICT}')"""
            for visit in visits_where(self._store, f"{condition} AND {self._was_listed}", value):
                yield visit, trouble

    def _is_alerted(self, key: str, kind: str) -> bool:
        query = "SELECT 1 FROM alerted WHERE kind = ? AND subject = ? AND NOT is_over"
        return bool(self._store.value(query, kind, key))

    def _tallies(self) -> dict[str, dict[str, Tally]]:
        tallies: dict[str, dict[str, Tally]] = defaultdict(dict)
        least = self._tracking.alert_min_pages
        for kind, section, hit, unlinked, deleted, missing in self._sql.execute(
            """SELECT kind, section, count(*), sum(is_unlinked), sum(is_deleted),
                      sum(cause GLOB 'HTTP 404*' OR cause GLOB 'HTTP 410*')
               FROM hits GROUP BY 1, 2 HAVING count(*) >= ?""",
            (least,),
        ).fetchall():
            excused = unlinked and min(unlinked, self._count_replacements(kind, section, hit))
            if deleted == hit and hit < 2 * least:  # tidied away, links and all
                excused = hit
            pages, fresh = self._count_pages(kind, section)
            judged = pages if kind in _NEED_NO_REQUEST else fresh
            if kind == AlertKind.BROKEN and self._is_budgeted:
                usual = self._count_dropped_lately(section) * judged // (2 * pages)
                excused = max(excused, min(missing, usual))
            tallies[kind][section] = Tally(judged, hit, excused, pages - judged)
        return tallies

    def _count_pages(self, kind: str, section: str) -> tuple[int, int]:
        """Those that could have got into this trouble, and those of them that were asked for."""
        counts: tuple[int, int] = self._sql.execute(
            f"""SELECT count(*), sum({IS_FRESH}) FROM urls CROSS JOIN visits v USING (id)
                WHERE {_IS_INSIDE} AND {self._was_listed} AND {OF_THE_SITE} AND NOT EXISTS (
                    SELECT 1 FROM alerted WHERE kind = ?1 AND subject = key AND NOT is_over)""",
            (kind, self._origin + section),
        ).fetchone()
        return counts

    def _count_replacements(self, kind: str, section: str, hit: int) -> int:
        """New pages beside those that have gone, but for the same pages at new addresses.

        Those that came before the loss count as far as the section has kept its size, since a
        budget finds a page gone long after its replacement came.
        """
        around = re.sub(r"(?<=/)([\d-]+/)+$", "", section)  # May's news gives way to June's
        hits = "hits WHERE hits.kind = ?1 AND section = ?3"
        title = "(SELECT json_extract(head, '$[0]') FROM last_seen s WHERE s.id = {}.id)"
        in_grace_since = f"""(SELECT min(since) FROM failing WHERE since < {self._crawl.started_at}
                              AND id IN (SELECT id FROM {hits} AND is_unlinked))"""
        at_once, lately, moved, before, now = self._sql.execute(
            f"""SELECT total(is_added), total(is_sound AND is_recent),
                       count(DISTINCT title) FILTER (WHERE is_sound AND is_recent
                           AND title IN (SELECT {title.format("hits")} FROM {hits})),
                       total(was_there), total(is_sound)
                FROM (SELECT {title.format("urls")} AS title,
                             kind = ?5 OR first_seen >= {in_grace_since} AS is_added,
                             kind = ?5 OR first_seen >= ?4 AS is_recent,
                             first_seen < ?4 AND coalesce(dropped_at >= ?4, 1) AS was_there,
                             {_IS_FINE} AS is_sound
                      FROM urls LEFT JOIN visits v USING (id) LEFT JOIN changes USING (id)
                      LEFT JOIN history USING (id) WHERE {_IS_INSIDE})""",
            (kind, self._origin + around, section, self._recent_since, ChangeKind.ADDED),
        ).fetchone()
        return max(0, int(max(at_once, min(lately, hit - (before - now))) - moved))

    def _count_dropped_lately(self, section: str) -> int:
        """A stored list page may still link to two weeks' turnover, which is half as many."""
        query = f"""SELECT count(*) FROM urls CROSS JOIN history USING (id) WHERE {_IS_INSIDE}
                    AND dropped_at >= ?1 AND dropped_at < {self._crawl.started_at}"""
        return int(self._store.value(query, self._recent_since, self._origin + section))

    @cached_property
    def _is_budgeted(self) -> bool:
        return bool(self._store.value("SELECT 1 FROM visits WHERE stored_at NOT NULL"))

    @cached_property
    def _recent_since(self) -> int:
        """What the first crawl found was not new."""
        first = self._store.value("SELECT min(first_seen) FROM history") or 0
        return max(first + 1, self._crawl.started_at - _TURNOVER_DAYS * DAY)

    def _alert(self, kind: str, section: str) -> None:
        """More of a trouble that has been told of is no news."""
        told = self._store.value(
            """SELECT section FROM alerted WHERE kind = ?1 AND instr(?3, section) = 1
               AND subject >= ?2 AND subject < ?2 || char(1114111)""",
            *(kind, self._origin + section, section),
        )
        self._sql.execute(
            """INSERT OR REPLACE INTO alerted SELECT kind, key, ?, cause, 0 FROM hits
               WHERE kind = ? AND section = ?""",
            (told or section, kind, section),
        )

    def _check_start_page(self) -> None:
        """It need not have been listed: it may have led to the page that was."""
        kind = AlertKind.START_PAGE
        has_changed = f"""EXISTS (SELECT 1 FROM timeline WHERE crawl = {self._crawl.number}
            AND id = v.id AND field = '{Field.VERDICT}' AND old = '{Verdict.REDIRECTED}')"""
        condition = f"seed = {Seed.START} AND ({self._was_listed} OR {has_changed}) AND {IS_SEEN}"
        for visit in list(visits_where(self._store, condition)):
            key, trouble = identity(visit.url), trouble_of(visit)
            if not trouble or _has_recovered(visit, kind) or self._silence.covers(kind, key):
                continue
            if not self._is_alerted(key, trouble.kind):  # along with the whole site
                cause = f"{trouble.kind}: {trouble.cause}"
                row = kind, key, split_origin(key)[1], cause
                self._sql.execute("INSERT OR REPLACE INTO alerted VALUES (?, ?, ?, ?, 0)", row)
