"""Working on a crawl's results without writing to the file that the crawl still needs."""

from crawler.model import Verdict
from crawler.store.database import Store, continue_on_copy
from crawler.store.depths import settle_depths


def take_snapshot(store: Store) -> None:
    """The store goes on with a private copy, where each URL has a verdict and its depth."""
    continue_on_copy(store)
    store.sql.execute(
        "UPDATE visits SET verdict = ?, answered = 0, followed = 0 WHERE verdict IS NULL",
        (Verdict.QUEUED,),
    )
    store.sql.execute("DELETE FROM changes")  # those of the crawl before
    settle_depths(store)
    store.commit()
