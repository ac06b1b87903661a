"""What is at stake in each finding, and the order in which to fix them."""

from collections.abc import Mapping, Sequence

from crawler.audit.check import Check
from crawler.audit.tables import writer
from crawler.audit.tables.note import CheckTally
from crawler.model import Severity
from crawler.store.database import Store, unpack
from crawler.traffic.clicks import clicks_by_id

_GRAVITY = {severity: place for place, severity in enumerate(Severity)}


def at_stake(url_id: int | None, sources: Sequence[int]) -> Sequence[int]:
    """The pages whose clicks a finding may cost. A broken link costs those of its target."""
    return sources if url_id is None or url_id in sources else (url_id,)


def rank(store: Store, checks: Sequence[Check]) -> dict[str, CheckTally]:
    """The gravest first; then by clicks, where those are known, and by pages."""
    clicks = clicks_by_id(store)
    ranked = []
    for check in checks:
        tally, reach = _tally(store, check.id, clicks)
        ranked.append(((_GRAVITY[check.severity], -(tally.clicks or 0), -reach), check.id, tally))
    return {name: tally for _, name, tally in sorted(ranked, key=lambda each: each[0])}


def _tally(store: Store, check_id: str, clicks: Mapping[int, int]) -> tuple[CheckTally, int]:
    """Also the number of pages concerned. It notes each finding's clicks as it goes."""
    to_edit = bytearray(writer.highest_id(store) + 1)
    count, clicked, noted = 0, set[int](), []
    query = "SELECT id, url_id, sources FROM audit_findings WHERE check_id = ?"
    for row_id, url_id, packed in store.sql.execute(query, (check_id,)):
        count += 1
        sources = unpack(packed)
        for source in sources:
            to_edit[source] = 1
        if clicks and (pages := clicks.keys() & at_stake(url_id, sources)):
            clicked |= pages
            noted.append((sum(map(clicks.__getitem__, pages)), row_id))
    store.sql.executemany("UPDATE audit_findings SET clicks = ? WHERE id = ?", noted)
    total = sum(map(clicks.__getitem__, clicked)) if clicked else None
    return CheckTally(count, to_edit.count(1), total), to_edit.count(1) or count
