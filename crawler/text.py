"""Crawled text and times in a line that a person reads."""

import re
import time

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """Crawled text, made unable to steer a terminal or to fake a line."""
    return _CONTROLS.sub("\ufffd", re.sub(r"[\t\r\n]+", " ", text))


def timestamp(seconds: float | None) -> str | None:
    """Excel takes this form for text, so it comes back from any locale as it went in."""
    return None if seconds is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
