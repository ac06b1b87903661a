"""A page that answered 200, as the optional gatherers see it."""

from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from crawler.page.response import Response
from crawler.urls.links import LinkResolver


@dataclass(frozen=True, slots=True)
class ParsedPage:
    url: str
    response: Response
    resolver: LinkResolver
    base: str
    tree: LexborHTMLParser | None = None  # None unless it is HTML; not to be changed
    html: bytes = b""
    encoding: str = "utf-8"

    def resolve(self, href: str) -> str:
        """The clean public URL; empty unless it is a valid http or https one."""
        return self.resolver.resolve(self.base, href, self.encoding)
