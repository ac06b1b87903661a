import pytest

from crawler.page.content.overlap import Template, same_share
from crawler.page.content.text import BREAK, IMAGE, PageText

STORY = "The quick brown fox jumps over the lazy dog, and then it runs far into the dark forest."


def page(*blocks):
    return PageText("Title", BREAK.join(blocks))


@pytest.mark.parametrize("pages", [2, 5, 300])
def test_each_sites_template_is_left_out(pages):
    old = [page("Home", " About ", f"Text {n}", "© Old") for n in range(pages)]
    new = [page("Start", f"{IMAGE}/{n}.png{IMAGE}", f"Text {n}", "© New") for n in range(pages)]
    template = Template(old, new)
    assert template.own_blocks(old[1]) == template.own_blocks(new[1]) == ["Text 1"]


def test_a_text_that_a_few_variants_share_is_their_own():
    variants = [page("Home", STORY, colour) for colour in ("red", "green", "blue")]
    template = Template(variants + [page("Home", f"Text {n}") for n in range(20)])
    assert template.own_blocks(variants[0]) == [STORY, "red"]


@pytest.mark.parametrize(
    ("first", "second", "least", "most"),
    [
        ([], [], 1, 1),
        ([STORY], [], 0, 0),
        ([STORY, "Price"], ["Price", STORY], 1, 1),
        ([STORY], STORY.upper().split(", "), 1, 1),
        ([STORY], [STORY.replace("lazy", "sleepy")], 0.85, 0.95),
        ([STORY], ["The dog and the fox live in a forest, far from the town."], 0, 0.2),
        ([STORY, STORY[::-1]], [STORY], 0.6, 0.7),
        (["東京は日本の首都です"], ["東京は日本の大都市です"], 0.5, 0.8),
    ],
)
def test_same_share(first, second, least, most):
    assert least <= same_share(first, second) == same_share(second, first) <= most
