import json
import time
from contextlib import closing

import psutil
import pytest

from tests.support.app import App
from tests.support.site import Reply, star

FILTERS = "/shop*?colour="


def until(app, name, is_met):
    deadline = time.monotonic() + 60
    while not is_met(status := app.get(f"/sites/{name}/crawl")):
        assert time.monotonic() < deadline, status
        time.sleep(0.1)
    return status


def ended(app, name):
    return until(app, name, lambda status: not status["is_running"])


def at_the_gate(app, name):
    return until(app, name, lambda status: (status["figures"] or {}).get("fetched") == 6)


def test_a_crawl_is_a_dry_run_that_tells_nobody(app, serve):
    site, monitor = serve(star(3)), serve({})
    lines = f'heartbeat = "{monitor.url}ping"', 'metrics-file = "m.prom"', 'report = "report"'
    app.add_site("quiet", site, *lines, 'log-file = "run.log"', 'on-publish = "exit 1"')
    assert app.get("/sites/quiet/crawl")["stage"] == "new"
    assert app.post("/sites/quiet/crawl")["is_running"]
    assert "already" in app.post("/sites/quiet/crawl", status=409)["error"]
    status = ended(app, "quiet")
    assert (status["stage"], status["result"]["outcome"]) == ("finished", "dry_run")
    assert status["result"]["audit"]
    assert status["has_hook"]
    assert status["figures"]["counts"] == [{"verdict": "listed", "label": "Listed", "urls": 4}]
    assert monitor.requests == []
    assert list((app.folder / "quiet/public").iterdir()) == []
    assert not any((app.folder / name).exists() for name in ("m.prom", "report", "run.log"))


def test_stopping_the_app_saves_the_crawl_and_the_nightly_run_goes_on_from_it(tmp_path, gated):
    with closing(App(tmp_path)) as first:
        config = first.add_site("shop", gated)
        first.post("/sites/shop/crawl")
        at_the_gate(first, "shop")
        children = psutil.Process(first.process.pid).children()
    assert not any(child.is_running() for child in children)
    assert not list(tmp_path.glob("shop/*.dry-run"))  # which a kill would have left
    with closing(App(tmp_path)) as second:
        status = second.get("/sites/shop/crawl")
        assert (status["stage"], status["figures"]["queued"]) == ("paused", 60)
        gated.gate.set()
        output, _ = second.sitecomb.start("crawl", "--config", config, "--json").communicate()
        assert json.loads(output)["outcome"] == "published"
        assert second.get("/sites/shop/crawl")["stage"] == "finished"
    assert gated.hits["/tea/0"] == 1


@pytest.mark.parametrize(("name", "flags"), [("cron", []), ("trial", ["--dry-run"])])
def test_another_process_is_watched_and_left_alone(app, gated, name, flags):
    config = app.add_site(name, gated)
    written = config.read_text()
    process = app.sitecomb.start("crawl", "--config", config, "--quiet", *flags)
    status = at_the_gate(app, name)
    assert (status["stage"], status["is_elsewhere"]) == ("crawling", True)
    assert status["figures"]["families"] == [
        {"pattern": FILTERS, "queued": 60, "is_suspect": False}
    ]
    for command in ({}, {"action": "pause"}, {"action": "restart"}, {"exclude": [FILTERS]}):
        refusal = app.post(f"/sites/{name}/crawl", status=409, **command)
        assert "scheduled job" in refusal["error"]
    gated.gate.set()
    process.communicate()
    assert process.returncode == 0
    assert ended(app, name)["stage"] == "finished"
    assert config.read_text() == written


def test_a_crash_is_only_that_jobs(app, gated):
    app.add_site("crash", gated)
    app.post("/sites/crash/crawl")
    (job,) = psutil.Process(app.process.pid).children()
    job.kill()
    status = ended(app, "crash")
    assert status["stage"] == "failed"
    assert "broke off" in status["reasons"][0]


def test_a_crawl_that_listed_nothing_says_why_also_later(app, serve):
    site = serve({"/": Reply("No", 401)})
    config = app.add_site("locked", site)
    app.sitecomb.start("crawl", "--config", config, "--dry-run").communicate()
    status = app.get("/sites/locked/crawl")
    assert status["stage"] == "failed"
    assert "HTTP 401" in status["reasons"][0]


def test_a_faulty_config_is_named_without_its_password(app):
    (app.folder / "faulty.toml").write_text('url = [["http://me:hunter22@127.0.0.1/"]]')
    refusal = app.post("/sites/faulty/crawl", status=400)["error"]
    assert "will not do" in refusal
    assert "hunter22" not in refusal
    assert app.get("/sites/faulty/crawl")["reasons"] == [refusal]


@pytest.mark.parametrize(
    "command",
    [
        *({"exclude": [each]} for each in ("/", "*", "re:(a+)+$", "", "/a\nb")),
        {"action": "publish"},
        {"on-publish": "true"},
    ],
)
def test_a_bad_command_changes_nothing(app, serve, command):
    config = app.add_site("strict", serve({}))
    written = config.read_text()
    app.post("/sites/strict/crawl", status=400, **command)
    assert config.read_text() == written
    assert app.get("/sites/strict/crawl")["stage"] == "new"
