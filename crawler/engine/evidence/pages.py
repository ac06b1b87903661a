"""The listed pages of a crawl, as the passes over the whole site read them."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from crawler.model import Facts, Seed, Verdict
from crawler.page.content.text import PageText, unpack_text
from crawler.page.sameness import Boilerplate, blocks_of
from crawler.page.soft404 import is_shell_text
from crawler.store.database import Store, unpack
from crawler.store.frontier import decode_facts
from crawler.urls.twins import twin_key

LISTED = f"""visits v CROSS JOIN responses r USING (id) CROSS JOIN urls u USING (id)
    WHERE verdict = '{Verdict.LISTED}' AND answered AND json_extract(facts, '$.body_hash')"""
_SAMPLE = 60


class ListedPage(NamedTuple):
    id: int
    url: str
    seed: int
    digest: int
    facts: Facts


class ListedPages:
    """Reads a page's text only when it is asked for, and holds none but a small sample."""

    def __init__(self, store: Store) -> None:
        self.store = store
        store.sql.create_function("twin_key", 1, twin_key, deterministic=True)

    def where(self, condition: str, *parameters: object) -> Iterator[ListedPage]:
        query = f"SELECT id, url, seed, digest, facts FROM {LISTED} AND {condition}"
        for url_id, url, seed, digest, facts in self.store.sql.execute(query, parameters):
            yield ListedPage(url_id, url, seed, digest, decode_facts(facts))

    def text(self, url_id: int, digest: int) -> PageText | None:
        query = "SELECT packed FROM texts WHERE id = ? AND digest = ?"
        packed = self.store.value(query, url_id, digest)
        return unpack_text(packed) if packed else None

    def is_shell(self, page: ListedPage, text: PageText) -> bool:
        """Whether it shows nothing beside the template, as when scripts bring the content."""
        if page.facts.rendering:
            return False
        own = " ".join(self.boilerplate.own(blocks_of(text)))
        return page.facts.is_app_shell or is_shell_text(own)

    def lead_to_the_same(self, first: ListedPage, second: ListedPage) -> bool:
        """Whether their links agree, but for queries and links to the two themselves."""
        query = "SELECT links FROM responses WHERE id = ?"
        a, b = (set(unpack(self.store.value(query, page.id))) for page in (first, second))
        own = {twin_key(first.url), twin_key(second.url)}
        return self._keys(a - b) - own == self._keys(b - a) - own

    def _keys(self, ids: set[int]) -> set[str]:
        query = "SELECT twin_key(url) FROM urls WHERE id = ?"
        return {self.store.value(query, url_id) for url_id in ids}

    @cached_property
    def boilerplate(self) -> Boilerplate:
        """From the start page, and pages that are chosen alike every night."""
        sample: dict[str, list[str]] = {}
        digests = set()
        order = f"""id IN (SELECT id FROM visits WHERE verdict = '{Verdict.LISTED}' AND answered
                    ORDER BY seed < {Seed.START:d}, id * 2654435761 % 4294967296 LIMIT ?)
                    ORDER BY seed < {Seed.START:d}, length(url), url"""
        for page in self.where(order, _SAMPLE):
            key = twin_key(page.url)
            is_new = key not in sample and page.digest not in digests
            if is_new and (text := self.text(page.id, page.digest)):
                sample[key] = blocks_of(text)
                digests.add(page.digest)
        return Boilerplate(sample.items())
