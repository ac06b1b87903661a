import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from crawler.page.content.main import check_selector, read_content

PROSE = "The kettle boils a litre of water in three minutes and switches itself off. " * 3


def read(html, **selectors):
    data = html.encode()
    return read_content(LexborHTMLParser(data), data, **selectors)


def digest(html, **selectors):
    return read(html, **selectors).digest


def links(word, count=5):
    items = (f'<li><a href="/{word}/{n}">{word} number {n}</a></li>' for n in range(count))
    return f"<ul>{''.join(items)}</ul>"


def cards(word, count=3):
    return "".join(
        f'<div><a href="/{word}{n}"><img src="/{word}{n}.jpg"></a>'
        f'<h3><a href="/{word}{n}">{word} {n}</a></h3><p>About the {word}.</p><b>$1{n}</b></div>'
        for n in range(count)
    )


ARTICLE = f"""<article><header><h1>Steel kettle</h1><p>By Ada</p></header>
<img src="/img/kettle.3f2a9c1b.jpg?v=1"><p class="lead">{PROSE}</p><span>$25.00</span>
<p>Read <a href="/care">the care guide</a> before use.</p><h2>Sizes</h2>
<table><tr><td><a href="/s">Small</a></td><td>1.2 l</td></tr>
<tr><td><a href="/l">Large</a></td><td>1.9 l</td></tr></table>
<ul><li>Cordless</li><li>Quiet</li></ul><!-- build 1 --><script nonce="a1">var t = 1</script>
<style>p {{ margin: 1px }}</style>
<form><input type="hidden" name="csrf" value="a1"></form></article>"""

LAYOUTS = {
    "landmarks": """<header>Acme, {word} week<nav>{menu}</nav></header>
        <main><nav>Home / {word}</nav>{content}</main><aside>{word} tip{side}</aside>
        <footer>Generated at {stamp}</footer><div>We use cookies for {word}.</div>""",
    "role": '<div>{word}{menu}</div><div role="main">{content}</div><div>{stamp}</div>',
    "no main": """<header>Acme, {word} week{menu}</header>{content}
        <aside>{word} tip{side}</aside><footer>{stamp}</footer>""",
    "names": """<div id="cookie-banner">{word}</div><div id="header">{word} week{menu}</div>
        <div class="page has-sidebar"><div class="breadcrumbs">Home / {word}</div>
        <div id="content">{content}</div><div class="leftSidebar">{word} tip{side}</div></div>
        <div class="site-footer">{stamp}</div>""",
    "web form": """<form id="aspnetForm"><input type="hidden" value="{stamp}">
        <div class="top-nav">{menu}</div><div class="sidebar-layout">{content}</div>
        <div id="ctl00_Footer">{stamp}</div></form>""",
    "no hints": """<div>Acme, {word} week{menu}</div><div><div>{content}</div>
        <div><h3>{word}</h3>{side}</div></div><div>{menu}<p>Generated at {stamp}</p></div>""",
    "flat": "{menu}{content}<p>Page generated on {stamp}</p>",
}
layouts = pytest.mark.parametrize("layout", LAYOUTS)


def page(layout, content=ARTICLE, word="apple", count=5, stamp="2024-01-01 10:00"):
    body = LAYOUTS[layout].format(
        content=content,
        word=word,
        stamp=stamp,
        menu=links(word, count + 4),
        side=links(word, count),
    )
    return f"<!doctype html><title>Kettle | Acme</title><body>{body}"


@layouts
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("three minutes", "four minutes"),
        ("$25.00", "$26.00"),
        ("Steel kettle", "Iron kettle"),
        ("Sizes", "Volumes"),
        ("1.9 l", "2.0 l"),
        ("Large", "Huge"),
        ("Quiet", "Loud"),
        ("Kettle |", "Kettles |"),
        ("/img/kettle.", "/img/kettle-red."),
        ("the care guide", "the manual"),
        ("By Ada", "By Bob"),
    ],
)
def test_an_edit_moves_the_digest(layout, old, new):
    assert digest(page(layout).replace(old, new)) != digest(page(layout))


@layouts
def test_the_template_does_not_move_the_digest(layout):
    changed = page(layout, word="blackcurrant", count=9, stamp="2025-06-07 11:30")
    assert digest(changed) == digest(page(layout))


