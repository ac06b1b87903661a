import sqlite3
import time
from contextlib import closing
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
    assert sitecomb.listed() == {"/", "/hub", "/e", "/f"}
    (asked,) = (request.headers for request in site.requests if request.target == "/f")
    assert asked["If-Modified-Since"] == stamp(1.6e9)["Last-Modified"]
    site.routes["/d"] = page(title="d", headers=tag)
    sitecomb.crawl(site, "--exclude", "/c", days_later=1)
    assert "/d" in sitecomb.listed()


def shop(night=0, prices=None, **reply):
    def product(n):
        html = (
            f"<title>Kolo {'ABCDEFGH'[n]}</title><a href=/>Domů</a><h1>Kolo {'ABCDEFGH'[n]}</h1>"
            f"<div>{(prices or {}).get(n, 1200 + n)} Kč</div><p>{ESSAY[n:]}</p>"
            f"<div>Zobrazeno: {n + night}</div>"
        )
        return Reply(html, **reply)

    return linked({f"/p{n}": product(n) for n in range(8)})


def dated(sitecomb):
    return {path: days_from_now(day) for path, day in sitecomb.dates().items() if day}


def stored_texts(sitecomb):
    with closing(sqlite3.connect(sitecomb.state)) as sql:
        return sql.execute("SELECT count(*) FROM texts").fetchone()[0]


def test_the_template_is_named_and_remembered_and_why_shows_the_edit(serve, sitecomb):
    sitecomb.crawl(site := serve(shop()))
    site.routes = shop(1, {2: 990})
    assert "1 block changed on 8 pages" in sitecomb.crawl(site, days_later=1).out
    said = sitecomb("why", "/p2", "--state", "state.db").out
    assert "the run that saw the page change" in said
    assert "- 1202 Kč" in said
    assert "+ 990 Kč" in said

    # One counter alone would be an edit, had the night before not shown what it is.
    site.routes["/p5"] = shop(7)["/p5"]
    template = sitecomb.crawl(site, "--json", days_later=2).json["template"]
    assert template == {"blocks": 1, "pages": 1, "examples": ["Zobrazeno: 12"]}
    assert dated(sitecomb) == {"/p2": 1}
    why = sitecomb.why("/p2")
    assert why["lastmod_source"] == "edit"
    assert why["last_edit"] == [{"old": "1202 Kč", "new": "990 Kč"}]
    assert stored_texts(sitecomb) == 10  # with the old text of /p2, for a rollback


def test_a_vanished_page_keeps_its_text_as_long_as_its_history(serve, sitecomb):
    sitecomb.crawl(site := serve(shop()))
    for path in ("/p1", "/p2", "/p3"):
        del site.routes[path]
    sitecomb.crawl(site, days_later=1)
    site.routes |= {"/p1": shop()["/p1"], "/p2": shop(0, {2: 990})["/p2"]}
    sitecomb.crawl(site, days_later=30)
    assert dated(sitecomb) == {"/p2": 30}
    assert stored_texts(sitecomb) == 10  # with the old text of /p2, for a rollback
    sitecomb.crawl(site, days_later=100)
    assert stored_texts(sitecomb) == 9


def test_the_same_body_again_still_brings_its_new_headers(serve, sitecomb):
    sitecomb.crawl(site := serve(shop(headers={"ETag": '"1"'})))
    site.routes = shop(headers={"ETag": '"2"'})
    site.routes["/p0"] = shop(headers={"X-Robots-Tag": "noindex"})["/p0"]
    assert sitecomb.crawl(site, "--json").json["not_modified"] == 0
    assert sitecomb.listed() == set(site.routes) - {"/p0"}
    assert sitecomb.crawl(site, "--json").json["not_modified"] == 7
    assert dated(sitecomb) == {}


def test_a_wrong_clock_leaves_no_date_in_the_future_or_far_past(serve, sitecomb):
    sitecomb.crawl(site := serve(shop()))
    site.routes = shop(0, {2: 990}) | {"/p3": Reply(status=403)}
    sitecomb.crawl(site, days_later=400)
    sitecomb.crawl(site, days_later=2)
    assert dated(sitecomb) == {"/p2": 2}
    assert "/p3" in sitecomb.listed()
    sitecomb.crawl(site, days_later=10)
    assert "/p3" not in sitecomb.listed()

    site.routes["/p4"] = shop(0, {4: 990})["/p4"]
    assert "The clock is behind" in sitecomb.crawl(site, days_later=-4000).err
    assert dated(sitecomb) == {"/p2": 2, "/p4": 10}


def test_one_builds_stamp_is_no_date(serve, sitecomb):
    routes = {f"/{n}": article(head=modified(f"2024-01-01T10:0{n}:00Z")) for n in range(6)}
    sitecomb.crawl(serve(linked(routes | {"/own": article(head=modified("2021-01-01"))})))
    assert set(dated(sitecomb)) == {"/own"}
