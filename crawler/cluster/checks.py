"""What can be said about a cluster without importing Dask, resolving a name or connecting."""

import re
from importlib.util import find_spec
from ipaddress import ip_address

from crawler.engine.workers.pool import Runner
from crawler.engine.workers.worker import WorkerConfig
from crawler.errors import MissingExtraError, UsageError
from crawler.settings.cluster import Cluster

_DEFAULT_PORT = 8786
_ADDRESS = re.compile(
    r"(?a)(?:(?P<scheme>tcp|tls)://)?(?P<host>[\w.-]+|\[[\da-f:.]+\])(?::(?P<port>\d{1,5}))?/?"
)


def check_installed() -> None:
    if find_spec("distributed") is None:
        raise MissingExtraError("--cluster", "cluster")


async def start_runner(settings: Cluster, config: WorkerConfig, concurrency: int) -> Runner:
    from crawler.cluster.runner import ClusterRunner

    return await ClusterRunner.start(settings, config, concurrency)


def scheduler_address(settings: Cluster) -> str:
    """Spelled in full, so that Dask connects to exactly what was checked."""
    parts = _ADDRESS.fullmatch((settings.cluster or "").lower())
    port = int(parts["port"] or _DEFAULT_PORT) if parts else 0
    if not parts or not 0 < port < 2**16:
        raise UsageError(
            "--cluster: expected the address that the scheduler prints when it starts, such as"
            " tls://10.0.0.5:8786 or tcp://127.0.0.1:8786."
        )
    address = f"{parts['scheme'] or 'tcp'}://{parts['host']}:{port}"
    if is_exposed(address) and not settings.cluster_plaintext:
        raise UsageError(
            f"--cluster: {address} is not encrypted, and would carry the site's credentials and"
            " cookies. Use a tls:// address or, on a network you trust, add --cluster-plaintext."
        )
    return address


def is_exposed(address: str) -> bool:
    """Whether traffic to this scheduler or worker may cross a network unencrypted."""
    parts = _ADDRESS.fullmatch(address)
    if not parts:
        return True
    if parts["scheme"] == "tls" or parts["host"] == "localhost":
        return False
    try:
        return not ip_address(parts["host"].strip("[]")).is_loopback
    except ValueError:
        return True
