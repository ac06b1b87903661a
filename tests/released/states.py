"""Small state files, each beside the sitemap that it published."""

import gzip
import json
import shutil
import signal
import sqlite3
from contextlib import closing
from threading import Event

from tests.released.shop import INDEXNOW, PRODUCTS, SHOP, home, on, product, routes
from tests.support.command import wait_until
from tests.support.site import NOT_FOUND, Reply, typed

_AUDIT = """
    --images --audit --extract cena=.price --fail-on server-error --skip-check slow-page
    --min-title-length 3 --max-title-length 14 --min-description-length 5 --min-words 7
    --max-description-length 150 --max-h1-length 50 --duplicate-similarity 85.5
    --deep-page-clicks 3 --slow-page-time 1.5 --huge-page-bytes 100000"""
FLAGS = {
    "plain": INDEXNOW,
    "audited": (*INDEXNOW, *_AUDIT.split()),
    "interrupted": INDEXNOW,
    "held-back": INDEXNOW,
}
MOSTLY_GONE = dict.fromkeys(PRODUCTS[4:], NOT_FOUND)

# Settings whose hashes are kept. Each has a value of its own in one of them.
HASHED = {
    "defaults": [SHOP],
    "a copy": [f"{SHOP}/", "--public-url", "https://www.čaj.test/obchod/"],
    "a path": [f"{SHOP}/tea/1", "/čaj", "--seed", "/чай?q='\"", "--list", "--no-sitemaps"],
    "files": [SHOP, "--seeds", "seeds.txt", "--exclude-from", "seeds.txt", "--robots", "seeds.txt"],
    "many": [
        *(
            SHOP,
            "--extract",
            "název=h1",
            "--extract",
            "a=a@href",
            "--include",
            "/",
            "--allow",
            "/č",
        ),
        *("--exclude", "re:\\d{3}", "--action-link", "/buy", "--types", "html", "--max-urls", "5"),
        *("--engine", "seznam,yandex", "--max-depth", "2", "--ignore-noindex-header"),
        *("--strip-param", "s*", "--follow-nofollow", "--content-selector", "body"),
        *("--ignore-selector", ".price", "--user-agent", "Tea", "--header", "X-Key: 1"),
        *("--auth", "a:b", "--max-page-bytes", "99999", "--grace-days", "2.5", "--hreflang"),
        *("--images", "--videos", "--news", "--news-name", "Čaj", "--news-language", "cs"),
        *("--render-browser", "/opt/prohlížeč", "--render-timeout", "3", "--render-tabs", "2"),
        *("--render-wait-for", "h1", "--render-block", "a.test", "--render-allow", "b.test"),
    ],
}


def notes(state):
    with closing(sqlite3.connect(state)) as sql:
        return {name: json.loads(value) for name, value in sql.execute("SELECT * FROM notes")}


def hashes(sitecomb, proxy, name, env=None):
    proxy.routes = routes()
    (sitecomb.folder / "seeds.txt").write_text("/tea/3\n/žluťoučký\n", encoding="utf-8")
    files = "--out", name, "--state", f"{name}.db"
    sitecomb("crawl", *HASHED[name], *files, **on(0, proxy, env))
    note = notes(sitecomb.folder / f"{name}.db")["CrawlNote"]
    return {**note["settings"], "robots.txt": note["robots_hash"]}


def make(sitecomb, proxy, name, env):
    """Two nights give it dates, a remembered seed and an outbox; a third may then go wrong."""
    line, refusing = sitecomb.crawl_line(SHOP, *FLAGS[name]), {"/indexnow": Reply(status=403)}
    foreign = f"<urlset><url><loc>{SHOP}/orphan</loc></url></urlset>"
    first = {
        "/": home(PRODUCTS[:-1]),
        "/tea/1": product(1, "It is sold out until the next harvest."),
        "/sitemap_index.xml": typed(foreign, "application/xml"),
        "/robots.txt": typed(f"Sitemap: {SHOP}/sitemap_index.xml", "text/plain"),
    }
    for night, changes in enumerate([first, refusing]):
        proxy.routes = routes(changes)
        sitecomb(*line, **on(night, proxy, env))
    if name == "held-back":
        proxy.routes = routes(refusing | MOSTLY_GONE)
        sitecomb(*line, code=3, **on(2, proxy, env))
    if name == "interrupted":
        stopped = Event()
        proxy.routes = routes({"/tea/9": lambda _: stopped.wait() and ""})
        proxy.forget()
        process = sitecomb.start(*line, "--concurrency", "1", **on(2, proxy, env))
        wait_until(lambda: proxy.hits[f"{SHOP}/tea/9"])
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        stopped.set()


def save(sitecomb, folder):
    shutil.copytree(sitecomb.out, folder / "out")
    (folder / "state.db.gz").write_bytes(gzip.compress(sitecomb.state.read_bytes(), mtime=0))


def restore(sitecomb, folder):
    shutil.copytree(folder / "out", sitecomb.out)
    sitecomb.state.write_bytes(gzip.decompress((folder / "state.db.gz").read_bytes()))
