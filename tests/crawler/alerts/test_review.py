import shlex
import ssl
from datetime import UTC, datetime, timedelta

import pytest
import trustme

import crawler
from tests.support.nightly_job import NightlyJob
from tests.support.site import NOT_FOUND, Reply, page, redirect, typed

NOINDEX = '<meta name="robots" content="noindex">'
POSTS = [f"/blog/{n}" for n in range(6)]
ITEMS = [f"/shop/{n}" for n in range(30)]


def post(path, head="", **more):
    return page(**{"title": path, **more}, head=f'<link rel="canonical" href="{path}">{head}')


def healthy():
    pages = {path: post(path) for path in POSTS} | {path: page(title=path) for path in ITEMS}
    return pages | {"/": page("/blog/", *ITEMS), "/blog/": page(*POSTS, title="Blog")}


def posts(make):
    return {path: make(path) for path in POSTS}


def told(result):
    return [(alert.state, alert.kind, alert.section, alert.count) for alert in result.alerts]


@pytest.fixture
def night(tmp_path, monkeypatch, capsys):
    return NightlyJob(tmp_path, monkeypatch, capsys)


@pytest.fixture
def site(serve, night):
    site = serve(healthy())
    assert night(site).alerts == []
    return site


@pytest.mark.parametrize(
    ("kind", "accident", "cause"),
    [
        ("noindex", posts(lambda path: post(path, NOINDEX)), NOINDEX),
        ("canonicalised", posts(lambda path: post("/", title=path)), "names http"),
        ("broken", posts(lambda path: NOT_FOUND), "HTTP 404"),
        ("broken", posts(lambda path: Reply(status=500)), "HTTP 500"),
        ("unlinked", {"/blog/": NOT_FOUND}, "/blog/ itself: Client Error"),
        ("login", posts(lambda path: Reply(status=401)), "HTTP 401"),
        ("login", posts(lambda path: redirect("/prihlaseni", 302)), "/prihlaseni"),
        ("login", posts(lambda path: redirect(f"/ucet?zpet={path}", 302)), "/ucet"),
        ("redirected", posts(lambda path: redirect("/")), "HTTP 301 to http"),
        ("title_lost", posts(lambda path: post(path, title="", text=path)), "lost their title"),
        ("title_lost", posts(lambda path: post(path, title="Shop", text=path)), '"Shop"'),
        ("canonical_lost", posts(lambda path: page(title=path)), "lost their canonical"),
    ],
)
def test_an_accident_is_told_once_and_again_when_over(site, night, kind, accident, cause):
    site.routes |= accident
    result = night(site)
    assert told(result) == [("new", kind, "/blog/", 6)] and result.exit_code == 0
    [alert] = result.alerts
    assert cause in alert.message and len(alert.urls) == 3
    shown = night.command(*shlex.split(alert.command)[1:-2])
    assert all(site.origin + path in shown for path in POSTS)
    assert told(night(site)) == [("open", kind, "/blog/", 6)]
    site.routes = healthy()
    assert told(night(site)) == [("over", kind, "/blog/", 6)]


def test_a_block_is_told_with_the_rule_that_changed(site, night):
    site.routes["/robots.txt"] = typed("User-agent: *\nDisallow: /blog/", "text/plain")
    result = night(site)
    assert told(result) == [("new", "blocked", "/blog/", 7), ("new", "robots_txt", None, 1)]
    assert "+ Disallow: /blog/" in result.alerts[1].message
    site.routes["/robots.txt"].body += " # a note\r\nSitemap: {origin}/sitemap.xml"
    assert told(night(site)) == [("open", "blocked", "/blog/", 7)]
    del site.routes["/robots.txt"]
    assert [alert.state for alert in night(site).alerts] == ["over", "over"]


def test_a_quiet_run_prints_only_news_and_fails_only_if_asked(site, night, sitecomb):
    site.routes |= posts(lambda path: post(path, NOINDEX))
    out = sitecomb.crawl(site, "--quiet", "--metrics-file", "m.prom", days_later=2).out
    assert out.startswith(f"New alert: 6 pages under /blog/ became noindex: {NOINDEX}\n")
    assert 'kind="noindex"} 1' in (sitecomb.folder / "m.prom").read_text()
    assert sitecomb.crawl(site, "--quiet", days_later=2).out == ""
    result = night(site, fail_on=["alert"])
    assert (result.exit_code, result.audit) == (4, None)


def test_a_held_back_night_tells_and_a_trial_takes_nothing_away(site, night):
    site.routes |= {path: page(title=path, head=NOINDEX) for path in ITEMS}
    assert told(night(site, dry_run=True)) == [("new", "noindex", "/shop/", 30)]
    result = night(site)
    assert (result.outcome, told(result)) == ("held_back", [("new", "noindex", "/shop/", 30)])
    assert told(night(site, list=True)) == [("open", "noindex", "/shop/", 30)]
    assert told(night(site, force=True)) == [("open", "noindex", "/shop/", 30)]
    [alert] = night(site, days=31).alerts
    assert alert.state == "over" and "counts as intended" in alert.message
    assert night(site).alerts == []


