"""The figures of a crawl under way."""

from dataclasses import dataclass


@dataclass(frozen=True)
class QueuedFamily:
    """URLs of one shape that fill the queue, and lead to more of their kind."""

    pattern: str
    queued: int  # an estimate
    flag: str  # leaves them out; quoted for the shell


@dataclass
class Progress:
    """The loop counts here, and any thread may read. It is public: add fields, change none."""

    done: int = 0  # URLs that have their answer, those from before a break included
    queued: int = 0
    errors: int = 0
    requests: int = 0
    not_modified: int = 0
    families: tuple[QueuedFamily, ...] = ()
