import gzip
from datetime import date

import pytest

from sitemap_writer import Layout, Section, write
from sitemap_writer.published import is_ours, is_own_name, published_files
from tests.support.sitemaps import BASE, content, layout, locs, pages, urls

SHAPES = [{}, {"gzip": True}, {"max_urls": 2}, {"max_urls": 2, "gzip": True}]


def published_urls(folder, current):
    return sorted(url for path in published_files(folder, current) for url in locs(path))


@pytest.mark.parametrize("then", SHAPES)
@pytest.mark.parametrize("formats_then", [("xml",), ("txt",), ("xml", "txt")])
@pytest.mark.parametrize("formats_now", [("xml",), ("txt",)])
def test_finds_the_pages_however_they_were_written(tmp_path, then, formats_then, formats_now):
    write(pages(range(5)), tmp_path, layout(formats=formats_then, **then))
    assert published_urls(tmp_path, layout(formats=formats_now)) == urls(range(5))


def test_follows_a_change_of_address_and_sections(tmp_path):
    write(pages(range(5)), tmp_path, layout(sections=(Section("p", bool),)))
    assert published_urls(tmp_path, Layout(base_url="https://cdn.test/a/")) == urls(range(5))


def test_leaves_out_stale_chunks_and_joined_sitemaps(tmp_path):
    write(pages([99]), tmp_path, layout(name="shop"))
    joined = layout(max_urls=2, extra_sitemaps=(f"{BASE}shop.xml",))
    write(pages(range(9)), tmp_path, joined)
    write(pages(range(3)), tmp_path, joined)
    assert published_urls(tmp_path, joined) == published_urls(tmp_path, layout()) == urls(range(3))


def test_reads_another_tools_index_and_stays_in_the_folder(tmp_path):
    folder = tmp_path / "public"
    (folder / "maps").mkdir(parents=True)
    for name in ("public/posts.xml", "public/maps/tags.xml", "outside.xml"):
        (tmp_path / name).write_text("<urlset/>")
    children = ["posts.xml", "maps/tags.xml", "../outside.xml", "missing.xml"]
    body = "".join(f"<sitemap><loc>\n<![CDATA[{BASE}{c}]]> </loc></sitemap>" for c in children)
    index = f"\ufeff<sitemapindex>{body}</sitemapindex>".encode()
    (folder / "sitemap.xml.gz").write_bytes(gzip.compress(index))
    assert published_files(folder, layout()) == [folder / "posts.xml", folder / "maps/tags.xml"]


def test_nothing_is_published_in_a_missing_folder_or_a_damaged_file(tmp_path):
    assert published_files(tmp_path / "missing", layout()) == []
    (tmp_path / "sitemap.xml").write_bytes(b"\x1f\x8bnot gzip")
    assert published_files(tmp_path, layout()) == []


def test_our_files_are_recognised(tmp_path):
    every = layout(formats=("xml", "rss", "atom", "mrss", "html"), gzip=True, max_urls=2)
    write(pages(range(3), lastmod=date(2024, 1, 1)), tmp_path, every)
    for path in tmp_path.iterdir():
        assert is_ours(content(path)[:200])
        assert is_own_name(path.name, every)
    assert not is_ours(b'<?xml version="1.0"?><urlset/>')


def test_own_names():
    blog = layout(sections=(Section("blog", bool),))
    own = "sitemap.xml sitemap.xml.gz sitemap-12.xml sitemap.txt sitemap-blog-1.txt.gz"
    other = "sitemap-0.xml sitemap-01.xml sitemap-shop-1.xml sitemap-news.xml sitemap.css a.xml"
    assert [name for name in f"{own} {other}".split() if is_own_name(name, blog)] == own.split()
