import gzip
import io
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from sitemap_writer.checking import SEVERITIES, Checker, Rules
from sitemap_writer.errors import SitemapError

SITE = "https://example.com"
START = f"{SITE}/sitemap.xml"
NOW = datetime(2024, 6, 1, tzinfo=UTC)
NAMESPACES = (
    'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" '
    'xmlns:xhtml="http://www.w3.org/1999/xhtml" '
    'xmlns:image="http://www.google.com/schemas/sitemap-image/1.1" '
    'xmlns:video="http://www.google.com/schemas/sitemap-video/1.1" '
    'xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"'
)
IMAGE = "<image:image><image:loc>https://cdn.example/a.png</image:loc></image:image>"
VIDEO = (
    f"<video:video><video:thumbnail_loc>{SITE}/t.jpg</video:thumbnail_loc>"
    "<video:title>T</video:title><video:description>D</video:description>"
    f"<video:content_loc>{SITE}/v.mp4</video:content_loc>"
    "<video:duration>60</video:duration></video:video>"
)
NEWS = (
    "<news:news><news:publication><news:name>N</news:name><news:language>en</news:language>"
    "</news:publication><news:publication_date>2024-05-31</news:publication_date>"
    "<news:title>T</news:title></news:news>"
)
RSS = (
    '<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"><channel><title>T</title>'
    f"<item><link>{SITE}/a</link><pubDate>Fri, 31 May 2024 10:00:00 GMT</pubDate>"
    f'<media:content url="{SITE}/v.mp4" medium="video"><media:title>T</media:title>'
    f'<media:description>D</media:description><media:thumbnail url="{SITE}/t.jpg"/>'
    "</media:content></item></channel></rss>"
)
ATOM = (
    f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="{SITE}/a"/>'
    "<updated>2024-05-31T10:00:00Z</updated></entry></feed>"
)


def url(loc="/a", more=""):
    return f"<url><loc>{SITE * loc.startswith('/')}{loc}</loc>{more}</url>"


def urlset(*urls):
    return "\n".join([f"<urlset {NAMESPACES}>", *urls, "</urlset>"])


def index(*paths):
    lines = [f"<sitemap><loc>{SITE}{path}</loc></sitemap>" for path in paths]
    return "\n".join([f"<sitemapindex {NAMESPACES}>", *lines, "</sitemapindex>"])


def links(**paths):
    return "".join(
        f'<xhtml:link rel="alternate" hreflang="{code}" href="{SITE}{path}"/>'
        for code, path in paths.items()
    )


def checker(files, **options):
    def open_(name):
        data = files.get(name.removeprefix(SITE))
        if data is None:
            raise SitemapError(f"{name} does not exist.")
        return io.BytesIO(data.encode() if isinstance(data, str) else data)

    return Checker(open_, now=NOW, **options)


def found(data, start=START, **options):
    findings = checker({start.removeprefix(SITE): data}, **options).check(start)
    return [(finding.code, finding.line) for finding in findings]


@pytest.mark.parametrize(
    "data",
    [
        '\ufeff<?xml version="1.0" encoding="UTF-8"?>\n<!-- made by us -->\n' + urlset(url()),
        urlset(url("/a?b=%C3%A9&amp;c", "<lastmod>2024-05</lastmod><priority>1.0</priority>")),
        urlset(url("/a", "<lastmod>2024-06-01T13:00+14:00</lastmod>" + IMAGE + VIDEO + NEWS)),
        urlset(url("/a", links(en="/a", de="/b")), url("/b", links(en="/a", de="/b"))),
        urlset(url("/a", '<xhtml:link rel="alternate" href="android-app://com.example/a"/>')),
        urlset(url("/a", f'<xhtml:link rel="amphtml" href="{SITE}/a/amp"/>')),
        urlset(url("/" + "a" * (2047 - len(SITE)))),
        gzip.compress(f"{SITE}/a\r\n\r\n{SITE}/b".encode(), mtime=0),
        RSS,
        ATOM,
    ],
    ids=lambda _: "",
)
def test_good_files_have_no_findings(data):
    assert found(data) == []


