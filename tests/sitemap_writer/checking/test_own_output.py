"""What the writer makes passes the check, and reads back as it went in."""

from datetime import UTC, datetime, timedelta

import pytest

from sitemap_writer import Alternate, Entry, Layout, News, Video, write
from sitemap_writer.checking import Checker
from sitemap_writer.reading import walk

SITE = "https://example.com/"
NOW = datetime(2024, 6, 1, tzinfo=UTC)
VERSIONS = (Alternate("en", f"{SITE}en"), Alternate("x-default", f"{SITE}all"))
VIDEO = Video(
    title="A & B", description="<D>", thumbnail_url=f"{SITE}t.jpg", content_url=f"{SITE}v.mp4"
)
ENTRIES = [
    Entry(f"{SITE}all", NOW - timedelta(days=3), alternates=VERSIONS, videos=(VIDEO,)),
    Entry(f"{SITE}en", NOW - timedelta(days=2), alternates=VERSIONS, videos=(VIDEO,)),
    Entry(f"{SITE}i?a=1&b=%C3%A9", NOW, priority=0.5, images=(f"{SITE}i.png",), videos=(VIDEO,)),
]


def opener(folder):
    return lambda url: (folder / url.removeprefix(SITE)).open("rb")


@pytest.mark.parametrize("gzip", [False, True])
@pytest.mark.parametrize("published", [NOW, NOW - timedelta(days=9)])
def test_every_format_passes(tmp_path, gzip, published):
    news = News(publication="P", language="en", title="T", published=published)
    odd = Entry(f"{SITE}ž [1]|100%", NOW, news=news)
    formats = ("xml", "txt", "rss", "mrss", "atom")
    layout = Layout(base_url=SITE, formats=formats, gzip=gzip, max_urls=2, news=True)
    write([*ENTRIES, odd], tmp_path, layout, now=NOW)
    files = [path.name for path in tmp_path.glob("sitemap*")]
    assert len(files) > len(formats)
    for name in files:
        codes = {f.code for f in Checker(opener(tmp_path), now=NOW).check(SITE + name)}
        # A chunk, checked alone, may lack the other half of an hreflang pair.
        assert codes <= {"empty", "hreflang-unlisted"}, name


def test_a_chunked_sitemap_reads_back_unchanged(tmp_path):
    write(ENTRIES, tmp_path, Layout(base_url=SITE, max_urls=2), now=NOW)
    rows = sorted(walk(f"{SITE}sitemap.xml", opener(tmp_path)), key=lambda row: row.url)
    assert [row.entry() for row in rows] == ENTRIES
