"""Which answers may be passing faults, and when to ask again."""

from crawler.model import Record, Rule

REFUSALS = frozenset({429, 503})
MAX_PAUSE = 120.0
_RETRIED_STATUSES = frozenset({408, 425, 429, *range(500, 600)}) - {501, 505}
# Faults that repeat for certain, or are slow to find out again, get fewer tries.
_MOST_RETRIES = {
    Rule.TOO_LARGE: 0,
    Rule.PRIVATE: 0,
    Rule.BUDGET: 0,
    Rule.TLS: 1,
    Rule.CRASH: 1,
    Rule.RENDER: 1,
    Rule.MALFORMED: 1,
    Rule.CHALLENGE: 1,
    Rule.ERROR_PAGE: 1,
    Rule.DNS: 2,
    Rule.TIMEOUT: 3,
}


def is_unreachable(record: Record) -> bool:
    """Whether the answer says nothing about the page itself, only about the way to it."""
    return (
        record.failure is not None or record.status in (403, 408, 425, 429) or record.status >= 500
    )


def retry_delay(record: Record, earlier_retries: int, retries: int) -> float | None:
    """Seconds until the next try, or None if this answer stands."""
    if record.failure:
        retries = min(retries, _MOST_RETRIES.get(record.failure.rule, retries))
    elif record.status not in _RETRIED_STATUSES:
        return None
    if earlier_retries >= retries or (record.retry_after or 0) > MAX_PAUSE:
        return None
    first = 1.0 if record.status == 429 and record.retry_after is None else 0.25
    return max(min(first * 2.0**earlier_retries, 30.0), record.retry_after or 0)
