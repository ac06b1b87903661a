"""Large, regular and dull sites are no traps."""

import random
import uuid
from datetime import date, timedelta
from itertools import product

import pytest

RNG = random.Random(1)
UUIDS = [str(uuid.UUID(int=RNG.getrandbits(128))) for _ in range(1500)]


def linked(targets, text="Item {}".format, related=2):
    """A site whose pages link to the next one and to a few others."""
    numbers = {target: n for n, target in enumerate(targets)}

    def site(target):
        n = numbers[target]
        others = [targets[(n * 7 + k * 131) % len(targets)] for k in range(related)]
        return text(n), [*targets[n + 1 : n + 2], *others]

    return site


def word(number):
    return "".join(chr(97 + int(digit)) for digit in str(number))


def test_catalogue_of_20_000_chained_pages(crawl_whole):
    targets = [f"/item?id={n}" for n in range(20_000)]
    crawl_whole(linked(targets, related=0), targets[0], pages=20_000)


CATALOGUES = {
    "tiny pages": [f"/p/{n}" for n in range(2500)],
    "three parameters": [f"/i?cat={n % 9}&id={n}&lang=de" for n in range(2200)],
    "reused ids": [
        f"/i?cat={c}&id={n}&lang={lang}"
        for c, n, lang in product(range(9), range(99), ("de", "en", "fr"))
    ],
    "uuid parameter": [f"/item?id={each}" for each in UUIDS],
    "uuid on three paths": [f"/{path}?ref={each}" for each in UUIDS[:500] for path in "abc"],
    "uuid segment": [f"/item/{each}/" for each in UUIDS],
    "posts by p": [f"/?p={n}" for n in range(2200)],
    "a few negative ids": [f"/item?n={n}" for n in range(-3, 2000)],
    "ids like years": [f"/item?no={n}" for n in range(2000, 4500)],
    "ids like dates": [f"/item/{n}" for n in range(20_300_101, 20_302_601)],
    "ids like timestamps": [f"/item/{n}" for n in range(1_900_000_000, 1_900_002_500)],
    "grid like months": [f"/c/{c}/{n}" for c in range(1990, 2200) for n in range(1, 14)],
    "calendars for sale": [f"/calendars/{n}" for n in range(2200)],
    "events": [f"/calendar/event?id={n}" for n in range(2200)],
    "verses": [
        f"/read?book={b}{rest}"
        for b in range(20)
        for c in range(12)
        for rest in ("", f"&ch={c}", *(f"&ch={c}&v={v}" for v in range(10)))
    ],
    "pagination": [f"/list?page={n}" for n in range(1, 2001)],
    "path pagination": [f"/list/page/{n}/" for n in range(1, 2001)],
    "daily archive": [f"/{date(2026, 5, 28) - timedelta(n):%Y/%m/%d}/" for n in range(2000)],
}


@pytest.mark.parametrize("name", CATALOGUES)
def test_pages_that_differ_only_in_a_number(crawl_whole, name):
    targets = list(dict.fromkeys(CATALOGUES[name]))
    crawl_whole(linked(targets, related=0), targets[0], pages=len(targets))


def test_catalogue_linked_from_one_page(crawl_whole):
    targets = CATALOGUES["uuid parameter"]
    crawl_whole(linked(targets), *targets, pages=len(targets))


def test_catalogue_with_many_identical_sold_out_pages(crawl_whole):
    targets = CATALOGUES["uuid parameter"] + CATALOGUES["tiny pages"]
    site = linked(targets, lambda n: word(n) if n % 3 == 1 else "Sold out")
    crawl_whole(site, targets[0], pages=len(targets))


def test_dated_blog(crawl_whole):
    targets = [f"/{date(2026, 5, 28) - timedelta(n):%Y/%m/%d}/{word(n)}/" for n in range(2200)]
    crawl_whole(linked(targets, lambda n: word(n + 5000), related=0), targets[0], pages=2200)


@pytest.mark.parametrize("names", [("docs", "api", "guide", "ref"), ("1", "2", "3", "4")])
def test_tree_that_reuses_its_names(crawl_whole, names):
    def site(target):
        return f"Index of {target}", [f"{name}/" for name in names if target.count("/") < 6]

    crawl_whole(site, "/docs/", pages=341)


def test_shop(crawl_whole):
    def site(target):
        if target.endswith("/"):
            first = int(target.split("/")[2]) * 50
            return "Category", [f"p{n}.html" for n in range(first, first + 50)]
        return target[::-1], ["/c/0/"]

    crawl_whole(site, *(f"/c/{c}/" for c in range(40)), pages=2040)


def test_a_tree_of_lookalikes_whose_path_says_page(crawl_whole):
    def site(target):
        n = int(target.removeprefix("/page/"))
        return f"Item {n}", [f"/page/{child % 5000}" for child in range(10 * n + 1, 10 * n + 11)]

    crawl_whole(site, "/page/0", pages=5000)
