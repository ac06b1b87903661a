"""Counting the requests that the site receives, and refusing those past a limit."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from crawler.model import Failure, Rule

Request = TypeVar("Request")
Answer = TypeVar("Answer")

SPENT = Failure(Rule.BUDGET, "--budget leaves no request for it")


class SpentError(Exception):
    """Carries a refusal out of aiohttp."""


@dataclass
class Meter:
    limit: int
    used: int = 0
    has_refused: bool = False

    @property
    def left(self) -> int:
        return max(0, self.limit - self.used)

    async def count(self, request: Request, send: Callable[[Request], Awaitable[Answer]]) -> Answer:
        """An aiohttp middleware, which also sees the second try on a connection that was closed."""
        if not self.left:
            self.has_refused = True
            raise SpentError
        self.used += 1
        return await send(request)


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)
current_meter = _meter.get


@contextmanager
def metered(meter: Meter | None) -> Iterator[None]:
    """Applies to every fetcher of the site in the block, and in the tasks that it starts."""
    token = _meter.set(meter)
    try:
        yield
    finally:
        _meter.reset(token)


def is_spent() -> bool:
    meter = _meter.get()
    return meter is not None and not meter.left
