"""Accidents that no single night's count of dropped URLs would show."""

import pytest

from tests.support.nights import Nights, framed, shop
from tests.support.site import Reply

NOINDEX = '<meta name="robots" content="noindex">'


def pages(folder, numbers, **options):
    return {f"/{folder}/{n}": framed(f"{folder} {n}", **options) for n in numbers}


@pytest.fixture
def published(serve, tmp_path):
    def publish(*routes_and_links, **settings):
        nights = Nights(serve(shop(*routes_and_links)), tmp_path)
        nights.run(**settings)
        return nights

    return publish


@pytest.fixture
def next_night(days_pass):
    def run(nights, days=1, **settings):
        days_pass(days)
        return nights.run(**settings)

    return run


def with_news(published, count, **settings):
    news = pages("zpravy", range(count))
    goods = pages("zbozi", range(4 * count))
    routes = news | goods | {"/zpravy/": framed("Zprávy", None, *news)}
    return published(routes, "/zpravy/", *goods, **settings)


@pytest.mark.parametrize("trial", [{"list": True}, {"max_urls": 5}, {"max_depth": 0}])
def test_a_trial_keeps_the_sitemap(published, next_night, trial):
    nights = published(pages("zbozi", range(20)))
    before = nights.dates()
    held = next_night(nights, **trial)
    assert held.outcome == "held_back"
    assert "--dry-run" in held.reasons[-1]
    assert next_night(nights, dry_run=True, **trial).outcome == "dry_run"
    assert next_night(nights).outcome == "unchanged"
    assert nights.dates() == before
    assert next_night(nights, force=True, **trial).listed <= 5
    assert next_night(nights, **trial).outcome == "unchanged"


def test_a_spot_check_costs_no_known_links_and_restarts_no_grace(published, next_night):
    nights = with_news(published, 3)
    nights.site.routes["/zpravy/"] = Reply(status=500)
    next_night(nights)
    nights.site.routes["/"] = home = framed("Novinky", None, "/zpravy/", *pages("zbozi", range(12)))
    next_night(nights, list=True)
    nights.site.routes["/"] = Reply(status=500)
    assert next_night(nights).in_grace == 2
    assert "day 3 of 7" in nights.why("/zpravy/").evidence
    assert not nights.why("/zbozi/1").evidence  # reached by a stored link
    nights.site.routes["/"] = home
    assert next_night(nights, 5).removed == 1


@pytest.mark.parametrize(
    "header",
    [
        {"X-Robots-Tag": "googlebot: none"},
        {"Link": "<{origin}/kontakt>; rel=canonical"},
        {"Refresh": "0; url=/kontakt"},
    ],
)
def test_a_header_on_a_304_counts_at_once_and_ends_with_its_fix(published, next_night, header):
    tag = {"ETag": '"v1"'}
    healthy = pages("zbozi", range(14), headers=tag)
    nights = published(healthy)
    nights.site.routes |= pages("zbozi", range(14), headers=tag | header)
    nights.site.forget()
    assert next_night(nights).removed == 14
    assert sum(request.status == 304 for request in nights.site.requests) >= 12
    nights.site.routes |= healthy
    assert next_night(nights).outcome == "unchanged"


def test_a_304_that_leaves_a_header_out_does_not_lift_it(published, next_night):
    def hidden(request):
        if request.headers["If-None-Match"]:
            return Reply(status=304)
        return framed("Sklad", headers={"ETag": '"v1"', "X-Robots-Tag": "noindex"})

    nights = published({"/sklad": hidden} | pages("zbozi", range(7), headers={"ETag": '"v1"'}))
    assert next_night(nights).outcome == "unchanged"
    assert next_night(nights, fresh=True).not_modified == 0


def test_losses_add_up_for_two_weeks_or_until_forced(published, next_night):
    nights = published(pages("zbozi", range(56)))

    def hide(numbers, **night):
        nights.site.routes |= pages("zbozi", numbers, head=NOINDEX)
        return next_night(nights, **night)

    assert hide(range(8)).outcome == "published"
    assert "drop 8 URLs, after 8 in the last 14 days" in hide(range(16)).reasons[0]
    assert hide(range(16), days=14).outcome == "published"
    assert hide(range(22)).outcome == "held_back"
    assert hide(range(22), force=True).outcome == "published"
    assert hide(range(28)).outcome == "published"


@pytest.mark.parametrize("sold", ["deleted", "noindexed", "unlinked"])
def test_a_shops_turnover_is_never_held_back(published, next_night, sold):
    nights = published(pages("zbozi", range(60)), grace_days=2)
    for first in range(10, 60, 10):
        on_sale, gone = pages("zbozi", range(first, first + 60)), range(first - 10, first)
        if sold == "deleted":
            nights.site.routes |= dict.fromkeys(pages("zbozi", gone), Reply(status=410))
        elif sold == "noindexed":
            nights.site.routes |= pages("zbozi", gone, head=NOINDEX)
        nights.site.routes |= shop(on_sale)
        assert next_night(nights, grace_days=2).reasons == []
    assert "/zbozi/0" not in nights.listed()


def test_pages_that_return_are_no_growth_and_get_their_dates_back(published, next_night):
    goods = pages("zbozi", range(20))
    nights = published(goods)
    goods["/zbozi/3"] = nights.site.routes["/zbozi/3"] = framed("Kladivo")
    next_night(nights)
    before = nights.dates()
    assert before["/zbozi/3"]
    nights.site.routes |= dict.fromkeys(goods, Reply(status=404))
    assert next_night(nights, force=True).listed == 4
    nights.site.routes |= goods
    assert next_night(nights, 30, max_growth=50).outcome == "published"
    assert nights.dates() == before


@pytest.mark.parametrize("count", [3, 10])
def test_an_emptied_list_keeps_its_section_for_the_grace_period(published, next_night, count):
    nights = with_news(published, count)
    nights.site.routes["/zpravy/"] = framed("Zprávy")
    nights.site.routes["/zpravy/1"] = (
        framed("zpravy 1", head=NOINDEX) if count == 3 else framed("Ne")
    )
    assert next_night(nights).in_grace == (2 if count == 3 else 10)
    assert "no link leads to it any more; day 1 of 7" in nights.why("/zpravy/0").evidence
    assert nights.dates().get("/zpravy/1", "dropped") is not None  # an edit is still dated
    next_night(nights, 6)
    assert "/zpravy/0" in nights.listed()
    next_night(nights, 1.1)
    assert "/zpravy/0" not in nights.listed()


def test_a_few_unlinked_pages_go_at_once_and_so_do_any_with_force(published, next_night):
    nights = with_news(published, 4)
    nights.site.routes["/zpravy/"] = framed("Zprávy", None, "/zpravy/0", "/zpravy/1")
    assert next_night(nights).removed == 2
    nights.site.routes["/zpravy/"] = framed("Zprávy")
    assert next_night(nights).in_grace == 2
    assert next_night(nights, force=True).removed == 2