def test_pages_behind_noindex_and_nofollow_share_that_cause(site, night):
    tag = '<meta name="robots" content="none">'
    site.routes["/blog/"] = page(*POSTS, head=tag)
    result = night(site)
    assert told(result) == [("new", "noindex", "/blog/", 7)]
    assert result.alerts[0].message.endswith(f"linked only from pages that did: {tag}")


def test_a_wrong_canonical_that_is_taken_away_is_not_lost(site, night):
    site.routes |= {path: post("/", title=path) for path in ITEMS}
    assert night(site).outcome == "held_back"
    site.routes = healthy()
    assert told(night(site)) == [("over", "canonicalised", "/shop/", 30)]


def test_pages_that_left_the_site_meanwhile_keep_no_alert_open(site, night):
    site.routes |= posts(lambda path: post(path, NOINDEX))
    night(site)
    site.routes = healthy() | {"/blog/": page(*POSTS[:4], title="Blog")}
    assert told(night(site)) == [("over", "noindex", "/blog/", 6)]


def test_the_start_page_counts_alone(site, night):
    site.routes["/"] = page("/blog/", *ITEMS, head=NOINDEX)
    assert told(night(site)) == [("new", "start_page", "/", 1)]


def test_a_run_with_nothing_to_list_tells_why(site, night, sitecomb):
    site.routes["/robots.txt"] = typed("User-agent: *\nDisallow: /", "text/plain")
    out = sitecomb.crawl(site, "--quiet", code=1, days_later=2).out
    assert "New alert: 38 pages (30 under /shop/, 7 under /blog/) became blocked" in out


def test_alerts_can_be_tuned_and_silenced(site, night):
    site.routes |= posts(lambda path: post(path, NOINDEX))
    for settings in ({"alert_min_pages": 7}, {"alert_share": 60}, {"silence_alert": ["/blog/"]}):
        assert night(site, dry_run=True, **settings).alerts == []
    assert len(night(site, silence_alert=["broken", "noindex:/shop/"]).alerts) == 1
    assert night(site, silence_alert=["noindex:/blog/"]).alerts == []
    with pytest.raises(crawler.UsageError, match="Did you mean 'noindex'"):
        night(site, silence_alert=["noindx"])


def test_turnover_and_moves_say_nothing_but_addresses_that_break_do(serve, night):
    def offers(week, folder="offers"):
        pages = {f"/{folder}/{week}/{n}": page(title=f"Offer {week}-{n}") for n in range(12)}
        return healthy() | pages | {"/": page("/blog/", *ITEMS, *pages)}

    site = serve(offers(1))
    night(site)
    site.routes = offers(2)
    assert night(site, force=True).alerts == []
    moves = {f"/offers/2/{n}": redirect(f"/sale/2/{n}") for n in range(12)}
    site.routes = offers(2, "sale") | moves
    assert night(site, force=True).alerts == []
    site.routes = {path.replace("/sale/2/", "/sale/"): each for path, each in site.routes.items()}
    site.routes["/"] = page("/blog/", *ITEMS, *(f"/sale/{n}" for n in range(12)))
    assert told(night(site, force=True)) == [("new", "broken", "/sale/2/", 12)]


def test_replaced_pages_say_nothing_during_their_grace_period_or_after(site, night):
    fresh = [f"/blog/new-{n}" for n in range(12)]
    for paths in (fresh, [f"{path}-b" for path in fresh]):
        site.routes |= {path: post(path) for path in paths}
        site.routes["/blog/"] = page(*POSTS, *paths, title="Blog")
        assert night(site).alerts == []
    assert [night(site, days=days, max_shrink=50).alerts for days in (1, 7)] == [[], []]


def test_old_turnover_excuses_no_broken_pagination(serve, night):
    site = serve(healthy())
    night(site)
    fresh = [f"/shop/new-{n}" for n in range(15)]
    site.routes |= {path: page(title=path) for path in fresh}
    site.routes["/"] = page("/blog/", *ITEMS[:15], *fresh)
    assert night(site, force=True).alerts == []
    site.routes["/"] = page("/blog/", *fresh)
    assert told(night(site)) == [("new", "unlinked", "/shop/", 15)]


def test_only_new_errors_of_the_audit_are_told(site, night):
    site.routes["/shop/0"] = page("/old-mistake")
    assert night(site, audit=True).alerts == []
    site.routes["/shop/1"] = page("/new-mistake")
    [alert] = night(site, audit=True).alerts
    assert (alert.section, alert.urls) == ("broken-link", [f"{site.origin}/new-mistake"])
    assert told(night(site)) == [("open", "audit", "broken-link", 1)]
    site.routes["/shop/1"] = page()
    assert told(night(site, audit=True)) == [("over", "audit", "broken-link", 1)]


def test_a_certificate_is_told_of_before_it_expires(serve, night):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.cert_pem.write_to_path(ca_file := night.folder / "ca.pem")
    site, states = serve({"/": page()}, tls=context), []
    for days in (40, 10, 10, 90):
        until = datetime.now(UTC) + timedelta(days)
        authority.issue_cert("127.0.0.1", not_after=until).configure_cert(context)
        states.append([(each.kind, each.state) for each in night(site, ca_file=ca_file).alerts])
    assert states == [[], *([("certificate", state)] for state in ("new", "open", "over"))]
