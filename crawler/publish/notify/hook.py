"""The user's --on-publish command."""

import logging
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from crawler import runtime
from crawler.publish.summary import Summary

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 3600
_TIDYING_SECONDS = 3
_SHOWN_BYTES = 2_000


def run_hook(command: str, out: Path, summary: Summary) -> bool:
    """Whether it succeeded. Its output is shown only if not, and the command itself never."""
    facts = {
        "SITE": summary.site,
        "OUT": out.absolute(),
        "SITEMAP_URL": summary.sitemap_url or "",
        "FILES": "\n".join(str(Path(file.path).absolute()) for file in summary.files),
        "LISTED": summary.listed,
        "ADDED": summary.added,
        "REMOVED": summary.removed,
        "CHANGED": summary.changed,
    }
    environment = os.environ | {f"SITECOMB_{name}": str(value) for name, value in facts.items()}
    with tempfile.TemporaryFile() as output:
        try:
            status = _call(command, environment, output)
            if status == 0:
                return True
            problem = f"exited with status {status}"
        except subprocess.TimeoutExpired:
            problem = "was stopped after an hour"
        except OSError as error:
            problem = f"could not start: {error.strerror}"
        output.seek(max(0, output.seek(0, os.SEEK_END) - _SHOWN_BYTES))
        tail = output.read().decode(errors="replace").strip()
    log.error(
        "The --on-publish command %s; it runs again after the next crawl.%s",
        *(problem, f" It printed: {tail}" if tail else ""),
    )
    return False


def _call(command: str, environment: dict[str, str], output: IO[bytes]) -> int:
    """Waits in short spells, so that a run that is stopped need not wait for the command."""
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    with subprocess.Popen(
        command,
        shell=True,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        start_new_session=True,
    ) as process:
        try:
            while time.monotonic() < deadline:
                with suppress(subprocess.TimeoutExpired):
                    return process.wait(0.1)
                runtime.raise_if_stopped()
            raise subprocess.TimeoutExpired(command, _TIMEOUT_SECONDS)
        except BaseException:
            _end_with_children(process)
            raise


def _end_with_children(process: subprocess.Popen[bytes]) -> None:
    """Killing only the shell would leave its rsync running, after the lock has gone."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        return
    deadline = time.monotonic() + _TIDYING_SECONDS
    with suppress(ProcessLookupError, PermissionError):  # none is left, or none that is ours
        try:
            os.killpg(process.pid, signal.SIGTERM)
            while time.monotonic() < deadline:
                process.poll()  # until it is reaped, the shell counts as one of the group
                os.killpg(process.pid, 0)
                time.sleep(0.02)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
