"""Text lists, CSV, workbooks and zip files."""

import gzip
import io
import zipfile
from datetime import UTC, date, datetime
from urllib.parse import unquote

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from sitemap_writer.errors import SitemapError
from sitemap_writer.reading import decode_text, read_urls

A, B = "https://example.com/a", "https://example.com/b"


class Pipe:
    """Cannot seek, and gives a few bytes at a time."""

    def __init__(self, data):
        self._data = io.BytesIO(data)

    def read(self, size):
        return self._data.read(min(size, 7))


def read(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return read_urls(io.BytesIO(data), name="list", **options)


def urls(data, **options):
    return [row.url for row in read(data, **options)]


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "dd/mm/yy", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for corner, row in rows.items():
                sheet.write_row(corner, row)
    return data.getvalue()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"# pages, old and new\r\n\r\n {A}\xa0\r\n#{A}x\r\n{B}  # new, see notes\r\n",
        f'URL\r"{A}"\r<{B}>\r',
        "/a\nexample.com/b\n",
        f"{A},\n{B},\n",
        f"{A},Home\n{B},About\n",
        f"{A};200\n{B};404\n",
        f"1,{A}\n2,{B}\n",
        f"#,Page\n1,{A}\n2,{B}\n",
        f"{A}\tx\n{B}\n",
        f"sep=|\nNázev|Odkaz\nx|{A}\ny|{B}\n",
        f"Report for May\n\nKlicks;Die häufigsten Seiten\n1,5;{A}\n;\n2,5;{B}\n",
        f"Site:,https://example.com/\nClicks,URL\n1,{A}\n2,{B}\n",
        f'Note,Where\n"two\nlines, one cell",{A}\n"", "{B}"\n',
        f"URL,Image URL\n{A},{A}.png\n{B},{B}.png\n",
        "Path,Type\n/a,text/html\n/b,text/html\n",
    ],
)
def test_lists_as_people_write_them(text):
    assert urls(text, base="https://example.com") == [A, B]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings_through_a_pipe(encoding, pack):
    data = pack(f"URL\tTitle\r\n{A}/é\tCafé\r\n".encode(encoding))
    [row] = read_urls(Pipe(data), name="-")
    assert (row.url, row.title, row.line) == (f"{A}/%C3%A9", "Café", 2)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("/český/řád", "cp1250"),
        ("/čaj", "cp1250"),
        ("/żółć", "cp1250"),
        ("/новости", "cp1251"),
        ("/новости", "koi8-r"),
        ("/crème", "cp1252"),
    ],
)
def test_code_pages_are_told_apart(text, encoding):
    assert decode_text(f"{text}\r\n".encode(encoding), "list") == f"{text}\n"


def test_a_guessed_code_page_is_noted_even_far_into_a_file():
    listing = read(f"{A}\n".encode() * 5000 + f"{A}é".encode("cp1252"))
    assert list(listing)[-1].url == f"{A}%C3%A9"
    assert "windows-1252" in listing.notes[0]


@pytest.mark.parametrize(
    "data",
    [
        "/łóżka/PÓŁKA".encode("cp1250"),
        zipped({"a.csv": "/łóżka/PÓŁKA".encode("cp1250")}),
        "/łóżka/PÓŁKA".encode("utf-8-sig"),
        "/łóżka/PÓŁKA".encode("utf-16"),
        *(
            '<?xml version="1.0" encoding="UTF-8"?><urlset><url><loc>/łóżka/PÓŁKA</loc></url>'
            "</urlset>".encode(saved_as)
            for saved_as in ("utf-8", "cp1250")
        ),
    ],
    ids=["text", "zip", "marked", "utf-16", "xml", "misdeclared xml"],
)
def test_a_named_encoding_replaces_the_guess_and_spares_unicode(data):
    listing = read(data, base=A, encoding="windows-1250")
    assert [unquote(row.url) for row in listing] == ["https://example.com/łóżka/PÓŁKA"]
    assert listing.notes == []


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("utf-8", "not valid utf-8"), ("ansi-ish", "no encoding"), ("hex", "no encoding")],
)
def test_a_wrong_encoding_is_refused(encoding, cause):
    with pytest.raises(SitemapError, match=cause):
        urls(f"{A}č".encode("cp1250"), encoding=encoding)


