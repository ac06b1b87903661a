"""What passes between the pool and its executors."""

from typing import Protocol

from msgspec import Struct

from crawler.model import Job, Record
from crawler.net.cookies import Cookie


class Order(Struct, array_like=True):
    """More jobs, and the executor's share of the site's budget from now on."""

    serial: int
    jobs: list[Job]
    slots: int  # requests at once; with none, the executor hands back what it has not begun
    interval: float  # seconds between the starts of requests
    pause: float  # seconds before the next request
    cookies: list[Cookie]  # under --keep-cookies, those that other executors were given


class Report(Struct, array_like=True):
    serial: int  # of the last order taken
    active: int  # jobs under way
    records: list[Record]
    returned: list[int]  # tickets of jobs that were not begun
    cookies: list[Cookie]


class Executor(Protocol):
    """One place where jobs run. It answers through `Pool.receive`."""

    def send(self, order: Order) -> None: ...
