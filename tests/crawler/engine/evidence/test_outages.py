"""Nights on which pages answer 200 with something else than themselves."""

import time

import pytest

from tests.support.nights import framed
from tests.support.site import Reply

SHELVES = [f"/regal-{name}" for name in "abcdef"]
OTHERS = [f"/rada-{n}" for n in range(30)]
ALL = {*SHELVES, *OTHERS, *(f"{shelf}/zbozi" for shelf in SHELVES)}
SCREENS = {
    "empty": Reply(""),
    "php": Reply("<br />\n<b>Fatal error</b>:  Out of memory in <b>/w/a.php</b> on line <b>7</b>"),
    "own words": framed("Inventura", "<h1>Inventura</h1><p>Přijďte prosím za hodinu.</p>"),
    "with a reference": lambda request: Reply(
        f"<title>Hups</title><p>{request.target} teď nejde. Čas: {time.strftime('%H:%M:%S')}</p>"
    ),
}


@pytest.fixture
def shop(nights):
    routes = {path: framed(path, None, *[f"{path}/zbozi"] * (path in SHELVES)) for path in ALL}
    shop = nights(routes, *SHELVES, *OTHERS)
    shop.run()
    return shop


@pytest.fixture
def days_pass(monkeypatch):
    def move(days):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + days * 86_400)

    return move


@pytest.mark.parametrize("screen", SCREENS)
def test_a_bad_night_changes_nothing(shop, days_pass, screen):
    sound, dates = dict(shop.site.routes), shop.dates()
    for routes in (dict.fromkeys(SHELVES, SCREENS[screen]), {}, sound):
        shop.site.routes |= routes
        days_pass(1)
        assert shop.run().outcome == "unchanged"
        assert shop.dates() == dates
        assert (shop.why(SHELVES[0]).rule == "grace") == (routes is not sound)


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
