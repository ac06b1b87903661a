import json
import shlex
import sqlite3
from contextlib import closing

import psutil
import pytest

import crawler
from tests.support.command import is_gone, wait_until
from tests.support.site import DROP, Reply, page, star

KEY = "0123456789abcdef"


def test_quiet_runs_still_write_the_log_and_the_metrics(serve, sitecomb):
    site = serve(star(3))
    flags = (
        "--quiet",
        "--log-file",
        "logs/run.log",
        "--metrics-file",
        "run.prom",
        "--retries",
        "0",
    )
    result = sitecomb.crawl(site, *flags, "--seed", "/missing")
    assert (result.out, result.err) == ("", "")
    log, metrics = sitecomb.folder / "logs/run.log", sitecomb.folder / "run.prom"
    assert "4 listed" in log.read_text()
    assert f"WARNING The seed {site.url}missing" in log.read_text()
    assert f'sitecomb_urls{{site="{site.url}",verdict="listed"}} 4\n' in metrics.read_text()
    site.routes["/robots.txt"] = Reply(status=500)
    assert "HTTP 500" in sitecomb.crawl(site, *flags, code=1).err
    assert f'sitecomb_exit_code{{site="{site.url}"}} 1\n' in metrics.read_text()


def test_the_hook_runs_after_a_change_and_again_after_a_failure(serve, sitecomb):
    site, calls = serve(star(2)), sitecomb.folder / "calls"
    hook = 'echo "$SITECOMB_LISTED $SITECOMB_ADDED $SITECOMB_OUT" >> calls; ls may-pass'
    result = sitecomb.crawl(site, "--on-publish", hook, "--quiet")
    assert "--on-publish command exited with status" in result.err
    (sitecomb.folder / "may-pass").touch()
    for _ in range(2):
        sitecomb.crawl(site, "--on-publish", hook)
    assert calls.read_text().splitlines() == [f"3 3 {sitecomb.out}", f"3 0 {sitecomb.out}"]


def test_indexnow_hears_of_each_change_once_even_after_a_refusal(serve, sitecomb):
    site = serve(star(4))
    engine = serve({"/indexnow": [Reply(status=429), Reply()]})

    def run():
        flags = ("--indexnow-endpoint", f"{engine.url}indexnow", "--json")
        return sitecomb.crawl(site, *flags, env={"SITECOMB_INDEXNOW_KEY": KEY})

    assert run().json["indexnow_sent"] == 0
    assert (sitecomb.out / f"{KEY}.txt").read_text() == KEY
    site.routes |= {"/p0": Reply(status=404), "/p1": page("/new", text="Edited"), "/new": page()}
    refused = run()
    assert "HTTP 429" in refused.err
    assert refused.json["indexnow_pending"] == 3
    assert [run().json["indexnow_sent"] for _ in range(2)] == [3, 0]
    assert json.loads(engine.requests[-1].body) == {
        "host": site.origin.removeprefix("http://"),
        "key": KEY,
        "urlList": [f"{site.url}{path}" for path in ("new", "p0", "p1")],
    }
    assert len(engine.requests) == 2
    assert KEY.encode() not in sitecomb.state.read_bytes() + (refused.out + refused.err).encode()


def test_indexnow_is_tried_again_after_a_fault_and_gets_no_credentials(serve, sitecomb):
    site = serve(star(1))
    sitecomb.crawl(site)
    site.routes = star(3)
    engine = serve({"/": [DROP, Reply(status=502), Reply(status=202)]})
    flags = "--indexnow-endpoint", engine.origin, "--auth", "a:b", "--header", "X-Key: 1", "--json"
    summary = sitecomb.crawl(site, *flags, env={"SITECOMB_INDEXNOW_KEY": KEY}).json
    assert (summary["indexnow_sent"], len(engine.requests)) == (2, 3)
    for request in engine.requests:
        assert request.headers["Content-Type"] == "application/json; charset=utf-8"
        assert not {"Authorization", "X-Key"} & set(request.headers)


def test_indexnow_hears_nothing_of_what_a_takeover_corrects(serve, tmp_path):
    site, engine = serve(star(3)), serve({"/": Reply()})
    theirs = "".join(f"<url><loc>{site.url}{path}</loc></url>" for path in ("", "p0", "dead"))
    (tmp_path / "out").mkdir()
    (tmp_path / "out/sitemap.xml").write_text(f"<urlset>{theirs}</urlset>")
    places = {"out": tmp_path / "out", "state": tmp_path / "state.db"}
    result = crawler.crawl(site.url, indexnow_key=KEY, indexnow_endpoint=engine.url, **places)
    assert (result.added, result.removed, result.indexnow_pending) == (2, 1, 0)
    assert engine.requests == []


def test_sigterm_ends_the_hooks_children_even_one_that_ignores_it(serve, sitecomb):
    pids = sitecomb.folder / "pids"
    hook = "sleep 60 & a=$!; (trap '' TERM; sleep 60) & echo $a $! > p; mv p pids; wait"
    run = sitecomb.start(*sitecomb.crawl_line(serve(star(1)), "--on-publish", hook))
    wait_until(pids.exists)
    children = [psutil.Process(int(pid)) for pid in pids.read_text().split()]
    run.terminate()
    assert "had been published" in run.communicate(timeout=30)[1]
    assert run.returncode == 143
    wait_until(lambda: all(map(is_gone, children)), seconds=10)


@pytest.mark.parametrize(
    ("table", "settings", "code"),
    [
        ("history", {}, 0),
        ("runs", {}, 0),
        ("audit_pages", {"audit": True}, 0),
        ("audit_pages", {"audit": True, "fail_on": "error"}, 4),
    ],
)
def test_a_failure_once_the_files_are_live_is_no_failed_publish(
    serve, tmp_path, table, settings, code
):
    site, state = serve(star(1)), tmp_path / "state.db"

    def run():
        return crawler.crawl(site.url, out=tmp_path / "out", state=state, **settings)

    def alter(statement):
        with closing(sqlite3.connect(state)) as sql:
            sql.execute(statement)

    run()
    site.routes = star(2)
    alter(f"CREATE TRIGGER jam BEFORE INSERT ON {table} BEGIN SELECT raise(FAIL, 'jam'); END")
    result = run()
    assert (result.outcome, result.exit_code, result.reasons) == ("published", code, [])
    assert str(state) in result.error_after_publish
    alter("DROP TRIGGER jam")
    assert (run().outcome, run().previously_listed) == ("unchanged", 3)


def test_a_report_that_cannot_be_written_is_no_failed_publish(serve, sitecomb):
    flags = "--report", "report", "--on-publish", "rm -rf report; touch report", "--quiet", "--json"
    result = sitecomb.crawl(serve(star(1)), *flags)
    assert result.json["outcome"] == "published"
    assert "The sitemap was published, but" in result.err


def test_init_gives_a_crontab_line_that_works_from_anywhere(serve, sitecomb):
    site = serve(star(2))
    (sitecomb.folder / "etc").mkdir()
    line = sitecomb("init", site.url, "--config", "etc/site.toml").out.splitlines()[-1]
    words = shlex.split(line)
    assert sitecomb(*words[words.index("crawl") :]).out == ""
    assert (sitecomb.folder / "etc/public/sitemap.xml").exists()
    assert "exists already" in sitecomb("init", site.url, "--config", "etc/site.toml", code=2).err
    assert len(list((sitecomb.folder / "xdg/sitecomb").glob("*.db"))) == 1
    assert "Listed" in sitecomb("why", "/p1").out
    assert sitecomb("diff", "--config", "etc/site.toml").out.count("+ ") == 3
