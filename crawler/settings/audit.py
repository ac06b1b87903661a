"""Settings for the audit."""

from dataclasses import dataclass

from crawler.settings.declare import setting
from crawler.settings.kinds import SWITCH


@dataclass(frozen=True)
class Gathering:
    """The part of the audit's settings that shapes a page's record."""


@dataclass(frozen=True)
class Audit:
    """The audit"""

    audit: bool = setting(False, SWITCH, "Also gather the facts for the audit, and run its checks.")

    @property
    def gathering(self) -> Gathering | None:
        """None unless the crawl is audited."""
        return Gathering() if self.audit else None
