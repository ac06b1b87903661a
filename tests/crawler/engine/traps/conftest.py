"""A crawl of a function from a target to its page, through the real state but with no HTTP."""

import random
from collections import deque
from dataclasses import dataclass

import pytest

from crawler.engine.admission import Admission, UserPatterns
from crawler.engine.final_passes import FinalPasses
from crawler.engine.state import CrawlState, Rulebook
from crawler.engine.traps import budgets
from crawler.engine.verdict import Judge
from crawler.model import Facts, Record, Seed
from crawler.page.content.text import PageText
from crawler.robots.file import parse_robots
from crawler.robots.rules import RobotsRules
from crawler.settings.all import Settings
from crawler.store.database import open_store
from crawler.store.notes import CrawlNote
from crawler.urls.patterns import Patterns
from crawler.urls.site import Site

ORIGIN = "https://site.example"
BUDGET = 300  # the rules are the same with less, and the sites can be smaller


@dataclass
class Outcome:
    traps: list
    requests: int
    listed: set

    @property
    def kinds(self):
        return {trap.kind for trap in self.traps}


def answer(job, site, entries):
    target, folder = job.url.removeprefix(ORIGIN), job.url[: job.url.rfind("/") + 1]
    body, links = ("Welcome home", entries) if target == "/" else site(target)
    links = tuple(dict.fromkeys((ORIGIN if link[0] == "/" else folder) + link for link in links))
    text = PageText("", body.replace("|", "\0"))
    return Record(job.ticket, 200, 0, Facts("text/html"), text.digest(), links, text=text.pack())


def simulate(path, site, entries, *, limit=4000, break_at=None):
    """Crawls from a home page that links to `entries`. `site(target)` gives (text, links)."""
    settings, home, rng = Settings(), Site(ORIGIN + "/"), random.Random(1)
    admission = Admission(
        home, RobotsRules(parse_robots(b""), ()), UserPatterns(*[Patterns([])] * 4), None
    )
    rules = Rulebook(admission, Judge(admission, settings.scope, 0), 1)
    note = CrawlNote(number=1, site=home.base, settings={}, started_at=0, progressed_at=0)
    path.unlink(missing_ok=True)
    with open_store(path, write=True) as store:
        state, requests = CrawlState(store, note, rules, settings), 0
        state.seed(home.base, Seed.START)
        ready, flying = deque(), []

        def has_more_work():
            return FinalPasses(store, note, state, home, settings).find_more_work()

        while state.frontier.queued or has_more_work():
            ready.extend(() if ready else state.frontier.lend(512))
            while ready and len(flying) < 32:
                if job := state.job_for(pending := ready.popleft(), 0):
                    flying.append((pending, job))
            if flying:
                pending, job = flying.pop(rng.randrange(len(flying)))
                state.complete(pending, answer(job, site, entries))
                requests += 1
                assert requests < limit, f"still going at {job.url}"
                if requests == break_at:
                    state.checkpoint()
                    state, ready, flying = CrawlState(store, note, rules, settings), deque(), []
                    state.traps.relearn()
        state.checkpoint()
        query = "SELECT url FROM visits JOIN urls USING (id) WHERE verdict = 'listed'"
        listed = {url.removeprefix(ORIGIN) for (url,) in store.sql.execute(query)}
        return Outcome(state.traps.traps, requests, listed - {"/"})


@pytest.fixture
def crawl(tmp_path, monkeypatch):
    """Responses come out of order."""
    monkeypatch.setattr(budgets, "BUDGET", BUDGET)
    return lambda site, *entries, **options: simulate(tmp_path / "s.db", site, entries, **options)


@pytest.fixture
def crawl_whole(crawl, monkeypatch):
    """Crawls a site with no trap, and checks that nothing is left out."""
    monkeypatch.setattr(budgets, "BUDGET", 120)  # so a site of 300 pages is a large one

    def run(site, *entries, pages):
        outcome = crawl(site, *entries, limit=30_000)
        assert outcome.traps == []
        assert len(outcome.listed) == pages

    return run
