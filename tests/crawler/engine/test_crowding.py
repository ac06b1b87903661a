import pytest

from crawler.engine.crowding import crowding
from tests.support.command import queued, wait_until
from tests.support.site import page

SITE = "https://shop.test"


@pytest.mark.parametrize(
    ("url", "found_on", "flags"),
    [
        ("/product/{}", "/shop?page=2", []),
        ("/c/1/p{}.html", "/c/1/", []),
        ("/product?id={}", None, []),
        ("/p{}", "/p1", []),  # that is the whole site
        ("/events/2031/{}", "/events/2031/1", ["--exclude '/events/*/*'"]),
        ("/shop?page=2&size={}", "/shop?page=1", ["--exclude '/shop*?size='"]),
        ("/w.php?title=A&oldid={}", "/w.php?title=A", ["--exclude '/w.php*?oldid='"]),
        ("/c{}?it's=1", "/c1?it's=2", ["--exclude '/*?it'\"'\"'s='"]),
    ],
)
def test_only_a_family_that_feeds_itself_is_named(url, found_on, flags):
    sample = [(SITE + url.format(n), found_on and SITE + found_on) for n in range(2, 52)]
    named = crowding(sample, 5_000, f"{SITE}/")
    assert [(each.flag, each.queued) for each in named] == [(flag, 5_000) for flag in flags]


def test_a_stopped_crawl_names_what_fills_its_queue(serve, sitecomb):
    more = [f"/find?q={n}" for n in range(150)]
    site = serve({"/": page("/find?q=a"), "/find?q=a": page(*more)})
    site.routes |= dict.fromkeys(more, page(delay=3))
    process = sitecomb.start(*sitecomb.crawl_line(site))
    wait_until(lambda: site.hits[more[0]])
    process.terminate()
    assert "about 150  --exclude '/find*?q='" in process.communicate()[1]
    (asked,) = sitecomb.crawl(site, "--max-time", "1", "--json", code=3).json["questions"]
    assert (asked["kind"], asked["flag"]) == ("queue", "--exclude '/find*?q='")


@pytest.mark.parametrize(("sentences", "is_named"), [(0, True), (10, False)])
def test_pages_with_their_own_text_are_an_ordinary_queue(serve, sitecomb, sentences, is_named):
    site = serve({"/": page("/item/0", "/item/1", "/item/2")})
    for n in range(3):
        related = [f"/item/{n}-{other}" for other in range(50)]
        site.routes |= dict.fromkeys(related, page(delay=20))
        site.routes[f"/item/{n}"] = page(
            *related, text=f"Item {n} is a fine thing to have. " * sentences
        )
    process = sitecomb.start(*sitecomb.crawl_line(site))
    wait_until(lambda: any("-" in path and "item" in path for path in list(site.hits)))
    wait_until(lambda: len(queued(sitecomb.state)) == 150)
    process.terminate()
    assert ("--exclude '/item/*'" in process.communicate()[1]) == is_named
