"""The assets and outbound links that the audit requests, and how they answered."""

from collections.abc import Iterator
from typing import NamedTuple

from crawler.audit.facts.model import AssetKind
from crawler.model import Rule, Verdict
from crawler.store.database import Store


class Probe(NamedTuple):
    status: int | None  # None if it was not to be requested, 0 if nothing answered
    content_type: str = ""
    size: int | None = None
    rule: Rule = Rule.NONE
    evidence: str = ""


# Cloudflare's /cdn-cgi/l/ stands for an e-mail address, and answers 404.
_TO_PROBE = """SELECT subject FROM audit_groups WHERE topic IN (?, ?, ?) UNION
               SELECT url FROM visits CROSS JOIN urls USING (id)
               WHERE ? AND verdict = ? AND rule = '' AND NOT instr(url, '/cdn-cgi/l/')"""


def urls_to_probe(store: Store, crawl: int, *, with_outbound: bool) -> Iterator[str]:
    """Of those that this crawl has yet to probe, the new first, then the longest unchecked."""
    query = _TO_PROBE
    parameters = *AssetKind, with_outbound, Verdict.EXTERNAL
    if store.value("SELECT 1 FROM audit_probes"):
        store.sql.execute(f"DELETE FROM audit_probes WHERE url NOT IN ({query})", parameters)
        query = f"""SELECT subject FROM ({query}) LEFT JOIN audit_probes ON url = subject
                    WHERE crawl IS NOT {crawl:d} ORDER BY crawl, subject"""
    return (url for (url,) in store.sql.execute(query, parameters))


def probed_outbound(store: Store) -> Iterator[tuple[int, Probe]]:
    """Each external URL's id, and its answer."""
    rows = store.sql.execute(
        """SELECT id, e.status, content_type, size, e.rule, e.evidence
           FROM visits CROSS JOIN urls u USING (id) CROSS JOIN audit_probes e ON e.url = u.url
           WHERE verdict = ?""",
        (Verdict.EXTERNAL,),
    )
    for url_id, status, content_type, size, rule, evidence in rows:
        yield url_id, Probe(status, content_type, size, Rule(rule), evidence)
