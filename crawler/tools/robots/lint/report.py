"""Run every check on a robots.txt, and gather all that there is to say about it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from crawler.model import Severity
from crawler.robots.agents.access import CrawlerAccess, who_may_crawl
from crawler.robots.agents.directory import directory
from crawler.robots.file import RobotsFile
from crawler.robots.status import Availability, availability, file_in_force
from crawler.tools.robots.impact import Impact
from crawler.tools.robots.lint import cloudflare, groups, serving
from crawler.tools.robots.lint.cloudflare import ManagedBlock
from crawler.tools.robots.lint.context import Context
from crawler.tools.robots.lint.known_urls import check_impact
from crawler.tools.robots.lint.problems import Problem, RobotsFinding
from crawler.tools.robots.lint.sitemaps import check_sitemaps
from crawler.tools.robots.lint.syntax import check_lines
from crawler.tools.robots.lint.terms import Term, check_terms, contradictions, read_terms

MAX_FINDINGS_PER_CODE = 50


@dataclass(frozen=True, slots=True)
class RobotsReport:
    """All that `robots check` has to say of one file, as values for a view to print."""

    availability: Availability
    findings: tuple[RobotsFinding, ...]  # those about the whole file first, then by line
    omitted: int  # findings past MAX_FINDINGS_PER_CODE
    crawlers: tuple[CrawlerAccess, ...]
    crawlers_as_of: str
    terms: tuple[Term, ...]
    cloudflare: ManagedBlock | None
    impact: Impact | None

    @property
    def has_errors(self) -> bool:
        return any(finding.severity is Severity.ERROR for finding in self.findings)


def check_robots(
    data: bytes, context: Context | None = None, impact: Impact | None = None
) -> RobotsReport:
    """Check the bytes of a robots.txt. `impact` is `measure_impact` of the same file."""
    context = context or Context()
    state = availability(context.status)
    served = state is Availability.RULES
    file = file_in_force(context.status, data)
    crawlers = who_may_crawl(file)
    terms = read_terms(file)
    block = cloudflare.find_managed_block(file)
    found = [serving.check_location(context), serving.check_status(context.status)]
    if served:
        found.append(serving.check_format(data, file, context.content_type))
    else:
        crawlers = tuple(CrawlerAccess(row.crawler, row.access, None, None) for row in crawlers)
    if served and not serving.foreign_format(data):
        found += [
            groups.check_search_engines(file, crawlers),
            _check_own_part(file, block),
            check_sitemaps(file, context),
            check_terms(file),
            _check_signals_agree(terms, block),
        ]
        if impact:
            found.append(check_impact(impact))
    findings, omitted = _bounded(chain.from_iterable(found))
    return RobotsReport(state, findings, omitted, crawlers, directory().as_of, terms, block, impact)


def _check_own_part(file: RobotsFile, block: ManagedBlock | None) -> Iterator[RobotsFinding]:
    # The site cannot edit Cloudflare's block, so its own rules are judged apart from it.
    own = cloudflare.own_part(file, block) if block else file
    yield from check_lines(own)
    yield from groups.check_layout(own)
    yield from groups.check_rules(own)
    if block:
        yield from cloudflare.check_conflicts(file, block)


def _check_signals_agree(
    terms: tuple[Term, ...], block: ManagedBlock | None
) -> Iterator[RobotsFinding]:
    for first, second in contradictions(terms):
        across = block is not None and block.holds(first.line) != block.holds(second.line)
        problem = Problem.CLOUDFLARE_CONFLICT if across else Problem.SIGNAL_CONFLICT
        earlier = f"{first.key}={first.value} (line {first.line})"
        yield problem.at(second.line, f"{second.key}={second.value} contradicts {earlier}.")


def _bounded(findings: Iterable[RobotsFinding]) -> tuple[tuple[RobotsFinding, ...], int]:
    counts: Counter[str] = Counter()
    kept = []
    for finding in findings:
        counts[finding.code] += 1
        if counts[finding.code] <= MAX_FINDINGS_PER_CODE:
            kept.append(finding)
    kept.sort(key=lambda finding: finding.line or 0)
    return tuple(kept), counts.total() - len(kept)
