import resource

import pytest

from tests.support.command import wait_until
from tests.support.site import DROP, Reply, page, redirect, star

FAST = ("--retries", "0")
CHALLENGE = Reply("<title>Just a moment...</title><script>window._cf_chl_opt={}</script>")


@pytest.fixture
def site(serve, sitecomb):
    """A site of 41 pages with a published sitemap."""
    site = serve(star(40))
    sitecomb.crawl(site)
    site.published = sitecomb.sitemap.read_bytes()
    return site


def spoil(site, reply, count=15):
    site.routes |= {f"/p{n}": reply for n in range(count)}


def test_a_big_drop_is_held_back_until_forced_even_without_the_state(site, sitecomb):
    spoil(site, page(head='<meta name="robots" content="noindex">'))
    held = sitecomb.crawl(site, "--quiet", code=3).err
    assert "drop 15 of the 41 published URLs" in held
    assert "15 noindex" in held
    sitecomb.state.unlink()
    sitecomb.crawl(site, code=3)
    assert sitecomb.sitemap.read_bytes() == site.published
    sitecomb.crawl(site, "--force")
    assert len(sitecomb.listed()) == 26


def test_pages_that_stay_gone_pass_after_three_runs_over_two_days(site, sitecomb):
    spoil(site, Reply(status=410), 10)
    site.routes["/p10"] = redirect("/")
    site.routes["/"] = page(*(f"/p{n}" for n in range(5, 40)))  # some also lose their links
    codes = [sitecomb.crawl(site, days_later=days, code=None).code for days in (0, 0.1, 1, 2)]
    assert codes == [3, 3, 3, 0]
    assert len(sitecomb.listed()) == 30


def test_two_runs_are_too_few_however_far_apart(site, sitecomb):
    spoil(site, Reply(status=404))
    sitecomb.crawl(site, code=3)
    sitecomb.crawl(site, days_later=9, code=3)


def test_drops_that_the_settings_caused_pass_at_once(serve, sitecomb):
    routes = star(30, "/item")
    site = serve(routes | {"/": page("/hub", "/a"), "/hub": routes["/"], "/a": page()})
    sitecomb.crawl(site)
    sitecomb.crawl(site, "--exclude", "/hub")
    assert sitecomb.listed() == {"/", "/a"}
    sitecomb.crawl(site, "--max-growth", "10")
    assert set(sitecomb.dates().values()) == {None}


def test_absurd_growth_is_held_back(site, sitecomb):
    site.routes = star(400)
    assert "grow from 41 to 401" in sitecomb.crawl(site, code=3).err


def test_an_outage_of_much_of_the_site_publishes_nothing(site, sitecomb):
    spoil(site, Reply(status=500))
    assert "15 of the 41 published URLs could not be" in sitecomb.crawl(site, *FAST, code=3).err
    site.routes["/robots.txt"] = DROP
    sitecomb.crawl(site, *FAST, code=1)
    assert sitecomb.sitemap.read_bytes() == site.published


def test_a_run_that_publishes_nothing_leaves_the_baseline_alone(site, sitecomb):
    original = site.routes["/p1"]
    site.routes["/p1"] = page(text="Edited")
    result = sitecomb.crawl(site, "--dry-run")
    assert f"~ {site.url}p1" in result.out
    assert sitecomb.sitemap.read_bytes() == site.published
    assert "not published" in sitecomb("diff", "--state", "state.db").err
    site.routes["/p1"] = original
    stamp = sitecomb.sitemap.stat().st_mtime_ns
    assert sitecomb.crawl(site, "--json").json["outcome"] == "unchanged"
    assert sitecomb.sitemap.stat().st_mtime_ns == stamp


def test_failing_pages_keep_their_place_and_their_links_for_a_week(serve, sitecomb):
    faults = [Reply(status=s) for s in (403, 429, 503)] + [DROP, CHALLENGE, page(delay=5)]
    site = serve(star(60))
    for n in range(len(faults)):
        site.routes |= {f"/p{n}": page(f"/behind{n}"), f"/behind{n}": page()}
    sitecomb.crawl(site)
    everything = sitecomb.listed()
    site.routes |= {f"/p{n}": fault for n, fault in enumerate(faults)} | {"/p9": Reply(status=404)}
    flags = (*FAST, "--timeout", "2.5", "--json")
    assert sitecomb.crawl(site, *flags, days_later=1).json["in_grace"] == len(faults)
    sitecomb.crawl(site, *flags, days_later=7.5)
    assert sitecomb.listed() == everything - {"/p9"}
    assert "day 7 of 7" in sitecomb.why("/p4")["evidence"]
    assert sitecomb.crawl(site, *flags, days_later=8.1).json["removed"] == 2 * len(faults)


def test_a_full_disk_leaves_the_old_sitemap(site, sitecomb):
    site.routes = star(150, "/" + "long" * 100)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    result = sitecomb.crawl(site, "--force", preexec_fn=limit_file_size, code=1)
    assert "disk space" in result.err
    assert [path.read_bytes() for path in sitecomb.out.iterdir()] == [site.published]


def test_a_lock_guards_the_state_and_the_output_and_dies_with_its_process(serve, sitecomb):
    site = serve({"/": [page(delay=30), page()]})
    holder = sitecomb.start(*sitecomb.crawl_line(site))
    wait_until(lambda: site.hits["/"])
    assert "state.db" in sitecomb.crawl(site, "--out", "other", code=75).err
    assert "using out" in sitecomb.crawl(site, "--state", "other.db", code=75).err
    holder.kill()
    holder.wait()
    sitecomb.crawl(site)
