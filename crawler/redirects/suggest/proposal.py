"""From one or two stored crawls to a suggestion for each page that is gone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

from crawler.page.content.overlap import SAMPLE, Template
from crawler.page.content.text import PageText
from crawler.redirects.suggest.matching import Matcher
from crawler.redirects.suggest.model import Confidence, Page, Suggestion
from crawler.redirects.suggest.names import address_words, site_wide, title_words
from crawler.redirects.suggest.phrases import sample_phrases
from crawler.redirects.suggest.sides import Side, Stored
from crawler.urls.identity import identity

_PHRASES = 16_000_000  # that are held for all pages together
_SAMPLE_SIZES = 16, 512  # the least and the most for one page
_FEW = 30  # pages, which say too little of their template
_REVIEW_ORDER = {Confidence.MEDIUM: 0, Confidence.NONE: 1, Confidence.HIGH: 2}


@dataclass(frozen=True)
class Proposal:
    suggestions: list[Suggestion]  # those that need a look come first
    in_place: int  # old pages whose path the new site serves or redirects already
    without_text: int  # pages that could be matched by title and path alone

    def move(self, crawled: str, public: str) -> None:
        """Gives the new pages the address that their site will have."""
        for each in self.suggestions:
            each.new_url = each.new_url and public + each.new_url.removeprefix(crawled)
            each.alternative = each.alternative and public + each.alternative.removeprefix(crawled)


def for_lost_pages(side: Side) -> Proposal:
    lost, live = list(side.lost_pages()), list(side.pages())
    return _propose(side, lost, lost if len(lost) >= _FEW else lost + live, side, live, 0)


def for_old_crawl(old: Side, new: Side) -> Proposal:
    everything = list(old.pages())
    gone, kept = [], set()
    for page in everything:
        if new.serves(moved := new.base + page.url[len(old.base) :]):
            kept.add(identity(moved))
        else:
            gone.append(page._replace(at=inf))
    live = [page._replace(at=0 if identity(page.url) in kept else inf) for page in new.pages()]
    return _propose(old, gone, everything, new, live, len(everything) - len(gone))


def _propose(
    old: Side,
    gone: Sequence[Stored],
    old_site: Sequence[Stored],
    new: Side,
    live: Sequence[Stored],
    in_place: int,
) -> Proposal:
    if not gone:
        return Proposal([], in_place, 0)
    samples = _sample(old, old_site), _sample(new, live)
    template = Template(*samples)
    # A word is left out on both sides, or the same title could come to differ.
    common_words = {
        word for texts in samples for word in site_wide([title_words(t.title) for t in texts])
    }
    del samples
    least, most = _SAMPLE_SIZES
    size = max(least, min(most, _PHRASES // (len(gone) + len(live))))

    without_text = set()

    def read(side: Side, pages: Sequence[Stored]) -> Iterator[Page]:
        for page in pages:
            url, text = page.url, side.text(page)
            if text is None:
                text = PageText(page.title)
                without_text.add(url)
            title = tuple(word for word in title_words(text.title) if word not in common_words)
            phrases = sample_phrases(text, template, size)
            names = title, *address_words(url)
            yield Page(url, text.title, phrases, *names, side.is_home(url), page.at)

    found = Matcher(list(read(old, gone)), list(read(new, live)), size).suggestions()
    suggestions = sorted(found, key=lambda each: (_REVIEW_ORDER[each.confidence], each.old_url))
    return Proposal(suggestions, in_place, len(without_text))


def _sample(side: Side, pages: Sequence[Stored]) -> list[PageText]:
    count = min(SAMPLE, len(pages))
    chosen = (pages[number * len(pages) // count] for number in range(count))
    return [side.text(page) or PageText(page.title) for page in chosen]
