"""What a URL's panel shows beyond its row of the table, for the report and the app alike."""

import json
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from crawler.audit.pixels import description_width, title_width
from crawler.audit.tables.pages import Page
from crawler.audit.tables.writer import highest_id
from crawler.audit.tabulate import Topic
from crawler.model import VERDICT_LABELS, Verdict
from crawler.publish.history import latest_date
from crawler.settings.audit import Audit
from crawler.store.database import Store, unpack
from crawler.timeline.causes import field_noun
from crawler.timeline.fields import Field, Value

_LATEST_EVENTS = 20
_LONGEST_TEXT = 200


def facts(store: Store, page: Page, settings: Audit) -> dict[str, object]:
    """What is empty is left out."""
    _, dated_by, edit = latest_date(store, page.id) if page.lastmod else (None, None, None)
    known = {
        "seed": page.seed and page.seed.name.lower(),
        "lastmod": page.lastmod,
        "dated_by": dated_by,
        "edit": edit and json.loads(edit),
        "meta_robots": page.meta_robots,
        "x_robots_tag": page.x_robots_tag,
        "canonical": page.canonical,
        "outlinks": page.outlinks + page.external_outlinks,
        "says": page.details,
        "title_cut": cut(page.title, title_width, settings.max_title_pixels),
        "description_cut": cut(
            page.description or "", description_width, settings.max_description_pixels
        ),
        "bots": page.account.bots,
    }
    return {name: fact for name, fact in known.items() if fact}


def cut(text: str, width_of: Callable[[str], int], room: int) -> tuple[int, int, int] | None:
    """If a search result lacks the room: how many characters it shows, the width, and `room`."""
    if (width := width_of(text)) <= room:
        return None
    left = room - width_of(" …")
    shown = bisect_right(range(1, len(text)), left, key=lambda count: width_of(text[:count]))
    space = text.rfind(" ", shown // 2, shown + 1)  # none in Chinese, or in one long word
    return shown if space < 0 else space, width, room


def timelines(store: Store, ids: Sequence[int]) -> dict[int, dict[str, object]]:
    """For each of these URLs that has changed: the latest changes, and how many there are."""
    rows = store.sql.execute(
        """SELECT id, at, field, old, new FROM timeline
           WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id, crawl DESC, field""",
        (str(list(ids)),),
    )
    events = defaultdict(list)
    for url_id, at, field, *values in rows:
        events[url_id].append((at, field_noun(field), *(_worded(field, each) for each in values)))
    return {
        url_id: {"timeline": found[:_LATEST_EVENTS], "events": len(found)}
        for url_id, found in events.items()
    }


def _worded(field: str, value: Value) -> Value:
    if not isinstance(value, str):
        return value
    return VERDICT_LABELS[Verdict(value)] if field == Field.VERDICT else tidy(value)


def pointers(store: Store, to: int | None = None) -> Iterator[tuple[int, int, str]]:
    """What leads to one URL, or to any, but by no link: the target, the source, and its verdict.

    A page whose canonical decided nothing counts as canonicalised too.
    """
    ruled_to = array("I", [0]) * (highest_id(store) + 1)
    wanted = "= ?" if to else "IS NOT ?"
    query = f"SELECT target, id, verdict FROM visits WHERE target {wanted} AND target != id"
    for target, source, verdict in store.sql.execute(query, (to,)):
        ruled_to[source] = target
        yield target, source, verdict
    query = f"""SELECT id, sources FROM audit_groups JOIN urls ON key = subject
                WHERE topic = ? AND id {wanted}"""
    for target, sources in store.sql.execute(query, (Topic.CANONICAL, to)):
        others = (source for source in unpack(sources) if ruled_to[source] != target)
        yield from ((target, source, Verdict.CANONICALISED) for source in others)


def tidy(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
