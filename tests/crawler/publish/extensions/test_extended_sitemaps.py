"""The extensions and the files' shape, through the real command."""

import json
import random
from datetime import UTC, datetime, timedelta

import feedparser
import pytest
from lxml import etree

from sitemap_writer.checking import Checker
from tests.support.shared import SHARED, needs_shared
from tests.support.site import Reply, page, redirect, typed

EVERYTHING = ("--hreflang", "--images", "--videos", "--news")


def versions(lang="", **links):
    head = "".join(
        f'<link rel="alternate" hreflang="{code.strip("_").replace("_", "-")}" href="{url}">'
        for code, url in links.items()
    )
    return Reply(f'<html lang="{lang}"><head>{head}</head><body>{links}</body></html>')


def json_ld(kind, **fields):
    return f'<script type="application/ld+json">{json.dumps({"@type": kind, **fields})}</script>'


def article(hours_ago, head="", **fields):
    published = (datetime.now(UTC) - timedelta(hours=hours_ago)).isoformat()
    fields = {"headline": "A <b> & \x0b C", "inLanguage": "en-GB", **fields}
    return page(head=head + json_ld("NewsArticle", datePublished=published, **fields))


def found(path, site, xpath):
    """For each page that has any, the values at `xpath`."""
    pages = {}
    for url in etree.parse(path).getroot():
        if values := [str(value).removeprefix(site.origin) for value in url.xpath(xpath)]:
            pages[url[0].text.removeprefix(site.origin)] = values
    return pages


def texts(name):
    return f".//*[name()='{name}']/text()"


def findings(sitecomb, site, name="sitemap.xml"):
    checker = Checker(lambda url: (sitecomb.out / url.removeprefix(site.url)).open("rb"))
    return list(checker.check(site.url + name))


HOME = {"en": "/", "de": "/de/", "x_default": "/"}
PAIR = {"en": "/en/pair", "de": "/de/pair", "x_default": "/en/pair", "fr": "https://example.fr/p"}
DECLARED = {
    "/": versions(**HOME),
    "/de/": versions(**HOME),
    "/en/pair": versions(**PAIR),
    "/de/pair": versions(),
    "/hub": versions(en="/hub", de="/spoke-de"),
    "/spoke-de": versions(),
    "/spoke-cs": versions(cs="/spoke-cs", en="/hub"),
    "/no-self-en": versions(de_AT="/no-self-de"),
    "/no-self-de": versions("de", en="/no-self-en"),
    "/by-lang": versions("it", es="/by-lang-es"),
    "/by-lang-es": versions(),
    "/a-untranslated": versions(en="/a-untranslated", de="/de/"),
    "/a-template": versions("en-US", **HOME),
    "/a-fallback": versions(pl="/a-fallback", x_default="/"),
    "/bad": versions(en="/bad", en_UK="/uk", de="/moved", fr="/hidden", it="/x", it_="/y"),
    "/miscalls": versions(sk="/miscalls", fr="/de/"),
    "/moved": redirect("/de/"),
    "/hidden": page(head='<meta name="robots" content="noindex">'),
    **{path: page(title=path) for path in ("/uk", "/x", "/y")},
    "/en.pdf": typed(
        b"%PDF",
        "application/pdf",
        Link="</en.pdf>; rel=alternate; hreflang=en, </de.pdf>; rel=alternate; hreflang=de",
    ),
    "/de.pdf": typed(b"%PDF-de", "application/pdf"),
}
GROUPS = [
    {"de": "/de/", "en": "/", "x-default": "/"},
    {"de": "/de/pair", "en": "/en/pair", "fr": "https://example.fr/p", "x-default": "/en/pair"},
    {"cs": "/spoke-cs", "de": "/spoke-de", "en": "/hub"},
    {"de-AT": "/no-self-de", "en": "/no-self-en"},
    {"es": "/by-lang-es", "it": "/by-lang"},
    {"de": "/de.pdf", "en": "/en.pdf"},
]


