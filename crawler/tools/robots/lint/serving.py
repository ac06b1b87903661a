"""Problems with the file as a whole: where it is, how it is served and how it was saved."""

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath

from crawler.robots.file import RobotsFile
from crawler.robots.paths import ROBOTS_PATH, path_of
from crawler.robots.status import Availability, availability
from crawler.tools.robots.lint.context import Context
from crawler.tools.robots.lint.problems import Problem, RobotsFinding, quoted

_HTML = re.compile(r"<(?:!doctype\s+html|html|head|body)\b", re.IGNORECASE)
_SIGNATURES = {
    b"{\\rtf": "rich text (RTF)",
    b"PK\x03\x04": "a ZIP archive or an office document",
    b"\xd0\xcf\x11\xe0": "an office document",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "compressed with gzip",
}


def check_location(context: Context) -> Iterator[RobotsFinding]:
    if context.url and path_of(context.url).partition("?")[0] != ROBOTS_PATH:
        yield Problem.FILE_OUTSIDE_ROOT.at(None, f"The file is at {quoted(context.url)}.")
    # A Windows path splits at either kind of slash.
    if context.path and (name := PureWindowsPath(context.path).name) != "robots.txt":
        yield Problem.FILE_NAME.at(None, f"The file is named {quoted(name)}.")


def check_status(status: int | None) -> Iterator[RobotsFinding]:
    answer = "got no answer" if status is None else f"was answered with status {status}"
    message = f"The request for robots.txt {answer}."
    if availability(status) is Availability.UNREACHABLE:
        yield Problem.FILE_UNREACHABLE.at(None, message)
    elif availability(status) is Availability.MISSING:
        yield Problem.FILE_MISSING.at(None, message)


def check_format(
    data: bytes, file: RobotsFile, content_type: str | None
) -> Iterator[RobotsFinding]:
    if kind := foreign_format(data):
        yield Problem.FILE_NOT_TEXT.at(None, f"The file is {kind}.")
    if file.encoding != "utf-8":
        yield Problem.FILE_ENCODING.at(None, f"The file is saved as {file.encoding[:6].upper()}.")
    if file.truncated:
        yield Problem.FILE_TOO_LARGE.at(len(file.lines) + 1, "The file passes 500 KiB here.")
    if line := html_start(file):
        yield Problem.FILE_IS_HTML.at(line, "This is an HTML page, not a robots.txt.")
    elif content_type and content_type.partition(";")[0].strip().lower() != "text/plain":
        yield Problem.CONTENT_TYPE.at(None, f"The file is served as {quoted(content_type)}.")


def foreign_format(data: bytes) -> str | None:
    return next((kind for start, kind in _SIGNATURES.items() if data.startswith(start)), None)


def html_start(file: RobotsFile) -> int | None:
    """Return the line where a web page begins: Cloudflare puts its block in front even of that."""
    markup = (line for line in file.lines if line.text.startswith("<"))
    return next((line.number for line in markup if _HTML.search(line.text)), None)
