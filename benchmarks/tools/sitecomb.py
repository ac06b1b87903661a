"""This checkout's crawler. Its files are named relative to the folder that it runs in."""

import compileall
import sys
from pathlib import Path
from xml.etree import ElementTree

from benchmarks.harness.race import Entrant

OUT = "out"
STATE = "state.sqlite"
HELD_BACK = 3


def compile_source() -> None:
    """An installed package has its bytecode, even where Python is told not to write any."""
    for package in ("crawler", "sitemap_writer"):
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)


def command(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "crawler", *arguments]


def crawl_command(origin: str, *flags: str) -> list[str]:
    return command("crawl", f"{origin}/", "--out", OUT, "--state", STATE, "--quiet", *flags)


def days_later(command: list[str], days: int) -> list[str]:
    """The same command, with the clock moved on as it sees it."""
    program = (
        f"import sys, time; real = time.time; time.time = lambda: real() + {days} * 86_400;"
        "from crawler.cli.main import main; sys.exit(main())"
    )
    return [sys.executable, "-c", program, *command[3:]]


def entrant(name: str, origin: str, *flags: str, nightly: bool = False) -> Entrant:
    crawl = crawl_command(origin, *flags)
    return Entrant(name, crawl, listed, second_run=nightly, exact=True, state_bytes=state_bytes)


def listed(folder: Path) -> list[str]:
    return read_sitemap(folder / OUT / "sitemap.xml")


def read_sitemap(path: Path) -> list[str]:
    """Read without the project's own reader, so that a fault cannot hide behind its twin."""
    root = ElementTree.parse(path).getroot()
    urls = [location.text or "" for location in root.iterfind("{*}url/{*}loc")]
    for location in root.iterfind("{*}sitemap/{*}loc"):
        urls += read_sitemap(path.with_name((location.text or "").rpartition("/")[2]))
    return urls


def state_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.glob(f"{STATE}*"))
