import pytest

from crawler.model import Rule, Verdict
from crawler.publish.guard import (
    EMPTY_SEEDS,
    REACH_SETTINGS,
    Cause,
    Tally,
    cause_of_drop,
    objections,
)
from crawler.settings.all import BY_KEY
from crawler.settings.nightly import Guard


@pytest.mark.parametrize(
    ("published", "listed", "dropped", "unreachable", "guard", "objection"),
    [
        (0, 5000, 0, 0, Guard(), None),
        (100, 80, 20, 0, Guard(), None),
        (100, 79, 21, 0, Guard(), "drop 21 of the 100"),
        (20, 11, 9, 0, Guard(), None),
        (6, 3, 3, 0, Guard(), None),
        (6, 2, 4, 0, Guard(), "drop 4 of the 6"),
        (100, 10, 90, 0, Guard(max_shrink=100), None),
        (100, 100, 0, 21, Guard(), "could not be reached"),
        (5, 100, 0, 0, Guard(), None),
        (100, 301, 0, 0, Guard(), "grow from 100 to 301"),
        (20, 40, 0, 0, Guard(max_growth=50), "grow from 20 to 40"),
    ],
)
def test_objections(published, listed, dropped, unreachable, guard, objection):
    found = objections(Tally(published, listed, dropped, unreachable, False), guard)
    assert [objection in sentence for sentence in found] == ([True] if objection else [])


@pytest.mark.parametrize(
    ("verdict", "rule", "status", "changed", "cause"),
    [
        (Verdict.EXCLUDED, Rule.PATTERN, None, None, Cause.SETTINGS),
        (Verdict.EXCLUDED, Rule.UNLINKED, 200, ["exclude"], Cause.SETTINGS),
        (Verdict.EXCLUDED, Rule.UNLINKED, 200, [], Cause.OTHER),
        (Verdict.EXCLUDED, Rule.UNLINKED, 200, ["seeds"], Cause.SETTINGS),
        (Verdict.EXCLUDED, Rule.UNLINKED, 200, ["seeds", EMPTY_SEEDS], Cause.OTHER),
        (Verdict.EXCLUDED, Rule.MAX_DEPTH, None, [], Cause.OTHER),
        (Verdict.CLIENT_ERROR, Rule.NONE, 404, ["exclude"], Cause.GONE),
        (Verdict.REDIRECTED, Rule.NONE, 301, [], Cause.GONE),
        (Verdict.NOINDEX, Rule.TAG, 200, ["exclude"], Cause.OTHER),
        (Verdict.BLOCKED, Rule.NONE, None, [], Cause.OTHER),
    ],
)
def test_causes(verdict, rule, status, changed, cause):
    assert cause_of_drop(verdict, rule, status, changed) is cause


def test_the_guard_names_only_real_settings():
    assert BY_KEY.keys() >= REACH_SETTINGS
