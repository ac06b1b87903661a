"""Which pages are most worth a request. Ages are counted in runs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from crawler.model import DAY, Rule, Verdict
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.store.results import FETCHED
from crawler.urls.identity import split_origin

_LEAST_PROMISE = 0.2
_AGEING = 0.1  # so that lists take turns where there are too many to ask them all
_LATELY = 30 * DAY
_FEWEST_DROPS = 3  # that make a folder suspect
_STORED = "visits CROSS JOIN checks USING (id) WHERE stored_at NOT NULL"


def _shuffled(number: str) -> str:
    """Spreads a night's pages over the site, and in the same way each time."""
    return f"(({number} % 2147483647) * 1327217885 % 2147483647)"


class Choices:
    """Each method returns ids, the best first. All but the first three go by tonight's walk."""

    def __init__(self, store: Store, note: CrawlNote) -> None:
        self._store, self._note = store, note

    def _ids(self, query: str, *parameters: object) -> list[int]:
        return [row[0] for row in self._store.sql.execute(query, parameters)]

    def known(self) -> Iterator[int]:
        return (row[0] for row in self._store.sql.execute("SELECT id FROM checks"))

    def revealing(self, count: int) -> list[int]:
        return self._ids(
            """SELECT id FROM checks WHERE promise + finds >= ?1
               ORDER BY (promise + finds) * (1 + ?2 * (?3 - crawl)) DESC, id LIMIT ?4""",
            *(_LEAST_PROMISE, _AGEING, self._note.number, count),
        )

    def suspect(self, count: int) -> list[int]:
        query = "SELECT id FROM checks WHERE is_suspect ORDER BY promise DESC, id LIMIT ?"
        return self._ids(query, count)

    def just_unlinked(self, count: int) -> list[int]:
        """A page that has left its list may have been deleted."""
        query = f"SELECT id FROM {_STORED} AND unlinked_in >= crawl ORDER BY crawl, id LIMIT ?"
        return self._ids(query, count)

    def failing(self, count: int) -> list[int]:
        query = f"SELECT id FROM {_STORED} AND rule = ? ORDER BY crawl, id LIMIT ?"
        return self._ids(query, Rule.GRACE, count)

    def changing(self, count: int) -> list[int]:
        """Not the later pages of lists, all of which change with any entry."""
        return self._ids(
            f"""SELECT id FROM {_STORED} AND edits * (? - crawl) >= 1 AND series IS NULL
                ORDER BY edits DESC, crawl, id LIMIT ?""",
            *(self._note.number, count),
        )

    def longest_unchecked(self, count: int, longest_series: int) -> list[int]:
        """A paged list is read in one night, or an entry could slip between two of its pages."""
        return self._ids(
            f"""SELECT id FROM visits CROSS JOIN checks USING (id) LEFT JOIN (
                    SELECT series AS list, min(crawl) AS oldest FROM {_STORED} AND series NOT NULL
                    GROUP BY 1 HAVING count(*) <= ?) ON list = series
                WHERE stored_at NOT NULL
                ORDER BY coalesce(oldest, crawl), {_shuffled("coalesce(list, id)")}, crawl, id
                LIMIT ?""",
            *(longest_series, count),
        )

    def troubled(self, count: int, verdict: str | None = None) -> dict[int, str]:
        """Pages that fail or were dropped lately, with their verdicts: one of each batch first."""
        rows = self._store.sql.execute(
            f"""SELECT id, verdict FROM visits CROSS JOIN history USING (id)
                WHERE stored_at NOT NULL AND verdict = coalesce(?1, verdict)
                AND (rule = ?2 OR dropped_at > ?3 AND verdict != ?4)
                ORDER BY row_number() OVER (PARTITION BY verdict, dropped_at
                                            ORDER BY stored_at, {_shuffled("id")}),
                         dropped_at DESC LIMIT ?5""",
            (verdict, Rule.GRACE, self._note.started_at - _LATELY, Verdict.LISTED, count),
        )
        return dict(rows)

    def recovered(self, troubled: Mapping[int, str]) -> Counter[str]:
        query = f"SELECT 1 FROM visits WHERE id = ? AND {FETCHED} AND verdict = ? AND rule != ?"
        return Counter(
            verdict
            for url_id, verdict in troubled.items()
            if self._store.value(query, url_id, Verdict.LISTED, Rule.GRACE)
        )

    def beside_drops(self, count: int) -> list[int]:
        """The rest of each folder in which most of tonight's sample has left the sitemap."""
        rows = self._store.sql.execute(
            f"""SELECT key, verdict != ? FROM checks CROSS JOIN visits USING (id)
                CROSS JOIN history USING (id) CROSS JOIN urls USING (id)
                WHERE is_sampled AND {FETCHED} AND dropped_at IS NULL""",
            (Verdict.LISTED,),
        )
        ids: list[int] = []
        for folder in stricken_folders(rows.fetchall()):
            ids += self._ids(
                """SELECT id FROM urls CROSS JOIN visits USING (id)
                   WHERE key >= ?1 AND key < ?1 || char(0x10ffff) AND stored_at NOT NULL
                   AND verdict = ?2 ORDER BY stored_at, id LIMIT ?3""",
                *(folder, Verdict.LISTED, count - len(ids)),
            )
        return ids

    def waiting(self, count: int) -> list[int]:
        query = "SELECT id FROM visits WHERE rule = ? AND status IS NULL ORDER BY seq LIMIT ?"
        return self._ids(query, Rule.BUDGET, count)


def stricken_folders(pages: Sequence[tuple[str, bool]]) -> list[str]:
    """`pages` are URLs, and whether each was dropped. No folder is within another."""
    dropped = Counter(folder for url, is_dropped in pages if is_dropped for folder in _folders(url))
    seen = Counter(folder for url, _ in pages for folder in _folders(url) if folder in dropped)
    found: list[str] = []
    for folder in sorted(dropped):
        is_stricken = dropped[folder] >= max(_FEWEST_DROPS, seen[folder] / 2)
        if is_stricken and not (found and folder.startswith(found[-1])):
            found.append(folder)
    return found


def _folders(url: str) -> Iterator[str]:
    """Below the root, whose pages have their turns anyway."""
    folder, path = split_origin(url.partition("?")[0])
    folder += "/"
    for segment in path.split("/")[1:-1]:
        folder += f"{segment}/"
        yield folder
