"""Settings for crawling on a Dask cluster."""

from dataclasses import dataclass

from crawler.settings.declare import setting
from crawler.settings.kinds import text


@dataclass(frozen=True)
class Cluster:
    """A Dask cluster"""

    cluster: str | None = setting(
        None, text("ADDRESS"), "Fetch on the workers of this scheduler.", '"tls://10.0.0.5:8786"'
    )
