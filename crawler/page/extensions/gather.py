"""The one way in for the extractor."""

from crawler.extras.extensions import ExtensionFacts
from crawler.page.extensions.alternates import read_alternates
from crawler.page.extensions.articles import read_article
from crawler.page.extensions.images import read_images
from crawler.page.extensions.metadata import Metadata
from crawler.page.extensions.videos import read_videos
from crawler.page.parsed import ParsedPage
from crawler.settings.extensions import Extensions

_NOTHING = ExtensionFacts()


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
