"""The guard under a budget."""

from dataclasses import replace

import pytest

from crawler.cli.main import main
from tests.support.site import NOT_FOUND, Reply, page, redirect


def noindexed(reply):
    return replace(reply, headers={"X-Robots-Tag": "noindex"})


ACCIDENTS = {
    "noindex": noindexed,
    "404": lambda _: NOT_FOUND,
    "500": lambda _: Reply(status=500),
    "apology": lambda _: page(title="Omlouváme se", text="Obchod je dočasně mimo provoz."),
}


def strike(shop, accident, paths):
    sound = dict(shop.routes)
    shop.routes |= {path: accident(shop.routes[path]) for path in paths}
    return sound


def products(shop, lists="abcd"):
    return [path for name in lists for path in shop.lists[f"/{name}/"]]


@pytest.mark.parametrize(
    ("kind", "spares_lists"),
    [("noindex", False), ("404", False), ("404", True), ("500", True), ("apology", True)],
)
def test_an_accident_shows_at_once_and_is_over_once_mended(known, kind, spares_lists):
    dates = known.dates()
    sound = strike(known, ACCIDENTS[kind], products(known) if spares_lists else known.everything)
    first, second = known.run(45), known.run(45)
    assert (first.outcome, second.outcome) == ("held_back", "held_back")
    assert first.alerts
    known.routes |= sound
    result = known.run(45)
    assert {each.state for each in result.alerts} == {"over"}
    assert (result.outcome, result.in_grace, known.dates()) == ("unchanged", 0, dates)


@pytest.mark.parametrize("budget", [30, None])
def test_a_forced_accident_that_is_rolled_back_counts_as_one_again(known, monkeypatch, budget):
    monkeypatch.setattr("crawler.cli.main.show_messages", lambda: None)
    dates = known.dates()
    known.run()
    sound = strike(known, noindexed, products(known))
    known.run(budget, force=True)
    known.run(dry_run=True)
    assert main(["rollback", "--state", str(known.folder / "state.db")]) == 0
    assert known.run().outcome == "held_back"
    known.routes |= sound
    assert (known.run().outcome, known.dates()) == ("unchanged", dates)


def test_an_accident_that_a_whole_crawl_saw_is_over_once_mended(known):
    sound = strike(known, noindexed, products(known))
    assert known.run(None).outcome == "held_back"
    assert known.run(20).outcome == "held_back"
    known.routes |= sound
    assert [known.run(20).outcome for _ in range(2)] == ["unchanged", "unchanged"]


def test_forced_drops_go_on_and_return_when_mended(known):
    sound = strike(known, noindexed, products(known, "ab"))
    assert known.run(40).outcome == "held_back"
    known.run(40, force=True)
    assert [known.run(40).exit_code for _ in range(3)] == [0, 0, 0]
    assert known.listed() == known.everything - set(products(known, "ab"))
    known.routes |= sound
    assert [known.run(40).exit_code for _ in range(3)] == [0, 0, 0]
    assert known.listed() == known.everything


def test_deleted_pages_pass_in_time_and_open_no_door(known):
    strike(known, ACCIDENTS["404"], products(known)[::2])
    assert [known.run().exit_code for _ in range(4)] == [3, 3, 0, 0]
    strike(known, ACCIDENTS["404"], products(known))
    assert known.run().outcome == "held_back"


def test_pages_that_leave_their_list_are_dropped_and_do_not_skew_the_sample(known):
    for path, entries in known.lists.items():
        del known.routes[entries.pop()]
        known.show(path)
    assert [known.run().exit_code for _ in range(4)] == [0, 0, 0, 0]
    assert known.listed() == set(known.routes)


def test_a_blank_list_is_told_of_at_once_and_its_pages_get_their_grace(shop):
    shop.add("/b/", *(f"more-{n}y" for n in range(40)))
    shop.run(None)
    everything, sound = shop.listed(), strike(shop, lambda _: page(title="A"), ["/a/"])
    told = [shop.run(40) for _ in range(2)]
    assert [(each.in_grace, each.listed) for each in told] == [(25, 145), (25, 145)]
    assert [(each.kind, each.section) for each in told[0].alerts] == [("unlinked", "/a/")]
    shop.routes |= sound
    result = shop.run(40)
    assert (result.in_grace, shop.listed()) == (0, everything)
    assert [each.state for each in result.alerts] == ["over"]


def test_a_relaunch_passes_once_its_new_urls_are_known(known):
    for path in known.everything - {"/"}:
        reply = known.routes[path]
        known.routes[f"/new{path}"] = replace(reply, body=reply.body.replace('="/', '="/new/'))
        known.routes[path] = redirect(f"/new{path}")
    known.routes["/"] = page(*(f"/new{path}" for path in known.lists))
    assert [known.run(45).exit_code for _ in range(5)] == [3, 3, 3, 0, 0]
    assert known.listed() == {"/"} | {f"/new{path}" for path in known.everything - {"/"}}
