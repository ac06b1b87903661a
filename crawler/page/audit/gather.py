"""The one way in for the extractor."""

from crawler.page.content.main import Content
from crawler.page.parsed import ParsedPage
from crawler.settings.audit import Gathering


class PageAudit:
    """Reads the whole tree now, and the main content once that has been cut out of it."""

    def __init__(
        self, page: ParsedPage, links: tuple[str, ...], nofollow: tuple[str, ...], wanted: Gathering
    ) -> None:
        raise NotImplementedError

    def pack(self, content: Content | None) -> bytes:
        raise NotImplementedError
