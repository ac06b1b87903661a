"""Running a user's expression over many pages, in processes that can be stopped.

Nothing else stops Python's `re` on every platform. The processes also put the other cores to use.
"""

import contextlib
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import msgspec
import psutil

from crawler import runtime
from crawler.audit.facts.columns import SLOW_ADVICE
from crawler.engine.workers.child import ChildProcess, Parent
from crawler.engine.workers.crashes import ChildError
from crawler.errors import SitecombError, UsageError

Item = TypeVar("Item")
Task = TypeVar("Task")
Result = TypeVar("Result")

# Of processor time for a batch, which a sound expression gets through in a tenth of a second.
SECONDS = 5.0

_BATCH_ITEMS = 200
_BATCH_BYTES = 500_000
_MOST_PROCESSES = 4
_WATCH_SECONDS = 0.05


def map_in_processes(
    function: Callable[[Task], Result], work: Iterable[tuple[Item, Task, int]]
) -> Iterator[tuple[Item, Result]]:
    """Each item with the result of its task, in order. The number is the task's size in bytes."""
    most = min(_MOST_PROCESSES, os.cpu_count() or 1)
    busy: deque[tuple[_Process, list[Item]]] = deque()
    with contextlib.ExitStack() as stack:
        for items, tasks in _batches(work):
            done: Iterable[tuple[Item, Result]] = ()
            if len(busy) < most:
                process = stack.enter_context(contextlib.closing(_Process(function)))
            else:
                process, earlier = busy.popleft()
                done = zip(earlier, process.results(), strict=True)
            process.start(tasks)
            busy.append((process, items))
            yield from done
        for process, items in busy:
            yield from zip(items, process.results(), strict=True)


def _batches(work: Iterable[tuple[Item, Task, int]]) -> Iterator[tuple[list[Item], list[Task]]]:
    items, tasks, total = list[Item](), list[Task](), 0
    for item, task, size in work:
        items.append(item)
        tasks.append(task)
        total += size
        if len(items) == _BATCH_ITEMS or total > _BATCH_BYTES:
            yield items, tasks
            items, tasks, total = [], [], 0
    if items:
        yield items, tasks


class _Process:
    def __init__(self, function: Callable[[Any], object]) -> None:
        self._child = ChildProcess(_main)
        self._child.send(function)
        self._usage: psutil.Process | None = None

    def start(self, tasks: list[Any]) -> None:
        self._child.send(tasks)

    def results(self) -> list[Any]:
        try:
            self._usage = self._usage or psutil.Process(self._child.receive())
            self._watch(self._usage)
            results: list[Any] | None = self._child.receive()
        except (ChildError, psutil.Error) as error:
            raise SitecombError(f"Reading the stored pages failed: {error}.") from None
        if results is None:
            raise msgspec.DecodeError("a stored page is damaged")
        return results

    def close(self) -> None:
        self._child.close()

    def _watch(self, usage: psutil.Process) -> None:
        started = None
        while not self._child.poll(_WATCH_SECONDS):
            spent = sum(usage.cpu_times()[:2])
            started = spent if started is None else started
            if spent - started > SECONDS:
                raise UsageError(
                    f"The expression is too slow, and was stopped after {SECONDS:g} s on a few"
                    f" pages. {SLOW_ADVICE}"
                )


def _main(parent: Parent) -> None:
    function = parent.receive()
    runtime.tune_process()
    parent.send(os.getpid())  # on Windows, the process that was started may be only a launcher
    while True:
        tasks = parent.receive()
        try:
            parent.send([function(task) for task in tasks])
        except msgspec.DecodeError:
            parent.send(None)
