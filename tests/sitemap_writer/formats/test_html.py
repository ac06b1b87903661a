import pytest
from selectolax.lexbor import LexborHTMLParser

from sitemap_writer import Entry, Layout, Section, SitemapError, write
from sitemap_writer.published import is_ours
from tests.support.sitemaps import BASE, layout, names, pages, urls


def select(path, selector):
    return LexborHTMLParser(path.read_text("utf-8")).css(selector)


def test_links_are_titled_and_grouped(tmp_path):
    site = [
        Entry(BASE, title="<script>alert(1)</script>\t& co"),
        Entry(f"{BASE}blog/žába"),
        Entry(f"{BASE}contact", title="Contact"),
        Entry(f"{BASE}item-1", title="Hat"),
    ]
    shop = Section("shop", lambda url: "item" in url)
    write(site, tmp_path, layout(formats=("html",), sections=(shop,)))
    assert [node.text() for node in select(tmp_path / "sitemap.html", "h2, li a")] == [
        "<script>alert(1)</script> & co",
        *("Contact", "blog", "/blog/žába", "shop", "Hat"),
    ]


def test_only_a_folder_with_pages_below_it_is_a_group(tmp_path):
    home = f"{BASE}docs/"
    site = [
        Entry(home + path, title=path) for path in ("about/", "blog/", "blog/a/", "shop", "shop/b")
    ]
    write(site, tmp_path, Layout(base_url=home, site_url=home, formats=("html",)))
    shown = [node.text() for node in select(tmp_path / "sitemap.html", "h2, li a")]
    assert shown == ["about/", "blog", "blog/", "blog/a/", "shop", "shop", "shop/b"]


@pytest.mark.parametrize(("count", "page_count"), [(1_000, 1), (1_001, 2)])
def test_a_large_site_is_paged(tmp_path, count, page_count):
    write(pages(range(count)), tmp_path, layout(formats=("html",)))
    others = [link.attributes["href"] for link in select(tmp_path / "sitemap.html", "nav a")]
    assert len(names(tmp_path)) == 1 + len(others) == page_count
    links = [link for name in ["sitemap.html", *others] for link in select(tmp_path / name, "li a")]
    assert [link.attributes["href"] for link in links] == urls(range(count))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_custom_template_is_escaped_and_marked(tmp_path, encoding):
    template = tmp_path / "mine.j2"
    template.write_text("<!DOCTYPE html>\r\nŽ {{ sections[0].links[0].title }}", encoding)
    write([Entry(BASE, title="<")], tmp_path, layout(formats=("html",), html_template=template))
    page = (tmp_path / "sitemap.html").read_bytes()
    assert page.startswith(b"<!DOCTYPE html>\n")
    assert page.endswith("Ž &lt;".encode())
    assert is_ours(page)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "cannot be read"),
        (b"\n{% for %}", "line 2"),
        (b"{{ titel }}", "'titel' is undefined"),
        (b"{{ 1 / 0 }}", "division by zero"),
        ("Ž".encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_bad_template_is_explained(tmp_path, source, message):
    template = tmp_path / "mine.html"
    if source:
        template.write_bytes(source)
    with pytest.raises(SitemapError, match=message):
        write(pages([1]), tmp_path / "out", layout(formats=("html",), html_template=template))
    assert not (tmp_path / "out").exists()


def test_visitors_see_an_international_host_in_its_own_letters(tmp_path):
    base = "https://xn--pklad-zsa96e.cz/"
    write([Entry(base)], tmp_path, Layout(base_url=base, formats=("html",)))
    assert "příklad.cz" in select(tmp_path / "sitemap.html", "title")[0].text()
