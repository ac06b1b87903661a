"""One article in the layouts that sites use."""

import pytest

PROSE = "The kettle boils a litre of water in three minutes and switches itself off. " * 3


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
