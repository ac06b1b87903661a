"""The words that differ between two versions of a page."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from crawler.page.content.landmarks import Role
from crawler.publish.lastmod.blocks import TITLE_PATH, Blocks, Place, is_image
from crawler.publish.lastmod.hunks import Hunk, hunks

# A number with its separators, as in a date or an id; a sign of a script without spaces; a word.
_NUMBER = r"[a-zA-Z]{0,8}\d[\da-zA-Z]*(?:[ .,:/-]{1,2}\d+)*"
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf" ?(?:{_NUMBER}|[^\W\d{_UNSPACED}]+|\S)")
_NUMBERS = re.compile(_NUMBER)
_MOST_PAIRS = 400
_MOST_TOKENS = 300
_CONTEXT = 30


class Piece(NamedTuple):
    """One run of words that a page lost, gained, or had replaced."""

    lost: str
    gained: str
    place: Place
    old_block: str
    new_block: str
    left: str = ""  # the text in front of it, also from the block before
    right: str = ""

    @property
    def is_whole(self) -> bool:
        return (self.lost, self.gained) == (self.old_block, self.new_block)

    @property
    def is_title(self) -> bool:
        return self.place.path == TITLE_PATH

    @property
    def is_image(self) -> bool:
        return is_image(self.gained or self.lost)

    @property
    def is_number(self) -> bool:
        return not self.is_image and blanked(self.lost) == blanked(self.gained)


@lru_cache(maxsize=1024)
def blanked(text: str) -> str:
    """The same for texts that differ only in their numbers."""
    return text if is_image(text) else _NUMBERS.sub("0", text)


def pieces(old: Blocks, new: Blocks) -> Iterator[Piece]:
    for hunk in hunks(old.texts, new.texts):
        from_end = _ends_in_boilerplate(new, hunk)
        for before, after in _pairs(old.texts, new.texts, hunk, from_end=from_end):
            if after is None:
                assert before is not None
                text = old.texts[before]
                yield Piece(text, "", _former_place(old, before, new, hunk), text, "")
                continue
            place = new.places[after] if new.places else Place(0 if after else TITLE_PATH)
            left, right = new.texts[after - 1 : after], new.texts[after + 1 : after + 2]
            was = "" if before is None else old.texts[before]
            yield from _within(was, new.texts[after], place, "".join(left), "".join(right))


def _ends_in_boilerplate(new: Blocks, hunk: Hunk) -> bool:
    """As where a list lost its last entry, right above a footer that changed too."""
    if not (new.places and hunk.gained):
        return False
    in_front, last = (new.places[i].role & Role.BOILERPLATE for i in (hunk.after, hunk.gained[-1]))
    return bool(last and not in_front)


def _pairs(
    old: list[str], new: list[str], hunk: Hunk, *, from_end: bool
) -> Iterator[tuple[int | None, int | None]]:
    """Each lost block with the one that it became: the most alike, else the next in order."""
    lost, gained = list(hunk.lost), list(hunk.gained)
    if 1 < len(lost) * len(gained) <= _MOST_PAIRS:
        words = {i: set(blanked(old[i]).split()) for i in lost}
        for after in hunk.gained:
            own = set(blanked(new[after]).split())
            scores = [(len(own & words[i]) / len(own | words[i]), -i) for i in lost]
            score, before = max(scores, default=(0, 0))
            if score >= 0.5:
                lost.remove(-before)
                gained.remove(after)
                yield -before, after
    if from_end:
        lost, gained = lost[::-1], gained[::-1]
    for images in (False, True):
        gone = [i for i in lost if is_image(old[i]) is images]
        come = [i for i in gained if is_image(new[i]) is images]
        yield from zip(gone, come, strict=False)
        yield from ((before, None) for before in gone[len(come) :])
        yield from ((None, after) for after in come[len(gone) :])


def _former_place(old: Blocks, index: int, new: Blocks, hunk: Hunk) -> Place:
    """Where a lost block stood. Its list is numbered as in the new text."""
    around = [new.places[i] for i in hunk.gained[-1:]] if new.places else []
    if new.places and not around:
        around = new.places[max(1, hunk.after) : hunk.after + 2]
    number = max((place.list_number for place in around), default=0)
    if old.places:
        place = old.places[index]
        return place._replace(list_number=number if place.list_number else 0)
    if not around or (number and len(old.texts[index]) > 200):
        return Place()
    if number or hunk.gained:
        return max(around, key=lambda place: place.list_number)
    return Place(role=around[0].role & around[-1].role)


def _within(old: str, new: str, place: Place, left: str, right: str) -> Iterator[Piece]:
    whole = Piece(old, new, place, old, new, left[-_CONTEXT:], right[:_CONTEXT])
    if not old or is_image(new):
        yield whole
        return
    a, b = _TOKEN.findall(f" {old}"), _TOKEN.findall(f" {new}")
    spans = _spans([token.strip() for token in a], [token.strip() for token in b])
    found = [
        whole._replace(
            lost="".join(a[i:j]).strip(),
            gained="".join(b[k:m]).strip(),
            left=f"{whole.left}{''.join(b[max(0, k - 8) : k])}",
            right=f"{''.join(b[m : m + 8])} {whole.right}",
        )
        for i, j, k, m in spans
    ]
    # Two texts that share a few words by chance are not one text, edited.
    kept = len(old) - sum(len(each.lost) for each in found if not each.is_number)
    yield from [whole] if len(a) > 4 and kept < 0.4 * min(len(old), len(new)) else found


def _spans(a: list[str], b: list[str]) -> list[tuple[int, int, int, int]]:
    shorter = min(len(a), len(b))
    start = next((n for n in range(shorter) if a[n] != b[n]), shorter)
    end = next((n for n in range(shorter - start) if a[-1 - n] != b[-1 - n]), shorter - start)
    a, b = a[start : len(a) - end], b[start : len(b) - end]
    if min(len(a), len(b)) < 3 or len(a) + len(b) > _MOST_TOKENS or set(a).isdisjoint(b):
        return [(start, start + len(a), start, start + len(b))] if a or b else []
    codes = SequenceMatcher(None, a, b, autojunk=False).get_opcodes()
    return [
        (start + i, start + j, start + k, start + m) for tag, i, j, k, m in codes if tag != "equal"
    ]
