from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemap_writer import SitemapError
from sitemap_writer.escaping import clean_text, escape_url, sitemap_url, xml_text


@pytest.mark.parametrize(
    ("url", "escaped"),
    [
        ("https://example.com/a%2Fb?c=d&e='", "https://example.com/a%2Fb?c=d&e='"),
        ("https://example.com", "https://example.com"),
        (" HTTPS://example.com/A b\n", "https://example.com/A%20b"),
        ("https://example.com/?a[]=100%", "https://example.com/?a%5B%5D=100%25"),
        ("https://example.com/%c5%zz", "https://example.com/%c5%25zz"),
        ("https://example.com/ž😀", "https://example.com/%C5%BE%F0%9F%98%80"),
        ("https://example.com/\udce8", "https://example.com/%E8"),
        ('https://example.com/<"|\\>', "https://example.com/%3C%22%7C%5C%3E"),
        ("https://example.com/a#b#c", "https://example.com/a#b%23c"),
        ("https://Háčky.example:8443/", "https://xn--hky-ela4t.example:8443/"),
        ("https://faß.example/", "https://xn--fa-hia.example/"),
        ("http://[::1]:8000/[", "http://[::1]:8000/%5B"),
    ],
)
def test_escape_url(url, escaped):
    assert escape_url(url) == escaped


@pytest.mark.parametrize(
    "url",
    ["", "/page", "example.com/", "ftp://a.test/", "https:///a", "http://a b/", "http://a:x/"],
)
def test_only_web_addresses_pass(url):
    with pytest.raises(SitemapError, match="not a full web address"):
        escape_url(url)


@given(st.text() | st.text("%aF2[]#? "))
def test_escaping_is_ascii_idempotent_and_keeps_the_meaning(path):
    url = f"https://example.com/{path}."
    escaped = escape_url(url)
    assert escaped.isascii()
    assert escape_url(escaped) == escaped
    assert unquote(escaped) == unquote(url)


def test_length_is_limited_after_escaping():
    longest = "https://example.com/".ljust(2_048, "a")
    assert sitemap_url(longest) == longest
    with pytest.raises(SitemapError, match="2,049 characters"):
        sitemap_url(longest[:-2] + "[")


@given(st.text(st.characters(exclude_categories=())) | st.text("<>&'\"]\x00\x0b\ufffe\ud800 a"))
def test_text_stays_text(text):
    element = ElementTree.fromstring(f'<a b="{xml_text(text)}">{xml_text(text)}</a>'.encode())
    assert element.get("b") == (element.text or "") == clean_text(text)


def test_clean_text_keeps_what_can_be_read():
    assert clean_text(" Ž\x00á\x1bk\r\n\t😀 ") == "Žák 😀"
