"""The part of --budget in a run. It is imported only under that flag."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from crawler.api.features import is_folder_crawl
from crawler.budget.rationer import RunBudget
from crawler.model import DAY, Rule, Verdict
from crawler.net.meter import metered
from crawler.publish.summary import BudgetSummary
from crawler.settings.all import Settings
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.store.results import FETCHED
from crawler.text import timestamp

log = logging.getLogger(__name__)


@contextmanager
def spending(settings: Settings, limit: int) -> Iterator[RunBudget | None]:
    if is_folder_crawl(settings):
        log.warning("A folder crawl makes no requests, so --budget does not apply.")
        yield None
        return
    budget = RunBudget(settings, limit)
    with metered(budget.meter):
        yield budget


def sum_up(budget: RunBudget, store: Store) -> BudgetSummary | None:
    crawl = store.load(CrawlNote)
    if crawl is None:
        return None
    fetched, stored, waiting, oldest = store.sql.execute(
        f"""SELECT count(*) FILTER (WHERE {FETCHED}), count(stored_at),
                   count(*) FILTER (WHERE rule = ? AND verdict != ?), min(stored_at) FROM visits""",
        (Rule.BUDGET, Verdict.LISTED),
    ).fetchone()
    oldest = min(oldest or crawl.started_at, crawl.started_at)
    return BudgetSummary(
        limit=budget.limit,
        is_applied=crawl.is_rationed,
        requests=budget.spent,
        fetched=fetched,
        stored=stored,
        waiting=waiting,
        oldest_fact=timestamp(oldest),
        oldest_fact_days=round((crawl.progressed_at - oldest) / DAY, 2),
    )
