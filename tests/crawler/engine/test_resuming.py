import random
import signal
import time

import pytest

from tests.support.command import queued, read_sitemap, wait_until
from tests.support.site import Reply, page, redirect

PAGES = 150


def tree(count=PAGES, delay=0.02):
    def routes():
        for n in range(count):
            links = [f"/p{child}" for child in range(4 * n + 1, 4 * n + 5) if child < count]
            date = f'<meta property="article:modified_time" content="2020-01-{n % 28 + 1:02}">'
            yield f"/p{n}" if n else "/", page(*links, title=f"Page {n}", head=date, delay=delay)

    return dict(routes())


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def unbroken(sitecomb, site, *flags):
    sitecomb("crawl", site.url, "--out", "unbroken", "--state", "unbroken.db", *flags)
    site.forget()
    return files(sitecomb.folder / "unbroken")


@pytest.mark.parametrize(("sign", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_stops_the_crawl_and_the_same_command_resumes(serve, sitecomb, sign, code):
    site = serve(tree())
    process = sitecomb.start(*sitecomb.crawl_line(site))
    wait_until(lambda: len(site.hits) > 60)
    process.send_signal(sign)
    _, err = process.communicate()
    assert (process.returncode, err) == (code, "error: Interrupted. The same command resumes.\n")
    assert not sitecomb.sitemap.exists()
    assert "Resuming" in sitecomb.crawl(site).err
    assert sitecomb.listed() == set(site.routes)
    assert site.hits.total() < PAGES + 30


def test_kills_at_random_moments_end_in_the_same_files(serve, sitecomb):
    site, dice, flags = serve(tree(delay=0.06)), random.Random(7), ("--max-per-file", "4")
    expected = unbroken(sitecomb, site, *flags, "--concurrency", "50")
    for requests in (dice.randrange(3, 20), dice.randrange(90, 120)):
        site.forget()
        process = sitecomb.start(*sitecomb.crawl_line(site, *flags))
        wait_until(lambda: len(site.requests) >= requests or process.poll() is not None)  # noqa: B023
        process.kill()
        process.wait()
    for _ in range(3):  # and while it publishes
        before = set(sitecomb.out.rglob("*"))
        process = sitecomb.start(*sitecomb.crawl_line(site, *flags))
        wait_until(lambda: set(sitecomb.out.iterdir()) - before or process.poll() is not None)  # noqa: B023
        time.sleep(dice.random() / 50)
        process.kill()
        process.wait()
        assert not sitecomb.sitemap.exists() or len(read_sitemap(sitecomb.sitemap)) == PAGES
    sitecomb.crawl(site, *flags)
    assert files(sitecomb.out) == expected


def test_max_time_publishes_nothing_until_the_crawl_is_whole(serve, sitecomb):
    site = serve(tree(delay=0.05))
    assert "The same command resumes" in sitecomb.crawl(site, "--max-time", "0.7", code=3).err
    assert not sitecomb.sitemap.exists()
    sitecomb.crawl(site, "--concurrency", "30")
    assert sitecomb.listed() == set(site.routes)
    assert site.hits.total() < PAGES + 30


@pytest.mark.parametrize(
    ("flags", "days", "reason"),
    [
        (["--fresh"], 0, "--fresh was given"),
        (["--follow-nofollow"], 0, "it had other settings (follow-nofollow)"),
        ([], 5, "no progress for 5 days"),
    ],
)
def test_a_partial_crawl_that_cannot_be_trusted_starts_afresh(serve, sitecomb, flags, days, reason):
    site = serve({"/": page("/a", "/slow"), "/a": page(), "/slow": [page(delay=5), page()]})
    process = sitecomb.start(*sitecomb.crawl_line(site))
    wait_until(lambda: site.hits["/slow"])
    process.terminate()
    process.wait()
    assert reason in sitecomb.crawl(site, *flags, days_later=days).err
    assert site.hits["/a"] == 2


@pytest.mark.parametrize(
    ("flags", "asked_again"),
    [
        (["--exclude", "/a$", "--include", "/b"], set()),
        (["--max-urls", "4", "--max-depth", "1"], set()),
        (["--strip-param", "ref", "--audit"], {"/old"}),
    ],
)
def test_other_limits_resume_to_what_a_fresh_crawl_gives(serve, sitecomb, flags, asked_again):
    audit = [flag for flag in flags if flag == "--audit"]
    leaves = {path: page(title=path) for path in ("/behind", "/c", "/c?ref=1", "/d", "/d?ref=1")}
    site = serve(
        {
            "/": page("/a", "/b", "/old", "/gone", "/c?ref=1"),
            "/a": page("/behind", title="A"),
            "/b": page("/b2", "/c?ref=1", title="B"),
            "/b2": page("/slow", title="B2"),
            "/old": redirect("/d?ref=1"),
            "/slow": page(delay=20),
            **leaves,
        }
    )
    # The second break comes after the answers have been taken over once.
    for more in ([], ["--exclude", "/nothing"]):
        process = sitecomb.start(*sitecomb.crawl_line(site, *audit, *more))
        wait_until(lambda: site.hits["/slow"] == 1 + bool(more))  # noqa: B023
        wait_until(lambda: queued(sitecomb.state) == [f"{site.origin}/slow"])
        process.terminate()
        process.wait()
    answered = site.hits.keys() & {*site.routes, "/gone"} - {"/", "/slow"}
    assert {site.hits[path] for path in answered} == {1}
    site.routes["/slow"] = page(title="Slow")
    site.forget()
    assert "Resuming" in sitecomb.crawl(site, *flags).err
    assert answered & site.hits.keys() == asked_again
    assert files(sitecomb.out) == unbroken(sitecomb, site, *flags)
    links = ("export", "links", "--state")
    resumed, fresh = (sitecomb(*links, state).out for state in ("state.db", "unbroken.db"))
    assert sorted(resumed.splitlines()) == sorted(fresh.splitlines())


# At 8 the links run out first, and the outage shows while published URLs are asked after.
@pytest.mark.parametrize("answered", [8, 60])
def test_a_site_that_goes_down_stops_the_crawl_and_loses_nothing(serve, sitecomb, answered):
    healthy = tree(400, delay=0)
    site = serve(fallback=lambda request: healthy.get(request.target, Reply(status=404)))
    is_up = site.fallback
    sitecomb.out.mkdir()
    entries = "".join(f"<url><loc>{site.origin}/p{n}</loc></url>" for n in range(1, 200))
    sitecomb.sitemap.write_text(f"<urlset>{entries}</urlset>")  # for the guard to compare with
    down = Reply(status=502)
    site.fallback = lambda request: is_up(request) if len(site.hits) < answered else down
    assert "stopped answering" in sitecomb.crawl(site, "--retries", "0", code=3).err
    site.fallback = is_up
    sitecomb.crawl(site, "--retries", "0")
    assert sitecomb.listed() == set(healthy)


@pytest.mark.parametrize("pages", [3, 8])  # with three, it shows only in the last answer
def test_a_long_retry_after_stops_the_crawl_only_if_the_whole_site_sends_it(serve, sitecomb, pages):
    closed = Reply(status=503, headers={"Retry-After": "600"})
    shop = [f"/shop/{n}" for n in range(pages)]
    site = serve({"/": [page(*shop), closed], **dict.fromkeys(shop, closed)})
    assert "The site stopped answering (HTTP 503)" in sitecomb.crawl(site, code=3).err
    site.routes["/"] = page(*shop)
    sitecomb.crawl(site)
    assert sitecomb.listed() == {"/"}


def test_one_response_in_ten_failing_changes_nothing(serve, sitecomb):
    healthy, dice = tree(delay=0), random.Random(3)
    site = serve(healthy)
    expected = unbroken(sitecomb, site)
    cut_short = Reply(
        raw=lambda h: h.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<")
    )
    faults = [*(Reply(status=s) for s in (500, 502, 503, 504)), Reply(raw=print), cut_short]
    for path, reply in healthy.items():
        site.routes[path] = []
        while dice.random() < 0.1:
            site.routes[path].append(dice.choice(faults))
        site.routes[path].append(reply)
    sitecomb.crawl(site)
    assert site.hits.total() > PAGES + 10
    assert files(sitecomb.out) == expected
