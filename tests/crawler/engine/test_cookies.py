"""Which requests carry cookies, in whole crawls."""

import pytest

from crawler.net.cookies import cookie_header
from tests.support.site import NOT_FOUND, Reply, page, redirect, typed

NAMES = [f"/{name}" for name in ("ash", "birch", "cedar", "elm", "fir", "larch", "oak", "pine")]
TOLD = "without the cookies that the start URL set"


def has(request, cookie):
    return cookie in request.headers.get("Cookie", "").split("; ")


def sets(cookie):
    return {"Set-Cookie": f"{cookie}; Path=/"}


def tree(name, *links, **reply):
    return page(*links, title=f"On the {name[1:]}", text=f"How {name[1:]}wood grows.", **reply)


def test_only_the_users_cookie_goes_from_page_to_page(serve, sitecomb):
    site = serve({name: tree(name, headers=sets(f"seen={name}")) for name in NAMES})
    site.routes["/"] = page(*NAMES, headers=sets("lang=de"))
    site.routes["/robots.txt"] = typed("", "text/plain", **sets("visit=1"))
    assert TOLD not in sitecomb.crawl(site, "--header", "cookie: mine=1").err
    assert sitecomb.listed() == {"/", *NAMES}
    assert {request.headers["Cookie"] for request in site.requests} == {"mine=1"}
    assert max(site.hits.values()) == 1


@pytest.mark.parametrize("workers", [0, 1])
def test_a_chain_of_redirects_keeps_its_own(serve, sitecomb, workers):
    def check(cookie, otherwise):
        return lambda r: tree(r.target) if has(r, cookie) else otherwise

    routes = {
        "/itself": check("a=1", redirect("/itself", 302, **sets("a=1"))),
        "/asp": check("b=1", redirect("/asp?Detect=1", 302, **sets("b=1"))),
        "/round": check("c=1", redirect("/stamp", 302)),
        "/tested": check("d=1", redirect("/test", 302, **sets("d=1"))),
        "/door": redirect("/hall", 302, **sets("e=1")),
        "/never": redirect("/never", 302, **sets("f=1")),
        "/barred": redirect("/private", 302, **sets("g=1")),
    }
    site = serve({"/": page(*routes), **routes})
    site.routes |= {
        "/robots.txt": typed("User-agent: *\nDisallow: /private", "text/plain"),
        "/stamp": redirect("/round", 302, **sets("c=1")),
        "/test": lambda r: redirect("/tested" if has(r, "d=1") else "/no-cookies", 302),
        "/hall": redirect("/inside", 302),
        "/inside": check("e=1", Reply(status=403)),
    }
    sitecomb.crawl(site, "--workers", workers)
    assert sitecomb.listed() == {"/", "/itself", "/asp", "/round", "/tested", "/inside"}
    assert not {"/asp?Detect=1", "/no-cookies", "/private"} & set(site.hits)


GATES = {
    "401": lambda _: Reply(status=401),
    "redirect": lambda request: redirect(f"/password?next={request.target}", 302),
    "page": lambda request: page(title="Opening soon", text=f"Log in to see {request.target}"),
}


@pytest.mark.parametrize("gate", GATES)
def test_a_gate_gets_the_start_urls_cookies_night_after_night(serve, sitecomb, gate):
    pages = {name: tree(name, headers={"ETag": '"1"', **sets("seen=1")}) for name in NAMES}
    pages["/"] = page(*NAMES)
    site = serve(
        {"/?preview=word": redirect("/", 302, **sets("pass=biscuit")), "/robots.txt": NOT_FOUND},
        lambda r: pages.get(r.target, NOT_FOUND) if has(r, "pass=biscuit") else GATES[gate](r),
    )
    for workers in (1, 0):
        site.forget()
        assert TOLD in sitecomb.crawl(f"{site.url}?preview=word", "--workers", workers).err
        assert sitecomb.listed() == set(pages)
        assert not any(has(request, "seen=1") for request in site.requests)
    assert any(request.status == 304 for request in site.requests)
    assert b"biscuit" not in sitecomb.state.read_bytes()


def test_a_gate_is_seen_from_a_start_page_with_one_link(serve, sitecomb):
    pages = {f"/{n}": page(f"/{n + 1}", title=f"Step {n}") for n in range(3)} | {"/": page("/0")}
    start = page("/0", head="<link rel=canonical href=/>", headers=sets("pass=1"))
    site = serve(
        {"/?key=word": start},
        lambda r: pages.get(r.target, NOT_FOUND) if has(r, "pass=1") else GATES["page"](r),
    )
    assert TOLD in sitecomb.crawl(f"{site.url}?key=word").err
    assert sitecomb.listed() == set(pages)


def test_the_start_urls_cookies_go_only_to_pages_that_are_refused(serve, sitecomb):
    def members(otherwise):
        return lambda r: tree(r.target) if has(r, "pass=1") else otherwise

    site = serve(
        {
            "/": page("/open", headers=sets("pass=1")),
            "/open": tree("/open", "/denied", "/sent-off", "/shut", "/about"),
            "/denied": members(Reply(status=403)),
            "/sent-off": members(redirect("/login", 302)),
            "/shut": Reply(status=403),
            "/about": members(redirect("/en/about", 302)),
            "/en/about": tree("/about"),
        }
    )
    assert sitecomb.crawl(site).err.count(TOLD) == 1
    assert sitecomb.listed() == {"/", "/open", "/denied", "/sent-off", "/en/about"}
    assert {r.target for r in site.requests if has(r, "pass=1")} == {
        "/denied",
        "/sent-off",
        "/shut",
    }


@pytest.mark.parametrize(("replaces", "sent"), [(False, "a=mine; b; c=3"), (True, "b; a=1; c=3")])
def test_the_users_cookie_gives_way_only_when_all_are_kept(replaces, sent):
    assert cookie_header("a=mine;b;", {"a": "1", "c": "3"}, replaces_given=replaces) == sent
