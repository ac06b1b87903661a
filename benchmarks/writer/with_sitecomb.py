"""Usage: python -m benchmarks.writer.with_sitecomb FOLDER COUNT"""

import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sitemap_writer import Entry, Layout, write


def entries(count: int) -> Iterator[Entry]:
    lastmod, second = datetime(2024, 1, 1, tzinfo=UTC), timedelta(seconds=1)
    for n in range(1_000_000_000, 1_000_000_000 + count):
        yield Entry(f"https://example.com/products/item-{n}?colour=red&size=m", lastmod)
        lastmod += second


if __name__ == "__main__":
    write(entries(int(sys.argv[2])), Path(sys.argv[1]), Layout(base_url="https://example.com/"))
