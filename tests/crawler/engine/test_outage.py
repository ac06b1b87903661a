import pytest

from crawler.engine.outage import Streak
from crawler.model import Record


@pytest.mark.parametrize(
    ("seconds_each", "retry_after", "needed"),
    [(0.1, None, 60), (0.1, 1, 60), (30, None, 12), (120, 120, 4), (0.1, 600, 3)],
)
def test_slow_failures_suggest_an_outage_sooner(seconds_each, retry_after, needed):
    streak = Streak()
    for count in range(needed):
        assert not streak.suggests_outage
        record = Record(0, 503, retry_after=retry_after)
        streak.failed(record, 1_000 + count * seconds_each, is_last_try=True)
    assert streak.suggests_outage
    streak.end()
    streak.failed(Record(0, 503), 9_000, is_last_try=True)
    assert not streak.suggests_outage


def test_failures_that_will_be_tried_again_suggest_nothing():
    streak = Streak()
    for count in range(100):
        streak.failed(Record(0, 503), count * 10, is_last_try=False)
    assert not streak.suggests_outage
