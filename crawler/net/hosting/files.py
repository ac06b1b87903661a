"""Reading both files from a folder."""

import logging
from pathlib import Path

from crawler.net.hosting.headers import Headers
from crawler.net.hosting.redirects import Redirects
from crawler.settings.files import read_text

log = logging.getLogger(__name__)

_MAX_NAMED_LINES = 10


def read_rules(folder: Path) -> tuple[Redirects, Headers]:
    return Redirects(_text(folder / "_redirects")), Headers(_text(folder / "_headers"))


def warn_of_unreadable_lines(folder: Path) -> None:
    redirects, headers = read_rules(folder)
    for name, problems in (("_redirects", redirects.problems), ("_headers", headers.problems)):
        path = folder / name
        for number, problem in problems[:_MAX_NAMED_LINES]:
            log.warning("%s, line %d is ignored: %s.", path, number, problem)
        if more := problems[_MAX_NAMED_LINES:]:
            log.warning("%s: %d more lines are ignored, from line %d.", path, len(more), more[0][0])
        if not path.exists() and (folder / f"{name}.txt").exists():
            log.warning("%s.txt is ignored, as on the host. Rename it to %s.", path, name)


def _text(path: Path) -> str:
    return read_text(path, path.name) if path.is_file() else ""
