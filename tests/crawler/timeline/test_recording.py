import json
import sqlite3
import time
from contextlib import closing

import pytest

from tests.support.nightly_job import NightlyJob
from tests.support.site import Reply, page, star, typed

NOINDEX = '<meta name="robots" content="noindex">'


@pytest.fixture
def night(tmp_path, monkeypatch, capsys):
    return NightlyJob(tmp_path, monkeypatch, capsys)


def fields(night, *flags):
    found = night.json("diff", *flags)["fields"]
    return {(f"/{f['url'].split('/', 3)[3]}", f["field"]): (f["old"], f["new"]) for f in found}


def stored(night):
    with closing(sqlite3.connect(night.state)) as sql:
        return sql.execute("SELECT field, old, new FROM v_timeline").fetchall()


def product(word, kind="Product"):
    head = (
        f'<meta name="description" content="{word}"><link rel=alternate hreflang={word} href=/>'
        f'<script type="application/ld+json">{{"@type": "{kind}"}}</script>'
    )
    return Reply(f"<title>Same</title>{head}<h1>{word}</h1><b>{word}</b><i>other</i>")


def test_every_view_has_the_old_and_new_values(serve, night):
    site = serve(star(30))
    night(site)
    assert fields(night) == {}
    site.routes["/p0"] = page(title="Nový \x1b[2J")
    site.routes["/p1"] = page(title="Page /p1", headers={"X-Robots-Tag": "NOINDEX,follow"})
    site.routes["/p2"] = page(title="Page /p2", head='<link rel="canonical" href="/">')
    site.routes["/robots.txt"] = typed("User-agent: *\r\nDisallow: /p4", "text/plain")
    del site.routes["/p3"]
    night(site)
    expected = {
        ("/p0", "title"): ("Page /p0", "Nový \x1b[2J"),
        ("/p1", "robots"): (None, "X-Robots-Tag: noindex, follow"),
        ("/p1", "verdict"): ("listed", "noindex"),
        ("/p2", "canonical"): (None, site.url),
        ("/p2", "verdict"): ("listed", "canonicalised"),
        ("/p3", "status"): (200, 404),
        ("/p3", "verdict"): ("listed", "client_error"),
        ("/p4", "verdict"): ("listed", "blocked_by_robots"),
        ("/robots.txt", "robots_txt"): (None, "User-agent: *\nDisallow: /p4"),
    }
    assert fields(night) == expected
    text = night.command("diff")
    assert "+ Disallow: /p4" in text and "status: 200 -> 404" in text and "\x1b" not in text
    assert "+ Disallow: /p4" in night.command("why", "/robots.txt")
    rows = night.command("export", "timeline", "--format", "jsonl", "--field", "status")
    assert json.loads(rows)["new"] == 404

    site.routes["/p0"] = page(title="Third")
    night(site, days=5)
    night(site)
    assert fields(night) == {} and len(stored(night)) == len(expected) + 1
    assert [each["new"] for each in night.json("why", "/p0")["timeline"]][1:] == ["Third"]
    assert fields(night, "--since", "3d") == {("/p0", "title"): ("Nový \x1b[2J", "Third")}
    day = time.strftime("%Y-%m-%d", time.gmtime(time.time() - 6 * 86_400))
    assert fields(night, "--since", day) == expected | {("/p0", "title"): ("Page /p0", "Third")}
    assert len(night.json("diff", "--since", day)["removed"]) == 4
    assert "2026-01-31" in night.command("diff", "--since", "31.1.", code=2)

    night(site, timeline_days=3)
    assert [field for field, *_ in stored(night)] == ["title"]


def test_the_audit_adds_fields_and_switching_it_changes_none(serve, night):
    site = serve({"/": product("cs")})
    for settings in ({}, {"extract": ["x=i"]}, {}, {"audit": True}, {"extract": ["x=b"]}):
        night(site, **settings)
    assert stored(night) == []
    site.routes["/"] = product("ru", "https://schema.org/Article")
    night(site, extract=["x=b"])
    assert {field: values for (_, field), values in fields(night).items()} == {
        **dict.fromkeys(["description", "h1", "extracted:x"], ("cs", "ru")),
        "hreflang": (f"cs {site.url}", f"ru {site.url}"),
        "structured_data": ("Product", "Article"),
    }


@pytest.mark.parametrize(
    "trial",
    [{"list": True}, {"max_urls": 3, "force": True}, {"exclude": ["/p1"], "dry_run": True}],
)
def test_a_spot_check_changes_nothing(serve, night, trial):
    site = serve(star(15) | {"/p1": page("/behind"), "/behind": page()})
    for settings in ({}, trial, {}):
        night(site, **settings)
        assert stored(night) == []


def test_a_dry_run_shows_a_change_and_leaves_it_for_the_next_run(serve, night):
    site = serve(star(2))
    night(site)
    site.routes["/p0"] = page(title="New")
    for is_dry in (True, False):
        night(site, dry_run=is_dry)
        assert fields(night) == {("/p0", "title"): ("Page /p0", "New")}
    assert len(stored(night)) == 1


def test_a_night_of_errors_costs_no_page_its_title(serve, night):
    site = serve(star(3))
    night(site)
    healthy = dict(site.routes)
    site.routes |= {f"/p{n}": page(title="Oops", status=500) for n in range(3)}
    assert night(site).outcome == "held_back"
    site.routes = healthy
    night(site)
    assert fields(night) == {}
    assert set(stored(night)) == {("status", 200, 500), ("status", 500, 200)}
