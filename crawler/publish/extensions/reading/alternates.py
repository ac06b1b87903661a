"""The language versions that a page names, in its head and in Link headers."""

from crawler.page.headers import parse_links
from crawler.page.markup import Attributes, head_links, leads_to_page, relations
from crawler.page.parsed import ParsedPage
from sitemap_writer.escaping import clean_text

_MAX_ALTERNATES = 1_000
_MAX_CODE = 40


def read_alternates(page: ParsedPage) -> tuple[tuple[str, str], ...]:
    """Sorted, so that pages which agree give equal results. Codes are not judged here."""
    found = {
        (_code(parameters), page.resolver.resolve(page.url, address))
        for value in page.response.headers.getall("Link", ())
        for address, parameters in parse_links(value)
        if _is_version(parameters)
    }
    if page.tree and (nodes := page.tree.css("link[hreflang][href]")[:_MAX_ALTERNATES]):
        found.update(
            (_code(link), page.resolve(link["href"] or ""))
            for link in head_links(page.tree, page.html, nodes)
            if _is_version(link) and link["href"]
        )
    return tuple(sorted(pair for pair in found if pair[1]))


def _is_version(link: Attributes) -> bool:
    # With `media` it is a mobile twin, and with an XML type a feed.
    is_alternate = "alternate" in relations(link) and "hreflang" in link
    return is_alternate and "media" not in link and leads_to_page(link)


def _code(link: Attributes) -> str:
    return clean_text(link["hreflang"] or "").lower()[:_MAX_CODE]
