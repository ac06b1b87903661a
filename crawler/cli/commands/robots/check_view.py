"""The result of `robots check`, as text and as the document that `--json` prints."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from crawler.cli.terminal import counted, plain, styled
from crawler.cli.text import closing_line, finding_head, heading, wrapped
from crawler.model import Severity
from crawler.robots.agents.access import Access, CrawlerAccess
from crawler.robots.agents.directory import Purpose
from crawler.store.notes import CrawlNote
from crawler.tools.robots.impact import Impact, UrlCount
from crawler.tools.robots.lint.cloudflare import ManagedBlock
from crawler.tools.robots.lint.problems import RobotsFinding
from crawler.tools.robots.lint.report import RobotsReport
from crawler.tools.robots.lint.terms import Term

_PURPOSES = {
    Purpose.SEARCH: "Search engines",
    Purpose.AI_TRAINING: "AI training",
    Purpose.AI_MIXED: "AI training and answers",
    Purpose.AI_SEARCH: "AI search",
    Purpose.AI_USER: "AI, at a user's request",
}
_ACCESS = {
    Access.ALL: ("everything", "green"),
    Access.PART: ("some paths", "yellow"),
    Access.NONE: ("nothing", "red"),
}
_SHOWN_RULES = 30


def report_lines(name: str, report: RobotsReport, crawl: CrawlNote | None) -> Iterator[str]:
    yield heading(name)
    block = report.cloudflare
    clashes = [finding for finding in report.findings if finding.code.startswith("cloudflare")]
    sections = (
        _managed(block, clashes) if block else (),
        _terms(report.terms) if report.terms else (),
        _crawlers(report),
        _impact(report.impact, crawl) if report.impact and crawl else (),
    )
    for section in filter(None, sections):
        yield ""
        yield from section
    if own := [finding for finding in report.findings if not block or finding not in clashes]:
        yield ""
        yield heading("The site's own rules" if block else "Findings")
        yield from _findings(own)
    if report.omitted:
        yield f"  and {report.omitted:,} more of the same kinds"
    counts = Counter(finding.severity for finding in report.findings)
    yield ""
    yield closing_line(counts[Severity.ERROR], counts[Severity.WARNING], counts[Severity.NOTE])


def _findings(findings: Sequence[RobotsFinding]) -> Iterator[str]:
    explained = set()
    for finding in findings:
        yield finding_head(finding.severity, finding.line, finding.code)
        if (finding.effect, finding.fix) in explained:
            yield wrapped(finding.message, 4)
        else:
            explained.add((finding.effect, finding.fix))
            yield wrapped(f"{finding.message} {finding.effect}", 4)
            yield wrapped(finding.fix, 4, "Fix: ")


def _managed(block: ManagedBlock, clashes: Sequence[RobotsFinding]) -> Iterator[str]:
    yield heading("Cloudflare's managed block", f"lines {block.first_line} to {block.last_line}")
    yield wrapped("It is set in Cloudflare's dashboard, not in the site's own file.", 2)
    if block.blocked:
        yield wrapped(", ".join(block.blocked), 2, "It shuts out: ")
    yield from _findings(clashes)


def _terms(terms: Sequence[Term]) -> Iterator[str]:
    yield heading("Terms of use", "requests, which block nothing")
    for term in terms:
        scope = f" under {term.path}" if term.path else ""
        names = ", ".join(term.agents[:3]) + (" and others" if len(term.agents) > 3 else "")
        who = "" if term.agents in ((), ("*",)) else f" for {names}"
        text = f"{term.key}={term.value}{scope}{who}. {term.meaning}"
        yield wrapped(text, 2, f"line {term.line}: ")


def _crawlers(report: RobotsReport) -> Iterator[str]:
    """Crawlers of one purpose that get the same answer share a row."""
    yield heading("Who may crawl", f"crawlers as of {report.crawlers_as_of}")
    for purpose, title in _PURPOSES.items():
        alike: defaultdict[tuple[Access, str], list[str]] = defaultdict(list)
        for row in report.crawlers:
            if row.crawler.purpose is purpose:
                name = row.crawler.token + ("" if row.crawler.obeys else "(!)")
                alike[row.access, f"line {row.line}" if row.line else "no group"].append(name)
        yield f"  {title}"
        for (access, where), names in alike.items():
            word, colour = _ACCESS[access]
            text = wrapped(", ".join(names), 4, f"{word:<11} {where:<9} ")
            yield text.replace(word, styled(word, colour), 1)
    yield styled("  (!) is reported to ignore robots.txt. The line is that of the group.", "dim")


def _impact(impact: Impact, crawl: CrawlNote) -> Iterator[str]:
    day = datetime.fromtimestamp(crawl.started_at, UTC).date()
    yield heading("On the stored crawl", f"{crawl.site}, {day}")
    blocked = impact.blocked_pages.count + impact.blocked_assets.count
    known = counted(impact.known, "known URL")
    yield wrapped(f"Of {known}, this file blocks {blocked:,} for {impact.agent}.", 2)
    width = len(f"{impact.known:,}") + 4
    busiest = sorted(impact.rules, key=lambda each: -each.decided.count)[:_SHOWN_RULES]
    for each in sorted(busiest, key=lambda each: each.rule.line):
        rule = f"line {each.rule.line}: {plain(each.rule.text[:200])}"
        row = f"{each.decided.count:>{width},} {'allowed' if each.rule.allow else 'blocked'}"
        yield f"{row} by {rule}" if each.decided.count else styled(f"{row} by {rule}", "dim")
    if len(impact.rules) > _SHOWN_RULES:
        yield f"    and {counted(len(impact.rules) - _SHOWN_RULES, 'more rule')}: see --json"
    if impact.newly_blocked and impact.newly_freed:
        yield "  Against the robots.txt that the crawl obeyed, it"
        yield from _change("blocks", impact.newly_blocked)
        yield from _change("frees", impact.newly_freed)
    if not crawl.is_audited:
        yield styled("  Styles and scripts are known only after `sitecomb crawl --audit`.", "dim")


def _change(verb: str, tally: UrlCount) -> Iterator[str]:
    more = ", such as" if tally.count > len(tally.samples) else ""
    yield f"    newly {verb} {counted(tally.count, 'URL')}{more}"
    yield from (f"      {plain(url)}" for url in tally.samples)


def report_document(name: str, report: RobotsReport, crawl: CrawlNote | None) -> dict[str, object]:
    """Add keys, never change one."""
    counts = Counter(finding.severity for finding in report.findings)
    block, impact = report.cloudflare, report.impact
    return {
        "source": name,
        "availability": report.availability,
        "errors": counts[Severity.ERROR],
        "warnings": counts[Severity.WARNING],
        "notes": counts[Severity.NOTE],
        "findings": report.findings,
        "omitted": report.omitted,
        "crawlers": [_crawler_document(row) for row in report.crawlers],
        "crawlers_as_of": report.crawlers_as_of,
        "terms": report.terms,
        "cloudflare": block
        and {
            "first_line": block.first_line,
            "last_line": block.last_line,
            "blocked": block.blocked,
        },
        "impact": _impact_document(impact, crawl) if impact and crawl else None,
    }


def _crawler_document(row: CrawlerAccess) -> dict[str, object]:
    crawler = row.crawler
    return {
        "name": crawler.token,
        "operator": crawler.operator,
        "purpose": crawler.purpose,
        "obeys": crawler.obeys,
        "note": crawler.note or None,
        "access": row.access,
        "group": row.group,
        "group_line": row.line,
    }


def _impact_document(impact: Impact, crawl: CrawlNote) -> dict[str, object]:
    return {
        "site": crawl.site,
        "agent": impact.agent,
        "known": impact.known,
        "blocked_pages": impact.blocked_pages,
        "blocked_assets": impact.blocked_assets,
        "newly_blocked": impact.newly_blocked,
        "newly_freed": impact.newly_freed,
        "rules": [
            {
                "line": each.rule.line,
                "rule": each.rule.text,
                "allow": each.rule.allow,
                "decided": each.decided,
                "assets": each.assets,
                "case_misses": each.case_misses,
                "changed": each.changed,
            }
            for each in impact.rules
        ],
    }
