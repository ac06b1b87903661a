"""Checking and using --notify URLs, with Apprise.

It works in a process of its own, which can be killed when a receiver hangs, and whose log, where
a URL could show, goes nowhere. A crawl does not carry its memory either.
"""

import importlib.util
import re
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from crawler import runtime
from crawler.engine.workers.child import ChildProcess, Parent
from crawler.engine.workers.crashes import ChildError
from crawler.errors import MissingExtraError, UsageError
from crawler.notices.message import Message

if TYPE_CHECKING:
    from apprise import Apprise

_START_SECONDS = 60
_NOT_INSTALLED, _BAD_URL = "Apprise is not installed", "the URL is not valid"
MISUSES = _NOT_INSTALLED, _BAD_URL  # the problems that `check_urls` reports
_EXAMPLES = (
    "Write it as Apprise does, such as mailtos://user:password@example.com, tgram://TOKEN/CHAT or,"
    " for a webhook, jsons://example.com/path."
)

# A URL with its message, or with None if it is only to be checked.
Job = tuple[str, Message | None]


def split_urls(values: Iterable[str]) -> list[str]:
    """One value, such as an environment variable, may hold several."""
    parts = (url for value in values for url in re.split(r"[\s,]+(?=\w+://)", value))
    return list(dict.fromkeys(parts))


def label(urls: Sequence[str], url: str) -> str:
    """Names a receiver without giving its URL away."""
    return f"--notify URL {urls.index(url) + 1} of {len(urls)}" if urls[1:] else "--notify"


def check_urls(urls: Sequence[str]) -> None:
    """Sends nothing."""
    problems = dict(attempt([(url, None) for url in urls], _START_SECONDS))
    if _NOT_INSTALLED in problems.values():
        raise MissingExtraError("--notify", "notify")
    for url in urls:
        if problems[url] == _BAD_URL:
            raise UsageError(
                f"{label(urls, url)}: the service is unknown, or a part of the URL is missing or"
                f" wrong. {_EXAMPLES}"
            )


def attempt(jobs: Sequence[Job], seconds: float) -> Iterator[tuple[str, str | None]]:
    """Each URL with what went wrong, if anything. All are tried at once, for `seconds` in all."""
    waiting, problem = {url for url, _ in jobs}, _NOT_INSTALLED
    if _is_installed():
        try:
            with closing(ChildProcess(_serve)) as child:
                child.send(jobs)
                if _receive(child, time.monotonic() + _START_SECONDS):
                    deadline = time.monotonic() + seconds
                    while waiting:
                        url, result = _receive(child, deadline)
                        waiting.remove(url)
                        yield url, result
        except TimeoutError:
            problem = f"no answer within {seconds:g} s"
        except (ChildError, OSError):
            problem = "Apprise failed"
    yield from ((url, problem) for url, _ in jobs if url in waiting)


def _is_installed() -> bool:
    with suppress(ImportError):
        return importlib.util.find_spec("apprise") is not None
    return False


def _receive(child: ChildProcess, deadline: float) -> Any:
    while not child.poll(0.05):
        runtime.raise_if_stopped()
        if time.monotonic() > deadline:
            raise TimeoutError
    return child.receive()


def _serve(parent: Parent) -> None:
    """Says whether Apprise is there, and then reports on each job as it ends."""
    jobs: Sequence[Job] = parent.receive()
    try:
        loaded = [_load(url) for url, _ in jobs]
    except ImportError:
        parent.send(False)
        return
    parent.send(True)
    results: SimpleQueue[tuple[str, str | None]] = SimpleQueue()

    def work(receiver: "Apprise | None", url: str, message: Message | None) -> None:
        if receiver is None:
            results.put((url, _BAD_URL))
        else:
            results.put((url, _send(receiver, message) if message else None))

    for receiver, job in zip(loaded, jobs, strict=True):
        threading.Thread(target=work, args=(receiver, *job), daemon=True).start()
    for _ in jobs:
        parent.send(results.get())


def _load(url: str) -> "Apprise | None":
    from apprise import Apprise, AppriseAsset, OverflowMode

    asset = AppriseAsset(app_id="sitecomb", app_desc="sitecomb")
    with suppress(Exception):  # each service has its own parser
        if (service := Apprise.instantiate(url, asset)) is not None:
            if service.overflow_mode == OverflowMode.UPSTREAM:  # it would refuse a long message
                service.overflow_mode = OverflowMode.SPLIT
            return Apprise(service, asset)
    return None


def _send(receiver: "Apprise", message: Message) -> str | None:
    kind = "success" if message.is_good else "failure"
    with suppress(Exception):
        # Declared as text, it is escaped for the services that read HTML or Markdown.
        if receiver.notify(message.body, message.title, kind, body_format="text"):
            return None
    return "the receiver refused it or could not be reached"
