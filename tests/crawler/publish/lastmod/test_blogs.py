"""A blog, whose lists repeat its posts, and whose themes differ in more than their markup."""

import pytest

from tests.crawler.publish.lastmod.test_edits import name, prose

POSTS = 25
LISTS = {f"/{k}/": range(k % 2, 8, 2) for k in range(10)} | {"/one/": [1]}
SHOW_POST_2 = {"/p2"} | {path for path, members in LISTS.items() if 2 in members}
LABELS = {
    "excerpts": ["Posted", "by", "Tags", "Share", "Search", "Top"],
    "in full": ["Published", "Author", "Filed", "Send", "Find", "Up"],
}
themes = pytest.mark.parametrize("theme", LABELS)


def blog(theme, brand="Dílna", tagline="Kola a lidé", latest=False, newest=()):
    is_full, labels = theme == "in full", "".join(f"<b>{each}</b>" for each in LABELS[theme])
    recent = "".join(f"<li><a href=/p{n}>{name(n)}</a>" for n in (*newest, 2, 3, 4)[:3])

    def page(title, content):
        return (
            f"<title>{title}</title><header><a href=/>{brand}</a><p>{tagline}</p></header>"
            f"<main>{content}</main><aside>{labels}<ul>{recent * latest}</ul></aside>"
        )

    def text(n):
        return (
            f"<p>Úvod {prose(n, 100)}</p><img src=/{n}-{'640x480' if is_full else '300x200'}.jpg>"
        )

    def entry(n):
        shown = text(n) if is_full else f"<p>Úvod {prose(n, 20)} […]</p>"
        return f"<article><h2><a href=/p{n}>{name(n)}</a></h2>{shown}{labels}</article>"

    def post(n):
        replies = "Replies" if is_full else f"{n % 3} thoughtful responses to “{name(n)}”"
        return page(
            f"{name(n)} – {brand}",
            f"<article><h1>{name(n)}</h1>{text(n)}{labels}<p><img src=/{prose((theme, n), 1)}.png>"
            f"</p></article><h2>{replies}</h2><img src='/avatar/{n}?s={len(theme)}'>",
        )

    lists = {
        path: page(f"{path} – {brand}", "".join(map(entry, (*newest * (len(path) == 3), *members))))
        for path, members in LISTS.items()
    }
    home = page(f"{brand} – {tagline}", "<p>Vítejte na našem blogu.</p>")
    return {f"/p{n}": post(n) for n in range(POSTS)} | lists | {"/": home}


def replaced(pages, old, new):
    return {path: html.replace(old, new) for path, html in pages.items()}


@themes
@pytest.mark.parametrize("latest", [False, True])
@pytest.mark.parametrize("old", [name(2), f"Úvod {prose(2, 3)}"], ids=["title", "sentence"])
def test_an_edit_that_many_lists_repeat_moves_its_post(edited, theme, latest, old):
    before = blog(theme, latest=latest)
    (moved,) = edited(before, replaced(before, old, "Zcela nová slova"))
    assert "/p2" in moved
    assert moved == SHOW_POST_2 or (latest and moved < SHOW_POST_2)


@themes
def test_new_posts_move_their_lists_and_are_no_new_theme(edited, theme):
    nights = blog(theme, latest=True), blog(theme, latest=True, newest=(20, 21, 22))
    assert edited(*nights) == [set(LISTS) - {"/one/"}]


@themes
def test_a_new_name_moves_not_even_the_home_page(edited, theme):
    assert edited(blog(theme), blog(theme, "Kola Novák", "Bikes and more")) == [set()]


def test_a_new_theme_moves_nothing_and_teaches_nothing(edited):
    nights = [blog(theme) for theme in (*LABELS, *LABELS)]
    swapped = replaced(nights[-1], f"/{prose(('in full', 20), 1)}.png", "/new.png")
    assert edited(*nights, swapped) == [set(), set(), set(), {"/p20"}]


def test_an_image_in_another_size_is_the_same(edited):
    before = blog("in full")
    assert edited(before, replaced(before, "/20-640x480", "/20-1024x768")) == [set()]
