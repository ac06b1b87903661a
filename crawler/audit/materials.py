"""What many checks test. A material that only one theme has stands beside its checks."""

from crawler.audit.check import Material
from crawler.audit.tables import queries


def in_store(lack: str, query: str, *parameters: object) -> Material:
    """It is there if the query gives a row."""
    return Material(lack, lambda site: site.store.sql.execute(query, parameters).fetchone())


def in_details(lack: str, field: str) -> Material:
    """It is there if any page has a value in that field of `Details`."""
    return in_store(lack, "SELECT 1 FROM audit_pages WHERE instr(details, ?)", f'"{field}":')


def in_groups(lack: str, topic: str) -> Material:
    return in_store(lack, "SELECT 1 FROM audit_groups WHERE topic = ?", topic)


PAGES = in_store(
    "no HTML page is listed", f"SELECT 1 {queries.FROM_CONTENT} AND instr(content_type, 'html')"
)
REQUESTS = in_store("nothing was requested", "SELECT 1 FROM visits WHERE status IS NOT NULL")
