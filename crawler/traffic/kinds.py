"""Telling a file's kind by its content, whatever its name."""

import re
from pathlib import Path

from crawler.errors import UsageError
from crawler.traffic.logs.lines import LogFile

_STARTS_AS_LOG = re.compile(r'#Fields:|\{ ?"|[^"]{,300} \[\d\d/\w{3}/\d{4}:').match


def is_log(path: Path) -> bool:
    """An empty file is a log that has just been rotated. A pipe cannot be looked into first."""
    if path.is_fifo():
        return True
    lines = next(LogFile(path).blocks(), [])
    return not any(lines) or any(map(_STARTS_AS_LOG, lines))


def unknown_kind(path: Path) -> UsageError:
    return UsageError(
        f"{path} is neither an access log nor an export of Search Console. Logs may be in the"
        " combined, JSON or W3C format, plain or gzipped."
    )
