import pytest

from crawler.page.nesting import MAX_NESTING, too_deeply_nested

MANY = MAX_NESTING + 500


@pytest.mark.parametrize(
    "unit",
    [
        "<div>",
        "<DIV/>",
        "<b>",
        "<x-y>",
        "<div></span>",
        "<span><div></span>",
        "<b><div></b>",
        "<ul><li>",
        "<li><dd>",
        "<table><tr><td>",
        "<td><div></td>",
        "<form><div></form>",
        "<div><!-- </div> -->",
        '<div title="></div>">',
        "<div><script></div></script>",
        "<svg><style>",
        "<div></body>",
    ],
)
def test_deep_nesting_is_refused(unit):
    assert too_deeply_nested(unit.encode() * 200_000)


def test_the_limit_holds_when_every_element_is_closed_again():
    assert not too_deeply_nested(b"<div>" * MAX_NESTING + b"</div>" * MAX_NESTING)
    assert too_deeply_nested(b"<div>" * MANY + b"</div>" * MANY)


def test_a_long_page_just_under_the_limit_is_refused():
    assert too_deeply_nested(b"<div>" * (MAX_NESTING - 5) + b"<hr>" * 100_000)


@pytest.mark.parametrize(
    ("start", "unit"),
    [
        ("<table>", "<tr><td>1<th>2"),
        ("<table>", "<tr><td><font size=2><b>1</td></tr>"),
        ("", "<p>words"),
        ("", "<p><font size=2>words"),
        ("", "<font size=2>words"),
        ("<ul>", "<li><a href=x><span>words"),
        ("<dl>", "<dt>a<dd>b"),
        ("<select>", "<optgroup><option>a"),
        ("", "<a name=x>words"),
        ("", "<br><img src=x>"),
        ("", "<b><p>words</b></p>"),
        ("<svg>", '<path d="M0 0"/>'),
        ("<script>", "'<div>' +"),
        ("<!--", "<div> "),
        ("", '<a b="'),
    ],
)
def test_long_real_pages_pass(start, unit):
    # Unclosed <font> tags do nest, so a page may have thousands of them but no more.
    count = MAX_NESTING // 2 if unit.startswith("<font") else MANY
    assert not too_deeply_nested((start + unit * count + "<br>" * 6000).encode())
