"""Each trap ends by itself, and exactly its pages are left out."""

import random
import uuid
from datetime import date, timedelta
from itertools import count

import pytest

TODAY = date(2026, 5, 28)
FACETS = {
    name: [name[0] + value for value in "abcde"]
    for name in ("color", "size", "brand", "fit", "use")
}


def word(number):
    return "".join(chr(97 + int(digit)) for digit in str(number)) + "x"


def month(n):
    return date(n // 12, n % 12 + 1, 1)


def day(n):
    return TODAY + timedelta(n)


def chain(spell, start, say, steps=(-1, 1)):
    """A site of numbered pages that link to their neighbours, and its entry."""
    numbers = {spell(start): start}

    def site(target):
        n = numbers[target]
        numbers.update({spell(n + step): n + step for step in steps})
        return say(n), [spell(n + step) for step in steps]

    return site, spell(start)


def ended(outcome, kind, real, waste=2100):
    assert outcome.kinds == {kind}
    assert outcome.listed == set(real)
    assert outcome.requests - len(outcome.listed) <= waste


MONTHS = [
    "/cal/%Y/%m/",
    "/cal?year=%Y&month=%-m",
    "/e?m=%-m&y=%Y",
    "/archive/%Y-%b",
    "/cal/%B-%Y",
    "/cal?ym=%Y%m",
    "/x/%m-%Y",
    "/e?month=%B&year=%Y",
]
DAYS = [
    "/events/%F",
    "/e?d=%Y%m%d",
    "/%Y/%m/%d/",
    "/e?on=%d.%m.%Y",
    "/e?t=%s",
    "/e?from=%FT00:00",
    "/e?date=%m%%2F%d%%2F%Y",
    "/e?y=%Y&m=%m&d=%d",
]


@pytest.mark.parametrize("form", MONTHS)
def test_calendar_by_month(crawl, form):
    site = chain(lambda n: month(n).strftime(form), 24316, lambda n: f"Plan for {month(n):%B %Y}")
    ended(crawl(*site), "calendar", [], waste=250)


@pytest.mark.parametrize("form", DAYS)
def test_calendar_by_day(crawl, form):
    site = chain(lambda n: day(n).strftime(form), 0, lambda n: f"Plan for {day(n):%A %d %B %Y}")
    ended(crawl(*site), "calendar", [], waste=1000)


@pytest.mark.parametrize(
    ("form", "start", "steps"),
    [
        ("/cal?offset={}", 0, (-1, 1)),
        ("/events?offset={}", 0, (-1, 1)),
        ("/w/{}", 0, (-1, 1)),
        ("/calendar/{}", 1, (1,)),
        ("/calendar/{}/", 2026, (-1, 1)),
        ("/e?month={}", 24316, (-1, 1)),
    ],
)
def test_calendar_by_number(crawl, form, start, steps):
    ended(crawl(*chain(form.format, start, "Plan {}".format, steps)), "calendar", [])


def test_empty_calendar_that_only_goes_back(crawl):
    site = chain(lambda n: f"/e/{day(n)}", 0, lambda n: f"No events on {day(n)}", steps=(-1,))
    ended(crawl(*site), "calendar", [])


def test_calendar_with_a_long_text(crawl):
    terms = "Book early to be sure of a room. " * 200
    site = chain(lambda n: f"/e/{day(n)}", 0, lambda n: f"{day(n):%A %d %B} {terms}")
    ended(crawl(*site), "calendar", [])


def test_calendar_with_a_random_quote(crawl):
    ended(crawl(*chain(lambda n: f"/e/{day(n)}", 0, lambda n: word(n + 9999))), "calendar", [])


def test_calendar_with_several_views(crawl_both_ways):
    def site(target):
        _, _, view, when = target.split("/")
        at = date.fromisoformat(when)
        size = {"day": 1, "week": 7, "month": 31}[view]
        near = [at - timedelta(1), at + timedelta(size)]
        links = [f"/cal/day/{at + timedelta(n)}" for n in range(size)]
        for each in near:
            links += [
                f"/cal/month/{each.replace(day=1)}",
                f"/cal/week/{each - timedelta(each.weekday())}",
                f"/cal/day/{each}",
            ]
        return f"{view} of {at:%d %B %Y}", links

    ended(crawl_both_ways(site, "/cal/month/2026-05-01"), "calendar", [])


def test_real_days_of_an_endless_calendar_stay(crawl_both_ways):
    real = range(-900, 60, 3)
    site = chain(lambda n: f"/e/{day(n)}", 0, lambda n: word(n + 9999) if n in real else "Free")
    ended(crawl_both_ways(*site), "calendar", [f"/e/{day(n)}" for n in real])


@pytest.mark.parametrize("text", ["Deep", "You are at {} more a b"])
@pytest.mark.parametrize(
    "steps", [["more/"], ["a/", "b/"], ["x/y/index.html"], ["1/"], [f"{c}/" for c in "abcd"]]
)
def test_ever_deeper_paths(crawl_both_ways, text, steps):
    outcome = crawl_both_ways(lambda target: (text.format(target), steps), "/deep/")
    ended(outcome, "deep_path", ["/deep/"])


def test_ever_deeper_paths_with_growing_numbers(crawl):
    outcome = crawl(lambda target: (f"At {target}", [f"l{target.count('/')}/"]), "/deep/")
    ended(outcome, "deep_path", ["/deep/"])


def test_real_pages_above_a_deep_path_stay(crawl_both_ways):
    def site(target):
        name = target.split("/")[2]
        return f"Manual {name[::-1]}", ["intro/", "setup/"]

    ended(crawl_both_ways(site, "/docs/"), "deep_path", ["/docs/", "/docs/intro/", "/docs/setup/"])


def test_a_broken_relative_link_on_every_page(crawl):
    pages = [f"/{word(n)}/" for n in range(200)]
    outcome = crawl(lambda target: (target.split("/")[1].upper()[::-1] + "q", ["help/"]), *pages)
    ended(outcome, "deep_path", pages)


def as_query(chosen):
    return "/shop?" + "&".join(f"{name}={value}" for name, value in chosen)


def as_lists(chosen):
    names = sorted({name for name, _ in chosen})
    return as_query((name, ",".join(sorted(v for n, v in chosen if n == name))) for name in names)


FILTER_STYLES = {
    "any order": lambda chosen: as_query(dict(chosen).items()),
    "sorted": lambda chosen: as_query(sorted(dict(chosen).items())),
    "repeated": lambda chosen: as_query(("f", value) for _, value in chosen),
    "comma lists": as_lists,
    "every field": lambda chosen: as_query((dict.fromkeys(FACETS, "any") | dict(chosen)).items()),
    "segments": lambda chosen: "/shop/" + "".join(f"{n}-{v}/" for n, v in dict(chosen).items()),
    "pairs": lambda chosen: "/shop/" + "".join(f"{n}/{v}/" for n, v in dict(chosen).items()),
    "sorted segments": lambda chosen: "/shop/" + "/".join(sorted(dict(chosen).values())),
}
PRODUCTS = [f"/item/{word(n)}" for n in range(40)]


@pytest.mark.parametrize("style", FILTER_STYLES)
def test_multiplying_filters(crawl, style):
    states = {"/shop/": []}
    options = [(name, value) for name in FACETS for value in FACETS[name]]

    def site(target):
        if target in PRODUCTS:
            return word(PRODUCTS.index(target) + 100), ["/shop/"]
        chosen = states[target]
        more = ([*chosen, option] for option in options if option not in chosen)
        links = {FILTER_STYLES[style](each): each for each in more}
        states.update(links)
        shown = random.Random(target).sample(PRODUCTS, 5) if chosen else PRODUCTS
        return " ".join(shown), [*shown, *links]

    # A filter that always comes first in the path could as well be a subcategory.
    kept = [f"/shop/{value}" for value in FACETS["brand"] if style == "sorted segments"]
    ended(crawl(site, "/shop/"), "filters", ["/shop/", *PRODUCTS, *kept])


@pytest.mark.parametrize(
    ("form", "echo"),
    [
        ("{}?zz={}", False),
        ("{}?zz={}", True),
        ("{};zz={}", False),
        ("/s/{1}{0}", False),
        ("/{1}{0}", False),
    ],
)
def test_fresh_session_id_on_each_link(crawl, form, echo):
    rng, pages, origins = random.Random(1), [f"/doc/{word(n)}" for n in range(60)], {}

    def site(target):
        n = pages.index(origins.get(target, target))
        near = [pages[0], pages[n // 2], *pages[2 * n + 1 : 2 * n + 3]]
        links = {form.format(page, uuid.UUID(int=rng.getrandbits(128)).hex): page for page in near}
        origins.update(links)
        return f"About {word(n + 100)} {target if echo else ''}", list(links)

    outcome = crawl(site, pages[0])
    ended(outcome, "session_id", pages, waste=1200 if echo else 200)
    assert (outcome.watch.traps[0].advice == "--strip-param zz") == ("zz" in form)


@pytest.mark.parametrize("form", ["/blog?page={}", "/blog/page/{}/", "/blog?p={}"])
@pytest.mark.parametrize("past_end", ["The end", "Page {}: no posts", "Page {}", word(30)])
def test_next_page_without_end(crawl, form, past_end):
    def site(target):
        if target.startswith("/post"):
            return target[::-1], []
        n = int("".join(filter(str.isdigit, target)))
        links = [form.format(n + step) for step in (1, 2, 3)]
        return (word(n), [*links, f"/post/{word(n)}"]) if n <= 30 else (past_end.format(n), links)

    real = [each for n in range(1, 31) for each in (form.format(n), f"/post/{word(n)}")]
    ended(crawl(site, form.format(1)), "endless", real)


def test_session_id_that_is_a_small_counter(crawl):
    ids, pages = count(), ["/a", "/b", "/c"]
    outcome = crawl(lambda at: (at[1] * 5, [f"{page}?v={next(ids)}" for page in pages]), *pages)
    ended(outcome, "session_id", pages, waste=300)


def test_advice_names_the_flag(crawl):
    ids = count(10**9)
    sessions = crawl(lambda _: ("Same", [f"/a?sid={next(ids)}"]), "/a")
    calendar = crawl(*chain(lambda n: f"/cal/{month(n):%Y/%m}", 24316, lambda n: "Plan"))
    deep = crawl(lambda _: ("Same", ["more/"]), "/deep/")
    assert [trap.advice for each in (sessions, calendar, deep) for trap in each.watch.traps] == [
        "--strip-param sid",
        "--exclude '/cal/*'",
        "--exclude '/deep/more/'",
    ]


def test_replay_restores_what_was_learnt(crawl):
    outcome = crawl(
        *chain(lambda n: f"/e/{day(n)}", 0, lambda n: word(-n) if -9 < n < 0 else "Free")
    )
    replayed = outcome.replayed()
    assert replayed.traps == outcome.watch.traps != []
    assert all(replayed.blocks(url) == outcome.watch.blocks(url) for url, *_ in outcome.observed)
