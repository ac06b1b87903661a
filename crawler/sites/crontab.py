"""The crontab line that runs a config every night."""

import shlex
import shutil
import sys
import zlib
from pathlib import Path


def crontab_line(config: Path, url: str) -> str:
    """`config` is absolute."""
    # cron has its own short PATH, and reads % as a line break.
    command = shlex.join([*_program(), "crawl", "--config", str(config), "--quiet"])
    minute = zlib.crc32(url.encode()) % 60  # so that not every site starts on the hour
    return f"{minute} 3 * * * " + command.replace("%", "\\%")


def _program() -> list[str]:
    installed = shutil.which("sitecomb", path=Path(sys.executable).parent) or shutil.which(
        "sitecomb"
    )
    return [installed] if installed else [sys.executable, "-m", "crawler"]
