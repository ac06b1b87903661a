import gzip

import pytest
import xlsxwriter

from crawler.errors import UsageError
from crawler.redirects.maps.reader import read_map
from crawler.settings.load import load_settings

SITE = "https://shop.example/"
PAIRS = [("/a", "/b"), ("/c?x=1,2", "/d")]


@pytest.fixture
def read(tmp_path):
    def read(content, column=None, site=SITE, **options):
        path = tmp_path / "map"
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        settings = load_settings({"column": column} if column else {}, None, {})
        rows = read_map(str(path), settings, site=site, **options)
        return [tuple(url and url.replace(SITE, "/") for url in (r.old, r.new)) for r in rows]

    return read


@pytest.mark.parametrize(
    "content",
    [
        'Old URL,New URL\n/a,/b\n"/c?x=1,2",/d\n',
        "/a;/b\r\n/c?x=1,2;/d\r\n",
        "sep=;\nRelaunch;;\nSite;https://shop.example;\n;;\nOld;New;Note\n/a;/b;\n;;\n/c?x=1,2;/d;x",
        "Stará adresa\tNová adresa\n/a\t/b\n/c?x=1,2\t/d\n".encode("utf-16"),
        "Куда;Откуда\n/b;/a\n/d;/c?x=1,2\n".encode("cp1251"),
        "newUrl;oldUrl\n/b;/a\n/d;/c?x=1,2\n",
        "Redirect to;Redirect from\n/b;/a\n/d;/c?x=1,2\n",
        "URL to redirect;Destination\n/a;/b\n/c?x=1,2;/d\n",
        "新URL\t旧URL\n/b\t/a\n/d\t/c?x=1,2\n",
        "Zamani;Mpya\n/a;/b\n/c?x=1,2;/d\n",
        "#;Address;Status Code;New URL\n1;/a;200;/b\n2;/c?x=1,2;200;/d\n",
        "Old URL;Runner-up;New URL;Reason\n/a;/x;/b;same text\n/c?x=1,2;/y;/d;same title\n",
        "# moved\n/a -> /b\n/c?x=1,2 -> /d\n",
        "/a /b 301\n/c?x=1,2   /d\n",
        "Old;New\nshop.example/a;/b\nOld;New\nhttps://shop.example/c?x=1,2;shop.example/d\n",
        gzip.compress(b"/a|/b\n/c?x=1,2|/d\n", mtime=0),
    ],
)
def test_a_map_reads_the_same_however_it_was_saved(read, caplog, content):
    assert read(content) == PAIRS
    assert all("UTF-8" in message for message in caplog.messages)


def test_a_workbook_with_a_cover_sheet_and_a_title(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "map") as book:
        book.add_worksheet().write(0, 0, "Relaunch")
        sheet = book.add_worksheet()
        for number, row in enumerate([["Plan"], [], ["Alte URL", "Neue URL"], *PAIRS]):
            sheet.write_row(number + 1, 1, row)
    assert read(None) == PAIRS


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("/a,/b,done\n/c,,later\n", [("/a", "/b"), ("/c", "")]),
        ("/a,/b", [("/a", "/b")]),
        ("/a\n/b c\n/d,e\n", [("/a", None), ("/b%20c", None), ("/d,e", None)]),
        ("Old URL,New URL,Second best\n/a,,/x\n/b,,/y\n", [("/a", ""), ("/b", "")]),
        ("/a,\n/b,410\n/c,/d#part\n", [("/a", ""), ("/b", ""), ("/c", "/d#part")]),
        ("from,to\nx/a.html,b\nc,d/e\n", [("/x/a.html", "/b"), ("/c", "/d/e")]),
        (
            "Address,Content Type,Status Code,Canonical Link Element 1,Redirect URL\n"
            "/a,text/html,301,/c,/b\n",
            [("/a", None)],
        ),
        (f"<urlset><url><loc>{SITE}a</loc></url></urlset>", [("/a", None)]),
    ],
)
def test_targets_are_optional(read, content, rows):
    assert read(content) == rows


def test_a_new_path_is_on_the_new_site_or_else_on_that_of_its_old_url(read):
    row = "https://old.example/x/a,/b\n"
    assert read(row)[0][1] == "https://old.example/b"
    assert read(row, new_site="https://new.example/")[0][1] == "https://new.example/b"


def test_rows_that_cannot_be_read_are_named(read, caplog):
    assert read("Old,New\n/a,ask Jana\n,/b\n/c,/d\n") == [("/a", ""), ("/c", "/d")]
    assert "line 3 (the old URL's cell is empty)" in caplog.text
    assert "line 2: the target 'ask Jana' is not a URL" in caplog.text


def test_doubt_about_the_columns_is_an_error_that_flags_settle(read):
    with pytest.raises(UsageError, match="more than two columns: A, B, C"):
        read("/a,/b,/c\n/d,/e,/f\n")
    assert read(None, "C", target_column="1") == [("/c", "/a"), ("/f", "/d")]
    with pytest.raises(UsageError, match="Give --target-column one of"):
        read(None, target_column="Target")
    with pytest.raises(UsageError, match=r"line 1: '/a' is a path with no host.*--site"):
        read("/a,/b\n", site=None)
