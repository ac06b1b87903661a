"""The widths are Liberation Sans's own, summed with fontTools."""

import pytest

from crawler.audit.pixels import description_width, title_width


@pytest.mark.parametrize(
    ("text", "pixels"),
    [
        ("Walking boots | The Shop, 2024", 284),
        ("Příliš žluťoučký kůň úpěl ďábelské ódy", 341),
        ("Съешь же ещё этих мягких булок — № 1", 380),
        ("Ξεσκεπάζω την ψυχοφθόρα βδελυγμία", 344),
        ("Größe, łódź, Việt\xa0Nam™", 218),
        ("e\u0301\u200b\xad", 11),  # marks and format characters take no room
        ("東京の靴한글", 120),
        ("", 0),
    ],
)
def test_a_title_is_as_wide_as_arial_at_20_pixels(text, pixels):
    assert title_width(text) == pixels


def test_a_description_is_set_in_14_pixels():
    assert description_width("靴" * 10) == 140
