import random
import time

import pytest

import crawler
from tests.support.command import read_sitemap
from tests.support.site import page


def product(name, *links, text=""):
    """With words of its own, as a page that only repeats its address is a soft 404."""
    letters = random.Random(name)
    words = ["".join(letters.choices("aeioubdklmnrst", k=6)) for _ in range(12)]
    return page(*links, title=words[0], text=f"{' '.join(words)}. {text}")


class Nights:
    """A shop of four lists with 25 products each, crawled in this process a day apart."""

    def __init__(self, site, folder, monkeypatch):
        self.site, self.routes, self.folder, self.day = site, site.routes, folder, 0
        self.lists = {f"/{name}/": [f"/{name}/{name}-{n}x" for n in range(25)] for name in "abcd"}
        self.routes["/"] = page(*self.lists, title="Home")
        for path, entries in self.lists.items():
            self.routes |= {entry: product(entry) for entry in entries}
            self.show(path)
        real = time.time
        monkeypatch.setattr(time, "time", lambda: real() + self.day * 86_400)

    def show(self, path):
        self.routes[path] = page(*self.lists[path], title=f"List {path}")

    def add(self, path, *names):
        for name in names:
            self.lists[path].insert(0, path + name)
            self.routes[path + name] = product(name)
        self.show(path)

    def run(self, budget=30, days=1, **settings):
        self.day += days
        self.site.forget()
        settings = {"retries": 0, "budget": budget} | settings
        state, out = self.folder / "state.db", self.folder / "out"
        result = crawler.crawl(self.site.url, out=out, state=state, **settings)
        if result.budget and result.budget.is_applied:
            assert len(self.site.requests) <= result.budget.requests <= budget
        return result

    def dates(self):
        listed = read_sitemap(self.folder / "out" / "sitemap.xml")
        return {url.removeprefix(self.site.origin): day for url, day in listed.items()}

    def listed(self):
        return set(self.dates())

    def why(self, path):
        with crawler.open_crawl(self.folder / "state.db") as crawl:
            return crawl.why(path)


@pytest.fixture
def shop(serve, tmp_path, monkeypatch):
    return Nights(serve(), tmp_path, monkeypatch)


@pytest.fixture
def known(shop):
    """After its first crawl."""
    shop.run(None)
    shop.everything = shop.listed()
    return shop
