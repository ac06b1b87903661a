"""Choosing each old page's successor, and saying how sure that is and why."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec import Struct

from crawler.redirects.suggest.index import Index
from crawler.redirects.suggest.model import Confidence, Page, Suggestion
from crawler.redirects.suggest.names import Agreement, Vocabulary, Words
from crawler.redirects.suggest.phrases import Overlap, overlaps

_TIE = 0.04  # scores this close do not tell two pages apart
_WORTH_A_LOOK = 0.1
_ENOUGH_PHRASES = 6  # for the text alone to tell


Ranked = tuple[float, int]  # a score, and the number of the new page


class Pair(Struct, gc=False):
    score: float
    number: int  # of the new page
    text: Overlap
    title: Agreement
    path: Agreement
    has_same_slug: bool


class Matcher:
    """`size` is that of the pages' samples of phrases."""

    def __init__(self, old: Sequence[Page], new: Sequence[Page], size: int) -> None:
        self._old, self._new, self._size = old, new, size
        self._titles = Vocabulary(page.title_words for page in chain(old, new))
        self._paths = Vocabulary(page.path_words for page in chain(old, new))
        self._shared_titles = _repeated(*([p.title_words for p in side] for side in (old, new)))
        self._shared_slugs = _repeated(*([p.slug for p in side] for side in (old, new)))
        self._best_scores = [0.0] * len(new)  # that any old page has with each new one
        self._claims = [0] * len(new)  # the number of that old page

    def suggestions(self) -> Iterator[Suggestion]:
        """One for each old page, in their order."""
        index = Index(self._new)
        # Only the scores are kept, as the comparisons would take more memory than the pages.
        rankings = [self._rank(page, index.candidates(page)) for page in self._old]
        del index
        for old_number, ranking in enumerate(rankings):
            for score, number in ranking:
                if score > self._best_scores[number]:
                    self._best_scores[number], self._claims[number] = score, old_number
        return map(self._choose, self._old, rankings)

    def _rank(self, old: Page, numbers: list[int]) -> list[Ranked]:
        """The best comes first. A home page shows a bit of everything, and succeeds no other."""
        wanted = [number for number in numbers if old.is_home or not self._new[number].is_home]
        scores = ((pair.score, pair.number) for pair in self._compare(old, wanted))
        return sorted((each for each in scores if each[0] >= _WORTH_A_LOOK), reverse=True)

    def _compare(self, old: Page, numbers: list[int]) -> list[Pair]:
        texts = overlaps(old.phrases, (self._new[each].phrases for each in numbers), self._size)
        return [self._pair(old, *each) for each in zip(numbers, texts, strict=True)]

    def _pair(self, old: Page, number: int, text: Overlap) -> Pair:
        new = self._new[number]
        title = self._titles.compare(old.title_words, new.title_words)
        path = self._paths.compare(old.path_words, new.path_words)
        has_same_slug = bool(old.slug) and old.slug == new.slug
        score = (
            0.3 * (text.kept + text.fills) * min(1, text.shared / 3)
            + 0.2 * title.share
            + 0.12 * title.is_same  # what tells a product from its variants
            + 0.06 * path.share
            + 0.1 * has_same_slug
        )
        return Pair(score, number, text, title, path, has_same_slug)

    def _choose(self, old: Page, ranking: list[Ranked]) -> Suggestion:
        if not ranking:
            return Suggestion(old.url, None, Confidence.NONE, "No page is like it", old.title)
        free = [each for each in ranking if not self._other_role(old, *each)]
        for chosen in dict.fromkeys((*free[:1], ranking[0])):
            (pair,), new = self._compare(old, [chosen[1]]), self._new[chosen[1]]
            confidence, remark = self._judge(old, pair, [each for each in free if each != chosen])
            reason = _reason(old, pair, remark)
            if confidence is not Confidence.NONE:
                second = next((self._new[n].url for _, n in ranking if n != pair.number), None)
                return Suggestion(
                    old.url, new.url, confidence, reason, old.title, new.title, second
                )
        reason = f"No good match. As for the alternative: {reason[0].lower()}{reason[1:]}"
        return Suggestion(old.url, None, Confidence.NONE, reason, old.title, None, new.url)

    def _other_role(self, old: Page, score: float, number: int) -> str:
        """Why the new page is probably not this old one under another address, if it is not."""
        if self._new[number].at < old.at:
            return "that page was there before"
        if score < self._best_scores[number] - _TIE:
            return f"that page is more like {self._old[self._claims[number]].url}"
        return ""

    def _judge(self, old: Page, pair: Pair, rivals: list[Ranked]) -> tuple[Confidence, str]:
        text, title = pair.text, pair.title
        has_text = text.shared >= _ENOUGH_PHRASES
        if role := self._other_role(old, pair.score, pair.number):
            if has_text and text.kept >= 0.5 and text.fills <= 0.6 * text.kept:
                return Confidence.MEDIUM, f"merged into a longer page; {role}"
            is_copy = title.is_same and min(text.kept, text.fills) >= 0.5
            return Confidence.MEDIUM if is_copy else Confidence.NONE, role
        has_own_slug = pair.has_same_slug and old.slug not in self._shared_slugs
        if not (_is_plausible(pair) or (has_own_slug and _is_same_name(old.slug, pair))):
            return Confidence.NONE, ""
        if any(score > pair.score - _TIE for score, _ in rivals):
            return Confidence.MEDIUM, "the alternative fits as well"
        claimant = self._old[self._claims[pair.number]]
        if claimant is not old and not title.is_same:
            return Confidence.MEDIUM, f"{claimant.url} fits it as well"
        if title.has_swap and title.share >= 0.3 and not pair.has_same_slug:
            return Confidence.MEDIUM, "it may be another variant"
        is_sure = _is_convincing(pair) or (
            has_own_slug and title.is_same and old.title_words not in self._shared_titles
        )
        return Confidence.HIGH if is_sure else Confidence.MEDIUM, ""


