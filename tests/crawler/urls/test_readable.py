import pytest

from crawler.urls.readable import readable_url


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://a.cz/k%C5%AF%C5%88?q=%c4%8daj#%C4%8D", "https://a.cz/kůň?q=čaj#č"),
        ("https://xn--e1afmkfd.xn--p1ai:8443/%D1%87%D0%B0%D0%B9", "https://пример.рф:8443/чай"),
        ("https://www.xn--hkyrky-ptac70bc.cz/xn--p1ai", "https://www.háčkyčárky.cz/xn--p1ai"),
        ("https://a.cz/%D1%87%E2%80%AE%D0%B0", "https://a.cz/ч%E2%80%AEа"),
        ("https://a.cz/a%20b%2Fc%3B%3D1%0A%1B%25C4%258D", None),
        ("https://a.cz/%C2%85%C2%A0%E2%80%8B%E2%80%8F%E2%81%A6%E3%85%A4%EF%BB%BF", None),
        ("https://a.ru/%F7%E0%E9%D1%87", None),
        ("https://xn--.cz/%C4", None),
        ("https://xn--a.cz/", None),
        ("A title, 100% plain", None),
    ],
)
def test_letters_are_decoded_and_all_else_stays(url, expected):
    assert readable_url(url) == (expected or url)
