from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.page.content.main import read_content
from crawler.page.menus import MenuCache, read_whole

LINKS = "".join(f'<li><a href="/menu/{n}">Menu entry {n}</a></li>' for n in range(30))
ODDITIES = [
    *("<!--", "-->", "<script>", "</script>", "<template>", "</template>", "<textarea>"),
    *("<div>", "</div>", "<b>", "</b>", "<a href=/open>", "</a>", '<p title="', '">', "<svg>"),
    *("<table>", "</table>", "<td>", "<select>", "<noscript>", "</noscript>", "<form>", "</form>"),
    *("<nav>", "</nav>", "<main>", "</main>", "<h1>Odd</h1>", "<a rel=nofollow href=/no>x</a>"),
    *("<base href=/b/>", "<meta name=robots content=none>", "<frameset>", "<plaintext>", "text"),
]
noise = st.lists(st.sampled_from(ODDITIES), max_size=2).map("".join)


def outcome(read, html):
    tree, markup = read(html)
    markup.nofollow_hrefs.sort()
    markup.hrefs = list(dict.fromkeys(markup.hrefs))
    return markup, read_content(tree, html)


def page(noises):
    a, b, c, d, e, f = noises
    return (
        f"<title>T</title>{a}<nav>{b}<ul>{LINKS}</ul>{c}</nav>{d}"
        f"<main><p>Some words, and <a href=/in>a link</a>.</p>{e}</main>"
        f"<footer>{f}<ul>{LINKS}</ul></footer>"
    ).encode()


def test_a_repeated_menu_is_not_parsed_again():
    cache, html = MenuCache(), page([""] * 6)
    anchors = [len(cache.read(html)[0].tags("a")) for _ in range(3)]
    assert anchors == [61, 3, 3]
    assert cache.read(html)[1] == read_whole(html)[1]


@settings(max_examples=500)
@given(st.tuples(*[noise | st.just("")] * 6))
def test_cutting_menus_out_never_changes_the_result(noises):
    cache, html = MenuCache(), page(noises)
    cache.read(html)
    assert outcome(cache.read, html) == outcome(read_whole, html)
