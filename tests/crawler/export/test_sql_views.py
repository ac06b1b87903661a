import re
import sqlite3
from contextlib import closing

from crawler.export.selection import Selection
from crawler.export.tables import open_table
from crawler.store.database import open_store, pack
from tests.support.shared import ROOT
from tests.support.site import star

SQL_PAGE = (ROOT / "docs" / "sql.md").read_text("utf-8")


def query(command, sql):
    with closing(sqlite3.connect(command.state)) as database:
        return [
            tuple(c.replace(command.origin, "") if isinstance(c, str) else c for c in row)
            for row in database.execute(sql)
        ]


def test_the_documented_queries(audited):
    broken, verdicts, chains, alts, undescribed, checks, runs, prices = (
        query(audited, sql) for sql in re.findall(r"^SELECT .*?;", SQL_PAGE, re.M | re.S)
    )
    assert broken == [("/gone", 404, "/"), ("/gone", 404, "/caf%C3%A9")]
    assert ("listed", 5) in verdicts
    assert chains == [("/loop", None, None), ("/loop2", None, None), ("/old", 2, "/formula")]
    assert alts == [("/b.png", 1, "/")]
    assert {url for url, _ in undescribed} == {"/caf%C3%A9", "/formula", "/a;=b", "/orphan"}
    assert ("error", "broken-link") in [row[:2] for row in checks]
    assert [row[1:] for row in runs] == [("published", 5, 5, 0, 1)]
    assert prices == [("/", "=1+1")]


def test_the_docs_name_every_column_of_every_view(audited):
    views = query(audited, "SELECT name FROM sqlite_master WHERE type = 'view'")
    actual = {
        view: [name for (name,) in query(audited, f"SELECT name FROM pragma_table_info('{view}')")]
        for (view,) in views
    }
    rows = re.findall(r"^\| `(v_\w+)` \|.*\|(.*)\|$", SQL_PAGE, re.M)
    assert actual == {view: re.findall(r"`(\w+)`", columns) for view, columns in rows}


def test_the_views_agree_with_the_exports_and_the_docs_name_their_columns(audited):
    manual = (ROOT / "docs" / "exports.md").read_text("utf-8")
    with open_store(audited.state) as store:
        for name in ("pages", "links", "redirects", "images", "findings", "changes"):
            table = open_table(store, name, Selection())
            section = manual.partition(f"### {name}\n")[2].partition("\n#")[0]
            for column in table.columns:
                assert column.heading in section
                assert f"`{column.key}`" in section
        for name, keys in {
            "pages": ["url", "verdict", "lastmod", "depth", "words", "inlinks", "link_score"],
            "changes": ["url", "change", "lastmod", "verdict", "reason"],
        }.items():
            table = open_table(store, name, Selection())
            places = [[column.key for column in table.columns].index(key) for key in keys]
            sql = f"SELECT {', '.join(keys)} FROM v_{name} WHERE verdict != 'external'"
            assert set(store.sql.execute(sql)) == {tuple(r[p] for p in places) for r in table.rows}


def test_links_are_unpacked_whatever_the_size_of_their_ids(tmp_path):
    ids = [2, 255, 256, 65_536, 0x01FF007F, 2**32 - 1]
    with open_store(tmp_path / "state.db", write=True) as store:
        for url_id in (1, *ids):
            store.sql.execute("INSERT INTO urls VALUES (?1, ?1, NULL)", (url_id,))
            store.sql.execute(
                "INSERT INTO visits (id, seed, hops, provisional, answered) VALUES (?, 0, 0, 0, 1)",
                (url_id,),
            )
        store.sql.execute(
            "INSERT INTO responses VALUES (1, 200, 0, 0, 0, NULL, '{}', ?, ?, NULL)",
            (pack(ids[:4]), pack(ids[4:])),
        )
        links = store.sql.execute("SELECT target, follow FROM v_links").fetchall()
    assert links == [(str(url_id), url_id in ids[:4]) for url_id in ids]


def test_an_earlier_audit_does_not_show_through_a_plain_crawl(serve, sitecomb):
    site = serve(star(2))
    sitecomb.origin = site.origin
    del site.routes["/p1"]
    sitecomb.crawl(site, "--audit")
    sitecomb.crawl(site)
    sql = "SELECT title, h1, inlinks FROM v_pages WHERE url LIKE '%/p0'"
    assert query(sitecomb, sql) == [("Page /p0", None, None)]
    assert query(sitecomb, "SELECT * FROM v_findings") == []
    assert query(sitecomb, "SELECT target FROM v_links") == [("/p0",), ("/p1",)]