def test_a_guess_inside_a_zip_is_noted():
    listing = read(zipped({"a.csv": f"{A}/čaj".encode("cp1250")}))
    assert [row.url for row in listing] == [f"{A}/%C4%8Daj"]
    assert "windows-1250" in listing.notes[0]


def test_files_joined_from_two_encodings():
    data = "/žluť\n".encode() + "/český/řád\n".encode("cp1250")
    assert decode_text(data, "list") == "/žluť\n/český/řád\n"


@pytest.mark.parametrize("padding", [b"", b"\0\0\0", b"\n", b"<!-- cached -->"])
def test_gzip_in_members_twice_over_and_padded(padding):
    data = gzip.compress(f"{A}\n".encode()) + gzip.compress(B.encode()) + padding
    assert urls(data) == urls(gzip.compress(data)) == [A, B]


@pytest.mark.parametrize("shift", range(7))
def test_chunk_ends_split_no_character_or_line_end(shift):
    rows = list(read("#" * shift + "\n" + "/日é\r\n" * 9000, base=A))
    assert {row.url for row in rows} == {"https://example.com/%E6%97%A5%C3%A9"}
    assert rows[-1].line == 9001


@pytest.mark.parametrize(
    "lines",
    [
        [f"{A},1,2", B],
        [f"{A}/@50.1,14.4", f"{B}/@51.2,15.5"],
        [f"{A};jsessionid=1", f"{B};jsessionid=2"],
        [f"{A}/Paris,Texas"],
        ["URL", f"{A}/Paris,Texas", f"{A}/Rome,Georgia"],
    ],
)
def test_delimiters_inside_urls_stay(lines):
    assert urls("\n".join(lines)) == [line for line in lines if line != "URL"]


def test_a_doubtful_split_is_noted_and_column_settles_it():
    text = f"{A},7\n{B},8\n"
    assert "--column" in read(text).notes[0]
    assert urls(text, column="1") == [A, B]


def test_a_host_takes_the_scheme_of_the_site():
    assert urls("bücher.example/a", base="http://x.example") == ["http://xn--bcher-kva.example/a"]
    assert urls("example.com/a") == [A]


def test_skipped_rows_are_counted_and_the_first_are_kept():
    listing = read(f"{A}\nmailto:a@example.com\n{A} {B}\n" + "to \x1b do\n" * 200)
    assert len(list(listing)) == 1
    assert (listing.skipped_count, len(listing.skipped)) == (202, 100)
    assert [(s.line, s.reason) for s in listing.skipped[:2]] == [
        (2, "not an http(s) URL"),
        (3, "more than one URL or value"),
    ]
    assert listing.skipped[2].text.isprintable()


def test_screaming_frog_export():
    listing = read(
        '"Internal - All"\n'
        '"Address","Status Code","Canonical Link Element 1","Redirect URL","Crawl Timestamp"\n'
        f'"{A}","200","{B}","","2024-05-01 10:00:00"\n"{B}","301","","{A}","2024-05-01 10:00:01"\n',
        with_dates=True,
    )
    rows = [(row.url, row.line, row.cells["Status Code"], row.lastmod) for row in listing]
    assert rows == [(A, 3, "200", None), (B, 4, "301", None)]
    assert (listing.kind, listing.notes) == ("table", [])


