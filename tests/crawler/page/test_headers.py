import pytest

from crawler.page import headers

NOW = 1_700_000_000  # Tue, 14 Nov 2023 22:13:20 GMT


def test_link_header_keeps_commas_and_quotes_apart():
    value = '</a,b>; title="x, <y>; rel=next"; REL="canonical", </c>;rel=next;rel=prev'
    assert list(headers.parse_links(value)) == [
        ("/a,b", {"title": "x, <y>; rel=next", "rel": "canonical"}),
        ("/c", {"rel": "next"}),
    ]


@pytest.mark.parametrize(
    ("value", "target"),
    [("0;URL='/a' x", "/a"), ("5, /b", "/b"), ("0.5 url = /c", "/c"), ("300", ""), ("url=/d", "")],
)
def test_refresh(value, target):
    assert headers.refresh_target(value) == target


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("7", 7), ("Tue, 14 Nov 2023 22:13:50 GMT", 30), ("soon", None), ("-1", None), ("", None)],
)
def test_retry_after(value, seconds):
    assert headers.retry_after_seconds(value, NOW) == seconds


@pytest.mark.parametrize(
    ("modified", "expected"),
    [
        ("Tue, 14 Nov 2023 21:13:20 GMT", NOW - 3600),
        ("Tue, 14 Nov 2023 22:13:19 GMT", None),
        ("Wed, 15 Nov 2023 00:00:00 GMT", None),
        ("Thu, 01 Jan 1970 00:00:00 GMT", None),
    ],
)
def test_last_modified_must_be_credible(modified, expected):
    assert headers.credible_modified(modified, "Tue, 14 Nov 2023 22:13:20 GMT", NOW) == expected