@layouts
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a1", "b2"),
        ("build 1", "build 2"),
        ("t = 1", "t = 2"),
        ("1px", "2px"),
        (r"\?v=1", "?v=2"),
        ("3f2a9c1b", "77e0d4aa"),
        ('"lead"', '"intro" data-x="1"'),
        (r">\s+<", "><"),
        ("><", ">\n\t <"),
        ("of water", "of\r\n   water"),
    ],
)
def test_a_redeploy_does_not_move_the_digest(layout, old, new):
    changed = re.sub(old, new, page(layout))
    assert changed != page(layout)
    assert digest(changed) == digest(page(layout))


@layouts
@pytest.mark.parametrize(
    "block",
    [
        links,
        lambda word, count: f"<h2>More</h2>{links(word, count)}",
        lambda word, count: f"<div>{cards(word, count)}</div>",
        cards,
        lambda word, count: cards(word, count).replace("</b>", f"</b>{links('tag', 3)}"),
        lambda word, count: cards(word, count).replace("About", 'Made by <a href="/m">us</a> for'),
        lambda word, count: f'<p><a href="/x">{word}</a></p>' * count,
        lambda word, count: "<p>" + " | ".join([f'<a href="/x">{word}</a>'] * count) + "</p>",
        lambda word, count: "<div>" + f'<p><a href="/x">{word}</a></p>' * count + "</div>",
        lambda word, count: f'<div class="related-posts"><p>{word * count}</p></div>',
        lambda word, count: f'<div class="ad ad-slot">Buy {word} <img src="/{word}.png"></div>',
        lambda word, count: f'<h2>You may also like</h2><ul><li><a href="/x">A</a> by {word}</ul>',
        lambda word, count: f"<time>{count} hours ago</time>",
        lambda word, count: f'<img src="/Captcha.php?sid={word}">',
    ],
)
def test_a_rotating_block_inside_the_content_does_not_move_the_digest(layout, block):
    def with_block(word, count):
        return page(layout, ARTICLE.replace("<h2>Sizes", f"{block(word, count)}<h2>Sizes"))

    assert digest(with_block("pan", 3)) == digest(with_block("teapot", 30))


@layouts
@pytest.mark.parametrize(
    "age", ["12 days", "About an hour", "a few seconds", "5m", "1 year, 2 months", "9\n weeks\n"]
)
@pytest.mark.parametrize("content", [ARTICLE, f"<div><h1>Pans</h1>{cards('pan')}</div>"])
def test_the_age_in_a_label_does_not_move_the_digest(layout, content, age):
    def aged(how_long):
        label = f"<span>Posted {how_long} ago &lt;here&gt;</span>"
        return digest(page(layout, re.sub("By Ada|About the pan", label, content)))

    assert aged(age) == aged("3 days")


def test_an_age_in_running_text_and_a_price_beside_one_count():
    def both(years, price):
        story = f"<p>{PROSE} We began {years} years ago.</p>"
        return digest(f"<h1>Cup</h1>{story}<b>${price}</b><i>3 days ago</i>")

    assert len({both(10, 25), both(12, 25), both(10, 26)}) == 3


@layouts
@pytest.mark.parametrize("own", ["<p>$9</p>", f"<p>{PROSE}</p>"])
def test_a_short_page_is_not_a_listing_of_its_suggestions(layout, own):
    before, after = (f"<h1>Cup</h1>{own}{links(word)}" for word in ("pan", "pot"))
    assert digest(page(layout, before)) == digest(page(layout, after))


@layouts
@pytest.mark.parametrize("items", [links, cards])
def test_a_listing_moves_with_its_list_but_not_with_its_menus(layout, items):
    def listing(count, **template):
        content = f"<div><h1>Pans</h1><p>All our pans.</p>{items('pan', count)}</div>"
        return digest(page(layout, content, **template))

    assert listing(4) != listing(5)
    assert listing(4) == listing(4, word="blackcurrant")


def test_a_table_of_contents_counts_beside_a_longer_introduction():
    def contents(count):
        return digest(f'<h1>Guide</h1><p>{PROSE}</p><div class="toc">{links("part", count)}</div>')

    assert contents(3) != contents(4)


