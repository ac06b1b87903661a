"""Folders that last as long as one measurement."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="sitecomb-bench-") as name:
        yield Path(name)
