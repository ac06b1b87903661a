"""Finding out whether a site keeps out visitors who lack the cookies that its start URL set."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence

from crawler.engine.traps.novelty import blocks_of, echoes_of, own_words
from crawler.engine.workers.cookies import redirect_target
from crawler.model import Record

_SAMPLE_SIZE = 4


def spread_sample(urls: Sequence[str]) -> list[str]:
    """From all over a page, since its first links may all be to one open section."""
    count = min(len(urls), _SAMPLE_SIZE)
    return [urls[place * len(urls) // count] for place in range(count)]


async def find_gated(
    without_cookies: Mapping[str, Record], with_cookies: Callable[[str], Awaitable[Record]]
) -> str:
    """A gate gives one answer at addresses that, with the cookies, are pages of their own.

    Returns one such address, or empty.
    """
    alike = defaultdict(list)
    for url, record in without_cookies.items():
        if record.failure is None:
            alike[_look(url, record)].append(url)
    for look, urls in alike.items():
        if len(urls) > 1:
            records = {url: await with_cookies(url) for url in urls}
            pages = [(_look(url, r), r.digest) for url, r in records.items() if r.status == 200]
            is_open = all(page_look != look for page_look, _ in pages)
            if len(pages if look[0] != 200 else set(pages)) > 1 and is_open:
                return urls[-1]
    return ""


def _look(url: str, record: Record) -> tuple[int, object]:
    """What is left of an answer once any echo of the address asked for is taken out."""
    if record.status == 200 and record.facts:
        echoes = echoes_of([url])
        return 200, tuple(tuple(own_words(block, echoes)) for block in blocks_of(record.text))
    return record.status, redirect_target(record).partition("?")[0]
