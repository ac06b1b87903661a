"""What a budget is spent on, and what becomes of the pages that it does not reach."""

from dataclasses import replace

import pytest

import crawler
from tests.crawler.budget.conftest import product
from tests.support.site import DROP, Reply, page, redirect, typed


def test_a_first_crawl_is_whole_and_later_ones_take_turns(shop):
    first = shop.run()
    assert (first.listed, first.budget.is_applied) == (105, False)
    assert "fetches the whole site" in first.warnings[0]
    asked = set()
    for _ in range(5):
        result = shop.run()
        asked |= set(shop.site.hits)
        assert (result.outcome, result.listed, len(shop.site.requests)) == ("unchanged", 105, 30)
    assert asked >= shop.listed()
    assert result.budget.fetched + result.budget.stored == 105
    assert round(result.budget.oldest_fact_days) == 4
    stored = shop.why(min(shop.listed() - set(shop.site.hits)))
    assert stored.is_stored
    assert result.budget.oldest_fact <= stored.last_fetched < shop.why("/").last_fetched


def test_new_urls_come_first_and_the_rest_wait(known):
    known.add("/b/", "fresh")
    assert known.run().added == 1
    known.add("/c/", *(f"new-{n}y" for n in range(25)))
    result = known.run()
    assert 0 < result.budget.waiting == 25 - result.added < 15
    waiting = known.why(min(set(known.lists["/c/"]) - known.listed()))
    assert (waiting.verdict, waiting.rule, waiting.last_fetched) == ("excluded", "budget", None)
    assert known.run().listed == 131


WORDS = ["sturdy oak frame", "handmade in small batches", "ships flat in a crate"]


def test_only_a_fetched_page_moves_its_date(known):
    edited = [entries[0] for entries in known.lists.values()]
    for path, text in zip(edited, [*WORDS, "no longer sold in green"], strict=True):
        known.routes[path] = product(path, text=text)
    asked = set()
    while not asked & set(edited):
        known.run()
        asked |= set(known.site.hits)
        assert {path for path, day in known.dates().items() if day} == asked & set(edited)


def test_a_page_that_keeps_changing_is_watched(known):
    lively = known.lists["/b/"][7]  # alone, as so small a budget has room for one
    known.routes[lively] = product(lively, text="no longer sold in green")
    assert any(known.run().changed for _ in range(6))
    for text in WORDS:
        known.routes[lively] = product(lively, text=f"Now {text} and more")
        known.run()
        assert lively in known.site.hits


def test_a_new_banner_on_every_page_moves_no_date(known):
    for path, reply in known.routes.items():
        known.routes[path] = replace(reply, body=reply.body.replace("<p>", "<p>Free post</p><p>"))
    assert [known.run().changed for _ in range(3)] == [0, 0, 0]


def test_todays_rules_judge_stored_pages(known):
    known.routes["/robots.txt"] = typed("User-agent: *\nDisallow: /a/a-1", "text/plain")
    known.run(10, exclude=["/b/b-2"])
    gone = {path for path in known.everything if path.startswith(("/a/a-1", "/b/b-2"))}
    assert known.listed() == known.everything - gone


def test_a_newly_stripped_parameter_leaves_stored_links_too(shop):
    for path in shop.lists["/a/"]:
        shop.routes[path] = product(path, f"{path}?from=self")
        shop.routes[f"{path}?from=self"] = product(f"Again {path}")
    assert shop.run(None).listed == 130
    assert shop.run(10, strip_param=["from"]).listed == 105


def test_an_entry_that_is_pushed_to_a_stored_page_stays_but_an_unlinked_one_goes(known):
    entries = known.lists["/a/"]

    def paginate():
        known.routes["/a/"] = page(*entries[:10], "/a/?page=2", title="A")
        known.routes["/a/?page=2"] = page(*entries[10:20], "/a/?page=3", title="A, two")
        known.routes["/a/?page=3"] = page(*entries[20:], title="A, three")

    paginate()
    known.run(None)
    hidden = known.lists["/b/"].pop()
    known.show("/b/")
    for night in range(9):
        known.add("/a/", f"new-{night}y", f"new-{night}z")
        paginate()
        known.run(45)
        assert known.listed() >= set(entries)
    assert known.why(hidden).rule == "unlinked"


def test_a_page_that_is_not_fetched_uses_no_grace(known):
    failing = known.lists["/a/"][:8]
    known.routes |= dict.fromkeys(failing, Reply(status=500))
    known.run(None)
    assert known.run(12, days=10).in_grace >= 6
    spared = set(failing) - set(known.site.hits)
    known.run(None)
    assert all("day 2 of 7" in known.why(path).evidence for path in spared)


def test_a_url_that_always_fails_is_not_new_every_night(shop):
    broken = [f"/broken/{n}" for n in range(40)]
    shop.routes |= dict.fromkeys(broken, Reply(status=403))
    shop.routes["/a/a-0x"] = page(*broken)
    shop.run(None)
    result = shop.run()
    assert (result.budget.waiting, result.left_out["client_error"]) == (0, 40)
    assert len(shop.site.hits.keys() & set(broken)) < 15


@pytest.mark.parametrize("workers", [0, 2])
def test_every_request_counts(known, workers):
    known.routes["/sitemap.xml"] = redirect("/map.xml")
    known.routes["/map.xml"] = "<urlset><url><loc>{origin}/orphan</loc></url></urlset>"
    known.routes["/orphan"] = page(title="Orphan")
    for path in known.lists["/a/"]:
        known.routes[path] = [DROP, known.routes[path]]
    for path in known.lists["/b/"]:
        check = redirect(f"{path}?check=1", 302, **{"Set-Cookie": "seen=1"})
        known.routes[path] = [check, known.routes[path]]
    result = known.run(60, retries=1, workers=workers, concurrency=8)
    assert len(known.site.requests) == result.budget.requests == 60
    assert known.listed() == known.everything | {"/orphan"}


def test_the_audit_keeps_what_it_knows_and_probes_in_turn(shop):
    for number, path in enumerate(shop.lists["/a/"]):
        shop.routes[path] = product(path, text=f'<img src="/{number}.png" alt="Photo">')
    first, probed = shop.run(audit=True), []
    for _ in range(2):
        assert shop.run(audit=True).audit == first.audit
        probed += [target for target in shop.site.hits if target.endswith(".png")]
    assert len(set(probed)) == len(probed) == 6


def test_max_urls_cuts_the_same_pages(shop):
    shop.run(None, max_urls=50)
    listed = shop.listed()
    assert shop.run(20, max_urls=50).budget.stored > 30
    assert shop.listed() == listed


@pytest.mark.parametrize("settings", [{}, {"exclude": ["/none"]}, {"budget": None}])
def test_a_resumed_crawl_has_what_is_left(known, settings):
    for path in known.lists["/d/"]:
        known.routes[path] = replace(known.routes[path], delay=30)
    assert known.run(60, max_time=1, concurrency=2).outcome == "unfinished"
    before = len(known.site.requests)
    known.routes |= {path: replace(known.routes[path], delay=0) for path in known.lists["/d/"]}
    result = known.run(**{"budget": 60, "days": 0} | settings)
    assert (result.outcome, result.listed) == ("unchanged", 105)
    if result.budget:
        assert before + len(known.site.requests) <= 60
    else:
        assert not any(known.why(path).is_stored for path in known.everything)


def test_a_budget_that_cannot_open_the_site_says_so(known):
    known.routes["/"] = redirect("/a/")
    with pytest.raises(crawler.SitecombError, match="does not last"):
        known.run(2)
