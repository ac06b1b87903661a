"""The one rule that tells a host from a path in what people type."""

import re

FILE_TYPES = (
    "[spx]?html?|php|aspx?|js[pf]|cfm|cgi|action|pdf|xml|rss|atom|txt|gz|bak|[ct]sv|ods|docx?"
    "|xlsx?|pptx?|json|css|js|jpe?g|png|gif|svg|webp|avif|ico"
    "|(?:zip|new)$"  # also top-level domains, so they end a file only where nothing follows
)
# Left as text: `re` compiles it when it is first needed.
_HOST = (
    rf"(?i)(?:localhost|\d{{1,3}}(?:\.\d{{1,3}}){{3}}|\[[\da-f:]+\]|(?:[\w-]{{1,63}}\.){{1,20}}"
    rf"(?!(?:{FILE_TYPES})\b)(?:xn--[\w-]+|[^\W\d_]{{2,}}))(?::\d+)?(?:[/?#]|$)"
)


def starts_with_host(text: str) -> bool:
    """True for `example.com/a` and `localhost:8000`; false for `about.html` and `v1.2/docs`."""
    return re.match(_HOST, text) is not None
