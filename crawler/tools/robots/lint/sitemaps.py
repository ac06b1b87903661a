"""Problems with Sitemap lines."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from crawler.robots.agents.access import blanket_rule
from crawler.robots.file import RobotsFile
from crawler.robots.lines import Line, LineKind
from crawler.robots.paths import is_absolute_url
from crawler.robots.policy import Policy
from crawler.tools.robots.lint.context import Context
from crawler.tools.robots.lint.problems import Problem, RobotsFinding, quoted


def check_sitemaps(file: RobotsFile, context: Context) -> Iterator[RobotsFinding]:
    lines = [line for line in file.lines if line.kind is LineKind.SITEMAP]
    if not lines:
        yield Problem.SITEMAP_MISSING.at(None, "The file names no sitemap.")
        return
    origin = _origin(context.url) if context.url and is_absolute_url(context.url) else None
    google = Policy(file, "Googlebot")
    site = origin
    if site is None and not blanket_rule(google):  # a ban on everything has its own finding
        # A local file is taken to be for the site of its first sitemap.
        site = next((_origin(line.value) for line in lines if is_absolute_url(line.value)), None)
    for line in lines:
        address = quoted(line.value)
        if not is_absolute_url(line.value):
            message = f"{address} is not an absolute URL."
            yield Problem.SITEMAP_NOT_ABSOLUTE.at(line.number, message, fix=_fix(line, origin))
            continue
        if fault := _fault(line, context):
            yield Problem.SITEMAP_BROKEN.at(line.number, f"{address} {fault}.")
        decision = google.decide(line.value)
        if site == _origin(line.value) and decision.rule and not decision.allowed:
            message = f"{address} is blocked by line {decision.rule.line}."
            yield Problem.SITEMAP_BLOCKED.at(line.number, message)


def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"


def _fix(line: Line, origin: str | None) -> str | None:
    if origin and line.value.startswith("/") and not line.value.startswith("//"):
        return f"Write {quoted(f'Sitemap: {origin}{line.value}')}."
    return None


def _fault(line: Line, context: Context) -> str | None:
    outcome = context.sitemaps.get(line.value)
    if outcome is None:
        return None
    detail = f": {quoted(outcome.problem)}" if outcome.problem else ""
    if outcome.status is None:
        return f"gave no answer{detail}"
    if outcome.status != 200:
        return f"answered with status {outcome.status}"
    return f"is not a sitemap{detail}" if detail else None
