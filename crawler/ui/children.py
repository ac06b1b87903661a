"""Waiting for a child process on the server's loop."""

import asyncio
from collections.abc import Callable
from typing import Any

from crawler.engine.workers.child import ChildProcess

_POLL_SECONDS = 0.05


async def answer_of(
    child: ChildProcess, order: object, meanwhile: Callable[[], None] = lambda: None
) -> Any:
    """The process ends with this call. `meanwhile` runs now and then, and may raise."""
    try:
        await asyncio.to_thread(child.send, order)
        while not child.poll(0):
            meanwhile()
            await asyncio.sleep(_POLL_SECONDS)
        return await asyncio.to_thread(child.receive)
    finally:
        child.close()
