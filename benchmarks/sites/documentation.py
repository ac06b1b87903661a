"""Real pages: Debian's documentation packages, from DocBook, plain HTML, Sphinx and Javadoc."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness.options import UnavailableError

SMALL = {
    "postgresql-doc-15": Path("/usr/share/doc/postgresql-doc-15/html"),
    "sqlite3-doc": Path("/usr/share/doc/sqlite3"),
    "python3.11-doc": Path("/usr/share/doc/python3.11/html"),
}
PACKAGES = SMALL | {"openjdk-17-doc": Path("/usr/share/doc/openjdk-17-jre-headless/api")}


def require(packages: Sequence[str]) -> None:
    if missing := [name for name in packages if not (PACKAGES[name] / "index.html").exists()]:
        raise UnavailableError(
            f"its pages are not installed (Debian 12: apt install {' '.join(missing)})"
        )


def gather(root: Path, packages: Sequence[str]) -> None:
    """Make one site of the packages: a folder for each, and a home page that links to them."""
    require(packages)
    for name in packages:
        (root / name).symlink_to(PACKAGES[name])
    links = "".join(f'<li><a href="{name}/index.html">{name}</a></li>' for name in packages)
    home = f"<!doctype html><title>Manuals</title><h1>Manuals</h1><ul>{links}</ul>"
    (root / "index.html").write_text(home, encoding="utf-8")
