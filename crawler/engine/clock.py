"""Keeping one run with a wrong clock from leaving its mark."""

from collections.abc import Sequence

from crawler.model import CLOCK_SKEW


def is_confirmed(now: int, last_runs: Sequence[int]) -> bool:
    """Whether an earlier run agrees that it is at least this late, so that later times are off."""
    return any(ended <= now + CLOCK_SKEW for ended in last_runs)


def trusted_time(now: int, last_runs: Sequence[int]) -> int:
    """`last_runs` holds when the last two ended. A clock that is behind both is the wrong one."""
    return now if len(last_runs) < 2 or is_confirmed(now, last_runs) else max(last_runs)
