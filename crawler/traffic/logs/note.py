"""The totals of all imported logs, which outlast the rows of `bot_visits`."""

from msgspec import Struct, field

from crawler.store.database import Store
from crawler.store.notes import Note


class Group(Struct, gc=False):
    """Dropped rows of one family and verdict."""

    family: str
    verdict: str
    visits: int = 0
    urls: int = 0
    last_at: int = 0


class LogsNote(Note, kw_only=True):
    stored_as = "LogsNote"

    standings: dict[str, list[int]] = field(default_factory=dict)  # visits by engine and standing
    groups: list[Group] = field(default_factory=list)  # the largest
    unsorted_visits: int = 0  # of the others


def logs_note(store: Store) -> LogsNote:
    return store.load(LogsNote) or LogsNote()
