"""A site's URLs folder by folder. sources/structure.js does the same for the report's rows."""

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec import Struct

from crawler.audit.tables.note import AuditNote
from crawler.model import Verdict
from crawler.store.database import Store
from crawler.web.marks import Marks

MOST_ENTRIES = 1000  # for each order; the table has the rest
_HEALTH = ("broken", "needs-work", "healthy", "left-out", "queued")
_ALONE = {health: tuple(int(each == health) for each in _HEALTH) for health in _HEALTH}

# A subfolder, or one URL: its name within the folder, its URLs, and those of each health.
_Entry = tuple[str, int, tuple[int, ...]]


class Folder(Struct):
    """`entries` holds the first by size, and the first by trouble."""

    path: str
    health: list[int]
    entries: list[_Entry]
    size: int = 0  # its entries, with those that were dropped
    subfolders: int = 0  # likewise, and with those of one URL

    def add(self, entry: _Entry) -> None:
        self.size += 1
        self.entries.append(entry)
        if len(self.entries) > 20 * MOST_ENTRIES:
            self.trim()

    def trim(self) -> None:
        if len(self.entries) > MOST_ENTRIES:
            firsts = (sorted(self.entries, key=key)[:MOST_ENTRIES] for key in _ORDERS)
            self.entries = list(dict.fromkeys(chain(*firsts)))

    def described(self) -> dict[str, object]:
        self.trim()
        return {
            "whole": _described((self.path, sum(self.health), tuple(self.health))),
            "entries": list(map(_described, self.entries)),
            "size": self.size,
            "subfolders": self.subfolders,
        }


def _by_size(entry: _Entry) -> tuple[int, int, int, str]:
    name, count, health = entry
    return -count, -health[0], -health[1], name


def _by_trouble(entry: _Entry) -> tuple[int, int, int, str]:
    name, count, health = entry
    return -health[0], -health[1], -count, name


_ORDERS = (_by_size, _by_trouble)


def _described(entry: _Entry) -> dict[str, object]:
    name, count, health = entry
    return {"name": name, "count": count, **dict(zip(_HEALTH, health, strict=True))}


def empty_folder(path: str) -> Folder:
    return Folder(path, [0] * len(_HEALTH), [])


def paths_with_health(store: Store, audit: AuditNote, origin: str) -> Iterator[tuple[str, str]]:
    """The site's own, sorted."""
    health, verdicts = Marks(store, audit).health, {each.value: each for each in Verdict}
    rows = store.sql.execute(
        """SELECT substr(url, :origin + 1), id, verdict FROM visits CROSS JOIN urls USING (id)
           WHERE verdict != :external AND substr(url, 1, :origin + 1) = :root ORDER BY 1""",
        {"origin": len(origin), "root": f"{origin}/", "external": Verdict.EXTERNAL},
    )
    return ((path, health(url_id, verdicts[verdict])) for path, url_id, verdict in rows)


def folders(rows: Iterable[tuple[str, str]]) -> Iterator[Folder]:
    """From sorted paths with their health. It holds only the folders above the latest path."""
    trail = [empty_folder("/")]
    for path, health in rows:
        own = path[: path.partition("?")[0].rindex("/") + 1]
        while not own.startswith(trail[-1].path):
            yield _leave(trail)
        while (known := len(trail[-1].path)) < len(own):
            trail.append(empty_folder(own[: own.index("/", known) + 1]))
        trail[-1].health[_HEALTH.index(health)] += 1
        trail[-1].add((path[len(own) :], 1, _ALONE[health]))
    while len(trail) > 1:
        yield _leave(trail)
    yield trail[0]


def _leave(trail: list[Folder]) -> Folder:
    """A subfolder of one URL appears in its parent as that URL."""
    folder, parent = trail.pop(), trail[-1]
    name, count = folder.path[len(parent.path) :], sum(folder.health)
    parent.health = [a + b for a, b in zip(parent.health, folder.health, strict=True)]
    parent.subfolders += 1
    parent.add((name + folder.entries[0][0] if count == 1 else name, count, tuple(folder.health)))
    return folder
