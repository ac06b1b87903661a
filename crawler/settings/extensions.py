"""Settings for the sitemap extensions."""

from dataclasses import dataclass

from crawler.settings.declare import setting
from crawler.settings.kinds import SWITCH


@dataclass(frozen=True)
class Extensions:
    """Sitemap extensions"""

    hreflang: bool = setting(False, SWITCH, "List each page's language versions.")

    @property
    def is_on(self) -> bool:
        return self.hreflang
