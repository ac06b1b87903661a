import time

from tests.support.site import star


def until(app, name, is_met):
    deadline = time.monotonic() + 60
    while not is_met(status := app.get(f"/sites/{name}/crawl")):
        assert time.monotonic() < deadline, status
        time.sleep(0.05)
    return status


def ended(app, name):
    return until(app, name, lambda status: not status["is_running"])


def test_a_crawl_is_a_dry_run_that_tells_nobody(app, serve):
    site, monitor = serve(star(3)), serve({})
    lines = f'heartbeat = "{monitor.url}ping"', 'metrics-file = "m.prom"', 'report = "report"'
    app.add_site("quiet", site, *lines, 'log-file = "run.log"', 'on-publish = "touch ran"')
    assert app.get("/sites/quiet/crawl")["stage"] == "new"
    assert app.post("/sites/quiet/crawl")["is_running"]
    assert "already" in app.post("/sites/quiet/crawl", status=409)["error"]
    status = ended(app, "quiet")
    assert (status["stage"], status["result"]["outcome"]) == ("finished", "dry_run")
    assert status["result"]["audit"]
    assert status["figures"]["counts"] == [{"verdict": "listed", "label": "Listed", "urls": 4}]
    assert status["figures"]["latest"][0]["title"] == "Page /p2"
    assert monitor.requests == []
    assert list((app.folder / "quiet/public").iterdir()) == []
    assert not any((app.folder / name).exists() for name in ("m.prom", "report", "run.log", "ran"))
