"""The one way in for the extractor."""

from dataclasses import dataclass

import msgspec

from crawler.model import Facts
from crawler.page.parsed import ParsedPage
from crawler.publish.extensions.facts import ExtensionFacts
from crawler.publish.extensions.reading.alternates import read_alternates
from crawler.publish.extensions.reading.articles import read_article
from crawler.publish.extensions.reading.images import read_images
from crawler.publish.extensions.reading.metadata import Metadata
from crawler.publish.extensions.reading.videos import read_videos
from crawler.settings.extensions import Extensions

_NOTHING = ExtensionFacts()


@dataclass(frozen=True)
class ExtensionGatherer:
    """Reads the facts of the extensions that are switched on, in the worker."""

    wanted: Extensions

    def __call__(
        self, page: ParsedPage, facts: Facts, links: tuple[str, ...], nofollow: tuple[str, ...]
    ) -> None:
        facts.extensions = msgspec.to_builtins(gather_extensions(page, self.wanted))


def gather_extensions(page: ParsedPage, wanted: Extensions) -> ExtensionFacts | None:
    alternates = read_alternates(page) if wanted.hreflang else ()
    if page.tree is None:
        return ExtensionFacts(alternates) if alternates else None
    metadata = Metadata(page, page.tree)
    facts = ExtensionFacts(
        alternates,
        metadata.language if alternates else "",
        read_images(page, page.tree) if wanted.images else (),
        read_videos(page, metadata) if wanted.videos else (),
        read_article(metadata) if wanted.news else None,
    )
    return None if facts == _NOTHING else facts
