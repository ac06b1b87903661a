"""Running the real command in a scratch folder."""

import gzip
import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from xml.etree import ElementTree

import psutil

from tests.support.forks import Forks
from tests.support.shared import ROOT

_NS = "{http://www.sitemaps.org/schemas/sitemap/0.9}"
# Moves the system clock as the command sees it, for runs that are days apart.
_LATER = (
    "import sys, time; real = time.time; time.time = lambda: real() + {seconds};"
    "from crawler.cli.main import main; sys.exit(main())"
)


def _environment():
    inherited = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # compiling anew would slow every run
    return inherited | {"PYTHONPATH": str(ROOT)}


_FORKS = Forks(_environment())


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def read_sitemap(path):
    """Each listed URL with its lastmod, through an index if need be."""
    data = path.read_bytes()
    root = ElementTree.fromstring(gzip.decompress(data) if path.suffix == ".gz" else data)
    listed = {}
    for entry in root:
        loc = entry.findtext(f"{_NS}loc")
        if root.tag == f"{_NS}sitemapindex":
            listed |= read_sitemap(path.with_name(loc.rpartition("/")[2]))
        else:
            listed[loc] = entry.findtext(f"{_NS}lastmod")
    return listed


def queued(state):
    """The URLs without a verdict, as of a crawl's last checkpoint."""
    with closing(sqlite3.connect(state)) as sql:
        return [url for (url,) in sql.execute("SELECT url FROM v_pages WHERE verdict IS NULL")]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Sitecomb:
    """Call it with a command line. `crawl` adds `--out out --state state.db`."""

    def __init__(self, folder):
        self.folder, self.out, self.state = folder, folder / "out", folder / "state.db"
        self.sitemap = self.out / "sitemap.xml"
        self.started = []

    def start(self, *arguments, env=None, days_later=0, **options):
        """A fork, unless `env` or `options` hold what only a fresh interpreter can be given."""
        arguments, seconds = list(map(str, arguments)), days_later * 86_400
        env = _environment() | {"XDG_STATE_HOME": str(self.folder / "xdg")} | (env or {})
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        options = {"cwd": self.folder, **pipes, **options}
        if _FORKS.can_start(env, options):
            process = _FORKS.start(arguments, env, seconds, **options)
        else:
            program = ["-c", _LATER.format(seconds=seconds)] if seconds else ["-m", "crawler"]
            line = [sys.executable, *program, *arguments]
            process = subprocess.Popen(line, env=env, **{"encoding": "utf-8", **options})
        self.started.append(process)
        return process

    def __call__(self, *arguments, code=0, stdin=None, **options):
        """Asserts the exit code, unless `code` is None."""
        process = self.start(*arguments, **options)
        out, err = process.communicate(stdin, timeout=150)
        assert "Traceback" not in err, err
        assert code in (None, process.returncode), f"exit {process.returncode}\n{out}\n{err}"
        return Result(process.returncode, out, err)

    def crawl_line(self, site, *flags):
        return "crawl", getattr(site, "url", site), "--out", "out", "--state", "state.db", *flags

    def crawl(self, site, *flags, **options):
        return self(*self.crawl_line(site, *flags), **options)

    def why(self, url):
        return self("why", url, "--state", "state.db", "--json").json

    def dates(self):
        """Each listed path and query, with its lastmod."""
        return {f"/{url.split('/', 3)[3]}": day for url, day in read_sitemap(self.sitemap).items()}

    def listed(self):
        return set(self.dates())

    def close(self):
        for process in self.started:
            with process:
                process.kill()
