import pytest

from crawler.engine.exclusions import read_exclusions
from crawler.settings.crawl import Start
from crawler.urls.site import Site

A, B = "https://example.com/a", "https://example.com/b"


@pytest.mark.parametrize(
    ("name", "text", "excluded", "warning"),
    [
        ("x.txt", "/tag/\n*?sort=\nSpecial:\n", ["/tag/", "*?sort=", "Special:"], ""),
        ("x.txt", "print\n/a # old\nre:^/\\d{1,3}$", ["print", "/a", "re:^/\\d{1,3}$"], ""),
        ("x.txt", "Служебная:\nsort=\n", ["Служебная:", "sort="], ""),
        ("x.txt", "PKG\n/a", ["PKG", "/a"], ""),
        ("x.txt", "/tag/\n/b\told\n*.pdf$", ["/tag/", "*.pdf$"], "line 2: skipped"),
        ("x.txt", f"/tag/\n{A} {B}", ["/tag/"], "line 2: skipped"),
        ("x.txt", f"{A}\n-\nask Jana\n----\n{B}", [A, B], "lines 2, 3, 4: skipped"),
        ("x.txt", f"{A}\nexample.com/b\ntodo", [A, B, "todo"], "line 3: no URL like the rest"),
        ("x.txt", "URL\n/a\n/b", [A, B], ""),
        ("x.txt", "URL\n/a\n*?sort=", ["/a", "*?sort="], "line 1: taken for a heading"),
        ("x.csv", "Smazat\n/a\n/b", [A, B], "line 1"),
        ("x.csv", "Export\n\nAddress,Hits\n/a,1\n/b\n", [A, B], ""),
        ("x.csv", f"{A}\t200\n{B}\t404", [A, B], ""),
        ("x.csv", "URL;Note\n/a*;x\n/b;y\nSpecial:;z", [f"{A}%2A", B], "line 2: read as one page"),
        ("x.csv", "URL;Note\n/a;x\n/b;y\nSpecial:;z", [A, B], "line 4"),
        ("x.xml", f"<urlset><url><loc>{A}</loc></url></urlset>", [A], ""),
    ],
)
def test_a_line_excludes_or_is_warned_of(tmp_path, caplog, name, text, excluded, warning):
    (tmp_path / name).write_text(text, "utf-8")
    assert read_exclusions(tmp_path / name, Site("https://example.com/"), Start()) == excluded
    assert warning in caplog.text if warning else not caplog.text