def _is_plausible(pair: Pair) -> bool:
    text, title = pair.text, pair.title
    return (
        (text.shared >= _ENOUGH_PHRASES and text.kept >= 0.35)
        or (text.shared >= 2 and text.kept >= 0.2 and (title.share >= 0.5 or pair.has_same_slug))
        or (title.share >= 0.7 and not title.has_swap)
        or (pair.has_same_slug and title.share >= 0.3)
    )


def _is_same_name(slug: Words, pair: Pair) -> bool:
    """A bare number names another page in another folder."""
    return not (pair.path.has_swap and "".join(slug).isdigit())


def _repeated(*sides: list[Words]) -> set[Words]:
    """Names that several pages of one side have, such as "Introduction"."""
    return {name for names in sides for name, count in Counter(names).items() if count > 1}


def _is_convincing(pair: Pair) -> bool:
    text = pair.text
    if text.shared >= _ENOUGH_PHRASES and text.kept >= 0.45 and text.fills >= 0.4:
        return True
    has_some_text = text.shared >= 2 and text.kept >= 0.25
    return has_some_text and (pair.title.share >= 0.8 or pair.has_same_slug)


def _reason(old: Page, pair: Pair, remark: str) -> str:
    text, title = pair.text, pair.title
    parts = [f"{text.kept:.0%} of its phrases are there" if text.old else "no text to compare"]
    if old.title_words:
        likeness = "same" if title.is_same else "similar" if title.share >= 0.5 else "other"
        parts.append(f"{likeness} title")
    if pair.has_same_slug or pair.path.share >= 0.5:
        parts.append("same name in the path" if pair.has_same_slug else "similar path")
    reason = "; ".join(filter(None, [*parts, remark]))
    return reason[0].upper() + reason[1:]
