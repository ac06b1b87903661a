"""A real Dask cluster, a process for each node, which cannot leave loopback."""

import os
import subprocess
import sys
from pathlib import Path

import psutil

from tests.support.shared import ROOT

# Stops, and writes down, any attempt to bind, reach or look up something other than loopback.
_FENCE = """
import sys

def fence(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else "127.0.0.1"
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    if host not in ("127.0.0.1", "::1"):
        with open({breaches!r}, "a") as file:
            print(event, repr(host), file=file)
        raise OSError("off loopback")

sys.addaudithook(fence)
"""
# Dask's web pages and its watch on itself cost time, and no test looks at them.
_LEAN = {
    "DASK_DISTRIBUTED__SCHEDULER__HTTP__ROUTES": "[]",
    "DASK_DISTRIBUTED__WORKER__HTTP__ROUTES": "[]",
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
}


class Cluster:
    """`env` is for the command. The scheduler has no sitecomb, and the nodes run in `folder`."""

    def __init__(self, folder, protocol="tcp", settings=None):
        self.folder, self.protocol, self.settings = folder, protocol, settings or {}
        self.fence, self.breaches = folder / "fence", folder / "breaches.txt"
        self.fence.mkdir(parents=True)
        (self.fence / "sitecustomize.py").write_text(_FENCE.format(breaches=str(self.breaches)))
        self.env = self.settings | {"PYTHONPATH": f"{self.fence}{os.pathsep}{ROOT}"}
        self.nodes = []
        self.scheduler = self._start([], None)
        self.address = self._ready(self.scheduler)

    def add_workers(self, count=1, code=ROOT):
        """`code` is the folder that holds their sitecomb."""
        workers = [self._start([self.address], code) for _ in range(count)]
        for worker in workers:
            self._ready(worker)
        return workers

    def staff(self, count):
        """Makes it `count` workers, whatever an earlier test has left."""
        self.stop(*self.nodes[1 + count :])
        self.add_workers(1 + count - len(self.nodes))
        return self

    def logs(self):
        return "".join(path.read_text() for path in self.folder.glob("*.log"))

    def stop(self, *nodes):
        for node in nodes:
            with node:
                node.kill()
            self.nodes.remove(node)

    def close(self):
        self.stop(*self.nodes)
        assert not self.breaches.exists(), self.breaches.read_text()

    def _start(self, arguments, code):
        env = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        env["PYTHONPATH"] = os.pathsep.join(str(each) for each in (self.fence, code) if each)
        env["TMPDIR"] = str(self.folder)
        script = Path(__file__).with_name("dask_node.py")
        with (self.folder / "dask.log").open("a") as log:
            node = subprocess.Popen(
                [sys.executable, "-P", script, self.protocol, *arguments],
                env=env | _LEAN | self.settings,
                cwd=self.folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.nodes.append(node)
        return node

    def _ready(self, node):
        address = node.stdout.readline().strip()
        assert address.startswith(f"{self.protocol}://127.0.0.1:"), self.logs()
        assert {each.laddr.ip for each in sockets(node)} == {"127.0.0.1"}
        return address


def sockets(node):
    return psutil.Process(node.pid).net_connections()
