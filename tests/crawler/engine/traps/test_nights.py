"""Traps from night to night, over HTTP."""

import pytest

from crawler.engine.traps import backstop, budgets
from tests.support.nights import Nights, framed, shop
from tests.support.site import NOT_FOUND, redirect

GOODS = {f"/zbozi/{name}": framed(name) for name in ("pila", "kladivo", "vrut")}


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(budgets, "BUDGET", 40)
    monkeypatch.setattr(backstop, "_MARGIN", 100)
    monkeypatch.setattr(backstop, "_SAMPLE", 100)


def weeks(request):
    """Each link goes through a redirect."""
    if not request.target.startswith("/rozvrh/"):
        return NOT_FOUND
    if not request.target.endswith("/"):
        return redirect(f"{request.target}/")
    n = int(request.target.split("/")[2])
    return framed(f"Týden {n}", f"<p>Týden {n}: nic.</p>", f"/rozvrh/{n + 1}")


def made_up(request):
    """Each page has words of its own."""
    if not request.target.startswith("/clanek/"):
        return NOT_FOUND
    n = int(request.target.rpartition("/")[2])
    return framed(f"Článek {n}", None, *(f"/clanek/{3 * n + k}" for k in (1, 2, 3)))


def test_a_trap_is_told_once_and_the_sitemap_stays_the_same(serve, tmp_path):
    nights = Nights(serve(shop(GOODS, *GOODS, "/rozvrh/1/"), fallback=weeks), tmp_path)
    first, second = nights.run(), nights.run()
    assert nights.listed() == set(GOODS)
    assert [trap.pattern for trap in second.traps] == ["/rozvrh/*"]
    assert ["left out as a trap" in each for each in first.warnings] == [True]
    assert (second.outcome, list(second.warnings)) == ("unchanged", [])


def test_a_budget_lists_no_page_of_a_known_trap(serve, tmp_path):
    nights = Nights(serve(shop(GOODS, *GOODS, "/rozvrh/1/"), fallback=weeks), tmp_path)
    nights.run()
    assert [nights.run(budget=25).outcome for _ in range(3)] == ["unchanged"] * 3


def test_a_trap_shows_though_a_budget_meets_it_night_by_night(serve, tmp_path):
    nights = Nights(serve(shop(GOODS), fallback=weeks), tmp_path)
    nights.run()
    nights.site.routes |= shop(GOODS, *GOODS, "/rozvrh/1/")
    results = [nights.run(budget=50, force=True) for _ in range(4)]
    assert [len(results[0].traps), len(results[-1].traps)] == [0, 1]
    assert nights.listed() == set(GOODS)


def test_allowed_pages_are_no_trap(serve, tmp_path):
    site = serve(shop({}, "/rozvrh/1/"), fallback=weeks)
    site.routes["/rozvrh/90/"] = NOT_FOUND
    nights = Nights(site, tmp_path)
    assert list(nights.run(allow=["/rozvrh/"]).traps) == []
    assert len(nights.listed()) == 89


def test_a_runaway_is_named_and_the_rest_is_published(serve, tmp_path):
    site = serve(shop(GOODS), fallback=made_up)
    nights = Nights(site, tmp_path)
    nights.run()
    site.routes |= shop(GOODS | {"/zbozi/nuz": framed("Nůž")}, *GOODS, "/zbozi/nuz", "/clanek/0")
    result = nights.run()
    assert (result.outcome, nights.listed()) == ("published", {*GOODS, "/zbozi/nuz", "/clanek/0"})
    assert [(trap.kind, trap.pattern) for trap in result.traps] == [("runaway", "/clanek/*")]
    assert "--force" in result.warnings[0]
    assert result.requests < 300

    swollen = nights.state.stat().st_size
    site.routes["/clanek/0"] = framed("Článek")
    nights.run()
    assert nights.state.stat().st_size < swollen


def test_force_lets_a_site_grow(serve, tmp_path):
    site = serve(shop(GOODS))
    nights = Nights(site, tmp_path)
    nights.run()
    row = {f"/clanek/{n}": framed(f"Článek {n}", None, f"/clanek/{n + 1}") for n in range(200)}
    site.routes |= shop(GOODS | row, *GOODS, "/clanek/0")
    assert list(nights.run(force=True).traps) == []
    assert len(nights.listed()) == 203
