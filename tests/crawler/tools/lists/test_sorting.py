from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from crawler.tools.lists.sorting import SortedEntries
from sitemap_writer import Entry

ROWS = st.lists(st.tuples(st.text("ab/!", max_size=3), st.dates(date(2000, 1, 1)), st.text()))


@given(ROWS, st.sampled_from([1, 300, 10**6]))
def test_entries_come_out_sorted_and_merged_however_much_is_spilled(rows, run_bytes):
    expected = {}
    with SortedEntries(run_bytes) as entries:
        for path, day, title in rows:
            url = f"https://a.example/{path}"
            entries.add(Entry(url, day, title))
            first = expected.setdefault(url, Entry(url, day, title))
            first.lastmod = max(first.lastmod, day)
        assert list(entries) == [expected[url] for url in sorted(expected)]
    assert (entries.added, entries.distinct) == (len(rows), len(expected))
