import gc
import logging
import time

import pytest
from hypothesis import settings

from tests.support.command import Sitecomb
from tests.support.site import Site

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Or each full collection would walk the thousands of collected tests again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _logging_as_it_was():
    """`main()` sets logging up for a process of its own, and some tests call it in this one."""
    loggers = logging.getLogger(), logging.getLogger("crawler")
    before = [(logger, logger.level, logger.handlers[:]) for logger in loggers]
    yield
    for logger, level, handlers in before:
        logger.setLevel(level)
        logger.handlers[:] = handlers


@pytest.fixture
def serve():
    """Starts sites on loopback: `serve(routes, fallback=..., tls=...)`."""
    sites = []

    def start(*arguments, **options):
        sites.append(Site(*arguments, **options))
        return sites[-1]

    yield start
    for site in sites:
        site.close()


@pytest.fixture
def sitecomb(tmp_path):
    command = Sitecomb(tmp_path)
    yield command
    command.close()


@pytest.fixture
def days_pass(monkeypatch):
    def move(days):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + days * 86_400)

    return move
