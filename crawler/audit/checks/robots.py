"""What `sitecomb robots check` finds in the robots.txt that the crawl obeyed."""

from collections.abc import Iterator
from functools import lru_cache

from crawler.audit.check import ERROR, NOTE, WARNING, AuditedSite, CheckGroup, Hit, Material
from crawler.audit.facts.model import AssetKind
from crawler.audit.tables import queries
from crawler.model import Severity, Verdict
from crawler.robots.file import parse_robots
from crawler.tools.robots.impact import KnownUrl, UrlKind, measure_impact
from crawler.tools.robots.lint.problems import RobotsFinding
from crawler.urls.identity import split_origin
from sitemap_writer.engines import ENGINES

group = CheckGroup("robots.txt")

_FILE = Material("the site has no robots.txt, or an empty one", lambda site: site.crawl.robots_txt)
_FIX = "Each finding says what to change. `sitecomb robots check` tries out a draft."


def _address(site: AuditedSite) -> str:
    return f"{split_origin(site.crawl.site)[0]}/robots.txt"


def _known_urls(site: AuditedSite) -> Iterator[KnownUrl]:
    query = "SELECT url FROM visits CROSS JOIN urls USING (id) WHERE verdict != ?"
    yield from (KnownUrl(url) for (url,) in site.store.sql.execute(query, (Verdict.EXTERNAL,)))
    for kind in (AssetKind.STYLE, AssetKind.SCRIPT):
        for url, _ in queries.groups(site.store, kind):
            if url.startswith(site.crawl.site):
                yield KnownUrl(url, UrlKind(kind))


@lru_cache(1)  # the three checks share one pass over the URLs
def _lint(site: AuditedSite) -> tuple[RobotsFinding, ...]:
    if not (data := site.crawl.robots_txt):
        return ()
    # Imported late, as every worker loads the checks for their facts.
    from crawler.tools.robots.lint.context import Context
    from crawler.tools.robots.lint.report import check_robots

    agent = ENGINES[site.engines[0]].robots_token
    impact = measure_impact(parse_robots(data), _known_urls(site), agent=agent)
    return check_robots(data, Context(url=_address(site)), impact).findings


def _hits(site: AuditedSite, severity: Severity) -> Iterator[Hit]:
    for each in _lint(site):
        if each.severity is severity:
            line = f"Line {each.line}: " if each.line else ""
            yield Hit(
                _address(site), f"{line}{each.message} {each.effect} {each.fix} ({each.code})"
            )


@group.site(
    "robots-error",
    ERROR,
    "Error in robots.txt",
    why="The site is hidden, or a rule does not do what it says.",
    fix=_FIX,
    tests=_FILE,
)
def robots_error(site: AuditedSite) -> Iterator[Hit]:
    return _hits(site, ERROR)


@group.site(
    "robots-warning",
    WARNING,
    "Likely mistake in robots.txt",
    why="The file works, but probably not as meant: it may block styles, or miss by letter case.",
    fix=_FIX,
    tests=_FILE,
)
def robots_warning(site: AuditedSite) -> Iterator[Hit]:
    return _hits(site, WARNING)


@group.site(
    "robots-note",
    NOTE,
    "Remark on robots.txt",
    why="A line is needless, or only some crawlers obey it.",
    fix=_FIX,
    tests=_FILE,
)
def robots_note(site: AuditedSite) -> Iterator[Hit]:
    return _hits(site, NOTE)
