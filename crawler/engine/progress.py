"""The figures of a crawl under way."""

from dataclasses import dataclass


@dataclass
class Progress:
    """The loop counts here, and any thread may read. It is public: add fields, change none."""

    done: int = 0  # URLs that have their answer, those from before a break included
    queued: int = 0
    errors: int = 0
    requests: int = 0
    not_modified: int = 0
