import pytest

from crawler.timeline.causes import group_by_cause
from crawler.timeline.fields import FieldChange, differences
from crawler.urls.sections import Spread, sections_of

SITE = "https://shop.example"


def on_pages(count, prefix, *changes):
    for n in range(count):
        for field, old, new in changes:
            new = new.format(n=n) if isinstance(new, str) else new
            yield FieldChange(f"{SITE}{prefix}{n}", field, old, new)


@pytest.mark.parametrize(
    ("changes", "deed"),
    [
        ([("canonical", "x", None)], "lost their canonical"),
        ([("title", "x", "Item {n}")], "changed their title"),
        ([("title", "x", "Shop")], 'changed their title to "Shop"'),
        ([("extracted:price", "5", None)], "lost their extracted price"),
        ([("status", 200, 0)], "went from HTTP 200 to no response"),
        ([("verdict", "listed", "blocked_by_robots")], "went from Listed to Blocked by robots.txt"),
        (
            [("robots", None, "noindex"), ("verdict", "listed", "noindex")],
            'got the robots directives "noindex" (now noindex)',
        ),
        (
            [("status", 404, 200), ("verdict", "client_error", "listed")],
            "went from HTTP 404 to HTTP 200 (now Listed)",
        ),
    ],
)
def test_one_cause_is_one_line(changes, deed):
    [group] = group_by_cause(on_pages(4_100, "/shop/", *changes))
    assert group.headline == f"4,100 pages under /shop/ {deed}"
    assert len(group.examples) == 3


def test_a_cause_that_spans_sections_names_the_largest():
    lost = ("title", "x", None)
    changes = [
        *on_pages(2, "/a/", ("status", 200, 404)),
        *on_pages(10, "/cs/%C4%8Dl%C3%A1nky/", lost),
        *on_pages(30, "/cs/shop/shoes/", lost),
        *on_pages(1, "/cs/", lost),
    ]
    assert [group.headline for group in group_by_cause(changes)] == [
        "41 pages under /cs/ lost their title",
        "2 pages under /a/ went from HTTP 200 to HTTP 404",
    ]
    [group] = group_by_cause([*on_pages(9, "/%D0%B4%D0%BE%D0%BC/", lost), *changes[2:]])
    assert group.headline == "50 pages (41 under /cs/, 9 under /дом/) lost their title"


def test_a_section_is_found_among_pages_that_are_each_a_folder():
    spread = Spread()
    for n in range(6_000):
        spread.add(f"{SITE}/item-{n}/" if n < 5_000 else f"{SITE}/news/{n}")
    assert str(spread) == "6,000 pages (1,000 under /news/)"


def test_a_script_with_a_query_is_a_section():
    assert sections_of(f"{SITE}/a/item.php?id=1/2") == ["/", "/a/", "/a/item.php?"]


def test_a_field_that_one_side_did_not_look_at_does_not_differ():
    found = differences("u", {"title": "A", "h1": "A"}, {"title": None, "description": "B"})
    assert list(found) == [("u", "title", "A", None)]
