from array import array

import pytest

from crawler.budget.choices import stricken_folders
from crawler.budget.series import Link, members

SITE = "https://shop.example:8443"


def chain(*paths):
    links = [
        Link(n + 2, SITE + paths[n + 1], n + 1, SITE + paths[n]) for n in range(len(paths) - 1)
    ]
    return list(members(links, array("I", [0]) * 9))


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("/boty/", "/boty/strana-{}/"),
        ("/boty", "/boty?page={}&limit=24"),
        ("/catalog/12/", "/catalog/12/?PAGEN_1={}"),
        ("/shoes.html", "/shoes-{}.html"),
        ("/index.php?cat=7", "/index.php?cat=7&p={}"),
        ("/list/1", "/list/{}"),
        ("/%D0%B1/", "/%D0%B1/%D1%81%D1%82%D1%80/{}"),
    ],
)
def test_the_pages_of_a_list_are_one_series(first, later):
    second, third = chain(first, later.format(2), later.format(30))
    assert (second.head, third.head, third.number) == (1, 0, 30)
    assert second.series == third.series


@pytest.mark.parametrize(
    "paths",
    [("/boty/", "/p/12", "/p/13"), ("/cat/1", "/catalog/2"), ("/%D0%B1/", "/%D0%B1/%D1%81")],
)
def test_other_links_are_none(paths):
    assert chain(*paths) == []


def test_a_folder_is_stricken_when_most_of_its_sample_is_dropped():
    pages = [(f"{SITE}/shop/sale/{n}", True) for n in range(3)]
    pages += [(f"{SITE}/shop/{n}", False) for n in range(5)]
    pages += [(f"{SITE}/blog/{n}/post", True) for n in range(3)] + [(f"{SITE}/news/1", True)]
    assert stricken_folders(pages) == [f"{SITE}/blog/", f"{SITE}/shop/sale/"]
