import signal

import psutil
import pytest

from tests.support.command import is_gone, wait_until
from tests.support.site import Reply, page, star


def start_with_workers(sitecomb, site, *flags):
    """Returns once both workers are fetching. Until then the site holds its last pages back."""
    process = sitecomb.start(*sitecomb.crawl_line(site, "--workers", "2", *flags))
    parent = psutil.Process(process.pid)

    def are_fetching():
        workers = parent.children()
        return len(workers) == 2 and all(worker.net_connections() for worker in workers)

    wait_until(are_fetching)
    return process, parent.children()


def slow_site(serve, count=400):
    routes = star(count)
    site = serve({"/": page(*routes, headers={"Set-Cookie": "visit=1"})})
    site.delay = 0.3

    def answer(request):
        if request.target not in routes or request.headers["Cookie"] != "visit=1":
            return Reply(status=404)
        return Reply(routes[request.target].body, delay=site.delay)

    site.fallback = answer
    return site, set(routes)


def test_workers_share_the_limit_and_the_cookies(serve, sitecomb):
    site, paths = slow_site(serve)
    process, _ = start_with_workers(sitecomb, site, "--concurrency", "7", "--keep-cookies")
    site.delay = 0.005
    assert process.wait() == 0
    assert sitecomb.listed() == paths
    assert site.most_at_once == 7
    assert max(site.hits.values()) == 1


@pytest.mark.parametrize("sign", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "hangs"])
def test_a_lost_worker_costs_a_retry(serve, sitecomb, sign):
    site, paths = slow_site(serve)
    process, workers = start_with_workers(sitecomb, site, "--concurrency", "6")
    workers[0].send_signal(sign)
    site.delay = 0.005
    _, err = process.communicate()
    assert (process.returncode, sitecomb.listed()) == (0, paths)
    assert "worker process died or hung" in err
    assert all(map(is_gone, workers))


def test_no_worker_outlives_a_killed_parent(serve, sitecomb):
    process, workers = start_with_workers(sitecomb, slow_site(serve)[0])
    process.kill()
    wait_until(lambda: all(map(is_gone, workers)))


def test_a_small_crawl_starts_no_worker(serve, sitecomb):
    children = []
    site = serve(star(20))
    site.routes["/p19"] = lambda _: children.extend(parent.children()) or page()
    process = sitecomb.start(*sitecomb.crawl_line(site))
    parent = psutil.Process(process.pid)
    assert (process.wait(), site.hits["/p19"], children) == (0, 1, [])
