"""Settings for crawling on a Dask cluster."""

from dataclasses import dataclass

from crawler.settings.declare import setting
from crawler.settings.kinds import DURATION, SWITCH, text


@dataclass(frozen=True)
class Cluster:
    """A Dask cluster"""

    cluster: str | None = setting(
        None,
        text("ADDRESS", ".+", "a scheduler's address, such as tls://10.0.0.5:8786"),
        "Fetch on the workers of this scheduler.",
        '"tls://10.0.0.5:8786"',
    )
    cluster_plaintext: bool = setting(
        False, SWITCH, "Allow a cluster without TLS, which exposes the site's credentials."
    )
    cluster_wait: float = setting(
        300.0, DURATION, "How long to wait while the cluster has no workers."
    )
