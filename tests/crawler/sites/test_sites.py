import json
import signal
import sqlite3
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import crawler
from crawler.cli.batch.view import gravest
from crawler.errors import Exit
from crawler.publish.summary import Alert, AlertsNote
from crawler.sites.configs import clashes, find_configs, read_config
from crawler.sites.status import status_of
from crawler.store.database import open_store
from tests.support.command import is_gone, read_sitemap, wait_until
from tests.support.site import Reply, page, star


@pytest.fixture
def config(tmp_path, monkeypatch, serve):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "xdg"))
    (tmp_path / "sites").mkdir()
    unused = serve()

    def write(name, /, url=unused.url, **keys):
        keys = {"url": url, "out": name, "state": f"{name}.db"} | keys
        path = tmp_path / "sites" / f"{name}.toml"
        path.write_text("".join(f"{key} = {value!r}\n" for key, value in keys.items() if value))
        return path

    return write


@pytest.fixture
def stalled(serve):
    """A site whose second page answers only once `site.go` is set."""
    go = threading.Event()
    site = serve({"/": page("/slow"), "/slow": lambda _: (go.wait(60), page(title="Slow"))[1]})
    site.go = go
    yield site
    go.set()


def status(path, days_later=0):
    return status_of(read_config(path, {}, {}), time.time() + days_later * 86_400)


def test_no_failure_stops_the_other_sites(serve, stalled, sitecomb, config):
    monitor, good = serve(fallback=Reply("ok")), serve(star(2))
    config("a-killed", stalled.url, heartbeat=f"{monitor.url}killed")
    config("b-typo", concurency=2)
    config("c-same", out="shared")
    config("d-same", out="./x/../shared")
    config("e-good", good.url, on_publish='test -z "$SITECOMB_HEARTBEAT"')
    environment = {"SITECOMB_HEARTBEAT": f"{monitor.url}all"}
    process = sitecomb.start("run", "sites", "--json", "--jobs", "1", env=environment)
    wait_until(lambda: stalled.hits["/slow"])
    assert not good.requests
    psutil.Process(process.pid).children()[0].kill()
    out, err = process.communicate(timeout=60)

    sites = json.loads(out)["sites"]
    assert [site["exit_code"] for site in sites] == [1, 2, 2, 2, 0]
    assert (process.returncode, sites[-1]["hook_failed"]) == (1, False)
    assert "The crawl crashed" in err
    assert "e-good" not in err
    assert len(read_sitemap(sitecomb.folder / "sites/e-good/sitemap.xml")) == 3
    assert [*monitor.hits] == ["/all/start", "/killed/start", "/killed/fail", "/all/fail"]
    table = sitecomb("status", "sites", code=2).out.splitlines()
    assert table[1].split()[3:] == ["failed", "0", "0"]
    assert table[5].split()[3:] == ["published", "3", "0"]


@pytest.mark.parametrize(("number", "code"), [(signal.SIGTERM, 143), (signal.SIGINT, 130)])
def test_a_signal_stops_the_crawls_and_starts_no_more(stalled, sitecomb, config, number, code):
    first, second = config("a", stalled.url), config("b", stalled.url, out="a", name="other")
    process = sitecomb.start("run", "sites")
    wait_until(lambda: stalled.hits["/slow"])
    children = psutil.Process(process.pid).children(recursive=True)
    assert (status(first).running, status(first).overdue) == (True, False)
    process.send_signal(number)
    out, _ = process.communicate(timeout=60)
    assert process.returncode == code
    assert out.splitlines()[-1] == "2 sites: 1 interrupted, 1 not started."
    wait_until(lambda: all(map(is_gone, children)))
    after = status(first)
    assert (after.running, after.outcome, after.exit_code) == (False, "interrupted", code)
    assert status(second).last_run is None


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always Unicode")
def test_a_path_that_the_locale_cannot_spell_is_one_config_s_error(sitecomb, config):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = sitecomb("status", config("a", out="výstup"), "--json", env=ascii_only, code=2)
    assert "LC_ALL" in result.json["sites"][0]["error"]


def test_a_good_night_is_quiet(serve, sitecomb, config):
    result = sitecomb("run", config("a", serve(star(1)).url), "--quiet")
    assert (result.out, result.err) == ("", "")


def test_status_follows_a_site(serve, config, tmp_path):
    site = serve(star(2))
    path, weekly = config("a", site.url), config("w", site.url, state="a.db", overdue_days=8)
    where = {"out": path.with_name("a"), "state": path.with_name("a.db"), "retries": 0}
    assert (status(path).last_run, status(path).overdue) == (None, True)
    assert not where["state"].exists()
    with closing(sqlite3.connect(where["state"])) as sql:  # as a first run begins
        sql.execute("PRAGMA journal_mode = WAL")
        assert status(path).error is None

    crawler.crawl(site.url, **where)
    crawler.crawl(site.url, dry_run=True, **where)
    alert = Alert(kind="noindex", state="open", message="3 pages are noindex")
    with open_store(where["state"], write=True) as store:
        store.save(AlertsNote(alerts=[alert]))
        store.commit()
    now = status(path)
    assert (now.outcome, now.listed, now.alerts, now.overdue) == ("published", 3, [alert], False)
    assert [status(path, 2).overdue, status(weekly, 2).overdue] == [True, False]

    path.with_name("a.db.run").unlink()  # as after an upgrade
    assert status(path).outcome == "published"
    site.routes["/robots.txt"] = Reply(status=500)
    with pytest.raises(crawler.SitecombError):
        crawler.crawl(site.url, **where)
    assert (status(path).outcome, status(path).exit_code, status(path).listed) == ("failed", 1, 3)
    where["state"].write_text("not a database")
    assert "state file" in status(path).error


def test_status_finds_the_state_of_a_site_that_only_a_list_names(serve, config, tmp_path):
    site, urls = serve({"/": page()}), tmp_path / "urls.txt"
    urls.write_text(site.url)
    path = config("a", None, seeds=str(urls), state=None)
    crawler.crawl(seeds=urls, out=path.with_name("a"))
    assert (status(path).site, status(path).listed) == (site.url, 1)


@pytest.mark.parametrize(
    ("keys", "shared"),
    [
        ({}, None),
        ({"state": "a.db"}, "state file"),
        ({"out": "link"}, "sitemap"),
        ({"out": "a", "name": "blog"}, None),
    ],
)
def test_configs_that_would_overwrite_each_other_are_caught(config, keys, shared):
    paths = [config("a"), config("b", **keys)]
    paths[0].with_name("link").symlink_to("a")
    found = clashes([read_config(path, {}, {}) for path in paths])
    assert list(found) == (paths if shared else [])
    assert all(f"share the {shared}" in problem for problem in found.values())


def test_a_folder_stands_for_its_configs_once_each(config, tmp_path):
    b, a = config("b"), config("a")
    for name in ("._a.toml", "a.toml~", "C.TOML"):
        a.with_name(name).touch()
    assert find_configs([b, a.parent, Path(f"{a.parent}/../sites/a.toml")]) == [
        b,
        a.with_name("C.TOML"),
        a,
    ]
    assert find_configs([tmp_path, a]) == [tmp_path, a]
    assert "no .toml file" in read_config(tmp_path, {}, {}).problem


def test_a_site_that_was_not_crawled_is_graver_than_a_higher_code():
    codes = [Exit.DONE, Exit.LOCKED, Exit.FINDINGS, Exit.HELD_BACK, Exit.USAGE, Exit.FAILED]
    assert [gravest(codes[: n + 1]) for n in range(len(codes))] == codes
