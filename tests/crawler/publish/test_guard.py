import pytest

from crawler.engine.resume import EMPTY_SEEDS
from crawler.model import Rule, Verdict
from crawler.publish.guard import (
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
    ("listed", "more", "objection"),
    [
        (80, {"suspicious": 5, "lost_lately": 15, "most_lately": 100}, None),
        (79, {"suspicious": 6, "lost_lately": 15, "most_lately": 100}, "after 15 in the last 14"),
        (85, {"suspicious": 0, "lost_lately": 40, "most_lately": 125}, None),
        (85, {"suspicious": 6, "lost_lately": 60, "most_lately": 90}, None),
        (85, {"unlinked": 17}, None),
        (85, {"unlinked": 18}, "No link leads to 18 of the 85"),
        (900, {"returning": 700}, None),
        (900, {"returning": 15}, "grow from 100 to 900"),
    ],
)
def test_objections_that_look_back(listed, more, objection):
    found = objections(Tally(85, listed, more.get("suspicious", 0), 0, False, **more), Guard())
    assert [objection in sentence for sentence in found] == ([True] if objection else [])


@pytest.mark.parametrize(
    ("verdict", "rule", "status", "changed", "cause"),
    [
        (Verdict.EXCLUDED, Rule.PATTERN, None, None, Cause.SETTINGS),
        (Verdict.EXCLUDED, Rule.UNLINKED, 200, ["exclude"], Cause.SETTINGS),
        (Verdict.EXCLUDED, Rule.UNLINKED, 200, [], Cause.OTHER),
        (Verdict.EXCLUDED, Rule.UNLINKED, 200, ["seeds"], Cause.SETTINGS),
        (Verdict.EXCLUDED, Rule.UNLINKED, 200, ["seeds", EMPTY_SEEDS], Cause.OTHER),
        (Verdict.EXCLUDED, Rule.MAX_DEPTH, None, [], Cause.UNASKED),
        (Verdict.EXCLUDED, Rule.MAX_URLS, None, ["max-urls"], Cause.UNASKED),
        (Verdict.EXCLUDED, Rule.UNLINKED, 200, ["max-urls"], Cause.OTHER),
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
