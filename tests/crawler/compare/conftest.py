"""A live shop, and its relaunch on a staging server."""

import random
from types import SimpleNamespace

import pytest

import crawler
from tests.support.command import Sitecomb
from tests.support.site import Reply, Site, redirect

MARKUP = "=1+1 <img src=x onerror=alert(1)>"


def prose(seed, words=60):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("abcdefghij", k=6)) for _ in range(words))


def shop(live, template, headers=None):
    """Canonicals, hreflang and the link to /about name the live site, as on most staging copies."""

    def html(path, *links, title=None, head="", text=None, h1=None, language="cs", kind="Product"):
        anchors = "".join(f'<a href="{link}">link</a>' for link in links)
        return Reply(
            f'<meta charset="utf-8"><title>{title or "Title " + path}</title>{head}'
            f'<link rel="canonical" href="{live}{path}">'
            f'<link rel="alternate" hreflang="{language}" href="{live}{path}">'
            f'<script type="application/ld+json">{{"@type": "{kind}"}}</script>'
            f'<nav>{prose(template)}<a href="{live}/about">About</a>{anchors}</nav>'
            f"<main><h1>{h1 or 'Heading'}</h1><p>{text or prose(path[-4:])}</p></main>",
            headers=headers or {},
        )

    return html


KEPT = ["/same", "/edited", "/rewritten", "/gone", "/hidden", "/moved", "/dead-end", "/down"]


def live_routes(live):
    html = shop(live, "old")
    paths = [*KEPT, "/dropped", "/blog/caf%C3%A9", "/about"]
    return {"/": html("/", *paths), **{path: html(path) for path in paths}}


def staging_routes(live):
    html = shop(live, "new", {"X-Robots-Tag": "noindex"})
    described = '<meta name="description" content="Now described">'
    return {
        "/": html("/", *KEPT, "/news/caf%C3%A9", "/new"),
        "/same": html("/same", "/about"),
        "/about": html("/about"),
        "/new": html("/new"),
        "/news/caf%C3%A9": html("/news/caf%C3%A9", title="Title /blog/caf%C3%A9"),
        "/edited": html(
            "/edited",
            title=MARKUP.replace("<", "&lt;"),
            head=described,
            h1="Another",
            language="sk",
            kind="Article",
            text=f"{prose('ited')} {prose('more', 20)}",
        ),
        "/rewritten": html("/rewritten", text=prose("other")),
        "/hidden": html("/hidden", head='<meta name="robots" content="noindex">'),
        "/moved": redirect("/new"),
        "/dead-end": redirect("/gone"),
        "/down": Reply(status=500),
    }


@pytest.fixture(scope="session")
def relaunch(tmp_path_factory):
    command, live, staging = Sitecomb(tmp_path_factory.mktemp("relaunch")), Site(), Site()
    live.routes, staging.routes = live_routes(live.origin), staging_routes(live.origin)
    old = command.folder / "live.db"
    try:
        crawler.crawl(live.url, state=old, out=command.out, audit=True, dry_run=True)
        command.crawl(staging, "--audit", "--retries", "0", code=1)  # nothing can be listed
    finally:
        live.close()
        staging.close()
    return SimpleNamespace(
        command=command, old=old, live=live.origin, staging=staging.origin, markup=MARKUP
    )
