"""The user's --on-publish command."""

import logging
import os
import subprocess
import tempfile
from pathlib import Path

from crawler.publish.summary import Summary

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 3600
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
            status = subprocess.call(
                command,
                shell=True,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=_TIMEOUT_SECONDS,
            )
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
