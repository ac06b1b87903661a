"""A site of three pages, which has little evidence to give."""

import re

import pytest

from tests.support.layouts import ARTICLE, PROSE, cards, layouts, links, page


@pytest.fixture
def moves(edited):
    """Whether one page counts as edited. Its neighbours have its template, if it has one."""

    def site(html):
        found = re.search(
            "(?s)<article>.*(?=</main>)|<article>.*</article>|<div><h1>Pans.*?(</ul>|</b></div>)</div>",
            html,
        )
        around = html.replace(found[0], "{}").replace("Kettle |", "Other |") if found else "{}"
        others = {
            f"/{name}": around.replace("{}", f"<h1>{name}</h1><p>All about {name}.</p>")
            for name in ("us", "you")
        }
        return {"/": html, **others}

    return lambda before, after: "/" in edited(site(before), site(after))[0]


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
def test_an_edit_moves_the_date(moves, layout, old, new):
    assert moves(page(layout).replace(old, new), page(layout))


@layouts
def test_the_template_does_not_move_the_date(moves, layout):
    changed = page(layout, word="blackcurrant", count=9, stamp="2025-06-07 11:30")
    assert not moves(changed, page(layout))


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
def test_a_redeploy_does_not_move_the_date(moves, layout, old, new):
    changed = re.sub(old, new, page(layout))
    assert changed != page(layout)
    assert not moves(changed, page(layout))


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
def test_a_rotating_block_inside_the_content_does_not_move_the_date(moves, layout, block):
    def with_block(word, count):
        return page(layout, ARTICLE.replace("<h2>Sizes", f"{block(word, count)}<h2>Sizes"))

    assert not moves(with_block("pan", 3), with_block("teapot", 30))


@layouts
@pytest.mark.parametrize(
    "age", ["12 days", "About an hour", "a few seconds", "5m", "1 year, 2 months", "9\n weeks\n"]
)
@pytest.mark.parametrize("content", [ARTICLE, f"<div><h1>Pans</h1>{cards('pan')}</div>"])
def test_the_age_in_a_label_does_not_move_the_date(moves, layout, content, age):
    def aged(how_long):
        label = f"<span>Posted {how_long} ago &lt;here&gt;</span>"
        return page(layout, re.sub("By Ada|About the pan", label, content))

    assert not moves(aged("3 days"), aged(age))


def test_an_age_in_running_text_and_a_price_beside_one_count(moves):
    def both(years, price):
        story = f"<p>{PROSE} We began {years} years ago.</p>"
        return f"<h1>Cup</h1>{story}<b>${price}</b><i>3 days ago</i>"

    assert moves(both(10, 25), both(12, 25))
    assert moves(both(10, 25), both(10, 26))


@layouts
@pytest.mark.parametrize("own", ["<p>$9</p>", f"<p>{PROSE}</p>"])
def test_a_short_page_is_not_a_listing_of_its_suggestions(moves, layout, own):
    before, after = (f"<h1>Cup</h1>{own}{links(word)}" for word in ("pan", "pot"))
    assert not moves(page(layout, before), page(layout, after))


@layouts
@pytest.mark.parametrize("items", [links, cards])
def test_a_listing_moves_with_its_list_but_not_with_its_menus(moves, layout, items):
    def listing(count, **template):
        content = f"<div><h1>Pans</h1><p>All our pans.</p>{items('pan', count)}</div>"
        return page(layout, content, **template)

    assert moves(listing(4), listing(5))
    assert not moves(listing(4), listing(4, word="blackcurrant"))


def test_a_table_of_contents_counts_beside_a_longer_introduction(moves):
    def contents(count):
        return f'<h1>Guide</h1><p>{PROSE}</p><div class="toc">{links("part", count)}</div>'

    assert moves(contents(3), contents(4))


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
def test_content_that_resembles_boilerplate_counts(moves, content):
    before, after = (page("landmarks", ARTICLE + content.format(w)) for w in ("leek", "pea"))
    assert moves(before, after)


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
def test_image_addresses(moves, old, new, same):
    assert moves(f'<img src="{old}">', f'<img src="{new}">') is not same


def test_a_heading_above_the_main_element_counts(moves):
    assert moves("<h1>A</h1><main>x</main>", "<h1>B</h1><main>x</main>")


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
def test_what_plugins_add_to_a_page_is_not_its_content(moves, area, part):
    html = f"<{area}><h1>Kettle</h1><p>{PROSE}</p>{part}</{area}>"
    assert not moves(html.format(1), html.format(2))
