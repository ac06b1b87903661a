"""A worker process: its config and orders come on standard input, reports go to standard output."""

import asyncio
import ctypes
import os
import pickle
import signal
import sys
import threading
from typing import BinaryIO

from msgspec import msgpack

from crawler import runtime
from crawler.engine.workers.executor import AsyncExecutor
from crawler.engine.workers.messages import Order
from crawler.engine.workers.pipe import HEADER, HEARTBEAT_SECONDS, frame
from crawler.engine.workers.worker import Worker, WorkerConfig

_PR_SET_PDEATHSIG = 1


def _read(pipe: BinaryIO) -> bytes:
    """The next message. The end of the pipe means that the parent is gone, so this process ends."""
    header = pipe.read(HEADER.size)
    if len(header) == HEADER.size:
        (size,) = HEADER.unpack(header)
        if len(message := pipe.read(size)) == size:
            return message
    os._exit(0)


def _write(message: bytes) -> None:
    try:
        sys.stdout.buffer.write(frame(message))
        sys.stdout.buffer.flush()
    except OSError:
        os._exit(0)


async def _serve(config: WorkerConfig) -> None:
    loop = asyncio.get_running_loop()
    encode, decode = msgpack.Encoder().encode, msgpack.Decoder(Order).decode
    executor = AsyncExecutor(Worker(config), lambda report: _write(encode(report)))

    def listen() -> None:
        while True:
            loop.call_soon_threadsafe(executor.send, decode(_read(sys.stdin.buffer)))

    threading.Thread(target=listen, daemon=True).start()
    while True:
        _write(b"")
        await asyncio.sleep(HEARTBEAT_SECONDS)


def main() -> None:
    if sys.platform == "linux":  # reaches even a worker that is stuck in C code
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    runtime.run(_serve(pickle.loads(_read(sys.stdin.buffer))))
