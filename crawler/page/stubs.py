"""Small HTML files that are no pages: proofs of ownership, and redirects by script."""

import re

from selectolax.lexbor import LexborHTMLParser

MAX_BYTES = 8_000
_LITTLE_TEXT = 200
_OWNERSHIP_NAME = (
    r"(?i)/(?:google[0-9a-f]{16}|yandex_[0-9a-f]{16}|seznam-wmt-\w+|pinterest-[0-9a-f]{5,}"
    r"|baidu_verify_[\w-]+|naver[0-9a-f]{32}|(?:bing|livesearch)siteauth|verifyforzoho"
    r"|(?:wmail_|mailru-verification|mailru-domain|zen_)(?=[a-z]*\d)\w{16,})(?:\.\w{3,4})?$"
)
_OWNERSHIP_TEXT = r"(?i)(?:[\w.-]+-)?(?:verification|verify|mailru-domain) ?[:=] ?[\w.-]{8,}"
_SETS_ADDRESS = (
    r"""(?:(?:window|document|top|self)\.)*location(?:(?:\.href)?\s*=|\.(?:replace|assign)\s*\()"""
    r"""\s*(["'`])([^"'`$]+)\1(?:\s*\+\s*(?:\w+\.)?location\.(?:hash|search))*\s*\)?\s*;?"""
)
_COMMENTS = r"(?m)^\s*//.*|<!--|(?://\s*)?-->|/\*(?s:.*?)\*/"


def is_ownership_file(url: str, text: str) -> bool:
    """By its name, or because all that it says is a token. `text` is the whole page's."""
    path = url.partition("?")[0]
    if len(text) > _LITTLE_TEXT:
        return False
    is_own_name = len(text) >= 20 and text.isalnum() and path.endswith(f"/{text}.html")
    return is_own_name or bool(
        re.search(_OWNERSHIP_NAME, path) or re.fullmatch(_OWNERSHIP_TEXT, text)
    )


def script_redirect(tree: LexborHTMLParser, html: bytes) -> str:
    """The address, as written, if setting it is all that the page's only script does."""
    if len(html) > MAX_BYTES or b"location" not in html:
        return ""
    scripts = tree.tags("script")
    if len(scripts) != 1 or "src" in scripts[0].attributes:
        return ""
    code = scripts[0].text()
    found = re.fullmatch(_SETS_ADDRESS, re.sub(_COMMENTS, "", code).strip())
    shown = tree.body.text(strip=True).replace(code.strip(), "") if tree.body else ""
    return found[2].replace("\\/", "/") if found and len(shown) <= _LITTLE_TEXT else ""
