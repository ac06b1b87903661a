"""What the headers of a 304 change in a page's stored facts (RFC 9111, section 3.2)."""

from msgspec.structs import replace

from crawler.model import Facts

LINK_HEADER, REFRESH_HEADER = "Link header", "Refresh header"  # sources of a `Pointer`


def updated_facts(stored: Facts, sent: Facts) -> Facts | None:
    """None if nothing changes. Many servers leave headers out of a 304, so none is ever removed."""
    directives, canonicals = stored.directives, stored.canonicals
    if sent.directives:
        directives = (*sent.directives, *(each for each in directives if each.name))
    if sent.canonicals:
        canonicals = (*sent.canonicals, *(c for c in canonicals if c.source != LINK_HEADER))
    facts = replace(
        stored,
        directives=directives,
        canonicals=canonicals,
        redirect=sent.redirect or stored.redirect,
    )
    if facts == stored:
        return None
    # No full answer has said this, so the next one is asked for and read whatever it holds.
    return replace(facts, etag="", last_modified="", headers_hash=0)
