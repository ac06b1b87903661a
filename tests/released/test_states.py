"""What a release stored opens, whole, and the nights go on as if nothing had been upgraded."""

import json
import re
import sqlite3
from contextlib import closing
from functools import partial

import msgspec
import pytest

from crawler.audit.tables.note import AuditNote
from crawler.store.database import open_store
from crawler.store.notes import CrawlNote, PublishNote
from tests.released import states
from tests.released.shop import PRODUCTS, SHOP, day, home, on, product, routes

STATE = ("--state", "state.db")


@pytest.fixture
def restored(release, serve, sitecomb):
    """Puts a released state in place, and gives the function that runs a night on it."""

    def restore(name):
        states.restore(sitecomb, release / name)
        return partial(night, states.FLAGS[name])

    def night(flags, number, changes=None, code=0):
        proxy = serve(routes(changes))
        result = sitecomb.crawl(SHOP, *flags, "--json", code=code, **on(number, proxy))
        return result, proxy

    return restore


def query(state, text):
    with closing(sqlite3.connect(state)) as sql:
        sql.row_factory = lambda cursor, row: dict(sqlite3.Row(cursor, row))
        return sql.execute(text).fetchall()


def views(state):
    names = query(state, "SELECT name FROM sqlite_master WHERE type = 'view'")
    return {view["name"]: query(state, f"SELECT * FROM {view['name']}") for view in names}


def holds(now, before):
    """Whether everything is still there. More keys may be."""
    if isinstance(before, dict):
        return all(key in now and holds(now[key], value) for key, value in before.items())
    if isinstance(before, list):
        return len(now) == len(before) and all(map(holds, now, before))
    return now == before


def schema(state):
    """Tables by their structure, as ALTER TABLE words them differently; the rest by its text."""
    found = {}
    for entry in query(state, "SELECT type, name, sql FROM sqlite_master"):
        text = re.sub(r'--.*|[\s"]', "", entry["sql"] or "")
        if entry["type"] == "table":
            columns = query(state, f"PRAGMA table_xinfo({entry['name']})")
            indexes = "pragma_index_list('{name}') i, pragma_index_info(i.name) c".format(**entry)
            keys = query(state, f'SELECT "unique", seqno, c.name FROM {indexes} ORDER BY 3, 2, 1')
            text = columns, keys, text.endswith("WITHOUTROWID")
        found[entry["name"]] = text
    return found, query(state, "PRAGMA user_version"), query(state, "PRAGMA journal_mode")


@pytest.mark.parametrize("name", states.FLAGS)
def test_it_opens_as_a_new_file_would_be_with_all_that_it_held(restored, sitecomb, name):
    restored(name)
    rows, notes = views(sitecomb.state), states.notes(sitecomb.state)
    with open_store(sitecomb.state) as store:
        loaded = {kind.stored_as: store.load(kind) for kind in (CrawlNote, PublishNote, AuditNote)}
    # This fails if a note, or a field of one or of the settings in it, is renamed or retyped.
    assert holds(json.loads(msgspec.json.encode(loaded)), notes)
    assert holds(views(sitecomb.state), rows)
    assert rows["v_pages"]
    assert name != "audited" or all(rows.values())
    with open_store(sitecomb.folder / "new.db", write=True) as new:
        assert schema(sitecomb.state) == schema(new.path)


@pytest.mark.parametrize("name", ["plain", "audited", "held-back"])
def test_the_commands_that_read_it_work(restored, sitecomb, name):
    restored(name)
    assert sitecomb.why("/moved")["target"] == f"{SHOP}/tea/0"
    diff = sitecomb("diff", "--json", *STATE).json
    changes = [[each["url"] for each in diff[kind]] for kind in ("added", "changed", "removed")]
    if name == "held-back":
        assert sorted(changes[2]) == sorted(SHOP + path for path in states.MOSTLY_GONE)
    else:
        assert changes == [[f"{SHOP}/tea/13"], [f"{SHOP}/tea/1"], []]
    # A later release makes the audit anew, from the stored facts and settings.
    with closing(sqlite3.connect(sitecomb.state)) as sql, sql:
        sql.execute(
            "UPDATE notes SET value = json_set(value, '$.version', '0') WHERE name = 'AuditNote'"
        )
    pages = sitecomb("export", "pages", *STATE).out
    assert "Čaj" in pages
    assert ("91 Kč" in pages) == (name == "audited")
    sitecomb("report", "report", *STATE)
    assert (sitecomb.folder / "report" / "index.html").exists()
    found = {(row["check_id"], row["subject"]) for row in views(sitecomb.state)["v_findings"]}
    assert ("broken-link", f"{SHOP}/missing") in found
    assert name != "audited" or ("title-long", f"{SHOP}/tea/7") in found


@pytest.mark.parametrize("name", states.FLAGS)
def test_the_next_night_moves_no_date_and_forgets_nothing(restored, sitecomb, name):
    night, dates = restored(name), sitecomb.dates()
    result, proxy = night(3)
    assert sitecomb.dates() == dates
    assert {"/orphan": None, "/tea/2": "2024-05-06T07:08:09+00:00"}.items() < dates.items()
    assert [result.json[kind] for kind in ("added", "changed", "removed")] == [0, 0, 0]
    (sent,) = (json.loads(request.body) for request in proxy.requests if request.body)
    assert sorted(sent["urlList"]) == [f"{SHOP}/tea/1", f"{SHOP}/tea/13"]
    assert ("Resuming" in result.err) == (name == "interrupted")
    assert (f"{SHOP}/tea/4" in proxy.hits) == (name != "interrupted")

    if name == "interrupted":  # of the pages that it had already fetched, no text was kept
        night(3.5)
        assert sitecomb.dates() == dates
    night(4, {"/tea/5": product(5, "This year's harvest comes from a new garden in the hills.")})
    moved = {path: date[:10] for path, date in sitecomb.dates().items() - dates.items()}
    assert moved == {"/tea/5": day(4)}


@pytest.mark.parametrize("name", ["plain", "audited"])
def test_the_upgrade_is_not_taken_for_a_change_of_settings(restored, sitecomb, name):
    """Pages that lose their links pass the guard if the user has changed what a crawl reaches."""
    night, published = restored(name), sitecomb.sitemap.read_bytes()
    result, _ = night(2, {"/": home(PRODUCTS[:4])}, code=3)
    assert "10 of the 17" in result.err
    assert sitecomb.sitemap.read_bytes() == published


def test_the_guard_goes_on_counting_the_nights_that_pages_are_gone(restored, sitecomb):
    night, listed = restored("held-back"), sitecomb.listed()
    night(3, states.MOSTLY_GONE, code=3)
    assert sitecomb.listed() == listed
    night(4, states.MOSTLY_GONE)
    assert sitecomb.listed() == listed - set(states.MOSTLY_GONE)


@pytest.mark.parametrize("name", states.HASHED)
def test_the_same_settings_have_the_same_hashes(release, serve, sitecomb, name):
    released = json.loads((release / "hashes.json").read_text())[name]
    assert released.items() <= states.hashes(sitecomb, serve(), name).items()
