"""Nights on which pages answer 200 with something else than themselves."""

import uuid

import pytest

from tests.support.nights import framed
from tests.support.site import Reply, redirect

SHELVES = [f"/regal-{name}" for name in "abcdef"]
OTHERS = [f"/rada-{n}" for n in range(30)]
ALL = {*SHELVES, *OTHERS, *(f"{shelf}/zbozi" for shelf in SHELVES)}
SCREENS = {
    "empty": Reply(""),
    "php": Reply("<br />\n<b>Fatal error</b>:  Out of memory in <b>/w/a.php</b> on line <b>7</b>"),
    "own words": framed("Inventura", "<h1>Inventura</h1><p>Přijďte prosím za hodinu.</p>"),
    "with a reference": lambda request: framed(
        "Hups", f"<p>{request.target} teď bohužel nejde. Kód: {uuid.uuid4()}</p>"
    ),
    "under its own title": lambda request: framed(
        request.target, "<p>Nincs adatbázis, sajnos.</p>"
    ),
}


@pytest.fixture
def shop(nights):
    routes = {path: framed(path, None, *[f"{path}/zbozi"] * (path in SHELVES)) for path in ALL}
    shop = nights(routes, *SHELVES, *OTHERS)
    shop.run()
    return shop


@pytest.mark.parametrize("screen", SCREENS)
def test_a_bad_night_changes_nothing(shop, days_pass, screen):
    sound, dates = dict(shop.site.routes), shop.dates()
    for routes in (dict.fromkeys(SHELVES, SCREENS[screen]), {}, sound):
        shop.site.routes |= routes
        days_pass(1)
        assert shop.run().outcome == "unchanged"
        assert shop.dates() == dates
        assert (shop.why(SHELVES[0]).rule == "grace") == (routes is not sound)


def test_a_new_page_that_shows_the_error_waits(shop):
    shop.site.routes |= dict.fromkeys([*SHELVES, "/novy"], SCREENS["with a reference"])
    shop.site.routes["/kontakt"] = framed("Kontakt", None, "/novy")
    shop.run()
    assert shop.listed() == ALL


def test_pages_of_figures_that_are_redesigned_are_no_error(nights):
    def results(heading):
        return {f"/kolo-{n}": framed(f"{heading} {n}", f"<p>{heading} {n}</p>") for n in range(8)}

    shop = nights(results("Kolo"))
    shop.run()
    shop.site.routes |= results("Výsledky tohoto kola")
    assert shop.run().in_grace == 0


def test_the_grace_period_ends(shop, days_pass):
    shop.site.routes |= dict.fromkeys(SHELVES, SCREENS["own words"])
    for days in (1, 8):
        days_pass(days)
        shop.run(force=True)
    assert shop.listed() == set(OTHERS)


def test_pages_that_say_that_they_are_gone_get_no_grace(shop):
    gone = framed("Obchod", "<h1>Takový produkt neexistuje.</h1>")
    shop.site.routes |= dict.fromkeys(OTHERS[:6], gone)
    shop.run()
    assert shop.listed() == ALL - set(OTHERS[:6])


@pytest.mark.parametrize(
    ("status", "is_linked", "is_listed"),
    [(302, False, False), (302, True, True), (301, False, True)],
)
def test_a_notice_that_pages_redirect_to_for_now_is_not_listed(shop, status, is_linked, is_listed):
    shop.site.routes |= dict.fromkeys(OTHERS[:5], redirect("/udrzba", status))
    shop.site.routes["/udrzba"] = framed("Údržba", None, "/udrzba")
    shop.site.routes["/kontakt"] = framed("Kontakt", None, *["/udrzba"] * is_linked)
    for _ in range(2):
        assert shop.run().exit_code == 0
        assert ("/udrzba" in shop.listed()) == is_listed
