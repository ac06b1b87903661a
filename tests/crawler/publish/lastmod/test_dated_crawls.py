import time
from datetime import datetime
from email.utils import formatdate

import pytest

from tests.support.site import Reply, page

ESSAY = "A paragraph that is long enough to be what the page is really about. " * 8


def article(text=ESSAY, night=0, main="main", head="", **reply):
    related = "".join(f'<li><a href="/?r={night}#{n}">Story {night}{n}</a></li>' for n in range(5))
    html = (
        f'<title>Essay</title>{head}<script src="/app.{night}.js" nonce="{night}"></script>'
        f'<nav><a href="/">Menu {night}</a></nav><{main}><h1>Essay</h1><p>{text}</p>'
        f'<input type=hidden value="{night}"><ul>{related}</ul></{main}><footer>{night}</footer>'
    )
    return Reply(html.replace(f"?r={night}", ""), **reply)


def modified(day):
    return f'<script type="application/ld+json">{{"dateModified": "{day}"}}</script>'


def stamp(seconds):
    return {"Last-Modified": formatdate(seconds, usegmt=True)}


def days_from_now(lastmod):
    return round((datetime.fromisoformat(lastmod).timestamp() - time.time()) / 86_400)


def linked(routes):
    return {"/": page(*routes), **routes}


def test_first_dates_are_credible_or_left_out(serve, sitecomb):
    routes = {
        "/declared": article(head=modified("2021-03-04T05:06:07Z"), headers=stamp(1.7e9)),
        "/header": article(headers=stamp(1.6e9)),
        "/future": article(head=modified("2999-01-01"), headers=stamp(time.time() + 9e4)),
        "/dynamic": lambda _: article(headers=stamp(time.time())),
        **{f"/deployed{n}": article(headers=stamp(1.7e9 + n)) for n in range(4)},
    }
    sitecomb.crawl(serve(linked(routes)))
    dates = {path: day[:19] for path, day in sitecomb.dates().items() if day}
    assert dates == {"/declared": "2021-03-04T05:06:07", "/header": "2020-09-13T12:26:40"}


@pytest.mark.parametrize("main", ["main", "div"])
def test_only_a_change_of_content_moves_a_date(serve, sitecomb, main):
    def night(number, edited="", day="2021-01-01"):
        deploy = {"night": number, "main": main, "headers": stamp(1.7e9 + number * 1e5)}
        return {
            "/same": article(head=modified(f"202{number}-02-02"), **deploy),
            "/edited": article(ESSAY + edited, **deploy),
            "/dated": article(ESSAY + edited, head=modified(day), **deploy),
        }

    sitecomb.crawl(site := serve(linked(night(1))))
    site.routes = linked(night(2, "More.", "2023-01-01") | {"/new": article()})
    sitecomb.crawl(site, days_later=3)
    dates = sitecomb.dates()
    assert (dates["/same"][:10], dates["/dated"][:10]) == ("2021-02-02", "2023-01-01")
    assert (days_from_now(dates["/edited"]), days_from_now(dates["/new"])) == (3, 3)
    changes = sitecomb("diff", "--state", "state.db", "--json").json
    assert [change["url"] for change in changes["added"]] == [f"{site.url}new"]
    assert {f"{site.url}dated", f"{site.url}edited"} <= {c["url"] for c in changes["changed"]}

    sitecomb.state.unlink()
    sitecomb.crawl(site, days_later=4)
    assert sitecomb.dates() == dates


def test_selectors_say_what_counts_and_changing_them_moves_nothing(serve, sitecomb):
    site = serve({"/": article(f"{ESSAY}<b id=stock>5 left</b>")})
    sitecomb.crawl(site)
    sitecomb.crawl(site, "--ignore-selector", "#stock")
    site.routes["/"] = article(f"{ESSAY}<b id=stock>4 left</b>")
    sitecomb.crawl(site, "--ignore-selector", "#stock")
    assert sitecomb.dates() == {"/": None}


def test_304s_reuse_facts_and_links_yet_rules_and_new_headers_take_effect(serve, sitecomb):
    tag = {"ETag": '"1"'}
    routes = {f"/{name}": page(title=name, headers=tag) for name in ("b", "c", "d", "e", "f")}
    site = serve(routes | {"/": page("/hub"), "/hub": page(*routes, headers=tag)})
    site.routes["/f"] = page(headers=tag | stamp(1.6e9))
    sitecomb.crawl(site)
    site.forget()
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /b"
    site.routes["/d"] = page(title="d", headers=tag | {"X-Robots-Tag": "noindex"})
    assert sitecomb.crawl(site, "--exclude", "/c", "--json").json["not_modified"] == 4
    assert sitecomb.listed() == {"/", "/hub", "/d", "/e", "/f"}
    (asked,) = (request.headers for request in site.requests if request.target == "/f")
    assert asked["If-Modified-Since"] == stamp(1.6e9)["Last-Modified"]
    sitecomb.crawl(site, "--exclude", "/c", days_later=7)
    assert "/d" not in sitecomb.listed()
