"""The links that are empty, vague or nofollow, grouped across the site."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import groupby

from crawler.audit.facts.link_text import phrase
from crawler.audit.facts.model import Anchors
from crawler.audit.tables import queries
from crawler.store.database import Store


class Oddity(StrEnum):
    """Topics of audit_groups. A subject is what the links share, a tab and their target's id."""

    EMPTY = "empty_link"  # they share their look
    VAGUE = "vague_link"  # their phrase
    NOFOLLOW = "nofollow_link"  # nothing more


def odd_links(anchors: Anchors, targets: Sequence[int]) -> Iterator[tuple[Oddity, str, int]]:
    """Of one page: each link's oddity, what it may share with others, and its number."""
    for number, look in anchors.empty.items():
        yield Oddity.EMPTY, look, number
    if anchors.vague:
        texts = anchors.texts.split("\0")
        for number in anchors.vague:
            yield Oddity.VAGUE, phrase(texts[number]), number
    if barred := {n for n, rel in anchors.rels.items() if "nofollow" in rel.split()}:
        followed = {targets[at] for n, at in enumerate(anchors.positions) if n not in barred}
        for number in barred:
            is_meant = not {"ugc", "sponsored"}.isdisjoint(anchors.rels[number].split())
            if not is_meant and targets[anchors.positions[number]] not in followed:
                yield Oddity.NOFOLLOW, "", number


def odd_link_subjects(
    page_id: int, anchors: Anchors, targets: Sequence[int]
) -> Iterator[tuple[str, str]]:
    for oddity, shared, number in odd_links(anchors, targets):
        if (target := targets[anchors.positions[number]]) != page_id:
            yield oddity, f"{shared}\t{target}"


def odd_link_groups(
    store: Store, oddity: Oddity
) -> Iterator[tuple[str, Iterator[tuple[int, Sequence[int]]]]]:
    """Each thing that such links share, with each of their targets and its linking pages."""
    rows = ((subject.partition("\t"), ids) for subject, ids in queries.groups(store, oddity))
    for shared, run in groupby(rows, lambda row: row[0][0]):
        yield shared, ((int(parts[2]), ids) for parts, ids in run)
