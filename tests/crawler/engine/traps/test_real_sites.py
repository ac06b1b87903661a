"""Large, regular and dull sites are no traps."""

import random
import uuid
from datetime import date, timedelta
from itertools import product

import pytest

RNG = random.Random(1)
UUIDS = [str(uuid.UUID(int=RNG.getrandbits(128))) for _ in range(300)]


def word(number):
    return "".join(chr(97 + int(digit)) for digit in str(number))


def linked(targets, text=lambda n: f"Item {word(n)}", related=2):
    """A site whose pages link to the next one and to a few others."""
    numbers = {target: n for n, target in enumerate(targets)}

    def site(target):
        n = numbers[target]
        others = [targets[(n * 7 + k * 131) % len(targets)] for k in range(related)]
        return text(n), [*targets[n + 1 : n + 2], *others]

    return site


CATALOGUES = {
    "tiny pages": [f"/p/{n}" for n in range(300)],
    "three parameters": [f"/i?cat={n % 9}&id={n}&lang=de" for n in range(300)],
    "reused ids": [
        f"/i?cat={c}&id={n}&lang={lang}"
        for c, n, lang in product(range(9), range(12), ("de", "en", "fr"))
    ],
    "uuid parameter": [f"/item?id={each}" for each in UUIDS],
    "uuid on three paths": [f"/{path}?ref={each}" for each in UUIDS[:100] for path in "abc"],
    "uuid segment": [f"/item/{each}/" for each in UUIDS],
    "posts by p": [f"/?p={n}" for n in range(300)],
    "a few negative ids": [f"/item?n={n}" for n in range(-3, 300)],
    "ids like years": [f"/item?no={n}" for n in range(2000, 2300)],
    "ids like dates": [f"/item/{n}" for n in range(20_300_101, 20_300_401)],
    "ids like timestamps": [f"/item/{n}" for n in range(1_900_000_000, 1_900_000_300)],
    "grid like months": [f"/c/{c}/{n}" for c in range(2050, 2075) for n in range(1, 14)],
    "calendars for sale": [f"/calendars/{n}" for n in range(300)],
    "events": [f"/calendar/event?id={n}" for n in range(300)],
    "verses": [
        f"/read?book={b}{rest}"
        for b in range(3)
        for c in range(12)
        for rest in ("", f"&ch={c}", *(f"&ch={c}&v={v}" for v in range(10)))
    ],
    "pagination": [f"/list?page={n}" for n in range(1, 301)],
    "path pagination": [f"/list/page/{n}/" for n in range(1, 301)],
    "daily archive": [f"/{date(2026, 5, 28) - timedelta(n):%Y/%m/%d}/" for n in range(300)],
}


@pytest.mark.parametrize("name", CATALOGUES)
def test_one_word_of_its_own_keeps_a_page_whatever_its_address(crawl_whole, name):
    targets = list(dict.fromkeys(CATALOGUES[name]))
    crawl_whole(linked(targets, related=0), targets[0], pages=len(targets))


@pytest.mark.parametrize(
    "text",
    [
        lambda n: f"Byt|{20 + n % 90} m²|{2_000_000 + n * 137:,} Kč".replace(",", " "),
        lambda n: f"Photo {n}|\1/img/{n}.jpg\1",
        lambda n: " ".join(random.Random(n).choices([word(k) for k in range(20)], k=40)),
    ],
    ids=["figures", "images", "few words"],
)
def test_other_things_of_its_own_keep_a_page(crawl_whole, text):
    targets = CATALOGUES["tiny pages"]
    crawl_whole(linked(targets, text, related=0), targets[0], pages=len(targets))


def test_lookalikes_linked_from_one_page(crawl_whole):
    targets = CATALOGUES["uuid parameter"] + CATALOGUES["ids like years"]
    crawl_whole(linked(targets, "Item {}".format), *targets, pages=len(targets))


def test_lookalikes_behind_a_long_pager(crawl_whole):
    def site(target):
        if target.startswith("/item"):
            return f"Item {target}", []
        n = int(target.partition("=")[2])
        return "List", [f"/item/{n + 9000}", *[f"/list?page={n + 1}"] * (n < 300)]

    crawl_whole(site, "/list?page=1", pages=600)


def test_long_lists_of_the_same_goods(crawl_whole):
    def site(target):
        path, _, n = target.partition("=")
        shown = random.Random(path).sample(range(300), 300)[3 * int(n) :][:3]
        return "|".join(map(word, shown)), [f"{path}={int(n) + 1}"] * (int(n) < 99)

    crawl_whole(site, *(f"/c/{word(c)}?page=0" for c in range(4)), pages=400)


def test_catalogue_with_many_identical_sold_out_pages(crawl_whole):
    targets = CATALOGUES["uuid parameter"] + CATALOGUES["tiny pages"]
    site = linked(targets, lambda n: word(n) if n % 3 == 1 else "Sold out")
    crawl_whole(site, targets[0], pages=len(targets))


def test_dated_blog(crawl_whole):
    targets = [f"/{date(2026, 5, 28) - timedelta(n):%Y/%m/%d}/{word(n)}/" for n in range(300)]
    crawl_whole(linked(targets, lambda n: word(n + 5000), related=0), targets[0], pages=300)


@pytest.mark.parametrize("names", [("docs", "api", "guide", "ref"), ("1", "2", "3", "4")])
def test_tree_that_reuses_its_names(crawl_whole, names):
    def site(target):
        return f"Index of {target}", [f"{name}/" for name in names if target.count("/") < 5]

    crawl_whole(site, "/docs/", pages=85)


def test_shop(crawl_whole):
    def site(target):
        if target.endswith("/"):
            first = int(target.split("/")[2]) * 50
            return "Category", [f"p{n}.html" for n in range(first, first + 50)]
        return target[::-1], ["/c/0/"]

    crawl_whole(site, *(f"/c/{c}/" for c in range(12)), pages=612)


def test_a_tree_of_lookalikes_whose_path_says_page(crawl_whole):
    def site(target):
        n = int(target.removeprefix("/page/"))
        return f"Item {n}", [f"/page/{child % 2000}" for child in range(10 * n + 1, 10 * n + 11)]

    crawl_whole(site, "/page/0", pages=2000)
