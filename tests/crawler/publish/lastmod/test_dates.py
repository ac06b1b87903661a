import pytest

from crawler.engine.resume import needs_full_fetch
from crawler.model import DAY, ChangeKind, Dating
from crawler.publish.lastmod.dates import Dater, deploy_minutes
from crawler.publish.lastmod.judgement import Judgement

NOW = 1_800_000_000
OLD, NEWER, DEPLOY = NOW - 90 * DAY, NOW - DAY, NOW - 2 * DAY


def date(earlier, declared=None, header=None, knows_site=True, digest=2):
    dater = Dater(NOW, 1, frozenset({DEPLOY // 60}), knows_site)
    is_edited = bool(earlier and earlier.digest and earlier.recipe == 1)
    kind, dating = dater(earlier, digest, declared, header, Judgement(is_edited))
    return kind, dating.lastmod


@pytest.mark.parametrize(
    ("declared", "header", "knows_site", "lastmod"),
    [
        (OLD, NEWER, False, OLD),
        (NOW + DAY, NEWER, False, NEWER),
        (None, DEPLOY, False, None),
        (None, DEPLOY, True, NOW),
        (OLD, None, True, OLD),
    ],
)
def test_first_dates(declared, header, knows_site, lastmod):
    assert date(None, declared, header, knows_site) == (ChangeKind.ADDED, lastmod)


@pytest.mark.parametrize(
    ("declared", "header", "lastmod"),
    [(NEWER, None, NEWER), (OLD, None, NOW), (OLD, NEWER, NEWER), (OLD, OLD + 5, NOW)],
)
def test_a_change_takes_the_pages_newer_date_or_else_the_runs(declared, header, lastmod):
    assert date(Dating(1, 1, OLD, OLD + 5), declared, header) == (ChangeKind.CHANGED, lastmod)


@pytest.mark.parametrize("earlier", [Dating(1, 0, OLD, None), Dating(None, None, OLD, None)])
def test_a_digest_that_cannot_be_compared_moves_no_date(earlier):
    assert date(earlier, NEWER, NEWER) == (ChangeKind.LEARNED, OLD)


def test_a_deploy_is_most_of_the_site_within_minutes():
    assert deploy_minutes([(5, 1), (100, 4), (103, 4), (900, 2)]) == {100, 103}
    assert deploy_minutes([(5, 3), (100, 4), (900, 3)]) == set()
    assert deploy_minutes([(5, 1)]) == set()


def test_full_fetches_are_spread_over_a_week():
    fetched = dict.fromkeys(range(70), NOW)
    for night in range(1, 22):
        now = NOW + night * DAY
        due = [page for page, at in fetched.items() if needs_full_fetch(page, at, now)]
        assert len(due) == 10
        fetched.update(dict.fromkeys(due, now))
        assert now - min(fetched.values()) < 7 * DAY
    assert not any(needs_full_fetch(page, NOW, NOW + 60) for page in range(7))
    assert all(needs_full_fetch(page, NOW, NOW + 7 * DAY) for page in range(7))
