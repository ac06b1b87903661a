"""Each site runs in a process of its own, which is left out of the measurements."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness.options import CHECKOUT, RunError, UnavailableError
from benchmarks.harness.scratch import scratch_folder

TESTBED = CHECKOUT.parent / "shared" / "testbed"
START_SECONDS = 10
# Debian keeps nginx off the PATH of ordinary users.
SERVER_PATH = os.pathsep.join([*os.get_exec_path(), "/usr/sbin"])


@contextmanager
def generated_site(pages: int, delay: float = 0) -> Iterator[str]:
    port = free_port()
    module = [sys.executable, "-m", "benchmarks.sites.generated"]
    with running([*module, str(port), str(pages), str(delay)], port) as origin:
        yield origin


@contextmanager
def static_site(root: Path) -> Iterator[str]:
    require_testbed()
    port = free_port()
    with running(["sh", str(TESTBED / "serve.sh"), str(root), str(port)], port) as origin:
        yield origin


@contextmanager
def shop_site(products: int) -> Iterator[tuple[str, set[str]]]:
    """Yield the shop's origin and the URLs that a right sitemap lists."""
    require_testbed()
    with scratch_folder() as folder:
        make_shop = [sys.executable, str(TESTBED / "make_shop.py"), str(folder), str(products)]
        subprocess.run(make_shop, check=True)
        targets = (folder / "expected.txt").read_text().splitlines()
        with static_site(folder / "site") as origin:
            yield origin, {origin + target for target in targets}


def require_testbed() -> None:
    if not TESTBED.is_dir():
        raise UnavailableError(f"{TESTBED}, which holds make_shop.py and serve.sh, is absent")
    if not shutil.which("nginx", path=SERVER_PATH):
        raise UnavailableError("nginx is not installed (Debian: apt install nginx-light)")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running(command: list[str], port: int) -> Iterator[str]:
    with scratch_folder() as folder:
        environment = os.environ | {"PATH": SERVER_PATH, "TMPDIR": str(folder)}
        # In its own session, so that Ctrl-C reaches the crawler first and the server through us.
        server = subprocess.Popen(command, cwd=CHECKOUT, env=environment, start_new_session=True)
        try:
            wait_until_listening(server, port)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            server.wait()


def wait_until_listening(server: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise RunError(f"the server did not start: {server.args!r}")
