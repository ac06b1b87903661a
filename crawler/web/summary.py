"""What the page shows first. Its figures count the whole crawl, whatever the limits."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import islice

from crawler.audit.catalogue import CHECKS
from crawler.audit.tables.findings import AuditFinding, findings
from crawler.audit.tables.note import AuditNote
from crawler.audit.tables.pages import url_of
from crawler.audit.tables.probes import probed_outbound
from crawler.audit.tables.runs import runs
from crawler.model import CHANGES, VERDICT_LABELS, ChangeKind, Verdict
from crawler.publish import changes as stored_changes
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.urls.identity import split_origin
from crawler.version import VERSION
from crawler.web import queries
from crawler.web.findings import found_checks

_TIME_STEPS = (0, 50, 100, 250, 500, 1000, 2000)  # milliseconds
_DEPTH_STEPS = tuple(range(8))
_NAMED_CHANGES = 4
_EXAMPLES = 3  # of each check, for the printed report, which cannot wait for data
_LONGEST_EXAMPLE = 400


def heading(crawl: CrawlNote) -> dict[str, object]:
    return {
        "version": VERSION,
        "site": crawl.site,
        "origin": split_origin(crawl.site)[0],
        "crawled_at": crawl.progressed_at,
        "is_audited": crawl.is_audited,
        "is_finished": crawl.phase == "closed",
    }


def summary(store: Store, crawl: CrawlNote, audit: AuditNote) -> dict[str, object]:
    times, depths = queries.count_milliseconds(store), queries.count_depths(store)
    verdicts, found = queries.count_verdicts(store), found_checks(audit)
    tested = sum(probe.status is not None for _, probe in probed_outbound(store))
    rules = _count_rules(store)
    return heading(crawl) | {
        "labels": VERDICT_LABELS,
        "verdicts": verdicts,
        "rules": sum(rules.values(), Counter()),
        "exclusions": rules[Verdict.EXCLUDED],
        "checks_external": audit.settings.check_external,
        "untested_external": verdicts.get(Verdict.EXTERNAL, 0) - tested,
        "statuses": list(queries.count_statuses(store).items()),
        "depths": bands(depths, _DEPTH_STEPS),
        "unlinked": depths.get(None, 0),
        "times": bands(times, _TIME_STEPS),
        "median_time": median(times),
        "runs": [run._asdict() for run in runs(store)],
        "changes": {kind: _first_changes(store, kind) for kind in CHANGES},
        "checks": [_check(store, name, audit) for name in found],
        "passed": [CHECKS[name].title for name in audit.passed],
        "unchecked": [(CHECKS[name].title, why) for name, why in audit.unchecked.items()],
    }


def bands(counts: Mapping[int | None, int], steps: tuple[int, ...]) -> list[dict[str, int | None]]:
    """How many values lie from each step up to the next. The last band has no end."""
    totals = [0] * len(steps)
    for value, count in counts.items():
        if value is not None:
            totals[bisect_right(steps, value) - 1] += count
    return [
        {"from": start, "below": end, "count": total}
        for start, end, total in zip(steps, (*steps[1:], None), totals, strict=True)
    ]


def median(counts: Mapping[int | None, int]) -> int | None:
    """The lower one, if two values share the middle."""
    known = sorted((value, count) for value, count in counts.items() if value is not None)
    remaining = sum(count for _, count in known) / 2
    for value, count in known:
        remaining -= count
        if remaining <= 0:
            return value
    return None


def _first_changes(store: Store, kind: ChangeKind) -> list[dict[str, str | None]]:
    changes = stored_changes.of_kind(store, kind, _NAMED_CHANGES)
    return [{"url": change.url, "reason": change.reason} for change in changes]


def _count_rules(store: Store) -> defaultdict[str, Counter[str]]:
    """For each verdict, how many URLs each rule gave it to."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    query = "SELECT verdict, rule, count(*) FROM visits WHERE rule != '' GROUP BY 1, 2"
    for verdict, rule, count in store.sql.execute(query):
        counts[verdict][rule] = count
    return counts


def _example(store: Store, finding: AuditFinding) -> dict[str, object]:
    return {
        "subject": finding.subject[:_LONGEST_EXAMPLE],
        "detail": finding.detail[:_LONGEST_EXAMPLE],
        "source": url_of(store, finding.source_ids[0]) if finding.source_ids else None,
        "count": finding.source_count,
    }


def _check(store: Store, name: str, audit: AuditNote) -> dict[str, object]:
    check, tally = CHECKS[name], audit.tallies[name]
    return {
        "id": name,
        "severity": check.severity,
        "title": check.title,
        "why": check.why,
        "fix": check.fix,
        "findings": tally.findings,
        "pages": tally.pages,
        "clicks": tally.clicks,
        "examples": [_example(store, each) for each in islice(findings(store, name), _EXAMPLES)],
    }
