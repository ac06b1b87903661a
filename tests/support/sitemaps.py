"""Entries to write, and a reader of the result that shares no code with the writer."""

import gzip
from xml.etree import ElementTree

from sitemap_writer import Entry, Layout

BASE = "https://example.com/"
SITEMAP = "{http://www.sitemaps.org/schemas/sitemap/0.9}"


def layout(**options):
    return Layout(base_url=BASE, **options)


def urls(numbers):
    return [f"{BASE}p/{number:07}" for number in numbers]


def pages(numbers, **fields):
    return [Entry(url, **fields) for url in urls(numbers)]


def content(path):
    data = path.read_bytes()
    return gzip.decompress(data) if path.suffix == ".gz" else data


def locs(path):
    if ".txt" in path.suffixes:
        text = content(path).decode()
        assert text.endswith("\n")
        return text.splitlines()
    return [loc.text for loc in ElementTree.fromstring(content(path)).iter(f"{SITEMAP}loc")]


def listed(folder, name="sitemap.xml"):
    """Every page that an engine finds from the announced file, sorted."""
    path = folder / name
    if b"<sitemapindex" not in content(path):
        return sorted(locs(path))
    return sorted(url for child in locs(path) for url in locs(folder / child.removeprefix(BASE)))


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