@pytest.mark.parametrize("order", [1, -1])
def test_language_groups_are_whole_in_any_order_of_crawling(serve, sitecomb, order):
    routes = {
        path: Reply(f"{reply.body}<p>{path}") if not reply.headers else reply
        for path, reply in DECLARED.items()
    }
    site = serve({**routes, "/all": page(*list(routes)[::order])})
    err = sitecomb.crawl(f"{site.url}all", "--hreflang").err
    codes, urls = (found(sitecomb.sitemap, site, f"*/@{name}") for name in ("hreflang", "href"))
    assert {path: dict(zip(codes[path], urls[path], strict=True)) for path in codes} == {
        path: group for group in GROUPS for path in group.values() if path.startswith("/")
    }
    assert findings(sitecomb, site) == []
    err = err.replace(site.origin, "")
    assert "do not take: 1, on /bad ('en-uk'" in err
    assert "is not listed: 2, on /bad (/moved: " in err
    assert "they conflict: 4, such as on /bad (it names /x and /y)" in err
    assert "names the page itself: 1, on /a-template" in err


def test_any_tangle_of_links_gives_groups_that_pass_the_check(serve, sitecomb):
    chance, codes = random.Random(1), ["en", "en_GB", "de", "fr", "cs", "x_default"]
    routes = {}
    for n in range(300):
        near = [f"/{n}", "https://example.fr/", *(f"/{n // 5 * 5 + step}" for step in range(7))]
        links = {code: chance.choice(near) for code in chance.sample(codes, chance.randrange(4))}
        routes[f"/{n}"] = Reply(f"{versions(chance.choice(codes), **links).body}{n}")
    site = serve({**routes, "/": page(*routes)})
    sitecomb.crawl(site, "--hreflang")
    assert len(found(sitecomb.sitemap, site, "*/@hreflang")) > 100
    assert findings(sitecomb, site) == []


def rich_site():
    video = {"name": "N" * 200, "description": "D & \ud800", "thumbnailUrl": ["/t ž.jpg"]}
    photos = ("/a b.jpg", "https://cdn.example.net/private/b.jpg", "/private/c.jpg")
    odd = (f"/{'ž' * 400}.jpg", "http://a$b/c.jpg")
    routes = {
        "/blog/new": article(3, publisher={"name": "Times"}),
        "/blog/old": article(60),
        "/blog/future": article(-100),
        "/blog/mute": article(3, inLanguage=""),
        "/blog/shy": article(3, '<meta name="googlebot-news" content="noindex">'),
        "/blog/closed": article(4),
        "/news/photos": page(text="".join(f'<img src="{url}">' for url in photos + odd)),
        "/no-images": page(text='<img src="/d.jpg">', headers={"X-Robots-Tag": "noimageindex"}),
        "/video": page(head=json_ld("VideoObject", embedUrl="//v.example.net/1?a&b", **video)),
        "/half-video": page(text='<video src="/v.mp4"></video>'),
        "/en": versions(en="/en", de="/de[1]|"),
        "/de[1]|": versions(),
    }
    routes["/"] = page(*routes, f"/{'|' * 900}", f"/?{chr(96) * 900}")
    for path, reply in routes.items():
        reply.body += f'<img src="/banner.jpg"><p>{path}'
        reply.headers["ETag"] = '"1"'
    routes["/robots.txt"] = typed(
        "User-agent: Googlebot-Image\nDisallow: /private/\n"
        "User-agent: Googlebot-News\nDisallow: /blog/closed",
        "text/plain",
    )
    return routes


def test_images_videos_and_news_last_through_304s_and_grace(serve, sitecomb):
    site = serve(rich_site())
    err = sitecomb.crawl(site, *EVERYTHING).err.replace(site.origin, "")
    pages, news = sitecomb.out / "sitemap-1.xml", sitecomb.out / "sitemap-news.xml"
    assert found(pages, site, texts("image:loc")) == {
        "/news/photos": ["/a%20b.jpg", "https://cdn.example.net/private/b.jpg"]
    }
    assert found(pages, site, texts("video:player_loc")) == {
        "/video": ["http://v.example.net/1?a&b"]
    }
    name, language, _, title = found(news, site, "*[name()='news:news']//text()").pop("/blog/new")
    assert (name, language, title) == ("Times", "en", "A <b> & C")
    assert list(found(news, site, texts("news:title"))) == ["/blog/new"]
    for report in (
        "robots.txt blocks them: 1, on /news/photos (/private/c.jpg)",
        "cannot hold their address: 2,",
        "required field: 1, on /half-video (no description, no thumbnail)",
        "(set --news-language): 1, on /blog/mute",
        "in the future: 1, on /blog/future",
    ):
        assert report in err

    published = pages.read_bytes(), news.read_bytes()
    site.routes |= dict.fromkeys(("/video", "/news/photos", "/en", "/blog/new"), Reply(status=500))
    summary = sitecomb.crawl(site, *EVERYTHING, "--retries", "0", "--json").json
    assert (summary["in_grace"], summary["not_modified"]) == (4, 8)
    assert (pages.read_bytes(), news.read_bytes()) == published

    site.routes = rich_site()
    sitecomb.crawl(site, *EVERYTHING, days_later=2)
    assert "sitemap-news" not in sitecomb.sitemap.read_text()


