"""A check's rows in a scratch database, so that a list of any length takes little memory."""

import sqlite3
from collections.abc import Iterable, Iterator

import msgspec

from crawler.errors import SitecombError
from crawler.redirects.check.model import Followed
from crawler.redirects.maps.reader import MapRow
from crawler.urls.identity import split_origin

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Followed).decode


class Ledger:
    """The whole list is read before any request, as its last row may name another host."""

    def __init__(self) -> None:
        self.count = 0
        self._has_targets = False
        self.origins: dict[str, None] = {}  # in the order of the list
        self._sql = sqlite3.connect("")  # a temporary file, which goes with the connection
        self._sql.executescript(
            """CREATE TABLE listed (old TEXT, new TEXT, line INTEGER, is_whole INTEGER);
               CREATE TABLE followed (
                   place INTEGER PRIMARY KEY, old TEXT, landing TEXT, is_meant INTEGER, row BLOB
               );"""
        )

    def __enter__(self) -> "Ledger":
        return self

    def __exit__(self, _kind: object, error: object, _traceback: object) -> None:
        self._sql.close()
        if isinstance(error, sqlite3.OperationalError):
            raise SitecombError(
                f"Cannot keep the results in a temporary file: {error}. Free some space, or set"
                " TMPDIR."
            ) from None

    def take(self, rows: Iterable[MapRow]) -> None:
        for row in rows:
            old, new = _requested(row.old), row.new and _requested(row.new)
            self.origins |= {split_origin(url)[0]: None for url in (old, new) if url}
            self._sql.execute(
                "INSERT INTO listed VALUES (?, ?, ?, ?)", (old, new, row.line, row.is_whole)
            )
            self.count += 1
            self._has_targets |= bool(new)

    def listed(self) -> Iterator[tuple[int, MapRow]]:
        query = "SELECT rowid, old, new, line, is_whole FROM listed ORDER BY rowid"
        for place, old, new, line, is_whole in self._sql.execute(query):
            # A column that nobody has filled in does not say that no page needs a redirect.
            yield place, MapRow(old, new if self._has_targets else None, line, bool(is_whole))

    def save(self, place: int, row: Followed, landing: str | None, is_meant: bool) -> None:
        """`landing` is the page that it was redirected to, if that could be a catch-all."""
        values = place, row.old, landing, is_meant, _encode(row)
        self._sql.execute("INSERT INTO followed VALUES (?, ?, ?, ?, ?)", values)

    def crowded(self, least: int) -> Iterator[tuple[str, int, int]]:
        """Landings, with how many old URLs end there, and how many of those are meant to."""
        return self._sql.execute(
            """SELECT landing, count(DISTINCT old) AS many, count(DISTINCT iif(is_meant, old, NULL))
               FROM followed WHERE landing NOT NULL GROUP BY landing HAVING many >= ?""",
            (least,),
        )

    def followed(self) -> Iterator[tuple[Followed, str | None, bool]]:
        query = "SELECT row, landing, is_meant FROM followed ORDER BY place"
        for row, landing, is_meant in self._sql.execute(query):
            yield _decode(row), landing, bool(is_meant)


def _requested(url: str) -> str:
    """Without fragment and password. The query stays whole, as a server's rule may match on it."""
    origin, target = split_origin(url.partition("#")[0])
    scheme, _, host = origin.partition("//")
    return f"{scheme}//{host.rpartition('@')[2]}{target}"
