"""Saying that sitecomb itself failed, so that the fault is not taken for the site's."""

import logging
import traceback

from crawler.model import Record, Rule
from crawler.version import VERSION

log = logging.getLogger(__name__)

ADVICE = (
    "Upgrade sitecomb and the packages that it uses. If that does not help, report this as a bug"
    f" in sitecomb {VERSION}."
)
_PACKAGE = __name__.partition(".")[0]
# Their messages speak of code. Any other may quote a header, a password or a page.
_QUOTABLE = (AttributeError, ImportError, NameError, TypeError)


class ChildError(Exception):
    """A child process failed. The message is already fit to show."""


class ChildGoneError(ChildError):
    """It ended without a word, as when it is killed."""


def describe_crash(error: BaseException) -> str:
    """The exception and the last line of ours that it passed, with nothing that may be secret."""
    if isinstance(error, ChildError):
        return str(error)
    text = type(error).__name__
    if isinstance(error, _QUOTABLE):
        text += ": " + str(error).partition("\n")[0][:200]
    elif isinstance(error, OSError) and error.strerror:
        text += f": {error.strerror}"
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        module = frame.f_globals.get("__name__", "")
        if module.partition(".")[0] == _PACKAGE:
            return f"{text}, in {module} line {line}"
    return text


class CrashTally:
    """Counts the pages that sitecomb failed on, to report them in one message."""

    def __init__(self) -> None:
        self._count = 0
        self._example = ""

    def add(self, url: str, record: Record) -> None:
        if record.failure and record.failure.rule is Rule.CRASH:
            self._count += 1
            self._example = self._example or f"{url} ({record.failure.detail})"

    def report(self) -> None:
        """As an error, which --quiet shows too."""
        if self._count:
            log.error(
                "sitecomb itself failed on %s %s. %s",
                "1 page," if self._count == 1 else f"{self._count:,} pages, such as",
                self._example,
                ADVICE,
            )
