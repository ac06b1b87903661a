"""The crawl's hot path through the store: queueing URLs, lending them and saving the results.

Writes are gathered and sent in batches. The frontier is the table itself, read in the order in
which URLs were met, so memory does not grow with it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from crawler.model import Facts, Rule, Ruling, Seed, Verdict
from crawler.store.database import Store, pack
from crawler.store.urls import UrlIds

UNMET, PROVISIONAL, MET = 0, 1, 2
_ANY_SEQ = 2**62

decode_facts = msgspec.json.Decoder(Facts).decode
_encode = msgspec.json.Encoder().encode


class Discovery(NamedTuple):
    """How a URL was reached."""

    seed: Seed = Seed.NONE
    depth: int = 0
    parent: int | None = None
    hops: int = 0


class Pending(NamedTuple):
    """A queued URL, with the stored response if there is one."""

    seq: int
    id: int
    url: str
    seed: int
    depth: int
    hops: int
    found_on: str
    status: int | None
    fetched_at: int
    options_hash: int  # the `recipe` column
    digest: int
    facts: str
    links: bytes
    nofollow_links: bytes


class Frontier:
    """The queue of a crawl, and its record of which URLs it has met.

    URLs are lent in the order in which they were added. One stays queued in the file until it is
    finished, so a crawl that is killed loses none.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._sql = store.sql
        self.urls = UrlIds(store)
        self._new_visits: list[tuple[object, ...]] = []
        self._verdicts: list[tuple[object, ...]] = []
        self._responses: list[tuple[object, ...]] = []
        self._renewals: list[tuple[object, ...]] = []
        self._texts: list[tuple[int, int, bytes]] = []
        self._html: list[tuple[int, int, bytes]] = []
        self._stored: list[tuple[int, int]] = []
        self._cursor = 0
        self._wave: tuple[int, int] | None = None
        self._has_more = True
        # A byte for each URL id: whether this crawl has met it.
        self._met = bytearray(self.urls.highest + 1)
        for url_id, provisional in self._sql.execute("SELECT id, provisional FROM visits"):
            self._met[url_id] = PROVISIONAL if provisional else MET
        self.queued: int = 0
        self.rewind()

    def below(self, level: int, ids: Sequence[int]) -> list[int]:
        """Those of `ids` that this crawl has not met as far as `level`."""
        met = self._met
        if len(met) <= self.urls.highest:
            met.extend(bytes(self.urls.highest + 4096 - len(met)))
        return [url_id for url_id in ids if met[url_id] < level]

    def has_met(self, url_id: int) -> bool:
        return self._met[url_id] == MET

    def add(
        self, url_id: int, via: Discovery, ruling: Ruling | None = None, level: int = MET
    ) -> None:
        """Notes a URL as met: queued if there is no ruling. It replaces a provisional one."""
        self._met[url_id] = level
        if ruling is None:
            self._new_visits.append((url_id, *via, 0, None, "", "", None))
            self.queued += 1
            self._has_more = True
        else:
            self._new_visits.append((url_id, *via, level == PROVISIONAL, *self._columns(ruling)))

    def lend(self, count: int) -> list[Pending]:
        """The next queued URLs. They stay queued in the file until `finish`."""
        if not self._has_more:
            return []
        self.flush()
        depth, last = self._wave or (None, _ANY_SEQ)
        rows = self._sql.execute(
            """SELECT seq, v.id, u.url, seed, depth, hops, coalesce(p.url, ''), r.status,
                      fetched_at, recipe, digest, facts, links, nofollow_links
               FROM visits v CROSS JOIN urls u ON u.id = v.id
               LEFT JOIN urls p ON p.id = v.parent LEFT JOIN responses r ON r.id = v.id
               WHERE seq > ?1 AND seq <= ?2 AND verdict IS NULL AND (?3 IS NULL OR depth = ?3)
               ORDER BY seq LIMIT ?4""",
            (self._cursor, last, depth, count),
        ).fetchall()
        self._has_more = len(rows) == count
        if rows:
            self._cursor = rows[-1][0]
        return list(map(Pending._make, rows))

    def finish(
        self,
        pending: Pending,
        ruling: Ruling,
        status: int | None = None,
        seconds: float | None = None,
        *,
        answered: bool = False,
        followed: bool = False,
    ) -> None:
        self.queued -= 1
        self._verdicts.append(
            (*self._columns(ruling), status, seconds, answered, followed, pending.seq)
        )

    def mark_stored(self, pending: Pending, fetched_at: int) -> None:
        """For a URL that was finished without a request."""
        self._stored.append((fetched_at, pending.seq))

    def save_response(
        self,
        url_id: int,
        about: tuple[int, int, int, int],
        facts: Facts,
        links: Sequence[int],
        nofollow_links: Sequence[int],
        audit: bytes | None,
    ) -> None:
        """`about` is the status, the time, the options' hash and the digest."""
        document = _encode(facts).decode()
        self._responses.append(
            (url_id, *about, facts.header_date, document, pack(links), pack(nofollow_links), audit)
        )

    def renew_response(self, url_id: int, fetched_at: int, facts: Facts) -> None:
        self._renewals.append((fetched_at, facts.header_date, _encode(facts).decode(), url_id))

    def save_text(self, url_id: int, digest: int, packed: bytes) -> None:
        self._texts.append((url_id, digest, packed))

    def save_html(self, url_id: int, body_hash: int, packed: bytes) -> None:
        self._html.append((url_id, body_hash, packed))

    def overrule(self, url_id: int, ruling: Ruling) -> None:
        self._sql.execute(
            "UPDATE visits SET verdict = ?, rule = ?, evidence = ?, target = ? WHERE id = ?",
            (*self._columns(ruling), url_id),
        )

    def requeue(self, ids: Sequence[int]) -> None:
        """Only while nothing is lent."""
        self.flush()
        rows = [(url_id,) for url_id in ids]
        self._sql.executemany(
            "UPDATE visits SET verdict = NULL, status = NULL, stored_at = NULL WHERE id = ?", rows
        )
        self.rewind()

    def forget_unlinked(self) -> None:
        """Pages that were met only for lack of a link can be discovered again."""
        self.flush()
        for (url_id,) in self._sql.execute("SELECT id FROM visits WHERE seed < ?", (Seed.NONE,)):
            self._met[url_id] = UNMET
        self._sql.execute("DELETE FROM visits WHERE seed < ?", (Seed.NONE,))
        self.rewind()

    def bring_closer(self, url_id: int, via: Discovery) -> None:
        """A redirect costs no click, so it may lead to a queued URL by a shorter way."""
        self.flush()
        self._sql.execute(
            "UPDATE visits SET depth = ?1, parent = ?2 WHERE id = ?3 AND depth > ?1",
            (via.depth, via.parent, url_id),
        )

    def next_wave(self, max_urls: int | None) -> None:
        """Lends only the nearest of what is queued now. Call it while nothing is lent.

        A wave's members do not depend on the order of responses, and so neither do the limits.
        """
        self.flush()
        first = self._store.value("SELECT seq FROM visits WHERE verdict IS NULL ORDER BY seq")
        queued = "seq >= ?1 AND verdict IS NULL"
        depth = self._store.value(f"SELECT min(depth) FROM visits WHERE {queued}", first)
        if max_urls is not None:
            left = max_urls - self._store.value("SELECT count(status) FROM visits")
            self.queued -= self._sql.execute(
                f"""UPDATE visits SET verdict = ?3, rule = ?4, evidence = ?5 WHERE seq IN (
                    SELECT seq FROM visits JOIN urls USING (id) WHERE {queued} AND depth = ?2
                    ORDER BY seed DESC, key LIMIT -1 OFFSET max(0, ?6))""",
                (
                    first,
                    depth,
                    Verdict.EXCLUDED,
                    Rule.MAX_URLS,
                    f"past --max-urls {max_urls}",
                    left,
                ),
            ).rowcount
        self._wave = depth, self._store.value("SELECT max(seq) FROM visits")
        self._cursor, self._has_more = first - 1, True

    def rewind(self) -> None:
        self._cursor, self._has_more = 0, True
        self.queued = self._store.value("SELECT count(*) FROM visits WHERE verdict IS NULL")

    def flush(self) -> None:
        for statement, rows in (
            (
                """INSERT OR REPLACE INTO visits
                   (id, seed, depth, parent, hops, provisional, verdict, rule, evidence, target)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                self._new_visits,
            ),
            (
                """UPDATE visits SET verdict = ?, rule = ?, evidence = ?, target = ?, status = ?,
                   seconds = ?, answered = ?, followed = ? WHERE seq = ?""",
                self._verdicts,
            ),
            (
                "INSERT OR REPLACE INTO responses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                self._responses,
            ),
            (
                "UPDATE responses SET fetched_at = ?, header_date = ?, facts = ? WHERE id = ?",
                self._renewals,
            ),
            ("INSERT OR REPLACE INTO texts VALUES (?, ?, ?)", self._texts),
            ("INSERT OR REPLACE INTO kept_html VALUES (?, ?, ?)", self._html),
            ("UPDATE visits SET stored_at = ? WHERE seq = ?", self._stored),
        ):
            if rows:
                self._sql.executemany(statement, rows)
                rows.clear()

    def _columns(self, ruling: Ruling) -> tuple[str, str, str, int | None]:
        target = self.urls.id(ruling.target) if ruling.target else None
        return ruling.verdict, ruling.rule, ruling.evidence, target