@pytest.mark.parametrize(
    ("entry", "code"),
    [
        (url("/a?b&c="), "malformed-xml"),
        (url("/a", "<geo:x/>"), "malformed-xml"),
        (url("a.html"), "relative-url"),
        (url("ftp://example.com/a"), "invalid-url"),
        (url("https://example.com:x/"), "invalid-url"),
        (url("/a b"), "unescaped-url"),
        (url("/100%"), "unescaped-url"),
        (url("/é"), "unescaped-character"),
        (url("/a?b&amp;amp;c"), "double-escaped"),
        (url("/a#b"), "url-fragment"),
        (url("/" + "a" * (2048 - len(SITE))), "long-url"),
        (url("https://EXAMPLE.com:443/%66irst"), "duplicate-url"),
        (url("https://www.example.com/a"), "other-host"),
        (url("http://example.com/a"), "other-scheme"),
        ("<url/>", "missing-url"),
        ("<page/>", "unexpected-element"),
        (url("/a", "<title>T</title>"), "unexpected-element"),
        (url("/a", f"<loc>{SITE}/b</loc>"), "unexpected-element"),
        (url("/a", "<lastmod>2024-02-30</lastmod>"), "bad-date"),
        (url("/a", "<lastmod>2024-02-01T10:00:00</lastmod>"), "bad-date"),
        (url("/a", "<lastmod>2024-06-03</lastmod>"), "future-date"),
        (url("/a", "<lastmod>0001-01-01T00:00:00+01:00</lastmod>"), "placeholder-date"),
        (url("/a", links(en="/a").replace(" href=", " ref=")), "bad-hreflang"),
        (url("/a", "<priority>2</priority>"), "bad-priority"),
        (url("/a", "<changefreq>often</changefreq>"), "bad-changefreq"),
        (url("/a", "<image:image/>"), "bad-image"),
        (url("/a", IMAGE * 1001), "bad-image"),
        (url("/a", IMAGE.replace("https://cdn.example", "")), "bad-image"),
        (url("/a", IMAGE.replace("<image:loc", "<image:title/><image:loc")), "retired-element"),
        (url("/v.mp4", VIDEO), "bad-video"),
        (url("/a", VIDEO.replace(">D<", "><")), "bad-video"),
        (url("/a", VIDEO.replace("60", "28801")), "bad-video"),
        (url("/a", VIDEO.replace("duration", "rating")), "bad-video"),
        (url("/a", VIDEO.replace(">T<", f">{'T' * 101}<")), "long-video-title"),
        (url("/a", NEWS.replace(">en<", ">en-US<")), "bad-news"),
        (url("/a", NEWS.replace("05-31", "05-01")), "old-news"),
        (url("/a", links(en_US="/a")), "bad-hreflang"),
        (url("/a", links(en="/a", de="/first")), "hreflang-no-return"),
        (url("/a", links(en="/a", de="/absent")), "hreflang-unlisted"),
        (url("/a", links(de="/de").replace(SITE, "https://example.de")), "hreflang-no-self"),
        (url("/a", links(en="/a") + links(en=".example/a")), "hreflang-conflict"),
    ],
    ids=lambda value: value[:30],
)
def test_each_fault_in_an_entry_is_found_on_its_line(entry, code):
    assert found(urlset(url("/first"), entry)) == [(code, 3)]


@pytest.mark.parametrize(
    ("data", "code", "line"),
    [
        ("", "no-urls", None),
        ('<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"/>', "no-urls", None),
        (urlset(), "empty", None),  # it declares the news namespace
        ("<html><body>", "not-a-sitemap", None),
        ("<svg/>", "not-a-sitemap", 1),
        (gzip.compress(urlset(url()).encode())[:-9], "unreadable", None),
        (f"<urlset>{url()}</urlset>", "wrong-namespace", 1),
        (urlset(url("/a", IMAGE)).replace("image/1.1", "image/1.0"), "wrong-namespace", 2),
        (urlset(url()).encode("utf-16"), "wrong-encoding", 1),
        ('<?xml version="1.0" encoding="ISO-8859-1"?>' + urlset(url()), "wrong-encoding", 1),
        (urlset(url(), "<!-- é -->").encode("cp1252"), "wrong-encoding", 3),
        ('\n<?xml version="1.0"?>' + urlset(url()), "leading-whitespace", 1),
        (
            urlset(*(url(f"/{n}", "<lastmod>2024-05-01</lastmod>") for n in "abc")),
            "same-date",
            None,
        ),
        (urlset(*(url(f"/{n}", NEWS) for n in range(1001))), "bad-news", None),
        (f"{SITE}/a\n# a comment", "invalid-url", 2),
        (RSS.replace("Fri, 31 May", "31/5"), "bad-date", 1),
        (RSS.replace("Fri, 31 May 2024", "Mon, 01 Jan 0001"), "placeholder-date", 1),
        (RSS.replace(">D<", "><"), "bad-video", 1),
        (ATOM.replace("updated", "published"), "bad-date", 1),
    ],
    ids=lambda value: value if value in SEVERITIES else "",
)
def test_each_fault_in_a_file_is_found(data, code, line):
    assert found(data) == [(code, line)]