@pytest.mark.parametrize("column", ["New", " new", "b", "2"])
def test_column_decides_between_two(column):
    text = f"Old,New\n{A},{B}\n"
    with pytest.raises(SitemapError, match=r"A \('Old'\), B \('New'\).*--column"):
        read(text)
    assert urls(text, column=column) == [B]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2024-02-01"], date(2024, 2, 1)),
        (["1.2.2024"], date(2024, 2, 1)),
        (["01/02/2024", "13/02/2024"], date(2024, 2, 1)),
        (["2/1/24 3:04 PM", "2/13/24"], datetime(2024, 2, 1, 15, 4)),
        (["Feb 1, 2024"], date(2024, 2, 1)),
        (["Thu, 01 Feb 2024 10:00:00 GMT"], datetime(2024, 2, 1, 10, tzinfo=UTC)),
        (["Thu Feb 01 2024 11:00:00 GMT+0100 (CET)"], datetime(2024, 2, 1, 10, tzinfo=UTC)),
        (["Do, 1. Februar 2024 11:00 CET"], datetime(2024, 2, 1, 10, tzinfo=UTC)),
        (["45323"], date(2024, 2, 1)),
        (["n/a"], None),
        (["0000-00-00 00:00:00"], None),
        (["0001-01-01T00:00:00+01:00"], None),
        (["1970-01-01"], None),
        (["9999-12-31T23:59:59-05:00"], None),
    ],
)
def test_lastmod_column(cells, expected):
    text = "URL;Last Modified\n" + "".join(f"{A};{cell}\n" for cell in cells)
    assert next(iter(read(text, with_dates=True))).lastmod == expected


@pytest.mark.parametrize(("cell", "cause"), [("01/02/2024", "month first"), ("soon", "not a date")])
def test_a_bad_date_stops_only_those_who_want_dates(cell, cause):
    text = f"URL,lastmod\n{A},{cell}\n"
    assert urls(text) == [A]
    with pytest.raises(SitemapError, match=f"line 2.*{cause}.*YYYY-MM-DD"):
        urls(text, with_dates=True)


def test_other_dates_are_noted_not_used():
    listing = read(f"URL,Created\n{A},2024-02-01\n", with_dates=True)
    assert [row.lastmod for row in listing] == [None]
    assert "'Created'" in listing.notes[0]


def test_workbook():
    data = workbook(
        Queries={"A1": ["Query", "Clicks"], "A2": ["shoes", 3]},
        Pages={"B3": ["Top pages", "Status", "lastmod"], "B4": [A, 200, date(2024, 2, 1)]},
        Old={"A1": [B]},
    )
    listing = read_urls(Pipe(data), name="book", with_dates=True)
    [row] = listing
    assert (row.url, row.line, row.cells["Status"], row.lastmod) == (A, 4, "200", date(2024, 2, 1))
    assert "'Old'" in listing.notes[0]
    assert urls(data, column="B") == [A]


def test_search_console_zip():
    files = {
        "Queries.csv": "Top queries,Clicks\nshoes,3\n",
        "Pages.csv": f"Top pages,Clicks\n{A},3",
    }
    assert urls(zipped(files)) == [A]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "/a", "--site URL"),
        (lambda: "<!-- x --><!DOCTYPE html><html>", "an HTML page"),
        (lambda: f'["{A}"]', "JSON"),
        (lambda: "Not found", "holds no URLs"),
        (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (lambda: b"\xd0\xcf\x11\xe0", "password-protected"),
        (lambda: f'URL,Note\n{A},"open\n{B},x\n', "line 2: a quote is never closed"),
        (lambda: gzip.compress(A.encode())[:-9], "incomplete gzip"),
        (lambda: gzip.compress(b"\n" * 2**20) * 100, "300 times its size"),
        (lambda: A + "a" * 2**21, "line of over 1 MB"),
        (lambda: workbook(S={"A1": [A]})[:-40], "damaged"),
        (lambda: workbook(S={"A1": [A], "XFD1048576": [1]}), "stray cells"),
        (lambda: workbook(S={"A1": ["x"], "A2": ["y"]}), "no column of URLs"),
        (lambda: zipped({"xl/workbook.xml": "x"}), "cannot be read as a workbook"),
        (lambda: zipped({"a.csv": b"\n" * 65 * 2**20}), "300 times its size"),
        (lambda: zipped({"a.doc": "x"}), "no worksheet or CSV"),
    ],
)
def test_bad_input_names_the_cause(make, cause):
    with pytest.raises(SitemapError, match=cause):
        urls(make())


PIECES = [A, "/b", "URL", "lastmod", "1/2/24", "sep=", "é", *',;\t|"#\n\r <']


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from([None, "2"]))
def test_any_text_gives_urls_or_a_message(pieces, column):
    try:
        found = urls("".join(pieces), base=A, column=column, with_dates=True)
    except SitemapError as error:
        assert str(error).startswith("list")
    else:
        assert all(url.startswith("https://") and url.isascii() for url in found)
