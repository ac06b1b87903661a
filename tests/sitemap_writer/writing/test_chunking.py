import random
from datetime import date, datetime, timedelta, timezone
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitemap_writer import Entry, Section, SitemapError, write
from tests.support.sitemaps import BASE, SITEMAP, content, layout, listed, locs, names, pages, urls


def changed(publication):
    return [file.name for file in publication.files if file.changed]


@pytest.mark.parametrize(("count", "sizes"), [(50_000, [50_000]), (50_001, [50_000, 1, 2])])
def test_both_sides_of_the_protocols_url_limit(tmp_path, count, sizes):
    publication = write(pages(range(count)), tmp_path, layout())
    assert [file.urls for file in publication.files] == sizes
    assert publication.address == f"{BASE}sitemap.xml"
    assert listed(tmp_path) == urls(range(count))


def test_the_protocols_byte_limit_counts_bytes_before_compression(tmp_path):
    entries = (Entry(f"{BASE}{number:05}".ljust(2_000, "&")) for number in range(5_400))
    first, second, _ = write(entries, tmp_path, layout(gzip=True)).files
    assert 52_428_800 - 10_000 < len(content(tmp_path / first.name)) <= 52_428_800
    assert first.urls + second.urls == 5_400


@settings(max_examples=25)
@given(st.integers(40, 80), st.sampled_from(["xml", "txt"]), st.booleans())
def test_both_sides_of_any_byte_limit(tmp_path_factory, count, kind, with_image):
    entries = pages(range(count))
    entries[-1].images = (f"{BASE}ž.png",) * with_image

    def sizes(**options):
        files = write(entries, tmp_path_factory.mktemp("out"), layout(formats=(kind,), **options))
        return [(file.urls, file.bytes) for file in files.files]

    [(_, exact)] = sizes()
    assert sizes(max_bytes=exact) == [(count, exact)]
    assert [held for held, _ in sizes(max_bytes=exact - 1)] == [count - 1, 1, 2]


@settings(max_examples=30)
@given(st.lists(st.sets(st.integers(0, 60), min_size=1), min_size=1, max_size=4), st.data())
def test_any_history_lists_each_page_once_and_then_rests(tmp_path_factory, nights, data):
    folder = tmp_path_factory.mktemp("out")
    for night in nights:
        most, gzip = data.draw(st.integers(2, 9)), data.draw(st.booleans())
        shape = layout(max_urls=most, gzip=gzip, formats=("xml", "txt"))
        files = write(pages(sorted(night)), folder, shape).files
        assert listed(folder) == urls(sorted(night))
        text = [locs(folder / file.name) for file in files if ".txt" in file.name]
        assert sorted(url for part in text for url in part) == urls(sorted(night))
        assert all(file.urls <= most for file in files if file.name != "sitemap.xml")
        assert changed(write(pages(sorted(night)), folder, shape)) == []


def test_one_new_page_rewrites_at_most_two_chunks(tmp_path):
    numbers, shape = set(range(100, 10_100, 100)), layout(max_urls=10)
    write(pages(sorted(numbers)), tmp_path, shape)
    for new in (1, 150, 151, 5_050, 99_999):
        numbers.add(new)
        publication = write(pages(sorted(numbers)), tmp_path, shape)
        assert 1 <= len({*changed(publication)} - {"sitemap.xml"}) <= 2
        assert listed(tmp_path) == urls(sorted(numbers))


def test_a_year_of_change_keeps_chunks_half_full(tmp_path):
    chance, shape = random.Random(1), layout(max_urls=20)
    numbers = set(chance.sample(range(100_000), 200))
    for _ in range(52):
        numbers -= set(chance.sample(sorted(numbers), 14))
        numbers |= set(chance.sample(range(100_000), 14))
        chunks = write(pages(sorted(numbers)), tmp_path, shape).files[:-1]
        assert len(chunks) <= 2 * len(numbers) / 20 + 1
    assert listed(tmp_path) == urls(sorted(numbers))


def test_an_unsorted_list_is_written_whole_and_rests(tmp_path):
    numbers = random.Random(2).sample(range(50), 50)
    write(pages(numbers), tmp_path, layout(max_urls=7))
    assert changed(write(pages(numbers), tmp_path, layout(max_urls=7))) == []
    assert listed(tmp_path) == urls(range(50))


def test_a_repeated_url_is_written_once(tmp_path):
    write(pages([1, 1, 2]), tmp_path, layout())
    assert listed(tmp_path) == urls([1, 2])


def test_an_entry_too_large_for_any_file_is_refused(tmp_path):
    with pytest.raises(SitemapError, match="Allow larger files"):
        write([Entry(BASE + "a" * 1_000)], tmp_path, layout(max_bytes=1_024))


def test_the_first_matching_section_wins(tmp_path):
    sections = (
        Section("one", lambda url: url.endswith("1")),
        Section("odd", lambda url: int(url[-1]) % 2 == 1),
        Section("empty", lambda url: False),
    )
    write(pages(range(4)), tmp_path, layout(sections=sections))
    assert {name: locs(tmp_path / name) for name in names(tmp_path)[:-1]} == {
        "sitemap-1.xml": urls([0, 2]),
        "sitemap-odd-1.xml": urls([3]),
        "sitemap-one-1.xml": urls([1]),
    }


def test_the_index_dates_each_chunk_by_its_newest_page(tmp_path):
    entries = pages(range(5))
    entries[0].lastmod = datetime(2024, 5, 2, 1, tzinfo=timezone(timedelta(hours=9)))
    entries[1].lastmod = datetime(2024, 5, 1, 20, 0, 0, 999)
    entries[2].lastmod = date(2023, 1, 1)
    write(entries, tmp_path, layout(max_urls=2, extra_sitemaps=("https://shop.test/ž.txt?a&b",)))
    index = ElementTree.parse(tmp_path / "sitemap.xml").getroot()
    assert [(child[0].text, child.findtext(f"{SITEMAP}lastmod")) for child in index] == [
        (f"{BASE}sitemap-1.xml", "2024-05-01T20:00:00+00:00"),
        (f"{BASE}sitemap-2.xml", "2023-01-01"),
        (f"{BASE}sitemap-3.xml", None),
        ("https://shop.test/%C5%BE.txt?a&b", None),
    ]
