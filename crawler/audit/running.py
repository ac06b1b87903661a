"""Running the checks, and storing what they find."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from crawler.audit import folding
from crawler.audit.catalogue import MARKUP_TESTS
from crawler.audit.check import NOTE, AuditedSite, Check, Hit, is_content
from crawler.audit.checks.parameters import told_of
from crawler.audit.tables import writer
from crawler.audit.tables.pages import pages, url_of
from crawler.model import Verdict
from crawler.store.database import Store, pack


def run_checks(site: AuditedSite, checks: Sequence[Check]) -> None:
    store, copies = site.store, _copies(site.store)
    by_page = [check for check in checks if check.on_page]
    _save(store, _page_hits(site, by_page), copies)
    _save(store, ((c, hit) for c in checks if c.on_site for hit in c.on_site(site)), copies)
    for check in checks:
        if check.on_page or check.gist:
            _save(store, ((check, hit) for hit in _fold(site, check)), copies)
        if check.severity is NOTE:
            _spare_facets(site, check)


def _page_hits(site: AuditedSite, checks: Sequence[Check]) -> Iterator[tuple[Check, Hit]]:
    tests = [(check, check.on_page) for check in checks if check.on_page]
    settings = site.settings
    for page in pages(site.store, [Verdict.LISTED]):
        if is_content(page):
            for check, test in tests:
                if (detail := test(page, settings)) is not None:
                    yield check, Hit(page.id, detail, (page.id,))


def _spare_facets(site: AuditedSite, check: Check) -> None:
    query = "SELECT url_id FROM audit_findings WHERE check_id = ? AND url_id NOT NULL"
    ids = (each for (each,) in site.store.sql.execute(query, (check.id,)))
    if spared := list(filter(told_of(site, check.id), ids)):
        _delete(site.store, check, spared)


def _delete(store: Store, check: Check, url_ids: Iterable[int]) -> None:
    store.sql.execute(
        """DELETE FROM audit_findings
           WHERE check_id = ? AND url_id IN (SELECT value FROM json_each(?))""",
        (check.id, str(list(url_ids))),
    )


def _fold(site: AuditedSite, check: Check) -> list[Hit]:
    """Takes out the stored findings that say the same of many pages, and returns one for each."""
    hits = list(_by_gist(site, check) if check.gist else _by_detail(site, check))
    if hits:
        _delete(site.store, check, (each for hit in hits for each in hit.sources))
    return hits


def _by_detail(site: AuditedSite, check: Check) -> Iterator[Hit]:
    is_markup = check.id in MARKUP_TESTS
    alike = site.store.sql.execute(
        """SELECT detail, group_concat(url_id) FROM audit_findings WHERE check_id = ?
           GROUP BY detail HAVING count(*) >= ?""",
        (check.id, folding.FEWEST_IN_MARKUP if is_markup else folding.FEWEST_IN_CONTENT),
    )
    for detail, listed in alike:
        ids: Sequence[int] = sorted(map(int, listed.split(",")))
        if ids := ids if is_markup else folding.of_a_template(site, ids):
            yield folding.as_one(site, detail, ids)


def _by_gist(site: AuditedSite, check: Check) -> Iterator[Hit]:
    store, own = site.store, "FROM audit_findings WHERE check_id = ?"
    found = sorted(each for (each,) in store.sql.execute(f"SELECT url_id {own}", (check.id,)))
    if ids := folding.of_a_template(site, found, strays=True):
        detail = store.value(f"SELECT detail {own} AND url_id = ?", check.id, ids[0])
        example = f"{url_of(store, ids[0])}: {detail}"
        yield folding.as_one(site, check.gist + folding.AS_ON + example, ids)


def _save(store: Store, hits: Iterable[tuple[Check, Hit]], copies: Mapping[int, int]) -> None:
    rows = writer.RowWriter(store, "findings")
    for check, (subject, detail, named, is_folded) in hits:
        sources = _without_copies(named, copies)
        about = (subject, None) if isinstance(subject, int) else (None, subject)
        found = check.id, check.severity.value, *about, detail
        rows.add((None, *found, len(sources), pack(sources), is_folded, None))
    rows.flush()


def _copies(store: Store) -> dict[int, int]:
    """Each URL that stands for another and has the same bytes, with that other."""
    rows = store.sql.execute(
        """SELECT v.id, t.id FROM visits v CROSS JOIN visits t ON t.id = v.target
           CROSS JOIN responses a ON a.id = v.id CROSS JOIN responses b ON b.id = t.id
           WHERE v.answered AND t.answered AND t.target IS NULL
           AND json_extract(a.facts, '$.body_hash') = json_extract(b.facts, '$.body_hash')"""
    )
    return dict(rows)


def _without_copies(sources: Sequence[int], copies: Mapping[int, int]) -> Sequence[int]:
    """/dir/ and /dir/index.html are one page to edit."""
    if not copies or copies.keys().isdisjoint(sources):
        return sources
    named = set(sources)
    return [source for source in sources if copies.get(source) not in named]
