"""The one way in for the extractor."""

from crawler.extras.extensions import ExtensionFacts
from crawler.page.parsed import ParsedPage
from crawler.settings.extensions import Extensions


def gather_extensions(page: ParsedPage, wanted: Extensions) -> ExtensionFacts | None:
    raise NotImplementedError
