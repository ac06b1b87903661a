import os
from datetime import UTC, date, datetime

import pytest

from sitemap_writer import Entry, News, Section, SitemapError, stage, write, write_index
from tests.support.sitemaps import BASE, layout, listed, locs, names, pages, snapshot, urls

EVERY_FORMAT = ("xml", "txt", "rss", "atom", "mrss", "html")


def test_staging_publishes_nothing_until_commit(tmp_path):
    write(pages([1]), tmp_path, layout())
    before = snapshot(tmp_path)
    with stage(pages([1, 2]), tmp_path, layout()) as staged:
        assert [(f.name, f.urls, f.changed) for f in staged.files] == [("sitemap.xml", 2, True)]
        assert listed(tmp_path) == urls([1])
    assert snapshot(tmp_path) == before
    with pytest.raises(SitemapError, match="Stage them again"):
        staged.commit()


def test_an_empty_stream_is_refused_and_leaves_no_folder(tmp_path):
    with pytest.raises(SitemapError, match="no URLs"):
        write([], tmp_path / "a" / "b", layout())
    assert names(tmp_path) == []


def test_the_callers_own_error_passes_through(tmp_path):
    def entries():
        yield from pages([1])
        raise ConnectionError

    with pytest.raises(ConnectionError):
        write(entries(), tmp_path, layout())
    assert names(tmp_path) == []


def test_same_input_gives_same_bytes_and_touches_nothing(tmp_path):
    shape = layout(formats=EVERY_FORMAT, gzip=True, max_urls=2)
    entries = pages(range(5), lastmod=date(2024, 1, 1))
    first, second = tmp_path / "first", tmp_path / "second"
    write(entries, first, shape)
    for path in first.iterdir():
        os.utime(path, (1, 1))
    files = write(entries, first, shape).files
    write(entries, second, shape)
    assert {path.stat().st_mtime for path in first.iterdir()} == {1}
    assert {f.name: f.bytes for f in files} == {n: len(b) for n, b in snapshot(first).items()}
    assert snapshot(first) == snapshot(second)
    assert snapshot(first)["sitemap-1.xml.gz"][4:8] == bytes(4), "gzip's time stamp"


def test_gzip_keeps_the_address(tmp_path):
    assert write(pages([1]), tmp_path, layout(gzip=True)).address == f"{BASE}sitemap.xml"
    assert locs(tmp_path / "sitemap.xml") == [f"{BASE}sitemap-1.xml.gz"]


def test_text_alone_gains_an_index_and_keeps_it(tmp_path):
    shape = layout(formats=("txt",), max_urls=2)
    assert write(pages([1]), tmp_path, shape).address == f"{BASE}sitemap.txt"
    assert names(tmp_path) == ["sitemap.txt"]
    for numbers in ([1, 2, 3], [3], [3]):
        assert write(pages(numbers), tmp_path, shape).address == f"{BASE}sitemap.xml"
        assert listed(tmp_path) == urls(numbers)
    assert locs(tmp_path / "sitemap.txt") == urls([3])


@pytest.mark.parametrize("kind", ["xml", "txt"])
def test_a_dropped_chunk_goes_one_run_later(tmp_path, kind):
    shape = layout(formats=(kind,), max_urls=2)
    first = write(pages(range(6)), tmp_path, shape)
    second = write(pages(range(4)), tmp_path, shape, owned=first.owned)
    assert second.removed == ()
    assert f"sitemap-3.{kind}" in names(tmp_path)
    third = write(pages(range(4)), tmp_path, shape, owned=second.owned)
    assert third.removed == (f"sitemap-3.{kind}",)
    assert list(third.owned) == names(tmp_path) == sorted(file.name for file in third.files)


def test_a_removed_section_is_tidied_but_not_a_neighbouring_sitemap(tmp_path):
    write(pages([8, 9]), tmp_path, layout(name="sitemap-shop", max_urls=1))
    neighbour = names(tmp_path)
    owned = write(pages([1]), tmp_path, layout(sections=(Section("blog", bool),))).owned
    for _ in range(2):
        owned = write(pages([1]), tmp_path, layout(), owned=owned).owned
    assert names(tmp_path) == [*neighbour, "sitemap.xml"]


