import pytest

from crawler.settings.crawl import ACTION_LINKS
from crawler.urls.patterns import Patterns


@pytest.mark.parametrize(
    ("pattern", "target", "matches"),
    [
        ("/blog/", "/blog/post", True),
        ("/blog/", "/en/blog/", False),
        ("/about$", "/about-us", False),
        ("*.pdf$", "/a.pdf.pdf", True),
        ("*.pdf$", "/a.pdf?x", False),
        ("*?sort=", "/list?page=2&sort=up", True),
        ("*?sort=", "/list?resort=1", False),
        ("print", "/a/print/", True),
        ("/žena/", "/%c5%beena/1", True),
        (r"re:^/p/\d+$", "/p/12", True),
        ("https://example.com/a", "/a", True),
        ("https://example.com/a", "/a/b", False),
        ("https://example.com/a/*", "/a/b", True),
        ("*a" * 200 + "b", "/" + "a" * 2000, False),
    ],
)
def test_matching(pattern, target, matches):
    assert (Patterns([pattern]).match(f"https://example.com{target}") == pattern) is matches


@pytest.mark.parametrize("pattern", ["^/private", r".*\.pdf", "/tag/.*"])
def test_a_regular_expression_without_its_prefix_is_refused(pattern):
    with pytest.raises(ValueError, match="write it as 're:"):
        Patterns([pattern])


@pytest.mark.parametrize(
    ("target", "acts"),
    [
        ("/shop/?p=1&add-to-cart=5", True),
        ("/post?replytocom=3", True),
        ("/account/logout", True),
        ("/cart/add/7", True),
        ("/?currency=EUR", True),
        ("/help/how-to-logout", False),
        ("/currency/", False),
        ("/cart/address", False),
    ],
)
def test_links_that_act(target, acts):
    assert bool(Patterns(ACTION_LINKS).match(f"https://example.com{target}")) is acts
