import pytest

from crawler.urls.families import exclude_pattern, family_of
from crawler.urls.patterns import Patterns


@pytest.mark.parametrize(
    ("target", "family", "pattern"),
    [
        ("/", "/", "/$"),
        ("/about/", "/about/", "/about/$"),
        ("/blog/hello/", "/blog/*", "/blog/*"),
        ("/events/2031/05", "/events/*/*", "/events/*/*"),
        ("/a/b/c/d/e/", "/a/b/*", "/a/b/*"),
        ("/%D0%B0%D0%B1/x", "/%D0%B0%D0%B1/*", "/%D0%B0%D0%B1/*"),
        ("/shop?size=m&color=red&size=l", "/shop?color&size", "/shop*?color="),
        ("/c/books_2/?sort=", "/c/*?sort", "/c/*?sort="),
        ("/?m=203105", "/?m", "/*?m="),
        ("/find?shoes", "/find?*", "/find?*"),
    ],
)
def test_a_family_and_the_pattern_that_excludes_it(target, family, pattern):
    url = f"https://site.example{target}"
    assert str(family_of(url)) == family
    assert exclude_pattern(family_of(url)) == pattern
    assert Patterns([pattern]).match(url)
