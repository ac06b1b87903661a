"""Telling a file's kind by its content, whatever its name."""

import re
from pathlib import Path

from crawler.errors import UsageError

_HEAD_BYTES = 64 * 1024
_GZIP = b"\x1f\x8b"
_LOG_LINE = re.compile(rb'^(?:#Fields:|\{"|[^"\n]{,300} \[\d\d/\w{3}/\d{4}:)', re.MULTILINE)


def is_log(path: Path) -> bool:
    """An empty file is a log that has just been rotated."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    return not head or head.startswith(_GZIP) or _LOG_LINE.search(head) is not None


def unknown_kind(path: Path) -> UsageError:
    return UsageError(
        f"{path} is neither an access log nor an export of Search Console. Logs may be in the"
        " combined, JSON or W3C format, plain or gzipped."
    )
