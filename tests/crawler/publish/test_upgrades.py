"""The first night after a sitemap that an earlier release's rules made."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.nights import Nights, framed, shop
from tests.support.site import Reply

PAGES = {f"/zbozi-{n}": framed(f"Zboží {n}") for n in range(12)}
# Much the same as the pages, so that they stand for copies which the earlier rules listed.
COPIES = {f"{path}/": Reply(page.body.replace("</p>", "!</p>")) for path, page in PAGES.items()}


@pytest.fixture
def nights(serve, tmp_path):
    nights = Nights(serve(shop(PAGES | COPIES)), tmp_path)
    nights.run()
    return nights


def published_by_earlier_rules(nights):
    with closing(sqlite3.connect(nights.state)) as sql, sql:
        sql.execute("UPDATE notes SET value = json_remove(value, '$.rules')")


def test_what_new_rules_drop_and_add_passes_once_and_moves_no_date(nights):
    nights.site.routes |= {f"{path}/": page for path, page in PAGES.items()}
    assert nights.run().outcome == "held_back"

    published_by_earlier_rules(nights)
    nights.site.routes |= {"/o-nas": framed("Obchod /o-nas", None, "/stare"), "/stare": framed("S")}
    result = nights.run()
    assert result.outcome == "published"
    [warning] = result.warnings
    assert "12 Duplicate" in warning
    assert nights.listed() == {*PAGES, "/stare"}
    assert not any(nights.dates()[path] for path in nights.listed())
    assert not nights.run().warnings


@pytest.mark.parametrize(
    "accident",
    [
        lambda n: framed(f"Zboží {n}", head='<meta name="robots" content="noindex">'),
        lambda n: framed("Obchod", "<h1>Produkt nenalezen</h1>"),
        lambda n: Reply(""),
    ],
    ids=["noindex", "not found", "empty"],
)
def test_an_accident_on_that_night_is_still_held_back(nights, accident):
    published_by_earlier_rules(nights)
    nights.site.routes |= {path: accident(n) for n, path in enumerate(PAGES)}
    assert nights.run().outcome == "held_back"
