import pytest

from crawler.errors import UsageError
from crawler.ui.start.addresses import shown_address, site_address


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("shop.example", "https://shop.example/"),
        ("\u00a0 WWW. Shop .example \n", "https://www.shop.example/"),
        ("http:// shop.example/a b?utm_source=x#top", "http://shop.example/a%20b"),
        ("<https://shop.example.>", "https://shop.example/"),
        ("čaj.example", "https://xn--aj-dma.example/"),
        (
            "пример.рф/каталог",
            "https://xn--e1afmkfd.xn--p1ai/%D0%BA%D0%B0%D1%82%D0%B0%D0%BB%D0%BE%D0%B3",
        ),
        ("localhost:8000", "http://localhost:8000/"),
        ("[::1]:8000", "http://[::1]:8000/"),
        ("http://intranet", "http://intranet/"),
        ("me:my . word@shop.example", "https://shop.example/"),
    ],
)
def test_an_address_is_taken_as_people_type_it(typed, url):
    assert site_address(typed) == url


@pytest.mark.parametrize(
    "typed",
    [
        *("", "shop", "my shop.example", "shop,cz", "123", "https//shop.example", "https://"),
        *("https://https://shop.example", "htps://shop.example", "a" * 3000 + ".example"),
        *(".", "..", "./public", "/var/www", "~/site", "C:\\site", "\\\\server\\site", "-"),
        *("index.html", "file:///var/www", "file:/var/www", "ftp://shop.example", "a\0.example"),
    ],
    ids=lambda typed: repr(typed[:30]),
)
def test_what_is_no_web_address_is_refused(typed):
    with pytest.raises(UsageError, match="address"):
        site_address(typed)


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("https://me:word@shop.example/a", "https://shop.example/a"),
        ("me:w@rd@shop.example/a", "shop.example/a"),
        ("https://me:wo/rd@shop.example/a", "https://shop.example/a"),
        ("http://localhost:8000/@me", "http://localhost:8000/@me"),
        ("https://shop.example/a:b/@me", "https://shop.example/a:b/@me"),
        ("/@me", "/@me"),
    ],
)
def test_a_stored_address_is_shown_without_its_login(stored, shown):
    assert shown_address(stored) == shown