@pytest.fixture
def every_format(serve, sitecomb):
    site = serve(rich_site())
    (sitecomb.folder / "map.j2").write_text(
        "{{ title }}{% for each in sections %} [{{ each.name }}]{% endfor %}"
    )
    (sitecomb.folder / "site.toml").write_text(
        'format = ["xml", "txt", "rss", "atom", "mrss", "html"]\ntitle = "Tom & Co"\n'
        'html-template = "map.j2"\nadd-sitemap = "/forum.txt"\nnews-language = "zh-TW"\n'
        '[section]\nposts = "/blog/"\nnews = ["/news/", "/video"]\n'
        '[priority]\n"/blog/new" = 1\n"/blog/o" = 0.2\n[changefreq]\n"/$" = "daily"\n'
    )
    sitecomb.crawl(site, *EVERYTHING, "--config", "site.toml")
    return site


def test_every_format_passes_the_check(every_format, sitecomb):
    site, out = every_format, sitecomb.out
    (out / "forum.txt").write_text(f"{site.url}forum/1\n")
    listed = etree.parse(sitecomb.sitemap).xpath(texts("loc"))
    assert [url.removeprefix(site.url) for url in listed] == [
        *("sitemap-1.xml", "sitemap-posts-1.xml", "sitemap-news-pages-1.xml"),
        *("sitemap-news.xml", "forum.txt"),
    ]
    for ending in ("xml", "txt", "rss", "atom", "mrss"):
        assert findings(sitecomb, site, f"sitemap.{ending}") == []
    priorities = found(out / "sitemap-posts-1.xml", site, texts("priority"))
    assert priorities == {"/blog/new": ["1.0"], "/blog/old": ["0.2"]}
    assert found(out / "sitemap-1.xml", site, texts("changefreq")) == {"/": ["daily"]}
    assert found(out / "sitemap-news.xml", site, "*/*[name()='news:publication']/*/text()") == {
        "/blog/new": ["Times", "zh-tw"],
        "/blog/mute": ["Tom & Co", "zh-tw"],
    }
    for ending, count in (("rss", 13), ("atom", 13), ("mrss", 1)):
        feed = feedparser.parse((out / f"sitemap.{ending}").read_bytes())
        assert (feed.bozo, feed.feed.title, len(feed.entries)) == (False, "Tom & Co", count)
    assert (out / "sitemap.html").read_text().endswith("Tom &amp; Co [] [news-pages] [posts]")


@needs_shared
def test_every_xml_file_fits_the_schemas(every_format, sitecomb):
    paths = list(sitecomb.out.glob("*.xml"))
    assert len(paths) == 5
    for path in paths:
        name = "siteindex.xsd" if path == sitecomb.sitemap else "all.xsd"
        etree.XMLSchema(file=SHARED / "conformance" / "xsd" / name).assertValid(etree.parse(path))


def test_a_page_too_rich_for_a_file_loses_images_not_the_run(serve, sitecomb):
    video = '<video controls poster="/a.jpg" src="https://v.example/a.mp4"></video>'
    site = serve(
        {
            "/": page("/v", text="".join(f'<img src="/{n}.jpg">' for n in range(200))),
            "/v": page(head='<meta name="description" content="A film">', text=video),
        }
    )
    flags = "--images", "--max-bytes", "4000", "--format", "xml,mrss"  # mrss implies --videos
    err = sitecomb.crawl(site, *flags).err
    assert 0 < len(found(sitecomb.sitemap, site, texts("image:loc"))["/"]) < 200
    assert "raise --max-bytes" in err
    assert "https://v.example/a.mp4" in (sitecomb.out / "sitemap.mrss").read_text()


def test_a_bad_setting_costs_no_request(serve, sitecomb):
    site = serve({"/": page()})
    assert "from 0 to 1" in sitecomb.crawl(site, "--priority", "/=9", code=2).err
    assert not site.requests
