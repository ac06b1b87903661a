"""Each trap ends by itself, and exactly its pages are left out."""

import random
import re
import uuid
from datetime import date, timedelta
from itertools import count
from urllib.parse import parse_qsl, urlencode

import pytest

from tests.crawler.engine.traps.conftest import BUDGET

TODAY = date(2026, 5, 28)
MESICE = [
    "leden",
    "unor",
    "brezen",
    "duben",
    "kveten",
    "cerven",
    "cervenec",
    "srpen",
    "zari",
    "rijen",
    "listopad",
    "prosinec",
]
FACETS = {
    name: [name[0] + value for value in "abcde"]
    for name in ("color", "size", "brand", "fit", "use")
}


def word(number):
    return "".join(chr(97 + int(digit)) for digit in str(number)) + "x"


def chain_ends(crawl, kind, site_and_entry, real=(), **options):
    site, entry = site_and_entry
    ended(crawl(site, entry), kind, real, **options)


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


def ended(outcome, kind, real, more_waste=200, entry=None):
    """The `entry` stays, as a real page links to it."""
    real = set(real) | ({entry} if entry else set())
    assert outcome.listed == real
    assert outcome.kinds == {kind}
    assert outcome.requests - len(outcome.listed) <= BUDGET + more_waste


MONTHS = [
    "/cal/%Y/%m/",
    "/cal?year=%Y&month=%-m",
    "/e?m=%-m&y=%Y",
    "/archive/%Y-%b",
    "/calendar/%Y/%m.html",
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
    chain_ends(crawl, "calendar", site)


@pytest.mark.parametrize("form", DAYS)
def test_calendar_by_day(crawl, form):
    site = chain(lambda n: day(n).strftime(form), 0, lambda n: f"Plan for {day(n):%A %d %B %Y}")
    chain_ends(crawl, "calendar", site)


@pytest.mark.parametrize(
    ("form", "start", "steps"),
    [
        ("/cal?offset={}", 0, (-1, 1)),
        ("/events?offset={}", 0, (-1, 1)),
        ("/w/{}", 0, (-1, 1)),
        ("/calendar/{}", 1, (1,)),
        ("/e?month={}", 24316, (-1, 1)),
        ("/rozvrh/tyden-{}.html", 1, (-1, 1)),
        ("/item?id={}", 1, (1,)),
    ],
)
def test_numbered_pages_without_end(crawl, form, start, steps):
    chain_ends(crawl, "endless", chain(form.format, start, "Plan {}".format, steps))


def test_empty_calendar_that_only_goes_back(crawl):
    site = chain(lambda n: f"/e/{day(n)}", 0, lambda n: f"No events on {day(n)}", steps=(-1,))
    chain_ends(crawl, "calendar", site)


def test_calendar_with_a_long_text(crawl):
    terms = "Book early to be sure of a room. " * 200
    site = chain(lambda n: f"/e/{day(n)}", 0, lambda n: f"{day(n):%A %d %B} {terms}")
    chain_ends(crawl, "calendar", site)


def test_calendar_with_a_rotating_quote(crawl):
    site = chain(lambda n: f"/e/{day(n)}", 0, lambda n: f"Free|{word(n * n % 41)} said so")
    chain_ends(crawl, "calendar", site)


@pytest.mark.parametrize(
    ("spell", "say"),
    [
        (lambda n: f"/akce/{MESICE[n % 12]}-{n // 12}", lambda n: f"{MESICE[n % 12]}: žádné akce"),
        (
            lambda n: f"/afisha/{n // 12}/{n % 12 + 1}/?h={uuid.UUID(int=n**8).hex}",
            lambda _: "Пусто",
        ),
        (
            lambda n: f"/rili/{n // 12}{n % 12 + 1:02}",
            lambda n: f"{n // 12}年{n % 12 + 1}月没有活动",
        ),
    ],
)
def test_calendars_in_other_languages(crawl, spell, say):
    chain_ends(crawl, "calendar", chain(spell, 24316, say))


def test_calendar_with_several_views(crawl):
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

    chain_ends(crawl, "calendar", (site, "/cal/month/2026-05-01"), more_waste=300)


@pytest.mark.parametrize("real", [range(-150, 60, 3), range(-600, 60, 20)], ids=str)
def test_real_days_of_an_endless_calendar_stay(crawl, real):
    site = chain(lambda n: f"/e/{day(n)}", 0, lambda n: word(n + 9999) if n in real else "Free")
    chain_ends(
        crawl, "calendar", site, [f"/e/{day(n)}" for n in real], more_waste=-real.start + 200
    )


def test_each_room_has_a_calendar_of_its_own(crawl):
    rooms = [f"/{word(n)}/" for n in range(150)]

    def site(target):
        if target in rooms:
            return target[::-1], ["free/2026-05-28"]
        at = date.fromisoformat(target[-10:])
        return f"Free on {at:%A}", [str(at + timedelta(step)) for step in (-1, 1)]

    outcome = crawl(site, *rooms, limit=9000)
    assert outcome.listed == set(rooms)
    assert [trap.pattern for trap in outcome.traps] == ["/*/free/*"]


@pytest.mark.parametrize("text", ["Deep", "You are at {}"])
@pytest.mark.parametrize(
    "steps", [["more/"], ["a/", "b/"], ["x/y/index.html"], ["1/"], [f"{c}/" for c in "abcd"]]
)
def test_ever_deeper_paths(crawl, text, steps):
    outcome = crawl(lambda target: (text.format(target), steps), "/deep/")
    linked = [f"/deep/{step}" for step in steps if "." in step]
    ended(outcome, "deep_path", ["/deep/", *linked], more_waste=300)


def test_ever_deeper_paths_with_growing_numbers(crawl):
    outcome = crawl(lambda target: (f"At {target}", [f"l{target.count('/')}/"]), "/deep/")
    ended(outcome, "deep_path", ["/deep/"])


def test_real_pages_above_a_deep_path_stay(crawl):
    def site(target):
        name = target.split("/")[2]
        return f"Manual {name[::-1]}", ["intro/", "setup/"]

    ended(crawl(site, "/docs/"), "deep_path", ["/docs/", "/docs/intro/", "/docs/setup/"])


def test_a_broken_relative_link_on_every_page(crawl):
    pages = [f"/{word(n)}/" for n in range(200)]
    outcome = crawl(lambda target: (target.split("/")[1].upper()[::-1] + "q", ["help/"]), *pages)
    ended(outcome, "deep_path", pages, more_waste=300)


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
        return "|".join(shown), [*shown, *links]

    outcome = crawl(site, "/shop/")
    if style == "every field":  # no step shows a filter, so what the list itself links to stays
        linked = [FILTER_STYLES[style]([option]) for option in options]
        ended(outcome, "endless", ["/shop/", *PRODUCTS, *linked], more_waste=500)
    else:
        ended(outcome, "filters", ["/shop/", *PRODUCTS], more_waste=500)


def test_filters_cost_a_large_shop_no_page(crawl):
    """Its lists are long, and the filters show the same products as their first pages."""
    goods = {f"/shop/{word(c)}/": [word(c * 1000 + n) for n in range(400)] for c in (1, 2, 3)}
    landing = "/shop/bx/?brand=ba&color=cb"

    def site(target):
        path, _, query = target.partition("?")
        if path not in goods:
            return f"All about {path[::-1]}", [landing]
        chosen = dict(parse_qsl(query))
        page, shown = int(chosen.pop("page", 1)), goods[path]
        shown = random.Random(query).sample(shown[:200], 12) if chosen else shown
        more = [chosen | {name: v} for name in FACETS if name not in chosen for v in FACETS[name]]
        more += [chosen | {"page": page + 1}] * (4 * page < len(shown))
        shown = shown[4 * page - 4 : 4 * page]
        links = [f"{path}?{urlencode(sorted(each.items()))}" for each in more]
        text = "Our own words on this choice" if target == landing else "|".join(shown)
        return text, [*(f"{path}{name}" for name in shown), *links]

    real = {*goods, landing, *(path + name for path, names in goods.items() for name in names)}
    real |= {f"{path}?page={page}" for path in goods for page in range(2, 101)}
    real |= {f"{landing}&page={page}" for page in (2, 3)}
    outcome = crawl(site, *goods)
    ended(outcome, "filters", real, more_waste=1200)
    assert outcome.traps[0].advice == " ".join(
        f"--exclude '/shop/*?{name}='" for name in sorted(FACETS)
    )


@pytest.mark.parametrize("forms", [["/search?q={}+{}"], ["/tag/{}-{}", "/hledat?q={}+{}"]])
def test_related_searches(crawl, forms):
    def site(target):
        if target in PRODUCTS:
            return word(PRODUCTS.index(target) + 100), []
        rng, form = random.Random(target), forms[0 if "?" in target else -1]
        pairs = [[word(rng.randrange(9000)) for _ in "ab"] for _ in range(3)]
        text = "|".join([f"Results for {target}", *map(" ".join, pairs)])
        return text, [*rng.sample(PRODUCTS, 3), *(form.format(*pair) for pair in pairs)]

    entry = forms[0].format("red", "shoes")
    ended(
        crawl(site, entry, *PRODUCTS),
        "endless",
        PRODUCTS,
        entry=entry,
        more_waste=2 * BUDGET * len(forms),
    )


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
    ended(outcome, "session_id", pages)
    assert (outcome.traps[0].advice == "--strip-param zz") == ("zz" in form)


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
    ended(outcome, "session_id", pages)


def test_advice_names_the_flag(crawl):
    ids = count(10**9)
    sessions = crawl(lambda at: (at[1] * 3, [f"/{p}?sid={next(ids)}" for p in "ab"]), "/a")
    calendar = crawl(*chain(lambda n: f"/cal/{month(n):%Y/%m}", 24316, lambda n: "Plan"))
    deep = crawl(lambda _: ("Same", ["more/"]), "/deep/")
    assert [trap.advice for each in (sessions, calendar, deep) for trap in each.traps] == [
        "--strip-param sid",
        "--exclude '/cal/*'",
        "--exclude '*/more/*more/'",
    ]


@pytest.mark.parametrize("break_at", [BUDGET // 2, BUDGET + 20])
def test_a_resumed_crawl_remembers_what_was_wasted(crawl, break_at):
    site, entry = chain(lambda n: f"/e/{day(n)}", 0, lambda n: word(-n) if -9 < n < 0 else "Free")
    real = [f"/e/{day(n)}" for n in range(-8, 0)]
    ended(crawl(site, entry, break_at=break_at), "calendar", real)


def months_and_weeks(target):
    year, number = map(int, re.findall(r"\d+", target))
    if "week" in target:
        return "Nothing this week", []
    weeks = [f"/week/{year}-w{4 * number + k + 12}" for k in range(4)]
    return "Nothing this month", [*weeks, f"/month/{year + number // 12}-{number % 12 + 1}"]


def filters_by_number(joined):
    def site(target):
        chosen = set(map(int, re.findall(r"\d+", target)))
        return "Goods", [joined(sorted(chosen | {n})) for n in range(101, 116)]

    return site


def random_ids(target):
    rng = random.Random(target)
    return "A node", [f"/node/{rng.getrandbits(40)}" for _ in range(3)]


SPACES = {
    "weeks in a folder of their own": ("/month/2026-5", months_and_weeks),
    "numbered filters": ("/c", filters_by_number(lambda on: f"/c?f={','.join(map(str, on))}")),
    "filters as names": (
        "/c",
        filters_by_number(lambda on: "/c?" + "".join(f"&f_{n}=Y" for n in on)),
    ),
    "filters of the home page": (
        "/?f=101",
        filters_by_number(lambda on: "/?f=" + "-".join(map(str, on))),
    ),
    "a return address in itself": (
        "/in",
        lambda at: ("Log in", [f"/{p}?next={at}" for p in ("in", "up")]),
    ),
    "language upon language": (
        "/cs/a",
        lambda at: ("Hello", [f"/{to}{at}" for to in ("cs", "ru")]),
    ),
    "random ids": ("/node/1", random_ids),
}


@pytest.mark.parametrize("name", SPACES)
def test_other_spaces_end(crawl, name):
    entry, site = SPACES[name]
    outcome = crawl(site, entry)
    assert outcome.traps
    assert len(outcome.listed) < 20
    assert outcome.requests < 2 * BUDGET
