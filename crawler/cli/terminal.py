"""Printing. Results go to standard output, and everything else to standard error."""

import io
import logging
import os
import re
import sys
from collections.abc import Iterable, Mapping
from typing import TextIO

from crawler.text import counted as counted
from crawler.text import plain as plain

_STYLES = {"bold": "1", "dim": "2", "red": "1;31", "green": "1;32", "yellow": "1;33", "cyan": "36"}
_CLEAR_LINE = "\r\x1b[K"


def prepare_streams() -> None:
    """A character that the terminal's encoding lacks must not end the run."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def discard_output() -> None:
    """For standard output that cannot be written, which Python would try again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def styled(text: str, style: str, stream: TextIO | None = None) -> str:
    if os.environ.get("NO_COLOR") or not is_terminal(stream or sys.stdout):
        return text
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


def unstyled(text: str) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def print_json(document: object) -> None:
    import json

    import msgspec

    print(json.dumps(msgspec.to_builtins(document), indent=2))


def print_json_lists(about: Mapping[str, object], lists: Mapping[str, Iterable[object]]) -> None:
    """Streamed, as a list may hold every URL."""
    import json

    print(json.dumps(about).removesuffix("}"), end="")
    for key, items in lists.items():
        print(f',\n"{key}": [', end="")
        for count, item in enumerate(items):
            print(f"{',' if count else ''}\n  {json.dumps(item)}", end="")
        print("]", end="")
    print("}")


def note(text: str, label: str = "", style: str = "dim") -> None:
    """One message on standard error, in place of any progress line."""
    start = _CLEAR_LINE if is_terminal(sys.stderr) else ""
    label = f"{styled(f'{label}:', style, sys.stderr)} " if label else ""
    sys.stderr.write(f"{start}{label}{plain(text)}\n")


def complain(text: str) -> None:
    note(text, "error", "red")


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.ERROR:
            complain(record.getMessage())
        else:
            note(record.getMessage(), "warning" if record.levelno > logging.INFO else "", "yellow")


_messages = _Messages()


def show_messages(*, only_errors: bool = False) -> None:
    """Prints what the other packages log."""
    _messages.setLevel(logging.ERROR if only_errors else logging.INFO)
    logger = logging.getLogger("crawler")
    logger.setLevel(logging.INFO)
    logger.addHandler(_messages)
    logging.getLogger().addHandler(logging.NullHandler())  # libraries' chatter is not for users
