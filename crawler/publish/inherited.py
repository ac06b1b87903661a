"""Language versions that only a sitemap which was taken over has named."""

import logging

from crawler.model import Verdict
from crawler.store.database import Store

log = logging.getLogger(__name__)

_DECLARES = """EXISTS (SELECT 1 FROM responses r WHERE r.id = {}.id
               AND json_extract(facts, '$.extensions.alternates') NOT NULL)"""
_HOLDS = f"outdated_by IS NULL AND NOT {_DECLARES.format('inherited')}"

# The alternates as JSON, the URL and an empty language, of each listed page that names none itself.
PAGES = f"""SELECT alternates, url, '' FROM inherited CROSS JOIN visits USING (id)
            CROSS JOIN urls USING (id) WHERE verdict = '{Verdict.LISTED}' AND {_HOLDS}
            ORDER BY 1, 2"""


def speaks_for_itself(store: Store, key: str) -> bool:
    """Whether the page names its own versions, or has since the takeover."""
    query = f"""SELECT outdated_by NOT NULL OR {_DECLARES.format("urls")}
                FROM urls LEFT JOIN inherited USING (id) WHERE key = ?"""
    return bool(store.value(query, key))


def note_outdated(store: Store, crawl: int) -> None:
    """Once a page has named its versions, their removal from it must count too."""
    store.sql.execute(
        f"""UPDATE inherited SET outdated_by = ?
            WHERE outdated_by IS NULL AND {_DECLARES.format("inherited")}""",
        (crawl,),
    )


def warn_if_unused(store: Store) -> None:
    if count := store.value("SELECT count(*) FROM inherited WHERE outdated_by IS NULL"):
        log.warning(
            "The sitemap that this one takes over has hreflang for %s of its pages. Add --hreflang"
            " to keep listing it; it is saved in the state file.",
            f"{count:,}",
        )
