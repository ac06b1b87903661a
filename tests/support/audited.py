"""Pages that pass every check unless told otherwise, and reading an audit back."""

import random
from collections import defaultdict

from crawler.audit.analysis import ensure_audit
from crawler.audit.tables.findings import findings
from crawler.audit.tables.pages import url_of
from crawler.store.database import open_store
from tests.support.site import Reply

VIEWPORT = '<meta name="viewport" content="width=device-width">'
SECURITY_HEADERS = {
    "Strict-Transport-Security": "max-age=31536000",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "frame-ancestors 'self'",
}


def prose(seed, words=220):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("abcdefghijklmnop", k=6)) for _ in range(words))


def sound(name, *links, head="", body="", title=None, about=None, h1=None, text=None, **reply):
    """`title`, `about` and `h1` are whole elements."""
    if title is None:
        title = f"<title>{name}: a title of just the right length</title>"
    if about is None:
        about = describe(f"{name}: {prose(name, 12)}")
    heading = f"<h1>{name}</h1>" if h1 is None else h1
    anchors = "".join(f'<a href="{link}">to {link}</a>' for link in links)
    reply.setdefault("headers", dict(SECURITY_HEADERS))
    return Reply(
        f'<!doctype html><html lang="en"><head><meta charset="utf-8">{VIEWPORT}{title}{about}'
        f"{head}</head>"
        f"<body><nav>{anchors}</nav><main>{heading}<p>{prose(name) if text is None else text}</p>"
        f"</main><footer>{body}</footer></body></html>",
        **reply,
    )


def describe(text):
    return f'<meta name="description" content="{text}">'


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def versions(**urls):
    return "".join(f'<link rel="alternate" hreflang="{c}" href="{u}">' for c, u in urls.items())


def sitemap_of(*paths):
    entries = "".join(f"<url><loc>{{origin}}{path}</loc></url>" for path in paths)
    xml = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
    return Reply(xml, headers={"Content-Type": "application/xml"})


def found(state, origin):
    """For each check with findings, each subject with its sources; URLs are cut to their path."""
    result = defaultdict(dict)
    with open_store(state) as store:
        ensure_audit(store)
        for finding in findings(store):
            sources = {url_of(store, each).removeprefix(origin) for each in finding.source_ids}
            result[finding.check_id][finding.subject.removeprefix(origin)] = sources
    # `sound` cannot know a page's address, so it writes no canonical.
    result.pop("canonical-missing", None)
    return dict(result)
