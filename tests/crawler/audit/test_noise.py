"""One fault is one finding, findings are ranked, and an idle check has not passed."""

import pytest

from crawler.audit.analysis import ensure_audit
from crawler.audit.catalogue import CHECKS
from crawler.audit.folding import shared_pattern
from crawler.audit.kinds import descriptions, sort_into_kinds
from crawler.audit.tables.findings import findings
from crawler.store.database import open_store
from tests.support.audited import found, prose, sitemap_of, sound
from tests.support.command import Sitecomb
from tests.support.site import Site

PRODUCTS = [f"/zbozi/boty-{n}" for n in range(22)]
ARTICLES = [f"/clanky/rada-{n}" for n in range(40)]
DISCUSSED = ARTICLES[:20]
ARCHIVE = ["/archiv/", "/archiv/2019/a", "/archiv/2020/b"]
ISLAND = ["/akce", "/akce-leto", "/akce-zima"]
ORPHANS = ["/clanky/ztraceny", "/clanky/zapomenuty", "/clanky/skryty"]


def shop():
    # The products' template has no H1, and neither have most articles of the first half.
    routes = {path: sound(path, "/", h1="", text=prose(path, 45), delay=0.02) for path in PRODUCTS}
    routes |= {p: sound(p, "/", h1="" if n < 21 else None) for n, p in enumerate(ARTICLES)}
    routes |= {path: sound(path, "/") for path in (*ARCHIVE, *ORPHANS)}
    routes |= {path: sound(path, ISLAND[0]) for path in ISLAND}
    routes[PRODUCTS[0]] = sound("bare", "/", h1="", text=prose(0, 5), delay=0.02)
    routes[ARTICLES[-1]] = sound("stub", "/", text=prose(1, 45))
    # Each page of comments has its article's title; two orphans share theirs by accident.
    routes |= {f"{p}/diskuse": sound(p, "/", text=prose(p * 2)) for p in DISCUSSED}
    routes[ORPHANS[1]] = sound(ORPHANS[0], "/", text=prose(2))
    routes["/"] = sound("home", *PRODUCTS, *ARTICLES, *(f"{p}/diskuse" for p in DISCUSSED))
    return routes | {"/sitemap.xml": sitemap_of(*routes)}


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    site, sitecomb = Site(shop()), Sitecomb(tmp_path_factory.mktemp("noise"))
    try:
        flags = "--skip-check", "h1-long", "--slow-page-time", "0.01"
        summary = sitecomb.crawl(site, "--audit", "--json", *flags).json
    finally:
        site.close()
    return sitecomb, summary["audit"], found(sitecomb.state, site.origin)


def test_a_fault_of_a_whole_kind_is_one_finding_and_scattered_ones_stay_apart(audited):
    apart = {path: {path} for path in ARTICLES[:21]}
    assert audited[2]["h1-missing"] == {"/zbozi/*": set(PRODUCTS), **apart}


def test_the_exports_filters_see_the_pages_of_a_folded_finding(audited):
    flags = "--check", "h1-missing", "--include", f"{PRODUCTS[2]}$", "--format", "jsonl"
    row = audited[0]("export", "findings", "--state", "state.db", *flags).json
    assert (row["source"].endswith(PRODUCTS[2]), row["source_count"]) == (True, len(PRODUCTS))


def test_a_slow_server_is_one_finding(audited):
    assert any(pages >= set(PRODUCTS) for pages in audited[2]["slow-page"].values())


def test_titles_that_a_template_repeats_are_one_finding(audited):
    repeats = {*DISCUSSED, *(f"{path}/diskuse" for path in DISCUSSED)}
    assert list(audited[2]["title-duplicate"].values()) == [repeats, set(ORPHANS[:2])]


def test_thin_is_judged_against_pages_of_the_same_kind(audited):
    assert set(audited[2]["thin-page"]) == {PRODUCTS[0], ARTICLES[-1]}


def test_a_section_that_no_link_reaches_is_one_finding(audited):
    apart = {path: {path} for path in ORPHANS}
    assert audited[2]["sitemap-orphan"] == {"/archiv/*": set(ARCHIVE), "/*": set(ISLAND), **apart}


