"""The text and images of pages."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import filterfalse, groupby
from math import inf
from operator import itemgetter
from statistics import median_low

from crawler.audit.check import AUDIT, NOTE, WARNING, AuditedSite, CheckGroup, Hit
from crawler.audit.checks.assets import IMAGES
from crawler.audit.checks.parameters import told_of
from crawler.audit.kinds import FEWEST_OF_A_KIND, kinds_of
from crawler.audit.similar import near_duplicates
from crawler.audit.tables import queries
from crawler.audit.tabulate import Topic
from crawler.model import Rule, Verdict
from crawler.urls.twins import is_default_document

group = CheckGroup("Content")


@group.site(
    "thin-page",
    NOTE,
    "Thin page",
    why="It has fewer than --min-words words, and under a third of what pages of its kind have.",
    fix="Add to it, merge it with another page, or mark it noindex.",
    needs=AUDIT,
)
def thin_page(site: AuditedSite) -> Iterator[Hit]:
    kind_of = kinds_of(site).by_id
    query = f"SELECT id, words {queries.FROM_CONTENT} AND words < ? ORDER BY id"
    lengths: defaultdict[int, list[int]] = defaultdict(list)
    for page_id, words in site.store.sql.execute(query, (inf,)):
        lengths[kind_of[page_id]].append(words)
    usual = {k: median_low(own) for k, own in lengths.items() if len(own) >= FEWEST_OF_A_KIND}
    for page_id, words in site.store.sql.execute(query, (site.settings.min_words,)):
        typical, detail = usual.get(kind_of[page_id]), f"{words} word{'s' * (words != 1)}"
        if typical is None or not words:
            yield Hit(page_id, detail, [page_id])
        elif words * 3 < typical:
            yield Hit(page_id, f"{detail}; pages of its kind have about {typical:,}", [page_id])


@group.site(
    "duplicate-page",
    WARNING,
    "Duplicate pages",
    why="Their main text is the same (without --audit, all their bytes), so engines show only one.",
    fix="Choose one address. Redirect the others to it, or name it as their canonical.",
)
def duplicate_page(site: AuditedSite) -> Iterator[Hit]:
    for _, sharing in queries.sharing(site.store, "text_hash"):
        if len(sources := list(filterfalse(told_of(site, "duplicate-page"), sharing))) > 1:
            yield Hit(sources[0], f"{len(sources):,} pages have the same content", sources)
    copies = site.store.sql.execute(
        """SELECT target, id, url FROM visits CROSS JOIN urls USING (id)
           WHERE verdict = ? AND rule = ? ORDER BY target, id""",
        (Verdict.DUPLICATE, Rule.NONE),
    )
    # Every web server also shows a folder's page under the name of its file.
    needless = (row for row in copies if not is_default_document(row[2]))
    for kept, rows in groupby(needless, itemgetter(0)):
        ids = [kept, *(row[1] for row in rows)]
        yield Hit(kept, f"{len(ids):,} addresses show this page, and only this one is listed", ids)


@group.site(
    "near-duplicate-page",
    NOTE,
    "Nearly duplicate pages",
    why="They share at least --duplicate-similarity of their main text, and compete in search.",
    fix="Merge them, name one as the canonical, or write what sets each apart.",
    needs=AUDIT,
)
def near_duplicate_page(site: AuditedSite) -> Iterator[Hit]:
    at_least = site.settings.duplicate_similarity / 100
    sketches = site.store.sql.execute(  # of exact duplicates, only the first
        f"""SELECT id, sketch FROM audit_sketches
            WHERE id IN (SELECT min(id) {queries.FROM_CONTENT} GROUP BY text_hash) ORDER BY id"""
    )
    is_told_of = told_of(site, "near-duplicate-page")
    own = (row for row in sketches if not is_told_of(row[0]))
    for leader, others in near_duplicates(own, at_least).items():
        lowest = min(share for _, share in others)
        detail = f"{len(others) + 1:,} pages share about {lowest:.0%} of this one's text or more"
        yield Hit(leader, detail, [leader, *(page_id for page_id, _ in others)])


@group.site(
    "alt-missing",
    WARNING,
    "Image without alt text",
    why="Screen readers and image search cannot tell what it shows.",
    fix='Describe it in an alt attribute, or write alt="" if it is only decoration.',
    needs=AUDIT,
    tests=IMAGES,
)
def alt_missing(site: AuditedSite) -> Iterator[Hit]:
    for url, sources in queries.groups(site.store, Topic.NO_ALT):
        yield Hit(url, "No alt attribute", sources)
