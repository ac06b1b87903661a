"""A cluster pool's shares, as executors come and go."""

import itertools

import pytest

from crawler.cluster.pool import ClusterPool
from crawler.engine.throttle import Budget
from crawler.engine.workers.messages import Report
from crawler.model import Job


class Executor:
    slots = 0

    def send(self, order):
        self.order, self.slots = order, order.slots

    @property
    def pace(self):
        return 1 / self.order.interval if self.slots else 0


class Crawl:
    def __init__(self, slots, rate):
        self.pool, self.budget = ClusterPool(), Budget(slots, 1 / rate, 0)
        self.tickets = itertools.count()

    def add(self, count):
        executors = [Executor() for _ in range(count)]
        for executor in executors:
            self.pool.add(executor)
        self.dispatch()
        return executors

    def dispatch(self):
        self.pool.dispatch(lambda n: [Job(next(self.tickets), "/") for _ in range(n)], self.budget)


@pytest.mark.parametrize(
    ("rate", "paces"), [(10, [3, 3, 4]), (2.5, [1, 1, 0]), (0.5, [0.5, 0, 0]), (49, [16, 16, 17])]
)
def test_executors_get_whole_requests_a_second(rate, paces):
    assert [executor.pace for executor in Crawl(6, rate).add(3)] == pytest.approx(paces)


def test_a_newcomer_starts_only_once_the_others_have_slowed_down():
    crawl = Crawl(2, 10)
    (first,) = crawl.add(1)
    crawl.budget = Budget(8, 0.1, 0)  # slots are free, but no pace is
    (second,) = crawl.add(1)
    crawl.dispatch()
    assert (first.pace, second.pace) == (5, 0)
    crawl.pool.receive(first, Report(first.order.serial, 4, [], [], []))
    crawl.dispatch()
    assert (first.pace, second.pace, second.order.pause) == (5, 5, 0.2)


@pytest.mark.parametrize(("seconds", "share"), [(60, (3, 5)), (1e-9, (6, 10))])
def test_a_lost_executors_share_is_kept_back_for_a_time(seconds, share):
    crawl = Crawl(6, 10)
    lost, survivor = crawl.add(2)
    crawl.pool.lose(lost, keep_share_for=seconds)
    crawl.dispatch()
    assert (survivor.slots, survivor.pace) == share


def test_a_kept_share_does_not_starve_the_rest_when_the_window_narrows():
    crawl = Crawl(6, 10)
    lost, survivor = crawl.add(2)
    crawl.pool.lose(lost, keep_share_for=60)
    crawl.budget = Budget(3, 0.1, 0)
    crawl.dispatch()
    assert survivor.slots == 3
