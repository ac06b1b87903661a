"""What a page says in place of content. An ordinary page leaves each test at its first step."""

from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser
from xxhash import xxh3_64_intdigest, xxh32_intdigest

from crawler.model import Facts, Failure, Rule
from crawler.page import soft404, stubs
from crawler.page.content.text import BREAK, IMAGE, PageText
from crawler.page.error_screens import error_screen, may_be_cut_short

EMPTY = Failure(Rule.ERROR_PAGE, "answers 200 with an empty page")
_FEW_LINKS, _FEW_OWN_LINKS = 40, 3
_NOTICE, _CAPTIONS = 600, 1_500  # characters of text
_MEDIA_CUES = (b"<video", b"<audio", b"<embed", b"<object", b"<image", b"srcset", b"url(")
_MEDIA = "video,audio,source,embed,object,image,[srcset],[style*='url(']"
_MEDIA_ATTRIBUTES = ("src", "data-src", "data", "srcset", "poster", "href", "style")


def has_no_menu(hrefs: Sequence[str], origin: str) -> bool:
    """Error screens link to little but their own parts and their makers' manuals."""
    own = set()
    for href in hrefs[:_FEW_LINKS]:
        if href.startswith(origin) or not (href[0] == "#" or ":" in href[:12]):
            own.add(href)
            if len(own) > _FEW_OWN_LINKS:
                return False
    return True


def read_notice(
    url: str, tree: LexborHTMLParser, html: bytes, text: PageText, facts: Facts, *, is_bare: bool
) -> Failure | None:
    """Adds to `facts`, or says why the page is no answer. `is_bare`: it `has_no_menu`."""
    if len(text.body) < _CAPTIONS and any(cue in html for cue in _MEDIA_CUES):
        media = (node.attributes for node in tree.css(_MEDIA))
        named = [each[name] or "" for each in media for name in _MEDIA_ATTRIBUTES if name in each]
        facts.media_hash = xxh32_intdigest(" ".join(named).encode()) if named else 0
    if not (is_bare or may_be_cut_short(html)):
        return None
    blocks = [" ".join(block.split()) for block in text.body.split(BREAK) if block[:1] != IMAGE]
    blocks = list(filter(None, blocks))
    if len(html) < stubs.MAX_BYTES and stubs.is_ownership_file(url, " ".join(blocks)):
        facts.is_ownership_file = True
        return None
    if facts.redirect:
        return None
    if platform := error_screen(tree, html, blocks):
        return Failure(Rule.ERROR_PAGE, f"answers 200 with an error screen from {platform}")
    says_nothing = not (blocks or text.title or facts.directives or facts.canonicals)
    if says_nothing and _is_blank(tree, html):
        return EMPTY
    if len(text.body) < _NOTICE:
        wording = soft404.steady_wording(url, f"{text.title}\n{text.body}")
        facts.notice_hash = xxh3_64_intdigest(wording.encode(errors="replace")) >> 1
    return None


def _is_blank(tree: LexborHTMLParser, html: bytes) -> bool:
    body = tree.body
    if body is None or next(body.iter(), None) is not None or body.text(strip=True):
        return False
    return b"<script" not in html.lower()
