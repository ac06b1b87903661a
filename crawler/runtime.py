"""Running coroutines from plain code, and stopping that code from outside."""

import gc
import signal
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:  # `sitecomb --help` imports this module, and must not wait for asyncio
    import asyncio

T = TypeVar("T")

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3


class Stop:
    """Lets a signal handler or another thread end the work inside `with stop.applied()`.

    A coroutine under `run` is cancelled, so that it stops between two steps and can tidy up. The
    error is then raised by that `run`, or else by the next `run` or `raise_if_stopped`.
    """

    def __init__(self) -> None:
        self.error: BaseException | None = None
        self.cancel: Callable[[], object] | None = None  # set while no error may be raised

    @contextmanager
    def applied(self) -> Iterator[None]:
        token = _stop.set(self)
        try:
            yield
        finally:
            _stop.reset(token)

    def request(self, error: BaseException) -> None:
        """Only the first request counts, so that none cuts the tidying short."""
        if self.error is None:
            self.error = error
            if cancel := self.cancel:
                with suppress(RuntimeError):  # its loop has just closed
                    cancel()


_stop: ContextVar[Stop] = ContextVar("stop")


def raise_if_stopped() -> None:
    if error := _stop.get(Stop()).error:
        raise error


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For steps that belong together. A stop that is asked for meanwhile comes after them."""
    stop = _stop.get(Stop())
    outer, stop.cancel = stop.cancel, lambda: None
    try:
        yield
    finally:
        stop.cancel = outer
    if outer is None:
        raise_if_stopped()


def run(main: Coroutine[Any, Any, T]) -> T:
    """Runs on a loop of its own, in any thread that has none running."""
    import asyncio

    stop = _stop.get(Stop())
    try:
        with asyncio.Runner(loop_factory=new_loop) as runner:
            loop = runner.get_loop()
            task = loop.create_task(main)
            stop.cancel = lambda: loop.call_soon_threadsafe(task.cancel)
            if stop.error:
                task.cancel()
            return loop.run_until_complete(task)
    finally:
        stop.cancel = None
        raise_if_stopped()


def new_loop() -> "asyncio.AbstractEventLoop":
    import asyncio

    # To start a browser, uvloop takes over SIGCHLD, and never gives a program's handler back.
    if sys.platform != "win32" and signal.getsignal(signal.SIGCHLD) == signal.SIG_DFL:
        with suppress(ImportError):
            import uvloop

            return uvloop.new_event_loop()
    return asyncio.new_event_loop()


def tune_process() -> None:
    """For fetching and parsing. It cannot be undone, so it is only for a process that is ours."""
    import ctypes

    # Nearly all objects here die by reference count; the default would scan them again and again.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    # glibc would hand each page's tree back to the system, and fault it in again for the next.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_TRIM_THRESHOLD, 32 << 20)
        mallopt(_M_TOP_PAD, 4 << 20)
        mallopt(_M_MMAP_THRESHOLD, 4 << 20)
