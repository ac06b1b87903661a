import csv
import io
import json
import os
import pty
from pathlib import Path

import openpyxl
import pytest

from tests.support.command import read_sitemap
from tests.support.site import page, star


def export(command, *arguments, **options):
    return command("export", *arguments, "--state", command.state, **options)


def table(command, *arguments):
    """The rows as JSON Lines gives them, with the site's URLs as paths."""
    out = export(command, *arguments, "--format", "jsonl").out
    return [json.loads(line) for line in out.replace(command.origin, "").splitlines()]


def cells(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


def test_the_pages_csv_speaks_screaming_frog(audited, tmp_path):
    export(audited, "pages", "-o", path := tmp_path / "new" / "Pages.CSV")
    assert path.read_bytes().startswith(b'\xef\xbb\xbf"Address","Content Type","Status Code"')
    text = path.read_text("utf-8-sig").replace(audited.origin, "")
    rows = {row["Address"]: row for row in csv.DictReader(io.StringIO(text))}
    terms = "Status Code", "Status", "Indexability", "Indexability Status"
    expected = {
        "/": ("200", "OK", "Indexable", ""),
        "/gone": ("404", "Not Found", "Non-Indexable", "Client Error"),
        "/old": ("301", "Moved Permanently", "Non-Indexable", "Redirected"),
        "/hidden": ("200", "OK", "Non-Indexable", "noindex"),
        "/copy": ("200", "OK", "Non-Indexable", "Canonicalised"),
        "/private/x": ("0", "Blocked by robots.txt", "Non-Indexable", "Blocked by robots.txt"),
    }
    assert {url: tuple(map(rows[url].get, terms)) for url in expected} == expected
    home = {
        "Title 1": "Žluťoučký kůň",
        "Title 1 Length": "13",
        "Meta Description 1": "Všechno; pro koně",
        "H1-2": "Two",
        "Crawl Depth": "0",
        "External Outlinks": "1",
        "Language": "cs",
        "'+price": "'=1+1",
        "status (extracted)": "Sub",
    }
    assert home.items() <= rows["/"].items()
    assert rows["/formula"]["Title 1"] == '\'=HYPERLINK("x")'
    assert rows["/formula"]["Meta Description 1 Length"] == "0"
    assert rows["/gone"]["Inlinks"] == "2"
    assert rows["/refresh"]["Redirect Type"] == "Meta Refresh"
    assert all(address.startswith("/") for address in rows)
    headings = list(rows["/"])
    assert headings[headings.index("Hreflang") :][1:5:3] == ["'+price", "Readable Address"]
    assert rows["/caf%C3%A9"]["Readable Address"] == "/café"


def test_json_lines_keeps_text_and_filters_combine(audited):
    rows = table(audited, "pages", "--listed", "--exclude", "/café", "--exclude", "*;")
    assert cells(rows, "url", "title") == [
        ("/", "Žluťoučký kůň"),
        ("/orphan", "Orphan"),
        ("/formula", '=HYPERLINK("x")'),
    ]
    assert rows[0]["extracted"] == {"+price": "=1+1", "status": "Sub", "price": "=1+1"}
    assert rows[0]["readable_url"] == "/"
    rows = table(audited, "pages", "--verdict", "Client Error,external")
    assert cells(rows, "url") == [("/gone",), ("http://127.0.0.2:9/",)]


def test_links(audited):
    broken = table(audited, "links", "--status", "4xx")
    assert cells(broken, "source", "target", "anchor", "status") == [
        ("/", "/gone", "Gone", 404),
        ("/caf%C3%A9", "/gone", "link", 404),
    ]
    last = table(audited, "links", "--source", "/$")[-1:]
    assert cells(last, "follow", "rel", "verdict") == [(False, "nofollow sponsored", "external")]


def test_redirects(audited):
    rows = table(audited, "redirects", "--include", "/old$", "--include", "/loop$")
    assert cells(rows, "chain", "hops", "is_loop", "final_url", "final_status") == [
        ("/old > /older > /formula", 2, False, "/formula", 200),
        ("/loop > /loop2 > /loop", 2, True, None, None),
    ]


def test_images(audited):
    assert cells(table(audited, "images"), "source", "url", "alt", "has_alt") == [
        ("/", "/a.png", "A horse", True),
        ("/", "/b.png", None, False),
    ]


def test_findings_have_a_row_for_each_page_to_edit(audited):
    rows = table(audited, "findings", "--check", "broken-link", "--include", "/gone")
    assert cells(rows, "subject", "severity", "source", "source_count") == [
        ("/gone", "error", "/", 2),
        ("/gone", "error", "/caf%C3%A9", 2),
    ]
    assert not table(audited, "findings", "--check", "broken-link", "--severity", "note")


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_pruned_export_becomes_a_sitemap_with_the_same_dates(audited, tmp_path, ending):
    path, struck = tmp_path / f"pages.{ending}", f"{audited.origin}/orphan"
    export(audited, "pages", "--listed", "-o", path)
    if ending == "xlsx":
        book = openpyxl.load_workbook(path)
        book.active.delete_rows(next(c.row for c in book.active["A"] if c.value == struck))
        book.save(path)
    else:  # as a Czech Excel saves it
        rows = list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))
        with path.open("w", encoding="cp1250", newline="") as file:
            csv.writer(file, delimiter=";").writerows(row for row in rows if row[0] != struck)
    audited("write", path, "--out", tmp_path / "out")
    expected = read_sitemap(audited.sitemap)
    del expected[struck]
    assert expected[f"{audited.origin}/caf%C3%A9"].startswith("2024-02-01")
    assert read_sitemap(tmp_path / "out" / "sitemap.xml") == expected


def test_after_a_plain_crawl(serve, sitecomb):
    site = serve(star(9))
    sitecomb.origin = site.origin
    sitecomb.crawl(site)
    site.routes["/p1"] = page(title="New", text="Other words")
    site.routes["/p2"] = page(status=410)
    sitecomb.crawl(site)
    result = export(sitecomb, "pages", "--format", "jsonl", "--include", "/p1")
    assert "--audit" in result.err
    assert cells([result.json], "title", "inlinks", "h1", "h1_length") == [("New", 1, None, None)]
    assert cells(table(sitecomb, "changes"), "url", "change", "verdict") == [
        ("/p2", "removed", "client_error"),
        ("/p1", "changed", "listed"),
    ]


def test_crawled_text_cannot_steer_a_terminal(serve, sitecomb):
    sitecomb.crawl(serve({"/": page(title="a\x1b[2Jb")}))
    screen, terminal = pty.openpty()
    export_line = "export", "pages", "--state", "state.db"
    assert sitecomb.start(*export_line, stdout=terminal).wait() == 0
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert "a\ufffd[2Jb" in shown.read(65536).decode()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["page"], "Did you mean 'pages'"),
        (["pages", "-o", "a.xls"], ".csv, .xlsx or .jsonl"),
        (["pages", "-o", "a.csv", "--format", "xlsx"], "does not fit"),
        (["pages", "-o", "state.db", "--format", "csv"], "is the state file"),
        (["pages", "--severity", "error"], "does not apply to pages"),
        (["links", "--status", "broken"], "404"),
        (["findings", "--check", "broken-links"], "'broken-link'"),
        (["pages", "--include", "re:("], "--include"),
    ],
)
def test_mistakes_are_named(audited, arguments, message):
    assert message in export(audited, *arguments, code=2).err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_under_a_workbook_is_one_clear_error(audited):
    error = export(audited, "pages", "-o", "/dev/full", "--format", "xlsx", code=1).err
    assert "No space left" in error
