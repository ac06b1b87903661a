"""What many checks test. A material that only one theme has stands beside its checks."""

from crawler.audit.check import AuditedSite, Material
from crawler.audit.tables import queries
from crawler.model import Rule, Verdict


def in_store(lack: str, query: str, *parameters: object) -> Material:
    """It is there if the query gives a row."""
    return Material(lack, lambda site: site.store.sql.execute(query, parameters).fetchone())


def in_details(lack: str, field: str) -> Material:
    """It is there if any page has a value in that field of `Details`."""
    return in_store(lack, "SELECT 1 FROM audit_pages WHERE instr(details, ?)", f'"{field}":')


def in_groups(lack: str, topic: str) -> Material:
    return in_store(lack, "SELECT 1 FROM audit_groups WHERE topic = ?", topic)


def has_all_links(site: AuditedSite) -> bool:
    """Else a link that seems to be missing may be on a page that was not read."""
    query = """SELECT EXISTS (SELECT 1 FROM visits WHERE followed)
               AND NOT EXISTS (SELECT 1 FROM visits WHERE verdict = ? OR rule IN (?, ?, ?))"""
    cuts = Verdict.QUEUED, Rule.MAX_URLS, Rule.MAX_DEPTH, Rule.BUDGET
    return bool(site.store.value(query, *cuts))


def with_all_links(material: Material) -> Material:
    return Material(
        f"{material.lack}, or not every link was followed",
        lambda site: material.is_there(site) and has_all_links(site),
    )


PAGES = in_store(
    "no HTML page is listed", f"SELECT 1 {queries.FROM_CONTENT} AND instr(content_type, 'html')"
)
REQUESTS = in_store("nothing was requested", "SELECT 1 FROM visits WHERE status IS NOT NULL")
LINKS = in_store("no page has links", "SELECT 1 FROM audit_inlinks")
OWN_LINKS = in_store("no page links to another", "SELECT 1 FROM audit_pages WHERE outlinks")
