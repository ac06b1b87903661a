"""Ctrl-C and SIGTERM."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from crawler.errors import Terminated
from crawler.runtime import Stop


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """A coroutine gets to tidy up first. Any other code is interrupted where it is."""
    stop = Stop()

    def handle(number: int, _frame: object) -> None:
        error = Terminated() if number == signal.SIGTERM else KeyboardInterrupt()
        stop.request(error)
        if stop.cancel is None:
            raise error

    with stop.applied(), ExitStack() as undo:
        for number in (signal.SIGINT, signal.SIGTERM):
            undo.callback(signal.signal, number, signal.signal(number, handle))
        yield
