import gzip

import pytest

import crawler
from crawler.errors import UsageError
from tests.support.shared import ROOT
from tests.support.site import Reply, page, typed

TEXT = "These are the very same words on each of the copies. " * 5


def routes(*more, robots="User-agent: *\nDisallow /x"):
    return {
        "/robots.txt": typed(robots, "text/plain"),
        "/": page(*more, "/broken", "/b", "/a", title="Home"),
        **{path: page("/broken", title="Copy", text=TEXT) for path in ("/a", "/b", "/0")},
    }


@pytest.fixture
def run(tmp_path):
    def crawl(site, name, **options):
        state, out = tmp_path / f"{name}.db", tmp_path / f"out-{name}"
        return crawler.crawl(site.url, state=state, out=out, dry_run=True, **options)

    return crawl


def test_only_new_findings_fail_a_staging_copy(serve, run, sitecomb, tmp_path):
    run(serve(routes()), "live", audit=True)
    before = (baseline := tmp_path / "live.db").read_bytes()
    # A further page with the old broken link, a further copy, and the old fault on another line.
    staging = serve(routes("/0", robots="# Staging\nUser-agent: *\nDisallow /x"))
    checks = ["error", "duplicate-page", "robots-warning"]
    audit = run(staging, "staging", fail_on=checks, baseline=baseline).audit
    assert (audit.failed_on, audit.baseline.new, audit.baseline.findings) == ([], 0, [])
    assert audit.baseline.known >= 3

    staging.routes = routes("/newly-broken")
    result = sitecomb.crawl(staging, "--fail-on", "error", "--baseline", baseline, code=4)
    assert "Against the baseline: 1 new finding" in result.out
    assert f"{staging.origin}/newly-broken" in result.out
    assert baseline.read_bytes() == before


def test_a_state_file_can_be_its_own_baseline(serve, run, tmp_path):
    run(site := serve(routes()), "site", audit=True)
    site.routes["/a"] = Reply(status=410)
    audit = run(site, "site", fail_on="error", baseline=tmp_path / "site.db").audit
    assert [each.subject for each in audit.baseline.findings] == [f"{site.origin}/a"]


def test_a_released_state_stays_as_it_is(serve, run, tmp_path):
    before = gzip.decompress((ROOT / "tests/released/d8fef04/plain/state.db.gz").read_bytes())
    (baseline := tmp_path / "old.db").write_bytes(before)
    result = run(serve(routes()), "new", fail_on="error", baseline=baseline)
    assert result.audit.baseline.new
    assert any("without --audit" in warning for warning in result.warnings)
    assert baseline.read_bytes() == before


@pytest.mark.parametrize(
    ("content", "fail_on", "message"),
    [(None, "error", "no state file at"), ("a,b", "error", "is no state"), ("", "alert", "needs")],
)
def test_a_wrong_baseline_is_refused_first(serve, run, tmp_path, content, fail_on, message):
    if content is not None:
        (tmp_path / "given").write_text(content)
    with pytest.raises(UsageError, match=message):
        run(site := serve(routes()), "site", fail_on=fail_on, baseline=tmp_path / "given")
    assert site.requests == []