def test_limits_are_exact_and_count_unpacked_bytes():
    text = urlset(url("/a"), url("/b")).encode()
    data = gzip.compress(text)
    assert found(data, rules=Rules(max_urls=2, max_bytes=len(text))) == []
    assert found(data, rules=Rules(max_urls=1)) == [("too-many-urls", None)]
    assert found(data, rules=Rules(max_bytes=len(text) - 1)) == [("too-large", None)]
    assert found(ATOM, rules=Rules(formats=frozenset({"xml"}))) == [("unsupported-format", None)]


def test_a_local_file_takes_its_commonest_host_in_either_form():
    text = "https://stray.example/\nhttps://bücher.example/a\nhttps://xn--bcher-kva.example/b"
    assert found(text, start="list.txt") == [("other-host", 1)]


def test_site_allows_a_sitemap_hosted_elsewhere():
    assert found("https://shop.example/", site="shop.example") == []


def test_an_index_is_followed_and_its_files_are_checked_together():
    files = {
        "/sitemap.xml": index("/en", "/gone", "/inner", "/en", "/news"),
        "/inner": index("/de", "/sitemap.xml"),
        "/en": urlset(url("/a", links(en="/a", de="/b"))),
        "/de": urlset(url("/b", links(en="/a", de="/b")), url("/a")),
        "/news": urlset(url("/a", NEWS)),
    }
    pages = []
    check = checker(files, on_url=lambda *page: pages.append(page))
    assert [(f.code, f.file, f.line) for f in check.check(START, f"{SITE}/en")] == [
        ("missing-sitemap", START, 3),
        ("duplicate-url", f"{SITE}/de", 3),
        ("nested-index", f"{SITE}/inner", 3),
        ("nested-index", START, 4),
        ("duplicate-sitemap", START, 5),
    ]
    assert pages == [(f"{SITE}/a", f"{SITE}/en", 2), (f"{SITE}/b", f"{SITE}/de", 2)]
    assert (check.files, check.urls, check.errors, check.warnings) == (5, 4, 3, 2)


def test_a_file_on_another_host_is_a_warning():
    files = {"/sitemap.xml": index(".example/s"), ".example/s": urlset(url())}
    assert [(f.code, f.severity) for f in checker(files).check(START)] == [
        ("sitemap-elsewhere", "warning")
    ]


@pytest.mark.parametrize(
    ("in_robots", "expected"),
    [
        ([], [("/shop/a.xml", 4), ("/shop/index.xml", 3)]),
        (["/shop/index.xml"], [("/shop/index.xml", 3)]),
        (["/shop/a.xml"], [("/shop/index.xml", 3)]),
    ],
)
def test_a_folder_limits_what_its_sitemaps_list(in_robots, expected):
    files = {
        "/shop/index.xml": index("/shop/a.xml", "/b.xml"),
        "/shop/a.xml": urlset(url("/shop"), url("/shop/x/y"), url("/shopping"), url("/")),
        "/b.xml": urlset(url("/anything")),
    }
    check = checker(files, in_robots=lambda name: name.removeprefix(SITE) in in_robots)
    findings = list(check.check(f"{SITE}/shop/index.xml"))
    assert [(f.file.removeprefix(SITE), f.line) for f in findings] == expected
    assert ("and 1 more" in findings[0].message) == (not in_robots)
    assert check.errors == 0


def test_repeats_are_capped_and_totals_are_exact():
    check = checker({"/sitemap.xml": "/a\x1b\n" * 50}, max_per_code=3)
    findings = list(check.check(START))
    assert (len(findings), check.totals) == (3, {"relative-url": 50})
    assert findings[0].message.isprintable()


def test_a_lone_start_that_is_missing_is_the_callers_error():
    with pytest.raises(SitemapError, match="does not exist"):
        list(checker({}).check(START))


def test_the_manual_lists_every_code_under_its_severity():
    manual = (Path(__file__).parents[3] / "docs/checking-sitemaps.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (error|warning) \|(.*)", manual, re.MULTILINE)
    listed = [(code, severity) for severity, row in rows for code in re.findall(r"`(.+?)`", row)]
    assert dict(listed) == SEVERITIES
