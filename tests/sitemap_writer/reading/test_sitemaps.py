"""XML sitemaps, indexes and feeds."""

import gzip
import io
from datetime import UTC, date, datetime

import pytest

from sitemap_writer.entries import Alternate, Entry, News, Video
from sitemap_writer.errors import SitemapError
from sitemap_writer.reading import read_urls, walk

A = "https://example.com/a"


def read(text, encoding="utf-8", **options):
    return read_urls(io.BytesIO(text.encode(encoding)), name="map", **options)


def test_a_sitemap_is_read_without_loss():
    listing = read(f"""
<?xml version="1.0"?>
<urlset xmlns="http://www.google.com/schemas/sitemap/0.84"
 xmlns:i="http://www.google.com/schemas/sitemap-image/1.1"><url>
<i:image><i:loc>{A}.png</i:loc></i:image>
<loc> <![CDATA[{A}?x=1&y=2]]> </loc><lastmod>2024-02-01</lastmod>
<changefreq>daily</changefreq><priority>0.5</priority>
<link xmlns="http://www.w3.org/1999/xhtml" rel="alternate" hreflang="de" href="{A}/de"/>
<video:video><video:title>T</video:title><video:description>D</video:description>
<video:thumbnail_loc>{A}.jpg</video:thumbnail_loc><video:duration>9</video:duration>
<video:content_loc>{A}.mp4</video:content_loc></video:video>
<news:news><news:publication><news:name>N</news:name><news:language>en</news:language>
</news:publication><news:publication_date>2024-02-01</news:publication_date>
<news:title>H</news:title></news:news></url>
<url><i:loc>{A}.png</i:loc></url></urlset>""")
    [row] = listing
    day = date(2024, 2, 1)
    video = Video(
        title="T", description="D", thumbnail_url=f"{A}.jpg", content_url=f"{A}.mp4", seconds=9
    )
    assert row.entry() == Entry(
        f"{A}?x=1&y=2",
        lastmod=day,
        title="H",
        priority=0.5,
        changefreq="daily",
        alternates=(Alternate("de", f"{A}/de"),),
        images=(f"{A}.png",),
        videos=(video,),
        news=News(publication="N", language="en", title="H", published=day),
    )
    assert (listing.kind, row.line, [s.line for s in listing.skipped]) == ("urlset", 6, [15])


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        (
            "rss",
            f"<rss><channel><link>{A}/home</link><item><title>T</title><link>{A}</link>"
            "<pubDate>Thu, 01 Feb 2024 05:00:00 EST</pubDate></item></channel></rss>",
        ),
        (
            "atom",
            f'<feed xmlns="http://www.w3.org/2005/Atom"><link href="{A}/home"/><entry>'
            f'<title>T</title><link rel="edit" href="{A}/edit"/><link href="{A}"/>'
            "<updated>2024-02-01T10:00:00Z</updated></entry></feed>",
        ),
    ],
)
def test_feeds(kind, text):
    listing = read(text)
    assert listing.kind == kind
    assert [row.entry() for row in listing] == [Entry(A, datetime(2024, 2, 1, 10, tzinfo=UTC), "T")]


@pytest.mark.parametrize("encoding", ["utf-16", "shift_jis", "koi8-r"])
def test_the_declared_encoding_is_used(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><urlset><url><loc>{A}я</loc></url></urlset>'
    assert [row.url for row in read(text, encoding)] == [f"{A}%D1%8F"]


def test_a_bad_lastmod_stops_only_those_who_want_dates():
    text = f"<urlset><url><loc>{A}</loc><lastmod>01/02/2024</lastmod></url></urlset>"
    assert [row.lastmod for row in read(text)] == [None]
    with pytest.raises(SitemapError, match="month first"):
        list(read(text, with_dates=True))


def test_rows_before_a_fault_still_come():
    rows = iter(read(f"<urlset><url><loc>{A}</loc></url>\n<url><loc>{A}?a&b=</loc></url></urlset>"))
    assert next(rows).url == A
    with pytest.raises(SitemapError, match=r"line 2: Malformed XML.*&amp;"):
        next(rows)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE urlset [<!ENTITY a "b">]><urlset>&a;</urlset>', "DOCTYPE"),
        ('<!DOCTYPE urlset SYSTEM "local.dtd"><urlset/>', "DOCTYPE"),
        ("<urlset><url>", "cut short"),
        ('<?xml version="1.0"?>', "cut short"),
        ("<svg/>", "'svg'"),
        ('<?xml version="1.0" encoding="idna"?><a:/>', "'a:'"),
        ("<urlset>" + "<a>" * 100, "nested"),
        pytest.param("<urlset><url><loc>" + "a" * 5 * 2**20, "over 4 MB", id="vast entry"),
    ],
)
def test_bad_xml_names_the_cause(text, cause):
    with pytest.raises(SitemapError, match=cause):
        list(read(text))


def index(*paths):
    body = "".join(f"<sitemap><loc>{A}/{path}</loc></sitemap>" for path in paths)
    return io.BytesIO(f"<sitemapindex>{body}</sitemapindex>".encode())


def test_walk_ends_cycles_and_reports_missing_files():
    def open_(url):
        if url.endswith("gone"):
            raise SitemapError("gone")
        if url.endswith("gz"):
            return io.BytesIO(gzip.compress(b"/page"))
        return index("root", "inner", "gone", "gz")

    errors, kinds = [], []
    rows = walk(f"{A}/root", open_, on_error=errors.append, on_read=lambda x: kinds.append(x.kind))
    assert [row.url for row in rows] == ["https://example.com/page"]
    assert (list(map(str, errors)), kinds) == (["gone"], ["index", "index", "text"])
    with pytest.raises(SitemapError, match="gone"):
        list(walk(f"{A}/root", open_))


def test_walk_bounds_endless_nesting():
    with pytest.raises(SitemapError, match="nested over 5"):
        list(walk(A, lambda url: index("x" * len(url))))
