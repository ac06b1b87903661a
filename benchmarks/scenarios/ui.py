"""The app's table at 1,000,000 URLs, copied by SQL from a small crawl. It needs 3 GB of disk."""

import json
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psutil

from benchmarks.harness.measure import TreeSampler, environment
from benchmarks.harness.options import Options, RunError
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import Target, print_table, print_targets, progress
from benchmarks.scenarios.suggest import SITE, crawl
from benchmarks.sites.shop import write_shop
from benchmarks.tools import sitecomb

URLS = 1_000_000
PRODUCTS = 500
ASKED = {
    "in crawl order": {},
    "by verdict": {"verdict": "noindex"},
    "by folder": {"folder": "/7/dept/"},
    "by finding": {"check": "broken-link"},
    "a word in URLs and titles": {"q": "item-49"},
    "a word in descriptions": {"description.has": "item 49"},
    "sorted by inlinks": {"sort": "-unique_inlinks"},
    "sorted by URL": {"sort": "-url"},
    "sorted by description": {"sort": "description"},
    "filtered, and sorted by pixel width": {"words.min": "100", "sort": "-title_pixels"},
}
# What differs in each copy of a row. `n` is the copy's number, and `shift` what its ids gain.
_COPIED = {
    "urls": {"key": f"replace(key, '{SITE}/', '{SITE}/' || n || '/')", "spelling": "NULL"},
    "visits": {"seq": "seq + shift", "parent": "parent + shift", "target": "target + shift"},
    "audit_pages": {
        "title": "title || ' in colour ' || (n * 7919 % 10007)",
        "details": "replace(details, 'prices and', 'colour ' || (n * 7919 % 10007) || ', prices,')",
    },
    "audit_inlinks": {"sources": "x'01000000'", "unique_inlinks": "(id + shift) * 7919 % 1009"},
    "audit_scores": {},
}

Get = Callable[..., Any]


def run(options: Options) -> None:
    options.require("sitecomb")
    with scratch_folder() as folder:
        progress("crawling a small shop, and copying its rows")
        urls = make_site(folder, options.scaled(URLS))
        with serving(folder) as (get, server):
            sampler = TreeSampler(server.pid)
            sampler.start()
            first, whole = read_table(get, server, urls)
            screens = {name: timed(server, get, **params) for name, params in ASKED.items()}
            last = timed(server, get, **ASKED["sorted by description"], start=urls - 100)
            sampler.finished.set()
    steps = {
        "the first rows": first,
        "reading all, once": whole,
        **screens,
        "the last rows by description": last,
    }
    print_table(
        [f"at {urls:,} URLs", "wall", "CPU"],
        [[name, f"{wall:.2f} s", f"{cpu:.2f} s"] for name, (wall, cpu) in steps.items()],
    )
    slowest = max(wall for wall, _ in screens.values())
    print_targets(
        [
            Target("the slowest first screen of a filter or sort", slowest, "at most", 1.5, " s"),
            Target("the server's peak memory", sampler.peak_bytes / 1e6, "under", 300, " MB"),
        ]
    )


def make_site(folder: Path, urls: int) -> int:
    """Returns how many URLs the site "shop" has."""
    write_shop(folder / "files", PRODUCTS)
    crawl(folder / "files", folder, "shop", "--audit")
    (folder / "shop.toml").write_text(f'url = "{SITE}/"\nstate = "shop.sqlite"\n', encoding="utf-8")
    with closing(sqlite3.connect(folder / "shop.sqlite")) as sql, sql:
        size, step = sql.execute("SELECT count(*), max(max(id), max(seq)) FROM visits").fetchone()
        step = max(step, *sql.execute("SELECT max(id) FROM urls").fetchone())
        copies = range(1, -(-urls // size))
        sql.execute("CREATE TEMP TABLE copies (n INTEGER PRIMARY KEY, shift)")
        sql.executemany("INSERT INTO copies VALUES (?, ?)", ((n, n * step) for n in copies))
        for table, changes in _COPIED.items():
            names = [row[1] for row in sql.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(({"id": "id + shift"} | changes).get(each, each) for each in names)
            sql.execute(f"CREATE TEMP TABLE model AS SELECT * FROM {table}")
            sql.execute(f"INSERT INTO {table} SELECT {values} FROM copies CROSS JOIN model")
            sql.execute("DROP TABLE model")
    return int(size * (len(copies) + 1))


@contextmanager
def serving(folder: Path, part: str = "urls") -> Iterator[tuple[Get, psutil.Process]]:
    command = sitecomb.command("ui", str(folder), "--no-browser")
    with subprocess.Popen(
        command, env=environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            if not (address := process.stdout and process.stdout.readline().strip()):
                raise RunError("sitecomb ui did not start")
            opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            opener.open(address).close()
            route = address.partition("?")[0] + f"api/sites/shop/{part}"

            def get(**params: object) -> Any:
                with opener.open(f"{route}?{urlencode(params)}") as answer:
                    return json.load(answer)

            yield get, psutil.Process(process.pid)
        finally:
            process.terminate()


def clock(server: psutil.Process, since: tuple[float, float] = (0, 0)) -> tuple[float, float]:
    """Wall time, and the server's CPU time."""
    return time.perf_counter() - since[0], sum(server.cpu_times()[:2]) - since[1]


def read_table(
    get: Get, server: psutil.Process, urls: int
) -> tuple[tuple[float, float], tuple[float, float]]:
    start = clock(server)
    while not get()["rows"]:
        time.sleep(0.1)
    first = clock(server, start)
    progress("waiting for the server to read all rows")
    while (answer := get(verdict="all"))["progress"] is not None:
        time.sleep(3)
    if answer["total"] != urls:
        raise RunError(f"the table has {answer['total']:,} rows, not {urls:,}")
    return first, clock(server, start)


def timed(server: psutil.Process, get: Get, **params: object) -> tuple[float, float]:
    start = clock(server)
    if not get(**params)["rows"]:
        raise RunError(f"the table has no rows for {params}")
    return clock(server, start)
