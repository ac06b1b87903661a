import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import RobotsError
from crawler.robots.file import MAX_BYTES, parse_robots
from crawler.robots.update import with_sitemap_line

URL = "https://a.example/sitemap.xml"


def update(data, url=URL):
    return with_sitemap_line(data, url, lambda value: "/sitemap.xml" in value)


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (b"", "cp1250"), (b"\xff\xfe", "utf-16-le")],
)
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "Sitemap: @\n"),
        ("# žluť\r\n", "# žluť\r\nSitemap: @\r\n"),
        ("Allow: /\rAllow: /a", "Allow: /\rAllow: /a\rSitemap: @"),
        ("sitemap:@  # ours", "sitemap:@  # ours"),
        ("# Sitemap: @\n", "# Sitemap: @\nSitemap: @\n"),
        ("Sitemap: /news.xml\n", "Sitemap: /news.xml\nSitemap: @\n"),
        (" SITEMAP :\t/ž/sitemap.xml # ours\r\n#\n", " SITEMAP :\t@ # ours\r\n#\n"),
        ("Sitemap http://a.example/sitemap.xml", "Sitemap @"),
        ("Sitemap: /sitemap.xml\n#\nSitemap: /sitemap.xml.gz\n", "Sitemap: @\n#\n"),
        ("Sitemap: /sitemap.xml\nSitemap: @\n", "Sitemap: @\n"),
    ],
)
def test_only_our_line_changes(before, after, mark, encoding):
    before, after = (mark + text.replace("@", URL).encode(encoding) for text in (before, after))
    assert update(before) == after
    assert update(after) == after


@given(st.binary())
def test_any_bytes_are_kept_and_a_second_run_changes_nothing(rest):
    data = b"User-agent: *" + rest
    updated = update(data)
    assert updated.startswith(data)
    assert parse_robots(updated).sitemaps == (URL,)
    assert update(updated) == updated


@pytest.mark.parametrize(
    ("data", "url", "cause"),
    [
        (b"", "/sitemap.xml", "whole http"),
        (b"", URL + "\nDisallow:/", "whole http"),
        (b"\xff\xfe#\0#", URL, "damaged UTF-16"),
        (b"#" * MAX_BYTES, URL, "500 KiB"),
    ],
    ids=["relative", "two lines", "damaged", "full"],
)
def test_refusals(data, url, cause):
    with pytest.raises(RobotsError, match=cause):
        update(data, url)
