"""The listing rules, through the real command."""

import subprocess
import sys

import pytest

from tests.support.shared import ROOT, SHARED, needs_shared
from tests.support.site import DROP, Reply, page, redirect, star, typed

NOINDEX = '<meta name="robots" content="noindex">'


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


def test_every_url_gets_its_verdict_and_evidence(serve, sitecomb):
    other = serve()
    routes = {
        "/ok": page("/deep"),
        "/paper.pdf": typed("%PDF", "application/pdf"),
        "/private": page(),
        "/not-google": page("/behind-not-google"),
        "/moved": redirect("/target"),
        "/refresh": page(headers={"Refresh": "3; url=/target"}),
        "/broken": Reply(status=500),
        "/silent": DROP,
        "/logo": typed("GIF89a", "image/gif"),
        "/untyped": Reply("<!doctype html><title>x</title>", headers={"Content-Type": None}),
        "/hidden": page("/behind-hidden", head=NOINDEX),
        "/expired": page(headers={"X-Robots-Tag": "unavailable_after: 2001-01-01"}),
        "/copy": page(head=canonical("/ok")),
        "/torn": page(head=canonical("/ok"), headers={"Link": "</target>; rel=canonical"}),
        "/dir/": page(title="Dir"),
        "/dir/index.php": page(title="Dir"),
        "/closed": page("/behind-closed", head='<meta name="robots" content="nofollow">'),
        "/says-missing": Reply("<title>Page not found</title>Sorry."),
    }
    twin = "https://127.0.0.1:{port}/twin"
    site = serve(routes)
    links = [*routes, "/missing", "/x?add-to-cart=1", other.url, twin.format(port=site.server_port)]
    for path in ("/deep", "/target", "/behind-hidden", "/behind-not-google", "/twin"):
        site.routes[path] = page(title=path)
    site.routes["/"] = page(*links, "/" + "long" * 600)
    site.routes["/robots.txt"] = (
        "User-agent: *\nDisallow: /private\n\nUser-agent: Googlebot\nDisallow: /not-google\n"
    )
    summary = sitecomb.crawl(site, "--retries", "0", "--json").json

    assert sitecomb.listed() == {
        *("/", "/ok", "/deep", "/paper.pdf", "/target", "/untyped", "/behind-hidden", "/torn"),
        *("/dir/", "/closed", "/behind-not-google", "/twin"),
    }
    assert summary["left_out"] == {
        "external": 2,
        "blocked_by_robots": 2,
        "redirected": 2,
        "client_error": 1,
        "server_error": 1,
        "no_response": 1,
        "not_a_page": 1,
        "noindex": 2,
        "canonicalised": 1,
        "duplicate": 1,
        "excluded": 3,
        "soft_404": 1,
    }
    assert not other.hits
    assert not {"/private", "/x?add-to-cart=1", "/behind-closed"} & site.hits.keys()
    assert {target for target, count in site.hits.items() if count > 1} <= {"/silent"}
    assert "line 2: Disallow: /private" in sitecomb.why("/private")["evidence"]
    assert sitecomb.why("/copy")["target"] == f"{site.origin}/ok"
    assert sitecomb.why("/behind-closed")["rule"] == "nofollow"
    assert sitecomb.why("/deep#x")["path"] == [site.url, f"{site.url}ok", f"{site.url}deep"]
    assert NOINDEX in sitecomb("why", f"{site.url}hidden", "--state", "state.db").out
    assert "never linked" in (said := sitecomb("why", "/nowhere", "--state", "state.db").out)
    assert f"--seed {site.url}nowhere" in said


def test_the_url_that_is_listed_is_the_one_that_was_checked(serve, sitecomb):
    site = serve(
        {
            "/": page("/%c5%be", "/%C5%BE", "/~ann", "/a[1]", "/a%5B1%5D"),
            "/%c5%be": page(head=canonical("/ž")),
            "/~ann": redirect("/%7Eann"),
            "/%7Eann": page(),
            "/a[1]": page(),
        }
    )
    sitecomb.crawl(site)
    assert sitecomb.listed() == {"/", "/%c5%be", "/%7Eann", "/a%5B1%5D"}


def test_endless_redirects_end(serve, sitecomb):
    def onward(request):
        number = request.target.removeprefix("/hop")
        return redirect(f"/hop{int(number) + 1}") if number.isdigit() else Reply(status=404)

    sitecomb.crawl(serve({"/": page("/hop0")}, fallback=onward))
    assert sitecomb.listed() == {"/"}
    assert sitecomb.why("/hop21")["rule"] == "redirect_limit"


