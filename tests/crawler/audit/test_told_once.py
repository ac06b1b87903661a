"""A shop whose templates have faults, and the gates that stand on its findings."""

import gzip
import shutil
import zipfile

import msgspec
import pytest
from multidict import CIMultiDict

import crawler
from crawler.audit.catalogue import MARKUP_TESTS
from crawler.audit.facts.gather import AuditGatherer
from crawler.audit.facts.model import PageFacts
from crawler.model import Job
from crawler.page.extract import ExtractOptions, Extractor
from crawler.page.response import Response
from crawler.settings.audit import AuditFactOptions
from crawler.urls.site import Site as Scope
from tests.support.audited import VIEWPORT, canonical, describe, found, prose, sound
from tests.support.shared import ROOT
from tests.support.site import Reply, Site

TEAS = [f"/tovar/chay-{n}" for n in range(21)]
NEWS = [f"/novosti/{n}" for n in range(21)]
FILTERS = ["/katalog/filter/kitay/", "/katalog/filter/indiya/"]
FACETS = {*FILTERS, f"{FILTERS[0]}?PAGEN_1=2"}


def listing(entries, *links, title="Чай"):
    teasers = "".join(f'<a href="{TEAS[n]}">{TEAS[n]}</a> {prose(n, 20)}' for n in entries)
    about = describe(prose(title, 12))
    return sound("Чай", "/", *links, title=f"<title>{title}</title>", about=about, text=teasers)


def shop(teas=TEAS[1:], news=NEWS):
    cart, sort = '<a href="/korzina/" rel="nofollow">0</a>', '<a href="?s=1" rel="nofollow">1</a>'
    return {
        "/": sound("home", "/katalog/", *teas, *news, body=cart + sort),
        "/katalog/": listing([1, 2, 3, 4], "?PAGEN_1=2", *FILTERS),
        "/katalog/?PAGEN_1=2": listing([5, 6, 7], title="Чай и всё для чаепития, страница 2"),
        FILTERS[0]: listing([1, 3, 5], "?PAGEN_1=2"),
        f"{FILTERS[0]}?PAGEN_1=2": listing([7]),
        FILTERS[1]: listing([2, 4, 6]),
        **{path: sound(path, "/", head=describe("Чайная лавка")) for path in teas},
        **{path: sound(path, "/", head=canonical(f"https://old.test{path}")) for path in news},
    }


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    site, folder = Site(shop()), tmp_path_factory.mktemp("once")

    def crawl(name, **options):
        return crawler.crawl(site.url, state=folder / name, out=folder, dry_run=True, **options)

    try:
        result = crawl("first.db", fail_on="hreflang-invalid")
        yield site, crawl, result, found(folder / "first.db", site.origin)
    finally:
        site.close()


def test_a_templates_fault_is_one_finding_although_each_page_has_its_own_values(audited):
    assert audited[3]["description-multiple"] == {"/tovar/*": set(TEAS[1:])}
    assert audited[3]["canonical-off-site"] == {"/novosti/*": set(NEWS)}


def test_only_one_check_tells_of_open_facets_and_none_of_a_lists_heading_or_a_cart(audited):
    findings = dict(audited[3])
    assert findings.pop("facet-indexable") == {"/katalog/filter/*": FACETS}
    assert FACETS.isdisjoint(p for hits in findings.values() for on in hits.values() for p in on)
    assert "/katalog/" in findings["title-short"]
    assert findings.keys().isdisjoint({"h1-duplicate", "nofollow-only"})


def test_no_other_check_of_the_catalogue_fires(audited):
    assert sorted(audited[3]) == [
        "canonical-off-site",
        "description-multiple",
        "facet-indexable",
        "title-short",
    ]


def test_pages_that_google_left_out_for_one_reason_are_one_finding(audited, sitecomb):
    site, _, first, _ = audited
    shutil.copy(first.state, sitecomb.state)
    with zipfile.ZipFile(export := sitecomb.folder / "Coverage.zip", "w") as file:
        rows = "".join(f"{site.origin}{path},2026-01-01\n" for path in TEAS)
        file.writestr("Table.csv", f"URL,Last crawled\n{rows}")
        file.writestr("Metadata.csv", "Property,Value\nSitemap,All known pages\nIssue,Soft 404\n")
    sitecomb("import", export, "--state", sitecomb.state)
    assert found(sitecomb.state, site.origin)["not-indexed"] == {"/tovar/*": set(TEAS[1:])}


def test_a_page_with_no_links_or_images_has_not_passed_their_checks(serve, tmp_path):
    site = serve({"/": sound("home")})
    audit = crawler.crawl(site.url, state=tmp_path / "state.db", out=tmp_path, audit=True).audit
    idle = {"alt-missing", "missing-fragment", "url-tracking", "facet-indexable", "deep-page"}
    assert idle.isdisjoint(audit.passed)


def test_a_gate_on_a_check_that_had_nothing_to_test_warns(audited):
    warning = "--fail-on: hreflang-invalid was not checked: no listed page has hreflang."
    assert (audited[2].exit_code, warning in audited[2].warnings) == (0, True)


def test_a_baseline_knows_such_a_fault_when_it_grows_or_is_half_mended(audited):
    site, crawl, first, _ = audited
    site.routes = shop(TEAS, NEWS[:3])
    gates = ["description-multiple", "canonical-off-site"]
    baseline = crawl("second.db", fail_on=gates, baseline=first.state).audit.baseline
    assert (baseline.new, baseline.known) == (0, 4)


def test_checks_that_the_baselines_release_lacked_find_nothing_new(serve, tmp_path):
    released = ROOT / "tests/released/d8fef04/audited/state.db.gz"
    (old := tmp_path / "old.db").write_bytes(gzip.decompress(released.read_bytes()))
    site = serve({"/": Reply("<title>Home</title><p>No viewport")})
    options = {"state": tmp_path / "new.db", "out": tmp_path, "dry_run": True}
    result = crawler.crawl(site.url, fail_on="viewport-missing", baseline=old, **options)
    assert (result.exit_code, result.audit.baseline.new) == (0, 0)
    assert any("what is new for viewport-missing" in each for each in result.warnings)


@pytest.mark.parametrize("test", [lambda *_: 1 / 0, lambda *_: "\ud800"])
def test_a_check_that_crashes_does_not_cost_the_page(monkeypatch, test):
    monkeypatch.setitem(MARKUP_TESTS, "faulty", test)
    html, home = f'{VIEWPORT}<title>Tea</title><a href="/a">a</a>', "https://example.com/"
    options = ExtractOptions(gatherers=(AuditGatherer(AuditFactOptions()),))
    response = Response(200, CIMultiDict(), "text/html", "utf-8", html.encode())
    record = Extractor(Scope(home), options)(Job(1, home), response)
    assert (record.failure, record.facts.title, record.links) == (None, "Tea", (f"{home}a",))
    assert "Error" in msgspec.msgpack.decode(record.audit, type=PageFacts).details.crash
