import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.robots.file import MAX_BYTES, parse_robots
from crawler.robots.lines import LineKind
from crawler.robots.policy import Policy

TEXT = "User-agent: *\n\n# shop\nDisallow: /košík/ # cart\nSitemap: https://a.example/S.xml\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF8[:2], "utf-8"),
        (codecs.BOM_UTF8[:1], "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_however_it_was_saved_the_file_reads_the_same(mark, encoding, line_end):
    file = parse_robots(mark + TEXT.replace("\n", line_end).encode(encoding))
    rule = Policy(file, "sitecomb").decide("https://a.example/ko%C5%A1%C3%ADk/1").rule
    assert (rule.line, rule.text) == (4, "Disallow: /košík/")
    assert file.sitemaps == ("https://a.example/S.xml",)
    assert file.encoding == encoding


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        (" \t", LineKind.BLANK, ""),
        ("  # Disallow: /", LineKind.COMMENT, ""),
        ("USER-AGENT : Bot", LineKind.USER_AGENT, "Bot"),
        ("user agent: Bot", LineKind.USER_AGENT, "Bot"),
        ("Dissallow:/a", LineKind.DISALLOW, "/a"),
        ("Disallow /*:a", LineKind.DISALLOW, "/*:a"),
        ("Disallow :/a", LineKind.DISALLOW, "/a"),
        ("Sitemap https://a.example/s.xml", LineKind.SITEMAP, "https://a.example/s.xml"),
        ("Crawl-delay: 1", LineKind.CRAWL_DELAY, "1"),
        ("Content-signal: search=yes", LineKind.CONTENT_SIGNAL, "search=yes"),
        ("License: /l.xml", LineKind.LICENSE, "/l.xml"),
        ("Noindex: /a", LineKind.OTHER, "/a"),
        ("Allow robots to rest", LineKind.INVALID, ""),
        ("Disallow: /\x1b[2J\x85", LineKind.DISALLOW, "/%1B[2J%C2%85"),
    ],
)
def test_every_line_is_classified(text, kind, value):
    (line,) = parse_robots(text.encode()).lines
    assert (line.kind, line.value) == (kind, value)


def test_the_cap_drops_the_line_that_it_cuts():
    head = b"User-agent: *\nDisallow: /a\n"
    kept = b"\nDisallow: /"
    data = head + b"#" * (MAX_BYTES - len(head) - len(kept)) + kept
    cut = parse_robots(data + b"private/\nDisallow: /b\n")
    assert cut.truncated
    assert [rule.pattern for rule in cut.groups[0].rules] == ["/a"]
    for whole in (data, data + b"\nDisallow: /b"):
        assert [rule.pattern for rule in parse_robots(whole).groups[0].rules] == ["/a", "/"]
    assert not parse_robots(data).truncated


@given(st.sampled_from([b"", b"\xff\xfe", b"User-agent: *\nDisallow: /"]), st.binary())
def test_any_bytes_give_numbered_lines_of_sound_text(start, rest):
    lines = parse_robots(start + rest).lines
    assert [line.number for line in lines] == list(range(1, len(lines) + 1))
    assert not any(byte in line.text.encode() for line in lines for byte in b"\x1b\r\n\0")
