"""The worker's side of a cluster, called as a task would call it."""

import pickle
import threading
from types import SimpleNamespace

from msgspec import msgpack

from crawler.api.features import features_for
from crawler.cluster import service, wire
from crawler.cluster.service import serve as task
from crawler.engine.workers.messages import Order
from crawler.engine.workers.worker import WorkerConfig
from crawler.model import Job
from crawler.page.extract import ExtractOptions
from crawler.settings.all import Settings
from crawler.settings.render import Render
from crawler.urls.site import Site
from tests.support.command import wait_until
from tests.support.site import Reply, page


def call(message):
    return msgpack.decode(task(wire.seal(message)).getvalue(), type=wire.Reply)


def opening(site, lease=60, **render):
    settings = Settings(render=Render(**render))
    rendering = features_for(settings).rendering
    config = WorkerConfig(Site(site.url), settings.network, ExtractOptions(), b"", rendering)
    return wire.Open("crawl", pickle.dumps(config), None, lease)


def open_service(site, lease=60):
    assert call(opening(site, lease)) == wire.Reply()


def batch(number, site, count):
    jobs = [Job(n, f"{site.url}{n}") for n in range(count)]
    return wire.Batch("crawl", number, Order(number, jobs, 1, 0, 0, []))


def has_let_go():
    return all(thread.name != "sitecomb-service" for thread in threading.enumerate())


def test_a_worker_whose_command_vanishes_stops_and_lets_go(serve, monkeypatch):
    # The service's clock moves with the requests, so a busy machine cannot end the lease early.
    site = serve(fallback=page(delay=0.01))
    clock = SimpleNamespace(monotonic=lambda: len(site.requests) / 50)
    monkeypatch.setattr(service, "time", clock)
    open_service(site, lease=0.6)
    assert call(batch(1, site, 5_000)).report.records
    wait_until(has_let_go)
    assert 30 <= len(site.requests) < 5_000
    assert call(batch(2, site, 1)).problem == "it no longer knows this crawl"


def test_a_worker_that_cannot_render_says_so_at_once(serve, tmp_path):
    answer = call(opening(serve(), render=True, render_browser=tmp_path / "chromium"))
    assert "is not a program" in answer.problem or "sitecomb[render]" in answer.problem
    wait_until(has_let_go)


def test_a_task_that_is_run_twice_fetches_once(serve):
    site = serve(fallback=page())
    open_service(site)
    assert call(batch(1, site, 1)).report
    assert call(batch(1, site, 1)).problem == "its task came late or twice"
    wait_until(has_let_go)
    assert len(site.requests) <= 1


def test_a_refusal_ends_the_batch_and_the_fetching(serve, monkeypatch):
    monkeypatch.setattr(service, "_BATCH_SECONDS", 60)
    site = serve({"/1": Reply(status=429)}, fallback=page())
    open_service(site)
    records = call(batch(1, site, 50)).report.records
    assert [record.status for record in records] == [200, 429] and len(site.requests) == 2
    call(wire.Close("crawl"))
    wait_until(has_let_go)
