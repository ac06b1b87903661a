"""Which rows the user wants."""

from collections.abc import Collection
from dataclasses import dataclass

from crawler.audit.check import Check
from crawler.model import Verdict
from crawler.urls.patterns import Patterns


@dataclass(frozen=True)
class Selection:
    """A filter that is empty lets everything through."""

    verdicts: Collection[Verdict] = ()
    statuses: Collection[int] = ()
    include: Patterns | None = None
    exclude: Patterns | None = None
    sources: Patterns | None = None
    severities: Collection[str] = ()
    checks: Collection[str] = ()
    fields: Collection[str] = ()
    through_redirects: bool = False  # a link also has the status and verdict of its last hop

    def wants(self, url: str, status: int | None = None, verdict: Verdict | None = None) -> bool:
        return (
            (not self.verdicts or verdict in self.verdicts)
            and (not self.statuses or status in self.statuses)
            and (self.include is None or _matches(self.include, url))
            and (self.exclude is None or not _matches(self.exclude, url))
        )

    def wants_check(self, check: Check) -> bool:
        is_named = not self.checks or check.id in self.checks
        return is_named and (not self.severities or check.severity in self.severities)

    def wants_change(self, url: str, field: str) -> bool:
        return self.wants(url) and (not self.fields or field.partition(":")[0] in self.fields)

    def wants_source(self, url: str) -> bool:
        return self.sources is None or _matches(self.sources, url)


def _matches(patterns: Patterns, text: str) -> bool:
    """A finding's subject may be any text, such as a title."""
    is_url = text.startswith(("https://", "http://")) and text.count("/") > 2
    return is_url and patterns.match(text) is not None
