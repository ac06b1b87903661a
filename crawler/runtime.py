"""Setting up a process that fetches and parses."""

import asyncio
import ctypes
import gc
import signal
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3


def run(main: Coroutine[Any, Any, T]) -> T:
    """Runs on uvloop where it exists.

    SIGINT and SIGTERM cancel `main`, so that it stops between two steps and can tidy up. The
    signal then goes on to its usual handler.
    """
    _keep_freed_memory()
    # Nearly all objects here die by reference count; the default would scan them again and again.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    try:
        import uvloop
    except ImportError:
        new_loop = None
    else:
        new_loop = uvloop.new_event_loop
    caught: list[int] = []
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        with asyncio.Runner(loop_factory=new_loop) as runner:
            loop = runner.get_loop()
            task = loop.create_task(main)

            def cancel(number: int, _frame: object) -> None:
                if not caught and not loop.is_closed():
                    loop.call_soon_threadsafe(task.cancel)
                caught.append(number)

            for number in handlers:
                signal.signal(number, cancel)
            return loop.run_until_complete(task)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if caught:
            signal.raise_signal(caught[0])


def _keep_freed_memory() -> None:
    """glibc would hand each page's tree back to the system, and fault it in again for the next."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_TRIM_THRESHOLD, 32 << 20)
        mallopt(_M_TOP_PAD, 4 << 20)
        mallopt(_M_MMAP_THRESHOLD, 4 << 20)
