import pytest

from crawler.model import Facts, Rule, Ruling, Seed, Verdict
from crawler.store import results
from crawler.store.database import open_store, unpack
from crawler.store.frontier import MET, PROVISIONAL, Discovery, Frontier, decode_facts

HOME = "https://example.com/"
LISTED, REFUSED = Ruling(Verdict.LISTED), Ruling(Verdict.EXCLUDED)


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "state.db", write=True) as store:
        yield store


def add(frontier, name, ruling=None, level=MET, **via):
    """As the crawl does it: only a URL that has not been met that far."""
    for url_id in frontier.below(level, [frontier.urls.id(HOME + name)]):
        frontier.add(url_id, Discovery(**via), ruling, level)


def names(visits):
    return "".join(each.url.removeprefix(HOME) for each in visits)


@pytest.mark.parametrize(
    ("steps", "lent"),
    [
        ("queue:c queue:a queue:b", "cab"),
        ("queue:a queue:b queue:a", "ab"),
        ("refuse:a queue:a queue:b", "b"),
        ("skip:a queue:b", "b"),
        ("skip:a queue:b queue:a", "ba"),
        ("queue:a skip:a refuse:a", "a"),
        ("skip:a refuse:a queue:a", ""),
    ],
)
@pytest.mark.parametrize("with_breaks", [False, True])
def test_each_url_is_lent_once_in_the_order_of_queueing(store, steps, lent, with_breaks):
    frontier = Frontier(store)
    kinds = {"queue": (None, MET), "refuse": (REFUSED, MET), "skip": (REFUSED, PROVISIONAL)}
    for kind, name in (step.split(":") for step in steps.split()):
        add(frontier, name, *kinds[kind])
        if with_breaks:
            frontier.flush()
            frontier = Frontier(store)
    assert frontier.queued == len(lent)
    assert names([*frontier.lend(1), *frontier.lend(9), *frontier.lend(9)]) == lent


@pytest.mark.parametrize(("finished", "left"), [("", "abc"), ("b", "ac"), ("cab", "")])
def test_what_was_lent_but_not_finished_is_lent_again_after_a_break(store, finished, left):
    frontier = Frontier(store)
    for name in "abc":
        add(frontier, name)
    lent = dict(zip("abc", frontier.lend(9), strict=True))
    for name in finished:
        frontier.finish(lent[name], LISTED, 200)
    frontier.flush()
    assert frontier.queued == len(left)
    assert names(Frontier(store).lend(9)) == left


@pytest.mark.parametrize(
    ("max_urls", "waves", "cut"),
    [
        (None, ["cbz", "a"], ""),
        (3, ["cbz", ""], "a"),
        (2, ["bz", ""], "ac"),
        (1, ["z", ""], "acb"),
    ],
)
def test_a_limit_keeps_the_nearest_then_seeds_then_the_first_by_name(store, max_urls, waves, cut):
    frontier = Frontier(store)
    for name, depth in ("a", 1), ("c", 0), ("b", 0):
        add(frontier, name, depth=depth)
    add(frontier, "z", seed=Seed.USER)
    for wave in waves:
        frontier.next_wave(max_urls)
        lent = frontier.lend(9)
        assert names(lent) == wave
        for pending in lent:
            frontier.finish(pending, LISTED, 200)
    assert (frontier.queued, names(results.with_rule(store, Rule.MAX_URLS))) == (0, cut)


@pytest.mark.parametrize(("offered", "depth"), [(1, 1), (3, 2)])
def test_a_redirect_only_ever_brings_a_url_closer(store, offered, depth):
    frontier = Frontier(store)
    add(frontier, "a", depth=2)
    frontier.bring_closer(frontier.urls.id(f"{HOME}a"), Discovery(depth=offered))
    assert [pending.depth for pending in frontier.lend(9)] == [depth]


def test_a_url_that_is_queued_again_comes_with_its_stored_response(store):
    frontier, facts = Frontier(store), Facts(etag="v1", body_hash=7)
    add(frontier, "a")
    (first,) = frontier.lend(9)
    frontier.save_response(first.id, (200, 1000, 11, 22), facts, [5, 6], [], None)
    frontier.finish(first, LISTED, 200)
    frontier.requeue([first.id])
    (again,) = frontier.lend(9)
    assert (first.status, again.status, again.options_hash, again.digest) == (None, 200, 11, 22)
    assert (decode_facts(again.facts), list(unpack(again.links))) == (facts, [5, 6])
    assert decode_facts('{"gist":7,"etag":"v1"}').etag == "v1"  # released states hold that key
