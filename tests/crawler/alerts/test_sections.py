from collections import Counter

import pytest

from crawler.alerts.sections import Tally, struck_sections
from crawler.settings.tracking import Tracking
from crawler.urls.sections import sections_of


@pytest.mark.parametrize(
    ("folders", "expected"),
    [
        ({"/shop/": (200, 0), "/blog/": (20, 20)}, ["/blog/"]),
        ({"/shop/": (200, 200), "/blog/": (20, 1)}, ["/shop/"]),
        ({"/shop/": (200, 200), "/blog/": (20, 20)}, ["/"]),
        ({"/shop/": (90, 0), "/blog/": (20, 20), "/news/": (20, 20)}, ["/blog/", "/news/"]),
        ({"/cs/blog/": (20, 20), "/cs/shop/": (900, 9), "/ru/blog/": (20, 0)}, ["/cs/blog/"]),
        ({"/": (900, 0), "/blog/2025/": (9, 9), "/blog/2026/": (9, 9)}, ["/blog/"]),
        ({"/": (50, 25), "/blog/": (20, 20)}, ["/"]),
        ({"/": (900, 0), "/item.php?": (30, 30)}, ["/item.php?"]),
        ({"/": (10_000, 0), "/about/": (5, 5)}, ["/about/"]),
        ({"/shop/": (4_000, 200), "/jobs/": (12, 5)}, []),
        ({"/shop/": (4_000, 0), "/shop/boots-12/": (8, 8)}, []),
    ],
)
def test_the_narrowest_sections_that_describe_the_damage(folders, expected):
    judged, hit = Counter(), Counter()
    for folder, (pages, troubled) in folders.items():
        for section in sections_of(f"https://shop.example{folder}x"):
            judged[section] += pages
            hit[section] += troubled
    tallies = {section: Tally(judged[section], count) for section, count in hit.items()}
    assert struck_sections(tallies, Tracking()) == expected
