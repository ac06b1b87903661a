"""What is kept of another tool's sitemap."""

import gzip
from xml.etree import ElementTree

import pytest

import crawler
from tests.support.command import read_sitemap
from tests.support.site import NOT_FOUND, page, star, typed

DAYS = [f"2020-01-{day:02}T00:00:00+00:00" for day in range(1, 26)]
NOON = "2024-05-06T12:00:00+00:00"


def urlset(site, entries):
    urls = "".join(f"<url><loc>{site.origin}{path}</loc>{more}</url>" for path, more in entries)
    return f'<urlset xmlns:xhtml="http://www.w3.org/1999/xhtml">{urls}</urlset>'.encode()


def dated(dates, start=0):
    return [(f"/p{n}", f"<lastmod>{date}</lastmod>") for n, date in enumerate(dates, start)]


def links(origin, versions, tag="xhtml:link"):
    return "".join(
        f'<{tag} rel="alternate" hreflang="{code}" href="{origin}{path}"/>'
        for code, path in versions.items()
    )


@pytest.fixture
def night(tmp_path):
    def run(site, **settings):
        return crawler.crawl(site.url, out=run.out, state=tmp_path / "state.db", **settings)

    run.out, run.sitemap = tmp_path / "out", tmp_path / "out/sitemap.xml"
    run.out.mkdir()
    return run


def dates_of(night, site, count):
    listed = read_sitemap(night.sitemap)
    return [listed[f"{site.url}p{n}"] for n in range(count)]


def versions_of(night):
    found = {
        url[0].text.rpartition("/")[2]: " ".join(filter(None, (x.get("hreflang") for x in url)))
        for url in ElementTree.parse(night.sitemap).getroot()
    }
    return {name: codes for name, codes in found.items() if codes}


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (
            ["2020-01-01", "2020-01-02T02:00:00+02:00", "2999-01-01", "soon", "1980-01-01", "2020"],
            [*DAYS[:2], None, None, None, None],
        ),
        (["2024-05-06"] * 3, [None] * 3),
        (
            [NOON, "2024-05-06T12:00:07Z", "2024-05-06T12:03:00+00:00", DAYS[0]],
            [None] * 3 + DAYS[:1],
        ),
        ([f"2024-05-06T{hour:02}:00:00+00:00" for hour in range(20)], [None] * 20),
        (DAYS, DAYS),
    ],
    ids=["faulty", "one day", "one run", "a slow run", "daily"],
)
def test_dates_are_kept_unless_they_are_false(serve, night, theirs, ours):
    site = serve(star(len(theirs)))
    night.sitemap.write_bytes(urlset(site, dated(theirs)))
    night(site)
    assert dates_of(night, site, len(theirs)) == ours


@pytest.mark.parametrize("has_own_file", [False, True])
def test_a_sitemap_that_is_only_served_gives_its_dates_once(serve, night, has_own_file):
    own = f'<meta property="article:modified_time" content="{NOON}">'
    site = serve(star(22) | {"/p0": page(head=own)})
    files = {"/posts.xml": dated([*DAYS[:11], "2999-01-01"]), "/goods.xml": dated([NOON] * 10, 12)}
    files["/posts.xml"] += dated(DAYS[12:], 100)  # long gone, and no loss to the guard
    site.routes |= {path: typed(urlset(site, rows), "text/xml") for path, rows in files.items()}
    site.routes["/robots.txt"] = "".join(f"Sitemap: {site.origin}{path}\n" for path in files)
    if has_own_file:
        night.sitemap.write_bytes(urlset(site, [(f"/p{n}", "") for n in range(22)]))
    night(site, dry_run=True)
    for outcome in ("published", "unchanged"):
        assert night(site).outcome == outcome
        assert dates_of(night, site, 22) == [NOON, *DAYS[1:11]] + [None] * 11
        site.routes["/goods.xml"] = typed(urlset(site, dated(DAYS[:22])), "text/xml")


def test_a_stamp_in_one_file_of_an_index_spoils_no_other(serve, night):
    site = serve(star(22))
    (night.out / "posts.xml.gz").write_bytes(gzip.compress(urlset(site, dated(DAYS[:12]))))
    (night.out / "goods.xml").write_bytes(urlset(site, dated([NOON] * 10, 12)))
    listed = (f"<sitemap><loc>{site.url}{n}</loc></sitemap>" for n in ("posts.xml.gz", "goods.xml"))
    night.sitemap.write_text(f"<sitemapindex>{''.join(listed)}</sitemapindex>")
    for _ in range(2):
        night(site)
        assert dates_of(night, site, 22) == DAYS[:12] + [None] * 10


def test_a_date_lasts_until_the_page_knows_better(serve, night, tmp_path):
    own = '<meta property="article:modified_time" content="{}">'.format
    site = serve(star(4) | {"/p0": page(head=own(NOON)), "/p1": page(head=own("2019-01-01"))})
    night.sitemap.write_bytes(urlset(site, dated(DAYS[:4])))
    night(site, dry_run=True)
    night(site)
    assert dates_of(night, site, 4) == [NOON, *DAYS[1:4]]
    site.routes["/p2"] = page(title="Page /p2", text="Edited")
    assert night(site).changed == 1
    with crawler.open_crawl(tmp_path / "state.db") as stored:
        sources = [stored.why(f"/p{n}").lastmod_source for n in range(4)]
    assert sources == ["declared", "sitemap", "edit", "sitemap"]


def test_hreflang_lasts_until_the_pages_know_better(serve, night, tmp_path):
    site = serve(star(4))
    group = {"cs": "/p0", "de": "/p1", "en": "/p2", "fr": "/p3"}
    night.sitemap.write_bytes(
        urlset(site, [(p, links(site.origin, group)) for p in group.values()])
    )
    assert "Add --hreflang" in night(site).warnings[0]
    night(site, hreflang=True)
    assert versions_of(night) == {f"p{n}": "cs de en fr" for n in range(4)}

    site.routes["/p3"] = NOT_FOUND
    assert night(site, hreflang=True).warnings == []
    assert versions_of(night) == {f"p{n}": "cs de en" for n in range(3)}

    site.routes["/p2"] = page(head=links(site.origin, {"sk": "/p2", "cs": "/p0"}, "link"))
    night(site, hreflang=True)
    assert versions_of(night) == {f"p{n}": "cs de sk" for n in range(3)}

    site.routes["/p2"] = page()
    night(site, hreflang=True)
    assert versions_of(night) == {"p0": "cs de", "p1": "cs de"}

    (tmp_path / "state.db").unlink()
    assert night(site, hreflang=True).outcome == "unchanged"
