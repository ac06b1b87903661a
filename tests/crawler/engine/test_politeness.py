import itertools
import threading
import time

import pytest

from tests.support.site import Reply, page, star


def span(site):
    return site.requests[-1].at - site.requests[1].at


def test_concurrency_is_reached_and_never_passed(serve, sitecomb):
    routes = star(40)
    site = serve({path: Reply(reply.body, delay=0.05) for path, reply in routes.items()})
    sitecomb.crawl(site)
    assert site.most_at_once == 5


@pytest.mark.parametrize(
    ("robots", "flags"), [("User-agent: *\nCrawl-delay: 0.1", []), ("", ["--rate", "10"])]
)
def test_requests_are_spaced(serve, sitecomb, robots, flags):
    site = serve(star(8) | {"/robots.txt": robots})
    sitecomb.crawl(site, "--workers", "1", *flags)
    # A busy machine may see the first request late; unspaced, they would all come at once.
    assert span(site) >= 0.07 * (len(site.requests) - 2)


def test_retry_after_is_waited_for(serve, sitecomb):
    busy = Reply(status=503, headers={"Retry-After": "1"})
    site = serve({"/": page("/a"), "/a": [busy, page()]})
    sitecomb.crawl(site)
    first, second = (request.at for request in site.requests if request.target == "/a")
    assert second - first >= 0.99


def test_a_slow_url_holds_up_no_other(serve, sitecomb):
    released = threading.Event()
    chain = {f"/c{n}": page(f"/c{n + 1}") for n in range(20)}
    site = serve({"/": page("/slow", "/c0"), **chain})
    site.routes["/slow"] = lambda _: page() if released.wait(20) else Reply(status=404)
    site.routes["/c20"] = lambda _: released.set() or page()
    sitecomb.crawl(site)
    assert "/slow" in sitecomb.listed()


def test_a_rate_limited_site_is_crawled_whole_with_few_refusals(serve, sitecomb):
    routes, lock, accepted = star(260), threading.Lock(), []

    def twenty_a_second(request):
        with lock:
            now = time.monotonic()
            if len(accepted) >= 20 and now - accepted[-20] < 1:
                return Reply(status=429)
            accepted.append(now)
        return routes.get(request.target, Reply(status=404))

    site = serve(fallback=twenty_a_second)
    sitecomb.crawl(site)
    assert sitecomb.listed() == set(routes)
    assert sum(request.status == 429 for request in site.requests) < 0.05 * len(site.requests)


def test_traps_end_and_real_pages_beside_them_stay(serve, sitecomb):
    tokens = (
        f"{n * 2654435761 % 2**32:08x}{n * 40503 % 2**32:08x}" * 2 for n in itertools.count(9)
    )

    def answer(request):
        path, _, query = request.target.partition("?")
        if path == "/calendar":
            year, month = divmod(int(query[6:10]) * 12 + int(query[11:]) - 1, 12)
            near = (divmod(year * 12 + month + step, 12) for step in (-1, 1))
            links = [f"/calendar?month={y}-{m + 1:02}" for y, m in near]
            return page(*links, title=f"Events {year}-{month + 1}", text="No events.")
        if path.startswith("/loop/"):
            return page("more/", title="Loop")
        if path.startswith("/forum/"):
            links = [f"/forum/{name}?s={next(tokens)}" for name in ("cats", "dogs")]
            return page(*links, title=f"All about {path[7:]}")
        return Reply(status=404)

    routes = star(5)
    routes["/p0"] = page("/calendar?month=2024-01", "/loop/", f"/forum/cats?s={next(tokens)}")
    site = serve(routes, fallback=answer)
    result = sitecomb.crawl(site)
    assert sitecomb.listed() - {"/loop/", "/loop/more/"} == {*routes, "/forum/cats", "/forum/dogs"}
    assert site.hits.total() < 2_000
    assert "--exclude '/calendar" in result.out
    assert "--strip-param s" in result.out


def test_a_big_catalogue_and_a_long_pagination_are_no_traps(serve, sitecomb):
    def answer(request):
        path, _, number = request.target.partition("=")
        if path == "/list?page" and int(number) <= 2_000:
            items = [f"/item?id={2 * int(number) + n}" for n in range(2)]
            return page(*items, f"/list?page={int(number) + 1}", title=f"Page {number}")
        return page(title=f"Item {number}") if path == "/item?id" else Reply(status=404)

    sitecomb.crawl(serve({"/": page("/list?page=1")}, fallback=answer))
    assert len(sitecomb.listed()) == 1 + 2_000 + 4_000


def test_pages_that_only_seem_to_exist_are_soft_404s(serve, sitecomb):
    def apology(request):
        return page(title="Our shop", text=f"Hmm, {request.target} has left the building.")

    routes = {"/": page("/real", "/dead", "/vouched", "/seeded"), "/real": page(title="Real")}
    sitecomb.crawl(serve(routes, fallback=apology), "--allow", "/vouched", "--seed", "/seeded")
    assert sitecomb.listed() == {"/", "/real", "/vouched", "/seeded"}
    assert sitecomb.why("/dead")["verdict"] == "soft_404"
