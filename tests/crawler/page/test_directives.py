import pytest

from crawler.model import Directive
from crawler.page.directives import read_directives

NOW = 1_700_000_000


@pytest.mark.parametrize(
    ("name", "value", "noindex", "nofollow"),
    [
        ("robots", "NONE", True, True),
        ("robots", "noindex nofollow", True, True),
        ("robots", "max-image-preview: none, noimageindex", False, False),
        ("googlebot", "noindex", True, False),
        ("googlebot-news", "noindex", False, False),
        ("bingbot", "none", False, False),
        ("", "bingbot: noindex, nofollow", False, False),
        ("", "nofollow, bingbot: noindex", False, True),
        ("", "bingbot: nofollow, Googlebot: noindex", True, False),
        ("", "max-snippet: 20, noindex", True, False),
        ("", "unavailable_after: 2020-09-21", True, False),
        ("", "unavailable_after: Friday, 25-Jun-10 15:00:00 GMT, nofollow", True, True),
        ("", "googlebot: unavailable_after: 25 Jun 2010 15:00:00 PST", True, False),
        ("robots", "unavailable_after: 2099-01-01T00:00:00Z", False, False),
        ("robots", "unavailable_after: whenever", False, False),
    ],
)
def test_read_directives(name, value, noindex, nofollow):
    found = read_directives([Directive(name, value)], ["googlebot"], NOW)
    assert (bool(found.noindex), bool(found.nofollow)) == (noindex, nofollow)
