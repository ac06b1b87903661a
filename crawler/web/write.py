"""Writing the report of the latest crawl."""

import secrets
from pathlib import Path

from crawler.audit.analysis import ensure_audit
from crawler.audit.tables.pages import with_accounts
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.traffic.account import Accounts
from crawler.urls.identity import split_origin
from crawler.web import queries
from crawler.web.details import SHARD_ROWS, Shards
from crawler.web.findings import write_findings
from crawler.web.folder import INDEX, check_report_folder, new_report
from crawler.web.limits import LIMITS, Limits
from crawler.web.rows import RowNumbers
from crawler.web.summary import summary
from crawler.web.table import UrlTable

__all__ = ["check_report_folder", "write_report"]


def write_report(
    store: Store, crawl: CrawlNote, folder: Path, limits: Limits = LIMITS, comparison: object = None
) -> Path:
    """Returns the page to open. The audit is made first, if the store does not hold it yet.

    `comparison` is the content of a further view, which the page then opens with.
    """
    check_report_folder(folder)
    audit = ensure_audit(store)
    ids = queries.first_ids(store, limits.urls)
    rows = RowNumbers(zip(ids, range(len(ids)), strict=True))
    accounts = Accounts(store)
    origin = split_origin(crawl.site)[0]
    # The stamp keeps a page that is still open from mixing two reports' rows.
    with new_report(folder, stamp=secrets.token_hex(4)) as files:
        write_findings(store, audit, rows, limits, files)
        table, shards = UrlTable(store, audit, origin, rows), Shards(store, audit, rows, limits)
        for number, start in enumerate(range(0, len(ids), SHARD_ROWS)):
            batch = ids[start : start + SHARD_ROWS]
            pages = list(with_accounts(accounts, queries.pages_by_ids(store, batch)))
            table.add(pages)
            files.write(f"details-{number}", shards.content(pages))
        table.write(files)
        held = {
            "rows": len(ids),
            "shard_rows": SHARD_ROWS,
            "pages_without_links": shards.pages_without_links,
            "comparison": comparison,
        }
        files.write("summary", summary(store, crawl, audit) | held)
    return folder / INDEX