def test_the_users_patterns_decide_what_is_listed_and_fetched(serve, sitecomb):
    site = serve(
        {
            "/": page("/hub", "/blog/a?ref=1", "/blog/drafts/x", "/blog/struck", "/blog/f.pdf"),
            "/hub": page("/blog/b"),
            "/blog/struck": page("/blog/c"),
            "/blog/f.pdf": typed("%PDF", "application/pdf"),
            "/blog/a": '<a rel=nofollow href="/blog/d">d</a>',
            **{f"/blog/{name}": page() for name in "bcd"},
        }
    )
    review = f"\ufeff# reviewed\r\n\r\n{site.origin}/blog/struck \r\n"
    (sitecomb.folder / "review.txt").write_bytes(review.encode())
    sitecomb.crawl(
        *(site, "--include", "/blog/", "--exclude", "*/drafts/", "--exclude-from", "review.txt"),
        *("--types", "html", "--strip-param", "ref", "--follow-nofollow"),
    )
    assert sitecomb.listed() == {"/blog/a", "/blog/b", "/blog/c", "/blog/d"}
    assert "/blog/drafts/x" not in site.hits


def test_a_spreadsheet_of_exclusions_names_exactly_its_pages(serve, sitecomb):
    site = serve(star(12))
    (sitecomb.folder / "out.csv").write_text(f"Address;Note\n{site.origin}/p1;thin\n")
    sitecomb.crawl(site, "--exclude-from", "out.csv")
    assert set(site.routes) - sitecomb.listed() == {"/p1"}


SHORTCUT = {
    "/": page("/slow", "/fast", "/moved"),
    "/slow": page("/x", delay=0.4),
    "/fast": page("/faster", "/near"),
    "/faster": page("/x"),
    "/moved": Reply(status=301, headers={"Location": "/near"}, delay=0.2),
    "/near": page("/near/1"),
    "/near/1": page("/near/2"),
    "/near/2": page(),
    "/x": page("/y"),
    "/y": page(),
}


def test_max_depth_goes_by_the_shortest_way_however_slow(serve, sitecomb):
    sitecomb.crawl(site := serve(SHORTCUT), "--max-depth", "2")
    assert sitecomb.listed() == {"/", "/slow", "/fast", "/faster", "/x", "/near", "/near/1"}
    assert "/y" not in site.hits


def test_depths_are_the_shortest_without_a_limit_too(serve, sitecomb):
    sitecomb.crawl(site := serve(SHORTCUT))
    found = sitecomb.why("/y")
    assert (found["depth"], found["path"][1]) == (3, f"{site.url}slow")
    assert sitecomb.why("/near/2")["depth"] == 3


def test_max_urls_takes_the_nearest_whatever_answers_first(serve, sitecomb):
    routes = {"/": page("/b", "/a"), "/a": page("/a1", "/a2", delay=0.3), "/b": page("/b1", "/b2")}
    site = serve(routes | {path: page() for path in ("/a1", "/a2", "/b1", "/b2")})
    sitecomb.crawl(site, "--max-urls", "5")
    assert sitecomb.listed() == {"/", "/a", "/b", "/a1", "/a2"}


@pytest.mark.parametrize(
    ("routes", "cause", "fix"),
    [
        ({"/": Reply(status=401)}, "HTTP 401", "--auth"),
        ({"/": Reply(status=403)}, "HTTP 403", "firewall"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "line 2: Disallow: /", "--robots"),
        ({"/robots.txt": Reply(status=503)}, "robots.txt answers HTTP 503", "200 or 404"),
        ({"/": page(headers={"X-Robots-Tag": "noindex"})}, "noindex", "--ignore-noindex-header"),
        ({"/": redirect("/en"), "/en": page(head=NOINDEX)}, "noindex", "Remove the tag"),
        ({"/": page(head=canonical("https://live.example/"))}, "another host", "--public-url"),
        ({"/": redirect("https://new.example/")}, "another site", "Crawl https://new.example"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_empty_result_names_its_cause_and_fix(serve, sitecomb, routes, cause, fix):
    result = sitecomb.crawl(serve(routes), "--retries", "0", "--json", code=1)
    assert cause in result.err
    assert fix in result.err
    assert result.json["outcome"] == "failed"
    assert list(sitecomb.out.iterdir()) == []


@needs_shared
def test_the_shared_cases_pass():
    command = f"env -u PYTHONDONTWRITEBYTECODE PYTHONPATH='{ROOT}' '{sys.executable}' -m crawler"
    runner = [sys.executable, "-B", SHARED / "testbed/run_cases.py", "--command", command]
    run = subprocess.run(runner, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout


def test_a_canonical_that_redirects_back_to_its_page_is_void(serve, sitecomb):
    site = serve(
        {
            "/": page("/a/", "/copy"),
            "/a/": page(head=canonical("/a")),
            "/a": redirect("/a/"),
            "/copy": page(head=canonical("/old")),
            "/old": redirect("/"),
        }
    )
    warning = f"1, such as {site.origin}/a/: its canonical, {site.origin}/a, redirects back to it."
    assert warning in sitecomb.crawl(site).err
    assert sitecomb.listed() == {"/", "/a/"}
