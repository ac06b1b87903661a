"""Settings for the timeline and the alerts."""

from dataclasses import dataclass

from crawler.settings import kinds
from crawler.settings.declare import setting


@dataclass(frozen=True)
class Tracking:
    """The timeline and alerts"""

    timeline_days: float = setting(
        365.0,
        kinds.number(0, 36_500, "DAYS"),
        "How long changes of titles, verdicts and other fields are kept.",
    )
