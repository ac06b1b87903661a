"""The little that a site cannot tell by itself, as it may show on one page alone."""

import re

from crawler.page.prices import CURRENCY
from crawler.publish.lastmod.pieces import Piece

_PRICE = re.compile(rf"(?i){CURRENCY} ?\d|\d ?(?:,[-–]|{CURRENCY})")
_CURRENCY_BEFORE = re.compile(rf"(?i)(?<!\d)(?<!\d ){CURRENCY} ?$")
_CURRENCY_AFTER = re.compile(rf"(?i) ?(?:,[-–]|{CURRENCY})")
_SOLD_OUT = re.compile(
    r"(?i)sold out|out of stock|unavailable|vyprodán|vypredan|není skladem|nedostupn|niedostępn"
    r"|ausverkauft|épuisé|agotado|esaurito|нет в наличии|немає в наявності|распродан"
)
_AGE = re.compile(
    r"(?i)\b(?:ago|just now|today|yesterday|dnes|včera|сегодня|вчера|назад|тому|temu|il y a"
    r"|(?:před|pred|vor|hace) (?:\d|\w+$))"
)
_STAMP = re.compile(
    r"(?i)©|\(c\) ?\d|copyright|\b(?:generated|rendered|built|served) (?:at|on|in|by|from)\b"
    r"|\bgenerated:|\blast (?:modified|updated?|built)\b"
)
_LABEL = 80  # characters; running text keeps its own "ten years ago"


def has_price(text: str) -> bool:
    return _PRICE.search(text) is not None


def is_price(piece: Piece) -> bool:
    if not piece.is_number:
        return False
    beside = _CURRENCY_BEFORE.search(piece.left) or _CURRENCY_AFTER.match(piece.right)
    return bool(beside) or has_price(piece.gained)


def is_selling_out(piece: Piece) -> bool:
    """Or back in stock."""
    return bool(_SOLD_OUT.search(piece.old_block)) != bool(_SOLD_OUT.search(piece.new_block))


def is_offer(piece: Piece) -> bool:
    return is_price(piece) or is_selling_out(piece)


def is_clock(piece: Piece) -> bool:
    """An age or a stamp, which changes with the time."""
    old, new = piece.old_block, piece.new_block
    if max(len(old), len(new)) <= _LABEL and _AGE.search(old) and _AGE.search(new):
        near = f"{piece.left[-12:]} {piece.gained} {piece.right[:16]}"
        is_beside = piece.is_whole or _AGE.search(near) is not None
        return is_beside and not _is_number_next(piece) and not is_price(piece)
    if len(new) > 4 * _LABEL or not any(map(str.isdigit, piece.gained + piece.right[:6])):
        return False
    is_label = len(piece.left) > 0 and len(new) <= _LABEL // 2
    return bool(old and _STAMP.search(f"{piece.left if is_label else ''} {new}"))


def _is_number_next(piece: Piece) -> bool:
    """As with the name in "By Ada 3 days ago"."""
    has_number = any(map(str.isdigit, piece.lost + piece.gained))
    return not has_number and piece.right.strip()[:1].isdigit() and not piece.is_whole
