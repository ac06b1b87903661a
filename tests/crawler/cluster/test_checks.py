import shlex
import sys

import pytest

from crawler.api.features import features_for
from crawler.cluster.checks import scheduler_address
from crawler.errors import UsageError
from crawler.settings.all import Settings
from crawler.settings.cluster import Cluster
from crawler.settings.crawl import Start


@pytest.mark.parametrize(
    ("given", "address"),
    [
        ("127.0.0.1:9000", "tcp://127.0.0.1:9000"),
        ("TCP://LocalHost/", "tcp://localhost:8786"),
        ("tcp://[::1]:1", "tcp://[::1]:1"),
        ("tls://dask.example:8786", "tls://dask.example:8786"),
    ],
)
def test_an_address_is_spelled_in_full(given, address):
    assert scheduler_address(Cluster(given)) == address


@pytest.mark.parametrize(
    "host", ["192.0.2.1", "dask.example", "127.0.0.1.example", "0.0.0.0", "[2001:db8::1]"]
)
def test_a_plain_address_off_loopback_needs_the_flag(host):
    with pytest.raises(UsageError, match="--cluster-plaintext"):
        features_for(Settings(cluster=Cluster(host)))
    assert scheduler_address(Cluster(host, cluster_plaintext=True)) == f"tcp://{host}:8786"


@pytest.mark.parametrize(
    "given",
    ["http://127.0.0.1:8787/status", "tcp://:8786", "localhost:99999", "tcp://me:secret@localhost"],
)
def test_other_text_is_refused_without_being_repeated(given):
    with pytest.raises(UsageError, match="the address that the scheduler prints") as refusal:
        scheduler_address(Cluster(given))
    assert given not in str(refusal.value)


def test_a_folder_is_refused(tmp_path):
    start = Start(url=(str(tmp_path),), public_url="https://example.com")
    features_for(Settings(start=start))
    with pytest.raises(UsageError, match="cannot read a folder"):
        features_for(Settings(start=start, cluster=Cluster("127.0.0.1")))


def test_a_missing_extra_names_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UsageError) as refusal:
        features_for(Settings(cluster=Cluster("127.0.0.1")))
    command = shlex.split(str(refusal.value).partition("with: ")[2])
    assert command == [sys.executable, "-m", "pip", "install", "sitecomb[cluster]"]
