import statistics
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from crawler.web.summary import bands, median


def test_a_band_holds_its_start_and_the_last_has_no_end():
    assert bands({None: 9, 0: 1, 49: 2, 50: 4, 9000: 8}, (0, 50, 100)) == [
        {"from": 0, "below": 50, "count": 3},
        {"from": 50, "below": 100, "count": 4},
        {"from": 100, "below": None, "count": 8},
    ]


@given(st.lists(st.none() | st.integers(0, 20)))
def test_the_median_of_counts_is_that_of_the_values(values):
    known = [value for value in values if value is not None]
    assert median(Counter(values)) == (statistics.median_low(known) if known else None)
