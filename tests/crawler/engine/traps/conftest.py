"""A crawl simulated over a function from a target to its page."""

import random
from collections import deque
from dataclasses import dataclass

import pytest

from crawler.engine.traps import TrapWatch
from crawler.page.wording_hash import hash_wording

ORIGIN = "https://site.example"
NOW = 1_780_000_000  # 28 May 2026


@dataclass
class Outcome:
    watch: TrapWatch
    observed: list
    listed: set

    @property
    def requests(self):
        return len(self.observed)

    @property
    def kinds(self):
        return {trap.kind for trap in self.watch.traps}

    def replayed(self):
        watch = TrapWatch(NOW)
        for arguments in self.observed:
            watch.observe(*arguments)
        return watch


def simulate(site, *entries, shuffle=False, limit=30_000):
    """Crawl from a home page that links to `entries`. `site(target)` gives (text, links)."""
    watch, rng = TrapWatch(NOW), random.Random(1)
    queue, flying = deque([(ORIGIN + "/", "")]), []
    seen, observed = {ORIGIN + "/"}, []
    while queue or flying:
        while queue and len(flying) < (32 if shuffle else 1):
            if not watch.blocks((job := queue.popleft())[0]):
                flying.append(job)
            elif (twin := watch.twin(job[0])) and twin not in seen:
                seen.add(twin)
                queue.append((twin, job[1]))
        if not flying:
            break
        url, found_on = flying.pop(rng.randrange(len(flying)))
        target = url.removeprefix(ORIGIN)
        text, links = ("Welcome home", entries) if target == "/" else site(target)
        links = ((ORIGIN if link[0] == "/" else url[: url.rfind("/") + 1]) + link for link in links)
        new = [link for link in dict.fromkeys(links) if link not in seen]
        seen.update(new)
        observed.append((url, found_on, hash(text), hash_wording(url, "", text), new))
        watch.observe(*observed[-1])
        assert len(observed) < limit, f"still going at {url}"
        queue.extend((link, url) for link in new if not watch.blocks(link) or watch.twin(link))
    listed = {url.removeprefix(ORIGIN) for url, *_ in observed if not watch.blocks(url)}
    return Outcome(watch, observed, listed - {"/"})


@pytest.fixture(params=[False, True], ids=["in order", "shuffled"])
def crawl_both_ways(request):
    """Crawls a site with a trap, under each order of responses."""
    return lambda site, *entries: simulate(site, *entries, shuffle=request.param, limit=6000)


@pytest.fixture
def crawl():
    """Crawls a site with a trap, with responses out of order."""
    return lambda site, *entries: simulate(site, *entries, shuffle=True, limit=6000)


@pytest.fixture
def crawl_whole():
    """Crawls a site with no trap, and checks that nothing is blocked."""

    def run(site, *entries, pages):
        outcome = simulate(site, *entries, shuffle=True)
        assert outcome.watch.traps == []
        assert len(outcome.listed) == pages

    return run
