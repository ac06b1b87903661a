import asyncio
import signal
import subprocess

import pytest

from crawler import runtime
from tests.support.command import wait_until


def test_a_stop_lets_the_coroutine_tidy_up_and_keeps_later_ones_from_starting():
    stop, steps = runtime.Stop(), []

    async def work():
        try:
            stop.request(LookupError())
            await asyncio.sleep(30)
        finally:
            stop.request(KeyError())
            await asyncio.sleep(0.01)
            steps.append("tidied")

    with stop.applied():
        for _ in range(2):
            with pytest.raises(LookupError) as caught:
                runtime.run(work())
            assert caught.type is LookupError
    assert steps == ["tidied"]


def test_a_programs_handler_for_its_children_outlives_ours():
    async def start_a_child():
        await (await asyncio.create_subprocess_exec("true")).wait()

    heard = []
    before = signal.signal(signal.SIGCHLD, lambda *_: heard.append(True))
    try:
        runtime.run(start_a_child())
        heard.clear()
        subprocess.call("true")
        wait_until(lambda: heard, 10)
    finally:
        signal.signal(signal.SIGCHLD, before)
