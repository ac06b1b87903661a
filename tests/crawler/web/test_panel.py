import pytest

from crawler.audit.pixels import title_width
from crawler.web.panel import cut


@pytest.mark.parametrize(
    ("text", "room", "shown"),
    [
        ("Green tea", 100, None),
        ("Green tea from Japan", 125, "Green tea"),
        ("Зелёный чай из Японии", 150, "Зелёный чай"),
        ("日本の緑茶と茶器の店", 110, "日本の緑"),
        ("A " + "W" * 20, 110, "A WWW"),
        ("Tea", 0, ""),
    ],
)
def test_a_text_is_cut_at_a_word_with_room_for_the_dots(text, room, shown):
    expected = None if shown is None else (len(shown), title_width(text), room)
    assert cut(text, title_width, room) == expected
