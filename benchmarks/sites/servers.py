"""Each site runs in a process of its own, which is left out of the measurements."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness.options import CHECKOUT, RunError
from benchmarks.harness.scratch import scratch_folder
from benchmarks.sites import nginx, shop

START_SECONDS = 10
FILES_ALONE = nginx.Serving()


@contextmanager
def generated_site(pages: int, delay: float = 0) -> Iterator[str]:
    port = free_port()
    module = [sys.executable, "-m", "benchmarks.sites.generated"]
    with running([*module, str(port), str(pages), str(delay)], port) as origin:
        yield origin


@contextmanager
def static_site(root: Path, serving: nginx.Serving = FILES_ALONE) -> Iterator[str]:
    port = free_port()
    with (
        scratch_folder() as folder,
        running(nginx.command(root, port, serving, folder), port) as origin,
    ):
        yield origin


@contextmanager
def shop_site(products: int, *, validators: bool = True) -> Iterator[tuple[str, set[str]]]:
    """Yield the shop's origin and the URLs that a right sitemap lists."""
    nginx.program()  # before 300 MB are written for nothing
    serving = nginx.Serving(shop.REDIRECTS, shop.NOINDEX_HEADER_PATHS, validators)
    with scratch_folder() as root:
        listed = shop.write_shop(root, products)
        with static_site(root, serving) as origin:
            yield origin, {origin + path for path in listed}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running(command: list[str], port: int) -> Iterator[str]:
    # In its own session, so that Ctrl-C reaches the crawler first and the server through us.
    server = subprocess.Popen(command, cwd=CHECKOUT, start_new_session=True)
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