@pytest.mark.parametrize("kind", ["xml", "txt"])
def test_with_no_record_what_the_next_run_could_not_place_goes_at_once(tmp_path, kind):
    news = News(publication="P", language="en", title="T", published=datetime.now(UTC))
    site = [*pages([1, 2]), Entry(f"{BASE}z", news=news)]
    blog = Section("blog", lambda url: url.endswith("z"))
    write(site, tmp_path, layout(formats=(kind,), sections=(blog,), news=True, max_urls=1))
    for _ in range(2):
        last = write(pages([1]), tmp_path, layout(formats=(kind,)))
    assert names(tmp_path) == sorted(file.name for file in last.files)


@pytest.mark.parametrize(
    ("name", "count"), [("sitemap-shop", 2), ("sitemap-news", 1), ("sitemap-2024-05", 1)]
)
def test_a_neighbour_that_is_no_longer_joined_is_left_alone(tmp_path, name, count):
    files = write(pages(range(count)), tmp_path, layout(name=name, max_urls=1)).files
    neighbour = snapshot(tmp_path)
    joined = tuple(f"{BASE}{file.name}" for file in files[:count])
    for extra in (joined, (), ()):
        write(pages([9]), tmp_path, layout(extra_sitemaps=extra))
    assert neighbour.items() <= snapshot(tmp_path).items()


def test_foreign_files_with_a_chunks_name_are_stepped_around(tmp_path):
    foreign = dict.fromkeys(("sitemap-1.xml", "sitemap-2.txt", "sitemap-2.html"), b"theirs")
    for name in (*foreign, "sitemap.xml", "sitemap.txt"):
        (tmp_path / name).write_bytes(b"theirs")
    shape, owned = layout(formats=("xml", "txt", "html"), max_urls=2), ()
    for count in (6, 6, 1, 1):
        owned = write(pages(range(count)), tmp_path, shape, owned=owned).owned
        assert listed(tmp_path) == urls(range(count))
        assert foreign.items() <= snapshot(tmp_path).items()
    assert {*names(tmp_path)} == {*foreign, "sitemap.xml", "sitemap.txt", "sitemap.html"}


@pytest.mark.parametrize(
    ("name", "kind"), [("sitemap.html", "html"), ("sitemap.rss", "rss"), ("sitemap.xml", "txt")]
)
def test_the_sites_own_file_is_not_overwritten(tmp_path, name, kind):
    (tmp_path / name).write_bytes(b"theirs")
    with pytest.raises(SitemapError, match=f"{name} was not written by sitecomb"):
        write(pages([1, 2]), tmp_path, layout(formats=(kind,), max_urls=1))
    assert snapshot(tmp_path) == {name: b"theirs"}


def test_write_index(tmp_path):
    write(pages([1]), tmp_path, layout(name="a"))
    write(pages([2]), tmp_path, layout(name="b", formats=("txt",)))
    write_index([f"{BASE}a.xml"], tmp_path, layout())
    publication = write_index([f"{BASE}a.xml", f"{BASE}b.txt", f"{BASE}a.xml"], tmp_path, layout())
    assert publication.address == f"{BASE}sitemap.xml"
    assert listed(tmp_path) == urls([1, 2])


@pytest.mark.parametrize(
    ("sitemaps", "name", "message"),
    [
        ([], "index", "at least one"),
        ([f"{BASE}index.xml"], "index", "lists itself"),
        ([f"{BASE}a.xml"], "sitemap", "is not an index"),
        (urls(range(50_001)), "index", "at most 50,000"),
    ],
)
def test_a_bad_index_is_refused(tmp_path, sitemaps, name, message):
    write(pages([1]), tmp_path, layout())
    before = snapshot(tmp_path)
    with pytest.raises(SitemapError, match=message):
        write_index(sitemaps, tmp_path, layout(name=name))
    assert snapshot(tmp_path) == before


def test_an_index_holds_50_000(tmp_path):
    assert write_index(urls(range(50_000)), tmp_path, layout()).files[0].urls == 50_000
