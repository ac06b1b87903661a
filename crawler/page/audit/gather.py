"""The one way in for the extractor."""

import msgspec

from crawler.extras.audit import Details, PageFacts
from crawler.page.audit.anchors import read_anchors
from crawler.page.audit.columns import extract_columns
from crawler.page.audit.elements import ElementReader, header_alternates
from crawler.page.audit.wording import read_wording
from crawler.page.content.main import Content
from crawler.page.parsed import ParsedPage
from crawler.settings.audit import Gathering

_encode = msgspec.msgpack.Encoder().encode


class PageAudit:
    """Reads the whole tree now, and the main content once that has been cut out of it."""

    def __init__(
        self, page: ParsedPage, links: tuple[str, ...], nofollow: tuple[str, ...], wanted: Gathering
    ) -> None:
        facts = self._facts = PageFacts(Details(hreflang=header_alternates(page)))
        if page.tree is None:
            return
        other_links = ElementReader(page, facts).read(page.tree)
        read_anchors(page, page.tree, other_links, links + nofollow, facts)
        if wanted.extract:
            facts.details.extracted = extract_columns(page.tree, wanted.extract)

    def pack(self, content: Content | None) -> bytes:
        facts = self._facts
        if content is not None:
            facts.words, facts.text_hash, facts.sketch = read_wording(content.text)
        return _encode(facts)
