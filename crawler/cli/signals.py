"""Ctrl-C and SIGTERM."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from crawler.errors import Terminated
from crawler.runtime import Stop


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """A coroutine gets to tidy up first. Any other code is interrupted where it is."""
    stop = Stop()

    def handle(error: BaseException) -> None:
        stop.request(error)
        if stop.cancel is None:
            raise error

    with stop.applied(), on_signals(handle):
        yield


@contextmanager
def on_signals(deliver: Callable[[BaseException], object]) -> Iterator[None]:
    """Each signal is delivered as the error that stands for it."""

    def handle(number: int, _frame: object) -> None:
        deliver(Terminated() if number == signal.SIGTERM else KeyboardInterrupt())

    with ExitStack() as undo:
        for number in (signal.SIGINT, signal.SIGTERM):
            undo.callback(signal.signal, number, signal.signal(number, handle))
        yield
