"""Logged times as seconds since the epoch. A bad one raises ValueError or KeyError."""

from datetime import UTC, datetime
from functools import lru_cache

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_SECONDS = {f"{second // 60:02}:{second % 60:02}": second for second in range(3600)}
_LATEST = 2**32


def local_time(text: str) -> int:
    """Such as 10/Oct/2030:13:55:36 -0700. What follows is ignored."""
    return _hour(text[:14], text[21:26]) + _SECONDS[text[15:20]]


@lru_cache(maxsize=2**14)
def _hour(text: str, zone: str) -> int:
    month = _MONTHS.index(text[3:6]) + 1
    return _iso_time(f"{text[7:11]}-{month:02}-{text[:2]}T{text[12:]}:00{zone}")


def _iso_time(text: str) -> int:
    moment = datetime.fromisoformat(text)
    return _checked((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())


@lru_cache(maxsize=2**14)
def _iso_hour(text: str, zone: str) -> int:
    return _iso_time(f"{text.replace('/', '-')}:00{zone}")


def any_time(value: str | float) -> int:
    """Also ISO 8601, in UTC unless it says otherwise, and seconds or finer units since 1970."""
    if isinstance(value, str):
        if value[4:5] in "-/":
            return _iso_hour(value[:13], value[19:].lstrip(".,0123456789")) + _SECONDS[value[14:19]]
        if "/" in value:
            return local_time(value.lstrip("["))
    number = float(value)
    while _LATEST <= number < _LATEST * 1e9:
        number /= 1000
    return _checked(number)


def _checked(seconds: float) -> int:
    if not 0 < seconds < _LATEST:
        raise ValueError(seconds)
    return int(seconds)
