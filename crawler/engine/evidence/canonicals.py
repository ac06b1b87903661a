"""Canonicals that search engines ignore, as they lead nowhere or back to their page."""

from collections.abc import Iterator

from msgspec.structs import replace

from crawler.engine.verdict import Judge
from crawler.model import MAX_REDIRECTS, Rule, Ruling, Seed, Verdict
from crawler.store.database import Store
from crawler.store.frontier import decode_facts


def void_canonicals(store: Store, judge: Judge) -> Iterator[tuple[int, Ruling]]:
    """Each such page, with the ruling that it gets without its canonical."""
    rows = store.sql.execute(
        """SELECT v.id, u.url, v.seed, facts, v.target, t.url FROM visits v
           CROSS JOIN visits named ON named.id = v.target CROSS JOIN responses r ON r.id = v.id
           CROSS JOIN urls u ON u.id = v.id CROSS JOIN urls t ON t.id = v.target
           WHERE v.verdict = ? AND v.answered AND (named.verdict = ? OR named.status IN (404, 410))
           ORDER BY u.key""",
        (Verdict.CANONICALISED, Verdict.REDIRECTED),
    )
    for url_id, url, seed, facts, target, named in rows:
        if fault := _fault(store, url_id, target):
            ruling = judge(url, 200, replace(decode_facts(facts), canonicals=()), seed)
            if ruling.verdict is Verdict.LISTED:
                evidence = f"its canonical, {named}, {fault}"
                ruling = Ruling(Verdict.LISTED, evidence, Rule.VOID_CANONICAL)
            yield url_id, ruling


def _fault(store: Store, page: int, target: int) -> str | None:
    query = "SELECT verdict, status, target FROM visits WHERE id = ?"
    for _ in range(MAX_REDIRECTS):
        verdict, status, target = store.sql.execute(query, (target,)).fetchone() or ("", 0, 0)
        if status in (404, 410):
            return f"leads to a {status}"
        if verdict != Verdict.REDIRECTED:
            break
        if target == page:
            return "redirects back to it"
    return None


def unasked_canonicals(store: Store) -> list[int]:
    """What a sitemap's entries name, where no links were followed."""
    rows = store.sql.execute(
        """SELECT DISTINCT target FROM visits WHERE verdict = ? AND seed = ?
           AND target NOT IN (SELECT id FROM visits)""",
        (Verdict.CANONICALISED, Seed.SITEMAP),
    )
    return [target for (target,) in rows]
