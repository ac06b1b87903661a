"""--omit leaves pages out of the sitemap, and changes nothing else in a crawl."""

import pytest

from crawler.engine.resume import changed_settings
from crawler.store.fingerprints import setting_hash
from tests.support.site import page, star


def test_omitted_pages_still_lead_on_and_pass_the_guard(serve, sitecomb):
    lists = [f"/c/{n}" for n in range(12)]
    site = serve(
        {
            "/": page(*lists, "/a", "/a/", "/a?x", "/c/gone"),
            **{path: page(f"/p{path}", title=path) for path in lists},
            **{f"/p{path}": page(title=f"Goods in {path}") for path in lists},
            **dict.fromkeys(["/a", "/a/"], page(title="Twins")),
            "/a?x": page(title="Another"),
        }
    )
    sitecomb.crawl(site)
    before = sitecomb.listed()
    assert "/a" in before

    summary = sitecomb.crawl(site, "--omit", "/c/", "--omit", f"{site.url}a", "--json").json

    assert (summary["outcome"], summary["excluded_by_rule"]) == ("published", {"omitted": 13})
    assert summary["alerts"] == []
    assert sitecomb.listed() == before - {"/a", *lists}
    assert sitecomb.why("/c/1")["evidence"] == "struck off by --omit /c/"


def test_a_page_that_is_put_back_is_not_dated_as_new(serve, sitecomb):
    site = serve(star(3))
    sitecomb.crawl(site, "--omit", "/p0")
    site.routes = star(4)
    sitecomb.crawl(site, "--omit", "/p0", "--omit", "/p1")
    sitecomb.crawl(site, "--omit", "/p1")
    assert {path for path, day in sitecomb.dates().items() if day} - {"/"} == {"/p3"}
    assert "/p0" in sitecomb.listed()


@pytest.mark.parametrize(("patterns", "changed"), [([], []), (["/c/"], ["omit"])])
def test_a_release_without_it_omitted_nothing(patterns, changed):
    assert changed_settings({"url": "1"}, {"url": "1", "omit": setting_hash(patterns)}) == changed
