import pytest

from crawler.compare.addresses import Addresses, parse_rule
from crawler.errors import UsageError
from crawler.net.lists import locate
from crawler.urls.site import Site

OLD, NEW = "https://old.example", "http://new.example"


@pytest.mark.parametrize(
    ("rules", "before", "after"),
    [
        ([], "/a?b=c", "/a?b=c"),
        (["/blog/=/news/"], "/blog/a?b=/blog/", "/news/a?b=/blog/"),
        (["/blog/=/news/"], "/en/blog/a", "/en/blog/a"),
        (["/a/b=/x", "/a/=/y/", "/x=/z"], "/a/b", "/x"),
        (["/cs="], "/cs/a", "/a"),
        ([f"{OLD}/blog/={NEW}/news/"], "/blog/a", "/news/a"),
        (["/index.php?id==/p/"], "/index.php?id=7", "/p/7"),
        (
            ["/каталог/=/zboží/"],
            "/%d0%ba%d0%b0%d1%82%d0%b0%d0%bb%d0%be%d0%b3/a",
            "/zbo%C5%BE%C3%AD/a",
        ),
        (["/caf%c3%a9 x=/y"], "/caf%C3%A9%20x", "/y"),
        ([r"re:^/p\?id=(\d+)=/p/$1"], "/p?id=7", "/p/7"),
        ([r"re:^/(\w+)\.html$=/\1/"], "/caf%C3%A9.html", "/caf%C3%A9/"),
        ([r"re:\.html$="], "/a.html", "/a"),
        (["re:_=-"], "/a_b_c", "/a-b-c"),
        (["re:(.*)=/en$1"], "/a", "/en/a"),
        (["re:^/a(?=/)=/b"], "/a/c", "/b/c"),
        (["/a=//other.example/"], "/a", "//other.example/"),
    ],
)
def test_where_a_page_is_expected(rules, before, after):
    addresses = Addresses(Site(f"{NEW}/"), Site(f"{OLD}/"), list(map(parse_rule, rules)))
    assert addresses.mapped(OLD + before) == NEW + after
    assert addresses.mapped(f"https://other.example{before}") == f"https://other.example{before}"


@pytest.mark.parametrize(
    "rule", ["/a", "=/a", "blog=news", "/a/*=/b/", "^/a=/b", "re:(=/a", "re:/a=/$1", r"re:a=\q"]
)
def test_a_rule_that_cannot_be_meant(rule):
    with pytest.raises(UsageError, match="--map"):
        parse_rule(rule)


@pytest.mark.parametrize("name", ["last-night.db", "example.com.sqlite"])
def test_a_missing_state_file_is_not_taken_for_a_host(name):
    assert locate(name) == name
