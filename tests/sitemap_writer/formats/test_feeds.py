from datetime import date, datetime, timedelta
from html import unescape

import feedparser
import pytest

from sitemap_writer import Entry, SitemapError, Video, write
from tests.support.sitemaps import BASE, layout, pages, urls


def feed(folder, entries, kind, **options):
    publication = write(entries, folder, layout(formats=(kind,), **options))
    assert publication.address == f"{BASE}sitemap.{kind}"
    parsed = feedparser.parse((folder / f"sitemap.{kind}").read_bytes())
    assert not parsed.bozo
    assert parsed.version == ("atom10" if kind == "atom" else "rss20")
    assert publication.files[0].urls == len(parsed.entries)
    return parsed


def links(parsed):
    return [entry.link for entry in parsed.entries]


@pytest.mark.parametrize("kind", ["rss", "atom"])
def test_a_feed_holds_the_newest_thousand(tmp_path, kind):
    site = pages(range(1_001))
    for days, entry in enumerate(site):
        entry.lastmod = date(2020, 1, 1) + timedelta(days)
    parsed = feed(tmp_path, site, kind)
    assert links(parsed) == urls(range(1_000, 0, -1))
    dated = "published_parsed" if kind == "rss" else "updated_parsed"
    assert parsed.entries[-1][dated][:3] == (2020, 1, 2)


@pytest.mark.parametrize(("kind", "order"), [("rss", [2, 0, 1]), ("atom", [1, 2])])
def test_only_atom_falls_back_on_the_first_sighting(tmp_path, kind, order):
    site = pages(range(3))
    site[1].first_seen, site[2].lastmod = datetime(2024, 6, 1), date(2024, 1, 1)
    assert links(feed(tmp_path, site, kind)) == urls(order)


def test_atom_with_no_dates_is_explained(tmp_path):
    with pytest.raises(SitemapError, match="needs dates"):
        write(pages([1]), tmp_path, layout(formats=("atom",)))


@pytest.mark.parametrize("kind", ["rss", "atom"])
def test_titles_stay_text(tmp_path, kind):
    entry = Entry(f"{BASE}?a&b", date(2024, 1, 1), "Ž\x00 & 1 < 2")
    parsed = feed(tmp_path, [entry], kind, title="A & B", site_url="https://site.test/")
    assert (parsed.feed.title, parsed.feed.link) == ("A & B", "https://site.test/")
    assert (parsed.entries[0].title, links(parsed)) == ("Ž & 1 < 2", [entry.url])


def test_markup_in_a_title_is_no_markup_in_the_description(tmp_path):
    [item] = feed(tmp_path, [Entry(BASE, title="<b>&amp;")], "rss").entries
    assert "<b>" not in item.description
    assert unescape(item.description) == "<b>&amp;"


def test_a_feed_keeps_to_the_byte_limit(tmp_path):
    assert 0 < len(feed(tmp_path, pages(range(50)), "rss", max_bytes=1_024).entries) < 50
    assert (tmp_path / "sitemap.rss").stat().st_size <= 1_024
    with pytest.raises(SitemapError, match="Allow larger files"):
        feed(tmp_path, [Entry(BASE, title="a" * 999)], "rss", max_bytes=1_024)


def test_media_rss_holds_the_pages_with_videos(tmp_path):
    site, common = pages(range(3)), {"description": "About", "thumbnail_url": f"{BASE}t.jpg"}
    site[0].videos = (Video(title="File", content_url=f"{BASE}v.mp4", seconds=9, **common),)
    site[2].videos = (Video(title="Embed", player_url="https://tube.test/?v&w", **common),)
    parsed = feed(tmp_path, site, "mrss")
    assert links(parsed) == urls([0, 2])
    file, embed = parsed.entries
    assert file.media_content == [{"medium": "video", "url": f"{BASE}v.mp4", "duration": "9"}]
    assert file.media_thumbnail == [{"url": f"{BASE}t.jpg"}]
    assert embed.media_player["url"] == "https://tube.test/?v&w"
