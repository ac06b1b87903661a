import pytest

from crawler.page.cost import is_cheap_to_parse

FORMATTING = [
    "b",
    "big",
    "code",
    "em",
    "font",
    "i",
    "nobr",
    "s",
    "small",
    "strike",
    "strong",
    "tt",
    "u",
]
ATTRIBUTES = " ".join(f"a{n}" for n in range(2_000))


@pytest.mark.parametrize("name", [*FORMATTING, *map(str.upper, FORMATTING)])
@pytest.mark.parametrize("space", [" ", "\n", "/", ' title="a > b" '])
def test_many_formatting_tags_may_be_costly(name, space):
    tags = "".join(f"<{name}{space}id={n}>" for n in range(600))
    assert not is_cheap_to_parse(f"<p>{tags}{'<p>x' * 600}".encode())


@pytest.mark.parametrize(
    ("html", "is_cheap"),
    [
        (b"", True),
        (b'<li><a href="/a"><img src="/a.png"><b class="price">1</b></a>' * 1_500, True),
        ("".join(f"<a href=/p{n}><img src=/{n}.png></a>" for n in range(2_000)).encode(), True),
        (b"<div>" * 10_001, False),
        (b"words " * 30_000, False),
        (f"<p><a {ATTRIBUTES}>{'<p>x' * 600}".encode(), False),
        ("<p><b id=1>".encode("utf-16"), False),
    ],
    ids=range(7),
)
def test_what_is_cheap(html, is_cheap):
    assert is_cheap_to_parse(html) is is_cheap