def test_checks_are_ranked_by_severity_and_then_by_pages(audited):
    order = [check["id"] for check in audited[1]["checks"]]
    assert order.index("sitemap-orphan") < order.index("h1-missing") < order.index("thin-page")


def test_each_check_found_something_or_passed_or_was_not_checked(audited):
    audit = audited[1]
    reasons = {each["id"]: each["reason"] for each in audit["not_checked"]}
    with_findings = [check["id"] for check in audit["checks"]]
    assert sorted([*with_findings, *audit["passed"], *reasons]) == sorted(CHECKS)
    assert {"title-missing", "sitemap-stray"} <= set(audit["passed"])
    assert reasons["h1-long"] == "--skip-check names it"
    assert reasons["broken-external-link"] == "it needs --check-external"
    assert {reasons[c.id] for c in CHECKS.values() if c.is_optional} == {"it needs --add-check"}


def test_clicks_outrank_pages(audited, tmp_path):
    sitecomb = Sitecomb(tmp_path)
    sitecomb.state.write_bytes(audited[0].state.read_bytes())
    with open_store(sitecomb.state, write=True) as store:
        store.sql.execute(
            """INSERT INTO search_figures (key, url, clicks)
               SELECT key, key, 70 FROM urls WHERE key LIKE ?""",
            (f"%{ARTICLES[-1]}",),
        )
        store.sql.execute("UPDATE notes SET value = json_set(value, '$.version', '')")
        store.commit()
    with open_store(sitecomb.state) as store:
        tallies = ensure_audit(store).tallies
        assert list(tallies).index("thin-page") < list(tallies).index("h1-missing")
        assert (tallies["thin-page"].clicks, tallies["h1-missing"].clicks) == (70, None)
        assert [each.clicks for each in findings(store, "thin-page")] == [70, None]


def test_a_site_with_no_earlier_sitemap_has_not_passed_its_checks(serve, sitecomb):
    audit = sitecomb.crawl(serve({"/": sound("home")}), "--audit", "--json").json["audit"]
    unchecked = {each["id"] for each in audit["not_checked"]}
    assert {"sitemap-orphan", "sitemap-missing", "sitemap-stray"} <= unchecked


def test_a_baseline_knows_a_templates_fault_on_new_pages_but_not_on_sound_ones(serve, sitecomb):
    def site_of(products, home_h1=None):
        routes = {path: sound(path, h1="") for path in products}
        return routes | {"/": sound("home", *products, h1=home_h1)}

    site = serve(site_of(PRODUCTS[:-1]))
    sitecomb.crawl(site, "--audit")
    gate = "--fail-on", "h1-missing", "--baseline", sitecomb.state, "--dry-run"
    site.routes = site_of(PRODUCTS)
    sitecomb.crawl(site, *gate)
    site.routes = site_of(PRODUCTS, home_h1="")
    sitecomb.crawl(site, *gate, code=4)


@pytest.mark.parametrize(
    ("paths", "pattern"),
    [
        (["/a/b/1", "/a/b/2/"], "/a/b/*"),
        (["/a/b/1", "/a/c/1", "/a/"], "/a/*"),
        (["/a/1", "/ab/1"], "/*"),
        (["/item.php?id=1", "/item.php?id=2"], "/item.php?*"),
    ],
)
def test_a_folded_finding_names_the_innermost_section(paths, pattern):
    origin = "https://example.com"
    assert shared_pattern(origin + path for path in paths) == origin + pattern


def test_kinds_follow_folders_depth_and_structured_data():
    names = "abcde"
    groups = [
        [(f"/{name}/", "Product") for name in names],
        [(f"/o-{name}/", "") for name in names],
        [(f"/blog/{name}", "") for name in names],
        [(f"/shop/{name}/reviews/", "") for name in names],
        [("/one/of/its/own/kind", "")],
    ]
    pages = [descriptions(f"https://example.com{p}", types) for g in groups for p, types in g]
    kinds = iter(sort_into_kinds(pages))
    each = [{next(kinds) for _ in group} for group in groups]
    assert [len(own) for own in each] == [1] * 5
    assert len(set.union(*each)) == 5
    assert each[-1] == {0}
