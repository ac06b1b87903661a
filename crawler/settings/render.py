"""Settings for running pages in a browser."""

from dataclasses import dataclass

from crawler.settings.declare import setting
from crawler.settings.kinds import SWITCH


@dataclass(frozen=True)
class Render:
    """JavaScript sites"""

    render: bool = setting(False, SWITCH, "Run every page in Chromium.")

    @property
    def is_on(self) -> bool:
        return self.render