@pytest.mark.parametrize(
    "content",
    [
        '<div class="menu"><div class="menu-item">Soup of {}</div></div>',
        '<aside class="footnote">{}</aside>',
        '<section id="navigation"><h2>Navigation</h2><p>Steer by the {}.</p></section>',
        '<div id="select-for-update-share"><p>Locks the {}.</p></div>',
        "<p>Try "
        + ", ".join(["<a href=/x>beans</a>", "<a href=/y>{0}</a>"] * 3)
        + " in a soup.</p>",
        "<div><div><a href=/b>Acme</a></div><div>Fresh {}</div><div>" + links("x", 40),
        '<div class="post tag-ads category-related">{}</div>',
        "<h2>Related work</h2><p>See <a href='/x'>this</a> on {}.</p>",
        '<div><a href="/a.jpg"><img src="/{}.jpg"></a></div><div><a href="/b.jpg"><img></a></div>',
        '<img src="data:image/gif;base64,R0" data-src="/{}.jpg">',
        '<img src="/image.php?id={}&amp;v=1">',
        '<img src="/a-captcha-with-a-{}.png">',
        "<p>Posted by {} 3 days ago</p>",
    ],
)
def test_content_that_resembles_furniture_counts(content):
    before, after = (page("landmarks", ARTICLE + content.format(w)) for w in ("leek", "pea"))
    assert digest(before) != digest(after)


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("/a-0f3c9e1d2b.png", "/a-99ab01cd7e.png", True),
        ("/assets/hero-BxK3d9aQ.webp", "/assets/hero-C7hhQz0p.webp", True),
        ("//cdn1.example/a.jpg", "//cdn2.example/a.jpg", True),
        ("/_next/image?url=%2Fa.0f3c9e1d.png&dpl=1", "/_next/image?url=%2Fa.99ab01cd.png", True),
        ("/photo-20240101.jpg", "/photo-20240102.jpg", False),
        ("/0f3c9e1d2b.jpg", "/99ab01cd7e.jpg", False),
    ],
)
def test_image_addresses(old, new, same):
    assert (digest(f'<img src="{old}">') == digest(f'<img src="{new}">')) is same


def test_the_parts_of_the_content():
    content = read(page("landmarks").replace("Kettle | ", "\n Kettle\t| "))
    assert content.title == "Kettle | Acme"
    assert content.images == ("/img/kettle.3f2a9c1b.jpg?v=1",)
    assert PROSE in content.text
    assert "apple" not in content.text


def test_an_svg_title_is_not_the_title():
    assert read("<body><svg><title>Icon</title></svg>").title == ""
    assert read("<body><svg><title>Icon</title></svg><title>Late</title>").title == "Late"


def test_a_heading_above_the_main_element_counts():
    assert digest("<h1>A</h1><main>x</main>") != digest("<h1>B</h1><main>x</main>")


def test_selectors_overrule_the_rules():
    html = page("landmarks")
    assert read(html, keep="footer, footer").text == "Generated at 2024-01-01 10:00"
    assert "$25" not in read(html, ignore="article > span").text
    assert "$25" not in read(html, keep="article", ignore="span").text
    assert digest(html, keep="#absent") == digest(html)
    assert read(html, ignore="*").text == ""


def test_check_selector():
    assert check_selector("article, #content > .price") is None
    assert check_selector("") is None
    assert "'div['" in check_selector("div[")


PIECES = "<main> </main> <h1> </h1> <div> </div> <ul> <li> <nav> <header> <img> <p> <table> <td>"
PIECES += " <frameset> <svg> <title> <noscript> </a> words ©2024 Related <h2> <!--c--> <template>"


@given(st.lists(st.sampled_from([*PIECES.split(), "<a href=/x>", "<div class=ad>"]), max_size=60))
def test_any_markup_has_a_digest(pieces):
    assert -(2**63) <= digest("".join(pieces)) < 2**63


def test_a_short_page_keeps_the_words_that_share_a_box_with_its_small_print():
    html = f"<div><p>{PROSE}</p><p>This page last modified on 2020-02-10 20:33</p></div>"
    assert read(html).text.strip() == PROSE.strip()


@pytest.mark.parametrize("area", ["main", "div"])
@pytest.mark.parametrize(
    "part",
    [
        '<div class="jp-relatedposts"><p><a href="/a">A story</a> and its teaser {}</p></div>',
        '<div class="sharedaddy"><span>{} shares</span></div>',
        '<div class="comment-respond"><form><label>What is 2 + {}?</label></form></div>',
        '<div class="post-views">Views: {}</div>',
        '<div class="announcement-bar"><p>Only {} days left</p></div>',
        "<p>Page generated in 0.{} seconds</p>",
    ],
)
def test_what_plugins_add_to_a_page_is_not_its_content(area, part):
    html = f"<{area}><h1>Kettle</h1><p>{PROSE}</p>{part}</{area}>"
    assert digest(html.format(1)) == digest(html.format(2))
