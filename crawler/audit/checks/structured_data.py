"""JSON-LD and microdata. `audit/structured/` reads and judges them."""

import re
from collections import defaultdict
from collections.abc import Iterator

from crawler.audit import folding
from crawler.audit.check import AUDIT, ERROR, NOTE, WARNING, AuditedSite, CheckGroup, Hit
from crawler.audit.materials import in_store
from crawler.audit.tables import queries
from crawler.audit.tables.faults import shared_faults
from crawler.audit.tables.pages import Page, url_of
from crawler.settings.audit import Audit
from crawler.store.database import pack, unpack

group = CheckGroup("Structured data")

_without_place = re.compile(r" at line \d+, column \d+").sub
_BLOCKS = in_store(
    "no page has structured data",
    """SELECT 1 FROM audit_pages WHERE instr(details, '"structured_data":')""",
)
_ENTITIES = in_store(
    "no listed page has structured data",
    f"""SELECT 1 {queries.FROM_CONTENT} AND instr(details, '"schema_types":')""",
)


@group.site(
    "json-ld-invalid",
    ERROR,
    "JSON-LD that does not parse",
    why="Engines drop the whole block, and with it any rich result.",
    fix="Write the block with a JSON encoder. Look for a last comma or an unescaped quote.",
    needs=AUDIT,
    tests=_BLOCKS,
)
def json_ld_invalid(site: AuditedSite) -> Iterator[Hit]:
    by_error: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for page in queries.with_detail(site.store, "json_ld_errors"):
        errors = "; ".join(page.details.json_ld_errors)
        by_error[_without_place("", errors)].append((page.id, errors))
    for alike in by_error.values():
        if len(alike) < folding.FEWEST_IN_MARKUP:
            yield from (Hit(page_id, errors, [page_id]) for page_id, errors in alike)
        else:
            first, errors = min(alike)
            detail = f"{errors}{folding.AS_ON}{url_of(site.store, first)}"
            yield folding.as_one(site, detail, sorted(page_id for page_id, _ in alike))


@group.site(
    "structured-data-required",
    ERROR,
    "Structured data lacks a required property",
    why="Google rejects the item, and shows no rich result for it.",
    fix="Add the property, or leave the item out where there is no value for it.",
    needs=AUDIT,
    tests=_ENTITIES,
)
def required(site: AuditedSite) -> Iterator[Hit]:
    for key, syntax, sources in shared_faults(site.store, "schema_required"):
        kind, _, name = key.rpartition(": ")
        yield Hit(key, f"{kind} has no {name} ({syntax})", sources)


@group.site(
    "structured-data-invalid",
    WARNING,
    "Structured data that Google cannot read",
    why="Google may ignore the value, or the whole item.",
    fix="Write it in the form that the finding names.",
    needs=AUDIT,
    tests=_ENTITIES,
)
def invalid(site: AuditedSite) -> Iterator[Hit]:
    return (Hit(*fault) for fault in shared_faults(site.store, "schema_invalid"))


@group.site(
    "structured-data-recommended",
    NOTE,
    "Structured data lacks a recommended property",
    why="With it, the rich result says more and can be shown in more places.",
    fix="Add the properties for which you have a value.",
    needs=AUDIT,
    tests=_ENTITIES,
)
def recommended(site: AuditedSite) -> Iterator[Hit]:
    """What a type lacks on the very same pages is one edit of their template."""
    edits: defaultdict[tuple[str, str, bytes], list[str]] = defaultdict(list)
    for key, syntax, sources in shared_faults(site.store, "schema_recommended"):
        kind, _, name = key.rpartition(": ")
        edits[kind, syntax, pack(sources)].append(name)
    for (kind, syntax, packed), names in edits.items():
        detail = f"{kind} has no {', no '.join(names)} ({syntax})"
        yield Hit(f"{kind}: {', '.join(names)}", detail, unpack(packed))


@group.page(
    "structured-data-missing",
    NOTE,
    "No structured data",
    why="Without it, a page gets no rich result.",
    fix="Describe products, articles, events and breadcrumbs in JSON-LD.",
    needs=AUDIT,
    is_optional=True,
)
def missing(page: Page, _: Audit) -> str | None:
    details = page.details
    has_some = details.structured_data or details.schema_types or details.json_ld_errors
    return None if has_some else "No JSON-LD or microdata"
