"""What programs can rely on, as seen through the command line and the public packages alone."""

import csv
import json
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial
from threading import Event

from tests.released.shop import INDEXNOW, PRODUCTS, SHOP, home, on, product, routes
from tests.support.command import wait_until
from tests.support.shared import ROOT
from tests.support.site import page

ORDERED = ("CSV columns", "SQL view")  # programs read these by position
_TABLES = ("pages", "links", "redirects", "images", "findings", "changes")
_PACKAGES = (
    *("crawler", "sitemap_writer", "sitemap_writer.reading"),
    *("sitemap_writer.checking", "sitemap_writer.published"),
)
_STATE = ("--state", "state.db")
_FILES = {
    "list.txt": f"{SHOP}/tea/0\n{SHOP}/missing\n{SHOP}/tea/0\nhttp://other.test/\n{SHOP}/x\n",
    "robots.txt": "User-agent: *\nDisallow: /tea/\nDisalow: /a\nContent-Signal: ai-train=no\n"
    f"Sitemap: {SHOP}/sitemap.xml\n",
    "bad.xml": '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    f"<url><loc>{SHOP}/moved</loc><lastmod>soon</lastmod></url></urlset>",
}
_WITH_JSON = {
    "why": ("why", "/moved", *_STATE),
    "diff": ("diff", *_STATE),
    "diff --against": ("diff", "--against", "list.txt", *_STATE),
    "write": ("write", "list.txt", "--site", SHOP, "--out", "written"),
    "index": ("index", f"{SHOP}/a.xml", "--out", "joined"),
    "check": ("check", "bad.xml", "--live"),
    "robots check": ("robots", "check", "robots.txt", *_STATE),
    "robots check URL": ("robots", "check", SHOP, *_STATE),
    "robots test": ("robots", "test", "robots.txt", "/tea/1", "/"),
    "robots make": ("robots", "make", "--disallow", "/cart"),
}


def options(sitecomb, proxy, env=None):
    """The commands, and each one's flags."""
    run = partial(sitecomb, env=env)
    commands = re.findall(r"(?m)^  ([a-z]+) ", run("--help").out)
    yield "commands", commands
    yield "version", run("--version").out.split()[:1]
    for command in [*commands, "robots check", "robots test", "robots make"]:
        entries = re.findall(r"(?m)^  (-\S.*?)(?:  |$)", run(*command.split(), "--help").out)
        yield f"flags of {command}", re.findall(r"(?<!\S)--?[a-z][\w-]*", " ".join(entries))


def exports(sitecomb, proxy, env=None):
    for package in _PACKAGES:
        program = f"from {package} import *; from {package} import __all__; print(*__all__)"
        folder = (env or {}).get("PYTHONPATH", ROOT)
        names = subprocess.check_output([sys.executable, "-c", program], cwd=folder, text=True)
        yield f"__all__ of {package}", names.split()


def outputs(sitecomb, proxy, env=None):
    """Of a crawl that adds, changes and removes a page, and of the commands that follow it."""
    run, folder = partial(sitecomb, **on(1, proxy, env)), sitecomb.folder
    proxy.routes = routes({"/": home(PRODUCTS[:-1]), "/tea/1": product(1, "It is sold out.")})
    sitecomb.crawl(SHOP, **on(0, proxy, env))
    proxy.routes = routes({"/tea/3": page(status=404), "/": home([*PRODUCTS, "/a/"])})
    proxy.fallback = lambda request: page("a/", status=200 if "/a/" in request.target else 404)
    flags = *INDEXNOW, "--audit", "--metrics-file", "metrics", "--on-publish", "env > hook"
    yield "JSON of crawl", _keys(run(*sitecomb.crawl_line(SHOP, *flags, "--json")).json)
    yield "hook variables", re.findall(r"(?m)^SITECOMB_\w+", (folder / "hook").read_text())
    yield "metrics", re.findall(r"(?m)^\w+\{.*\}", (folder / "metrics").read_text())
    for name, text in _FILES.items():
        (folder / name).write_text(text)
    for name, line in _WITH_JSON.items():
        yield f"JSON of {name}", _keys(run(*line, "--json", code=None).json)
    for table in _TABLES:
        lines = run("export", table, *_STATE).out.removeprefix("\ufeff").splitlines()
        yield f"CSV columns of {table}", next(csv.reader(lines))
        lines = run("export", table, "--format", "jsonl", *_STATE).out.splitlines()
        yield f"JSONL keys of {table}", _keys([*map(json.loads, lines)])
    with closing(sqlite3.connect(sitecomb.state)) as sql:
        for (view,) in sql.execute("SELECT name FROM sqlite_master WHERE type = 'view'"):
            columns = sql.execute(f"SELECT * FROM {view}").description
            yield f"SQL view {view}", [column[0] for column in columns]


def exit_codes(sitecomb, proxy, env=None):
    night = on(0, proxy, env)
    crawl, codes, over = partial(sitecomb.crawl, SHOP, code=None, **night), {}, Event()
    proxy.routes = routes({"/": page(status=403)})
    codes["failed"] = crawl().code
    codes["usage"] = crawl("--no-such-flag").code
    proxy.routes = routes()
    codes["done"] = crawl().code
    codes["findings"] = crawl("--fail-on", "error").code
    proxy.routes = routes(dict.fromkeys(PRODUCTS, page(status=404)))
    codes["held back"] = crawl().code
    proxy.routes = routes({"/": lambda _: over.wait() and ""})
    for sign in (signal.SIGINT, signal.SIGTERM):
        proxy.forget()
        process = sitecomb.start(*sitecomb.crawl_line(SHOP), **night)
        wait_until(lambda: proxy.hits[f"{SHOP}/"])
        codes["locked"] = codes.get("locked") or crawl().code
        process.send_signal(sign)
        codes[sign.name] = process.wait()
    over.set()
    yield "exit codes", [f"{meaning}: {code}" for meaning, code in codes.items()]


PARTS = (options, exports, outputs, exit_codes)


def _keys(value):
    return sorted(set(_paths(value, "")))


def _paths(value, path):
    if isinstance(value, list):
        for item in value:
            yield from _paths(item, path and f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from _paths(item, f"{path}.{key}")
