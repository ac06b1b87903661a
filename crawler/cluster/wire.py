"""What a task carries to a worker, and what it brings back."""

import pickle
from io import BytesIO

from msgspec import Struct, msgpack

from crawler.engine.workers.messages import Order, Report
from crawler.engine.workers.worker import WorkerConfig

# A worker that gets no task for this long takes the command for gone, and stops fetching.
LEASE_SECONDS = 10.0


class Open(Struct, tag=True, array_like=True):
    service: str
    config: bytes
    certificates: bytes | None  # what --ca-file holds, since the worker may not have the file
    lease: float = LEASE_SECONDS


class Batch(Struct, tag=True, array_like=True):
    service: str
    number: int  # counts up from 1, which gives away a task that is run twice
    order: Order | None


class Close(Struct, tag=True, array_like=True):
    service: str


class Reply(Struct, array_like=True):
    report: Report | None = None
    problem: str = ""


Call = Open | Batch | Close


def opening(service: str, config: WorkerConfig) -> Open:
    ca_file = None if config.network.insecure else config.network.ca_file
    return Open(service, pickle.dumps(config), ca_file.read_bytes() if ca_file else None)


def seal(message: Call | Reply) -> BytesIO:
    """Dask may log a task's arguments. These print as no more than `<BytesIO>`."""
    return BytesIO(msgpack.encode(message))


def join_orders(first: Order | None, then: Order) -> Order:
    if first is None:
        return then
    jobs, cookies = first.jobs + then.jobs, first.cookies + then.cookies
    pause = max(first.pause, then.pause)
    return Order(then.serial, jobs, then.slots, then.interval, pause, cookies)
