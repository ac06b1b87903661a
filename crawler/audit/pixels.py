"""How wide a title or a description is in search results on a desktop.

An estimate like Screaming Frog's: the sum of Arial's advance widths, with no kerning.
"""

import unicodedata

_TITLE_SIZE, _DESCRIPTION_SIZE = 20, 14  # of the font, in pixels
_EM = 1000
_USUAL = 556  # digits, most small letters, and the guess for scripts that Arial lacks
# In thousandths of an em, as in Liberation Sans 2.1, which has Arial's metrics. An accented letter
# is here only if it differs from the plain one.
_CHARACTERS = {
    191: "'", 222: "ijlłſιіј‘’‚‛", 260: "|¦\u05d5\u05d9\u05df", 278: " !,./:;I[\\]ftìíîïĩīĭıŧ·ΙІї",
    292: "ľ", 323: "\u05d6", 333: "()-`r¡¨²³´·¸¹‐“”„‟‹›", 334: "{}ŀ", 350: "•", 355: "\"",
    365: "ºгғ", 370: "ª", 375: "ť", 384: "Ί", 389: "*\u05e0", 395: "τ", 400: "°", 411: "ґ",
    413: "‖", 423: "\u05d2", 438: "к", 441: "ζ", 444: "ĳ", 446: "ε", 448: "ξ", 458: "зт", 469: "^",
    482: "ς", 489: "Ґ", 500: "JcksvxyzĸγκλνЈсухѕ↑", 504: "\u05e5", 510: "эє", 521: "чь",
    525: "χ\u05db", 530: "\u05dc", 531: "в", 534: "\u05da\u05e8", 537: "¶", 542: "ГпяҒ",
    545: "\u05e6", 547: "υ", 549: "±÷", 551: "Γ", 552: "¯нџ‗", 554: "\u05d3", 557: "δ", 559: "и",
    569: "ρ", 573: "бц", 575: "β", 576: "μ", 578: "α", 582: "\u05e2", 583: "Кдл", 584: "+<=>~¬×",
    590: "\u05e7", 598: "\u05d1", 604: "ŉЗ", 610: "\u05e4", 611: "FTZ¿ßøŦΖΤТ", 615: "ď", 617: "σ",
    618: "Σ", 623: "\u05e3", 625: "ъ", 628: "\u05d0", 634: "\u05d4", 635: "У", 648: "φ", 650: "Ξ",
    653: "\u05d8", 656: "ơБЛЬ\u05e1", 658: "\u05d7", 667: "&ABEKPSVXYÞΑΒΕΚΡΥΧЅАВЕРХЧ", 668: "ΔΛ",
    669: "ưж", 677: "Д", 678: "\u05dd", 687: "\u05de", 688: "м", 690: "π", 691: "\u05ea", 713: "ψ",
    719: "ЄЏИПЭы", 722: "CDHNRUwÐĐĦΗΝΠНСЯ₵", 723: "Ŋ", 730: "\u05e9", 735: "Ĳ", 737: "©®", 740: "Ц",
    748: "Ω", 750: "ю", 752: "Ώ", 760: "Ф", 774: "Ό", 778: "GOQØΘΟО", 781: "ω", 784: "Έ", 792: "Ъ",
    798: "Φ", 802: "ш", 812: "њ", 823: "фщ", 833: "MmΜМ", 834: "¼½¾", 835: "Ψ", 838: "Ή", 854: "ƯЋ",
    855: "Ύ", 857: "Ơ", 865: "Ђ", 885: "Ы", 889: "%æ", 906: "љ", 917: "Ш", 923: "Ж", 938: "Щ",
    944: "Wœ", 1000: "ÆŒ—―…™←→", 1010: "ЊЮ", 1015: "@", 1057: "Љ", 1073: "№",
}  # fmt: skip


def is_full_width(character: str) -> bool:
    """As Chinese, Japanese and Korean are, and emoji."""
    return unicodedata.east_asian_width(character) in ("W", "F")


class _Widths(dict[str, int]):
    def __missing__(self, character: str) -> int:
        if unicodedata.category(character) in ("Mn", "Me", "Cf"):
            width = 0
        elif is_full_width(character):
            width = _EM
        else:
            codes = unicodedata.decomposition(character).rpartition(">")[2].split()
            width = sum(self[chr(int(code, 16))] for code in codes) or _USUAL
        return self.setdefault(character, width)


_width_of = _Widths(
    (character, width) for width, characters in _CHARACTERS.items() for character in characters
).__getitem__


def title_width(text: str) -> int:
    return _pixels(text, _TITLE_SIZE)


def description_width(text: str) -> int:
    return _pixels(text, _DESCRIPTION_SIZE)


def _pixels(text: str, font_size: int) -> int:
    return round(sum(map(_width_of, text)) * font_size / _EM)
