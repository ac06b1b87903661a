"""`search` and `export pages --extract`, on what real crawls have stored."""

import csv
import json
import sqlite3
from contextlib import closing

import pytest

from crawler.cli.main import main
from crawler.export.selection import Selection
from crawler.page.kept_html import unpack_html
from crawler.search.pages import Coverage, stored_pages
from crawler.store.database import open_store
from tests.support.nights import Nights, framed, shop
from tests.support.site import Reply, Site, redirect, typed

TAG = "<script>gtag('G-AB12')</script>"


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    russian = "<title>Чай</title><p>Бесплатная доставка<i class=price></i>".encode("cp1251")
    routes = {
        "/tea": framed("Tea", "<p>Free <b>delivery</b> today<i class=price>5</i>", head=TAG),
        "/hidden": framed("Free delivery", head='<meta name="robots" content="noindex">'),
        "/ru": typed(russian, "text/html; charset=windows-1251"),
        "/list.pdf": typed("free delivery", "application/pdf"),
        "/old": redirect("/tea"),
    }
    nights = Nights(Site(shop(routes)), tmp_path_factory.mktemp("searched"))
    nights.run(keep_html=True, extract=["price=.price", "links=count(main a)"])
    nights.site.close()
    return nights


@pytest.fixture
def ask(crawled, capsys):
    def run(*arguments, state=crawled.state, code=0):
        assert main([*arguments, "--state", str(state)]) == code
        out, err = capsys.readouterr()
        return out.replace(crawled.site.origin, "").splitlines(), err

    return run


def test_pages_are_listed_with_the_words_around_the_match(ask):
    lines, err = ask("search", "FREE delivery", "--listed", "--format", "jsonl")
    assert list(map(json.loads, lines)) == [
        {
            "url": "/tea",
            "matches": 1,
            "matched": "Free delivery",
            "context": "Menu Menu o-nas Menu doprava Menu kontakt Free delivery today 5"
            " Železářství U Mostu, Písek",
            "title": "Tea",
            "status": 200,
            "verdict": "listed",
            "readable_url": "/tea",
        }
    ]
    assert "1 of 6 pages" in err


def test_only_pages_that_were_read_can_lack_a_text(ask):
    lines, err = ask(
        "search", "g-ab12|доставка", "--regex", "--source", "--lacks", "--exclude", "/o-"
    )
    paths = {row[0] for row in csv.reader(lines[1:])}
    assert paths == {"/", "/hidden", "/doprava", "/kontakt"}
    assert "4 of 6 pages" in err and "not searched: 1 not HTML, 1 redirected or failed." in err


def test_columns_are_extracted_afterwards(ask):
    columns = "--extract", r"tag=regex('(G-\w+)')", "--extract", "links=count(p)"
    lines, _ = ask("export", "pages", *columns, "--format", "jsonl")
    rows = {row["url"]: row["extracted"] for row in map(json.loads, lines)}
    assert rows["/tea"] == {"price": "5", "links": 2, "tag": "G-AB12"}
    assert rows["/ru"] == {"price": "(empty)", "links": 1, "tag": ""}
    assert rows["/list.pdf"] == rows["/old"] == {"price": None, "links": None, "tag": None}


def test_what_is_not_stored_is_said(ask, crawled, tmp_path):
    with closing(sqlite3.connect(crawled.state)) as sql:
        sql.execute("VACUUM INTO ?", (str(state := tmp_path / "old.db"),))
    with closing(sqlite3.connect(state, isolation_level=None)) as sql:
        sql.execute("UPDATE texts SET digest = 1")
        lines, err = ask("search", "a", "--regex", "--lacks", state=state)
        assert lines[1:] == [] and "warning: 7 pages: not searched, with no stored text" in err
        sql.executescript("DELETE FROM texts; DELETE FROM kept_html")
    assert "stored no text" in ask("search", "a", "--regex", state=state, code=2)[1]
    assert "--keep-html" in ask("search", "a", "--regex", "--source", state=state, code=2)[1]
    assert "--keep-html" in ask("export", "pages", "--extract", "a=b", state=state, code=2)[1]
    assert "Use it with pages" in ask("export", "links", "--extract", "a=b", code=2)[1]


def test_kept_html_follows_the_site_and_changes_nothing_else(serve, tmp_path):
    def version(name):
        return framed("Tea", head=f"<!-- {name} -->", headers={"ETag": f'"{name}"'})

    def night(**settings):
        site.forget()
        result, coverage = nights.run(**settings), Coverage()
        with open_store(nights.state) as store:
            pages = stored_pages(store, Selection(), coverage, in_source=True)
            kept = {page.url: unpack_html(packed).decode() for page, packed in pages}
        statuses = [each.status for each in site.requests if each.target == "/tea"]
        return result, statuses, kept.get(f"{site.url}tea"), coverage

    site = serve(shop({"/tea": version("one")}))
    nights = Nights(site, tmp_path)
    assert night()[1:3] == ([200], None)
    dates = nights.dates()
    assert night(keep_html=True)[1:3] == ([200], version("one").body)
    assert night(keep_html=True)[1:3] == ([304], version("one").body)
    site.routes["/tea"] = version("two")  # with the same text
    assert night(keep_html=True)[1:3] == ([200], version("two").body)
    site.routes["/tea"] = Reply(status=500)
    *_, html, coverage = night(keep_html=True)
    assert (html, coverage.earlier) == (version("two").body, 1)
    site.routes["/tea"] = version("two")
    assert night()[1:3] == ([304], None)
    assert nights.dates() == dates
    site.routes |= dict.fromkeys(["/tea", "/o-nas", "/doprava", "/kontakt"], Reply(status=404))
    assert night(keep_html=True)[0].outcome == "held_back"
