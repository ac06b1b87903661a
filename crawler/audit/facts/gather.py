"""The one way in for the extractor."""

from dataclasses import dataclass, replace

import msgspec

from crawler.audit.catalogue import FACT_READERS, MARKUP_TESTS
from crawler.audit.facts.anchors import read_anchors
from crawler.audit.facts.columns import extract_columns, has_expression
from crawler.audit.facts.elements import ElementReader, Elements, header_alternates
from crawler.audit.facts.model import Details, PageFacts
from crawler.audit.facts.wording import read_wording
from crawler.audit.structured.reading import read_structured_data
from crawler.engine.workers.crashes import describe_crash
from crawler.model import Facts
from crawler.page.extract import Packer
from crawler.page.parsed import ParsedPage
from crawler.settings.audit import AuditFactOptions

_encode = msgspec.msgpack.Encoder().encode


@dataclass(frozen=True)
class AuditGatherer:
    """Reads the audit's facts in the worker. It changes neither the tree nor the page's record."""

    wanted: AuditFactOptions
    skips_expressions: bool = False

    def __call__(
        self, page: ParsedPage, facts: Facts, links: tuple[str, ...], nofollow: tuple[str, ...]
    ) -> Packer:
        return PageAudit(page, links, nofollow, self).pack

    def without_expressions(self) -> "AuditGatherer":
        return replace(self, skips_expressions=has_expression(self.wanted.extract))


class PageAudit:
    """Reads the whole tree now, and the main content once that has been cut out of it."""

    def __init__(
        self,
        page: ParsedPage,
        links: tuple[str, ...],
        nofollow: tuple[str, ...],
        gatherer: AuditGatherer,
    ) -> None:
        self._facts = PageFacts(Details())
        try:
            self._read(page, links + nofollow, gatherer)
        except Exception as error:  # the audit must never cost a page its place in the sitemap
            self._facts.details.crash = describe_crash(error)

    def _read(self, page: ParsedPage, links: tuple[str, ...], gatherer: AuditGatherer) -> None:
        facts = self._facts
        facts.details.hreflang = header_alternates(page)
        if page.tree is None:
            return
        elements = Elements(page.tree)
        other_links = ElementReader(page, facts).read(elements)
        read_anchors(page, page.tree, elements["a"], other_links, links, facts)
        if columns := gatherer.wanted.extract:
            facts.details.extracted = extract_columns(
                page.tree, page.html, columns, skip_expressions=gatherer.skips_expressions
            )
        read_structured_data(page, elements, facts.details)
        for field, read in FACT_READERS.items():
            setattr(facts.details, field, read(page, elements))
        for name, test in MARKUP_TESTS.items():
            if (detail := test(page, elements)) is not None:
                facts.details.faults[name] = detail

    def pack(self, main_text: str | None) -> bytes:
        facts = self._facts
        try:
            if main_text is not None:
                facts.words, facts.text_hash, facts.sketch = read_wording(main_text)
            return _encode(facts)
        except Exception as error:
            return _encode(PageFacts(Details(crash=describe_crash(error))))
