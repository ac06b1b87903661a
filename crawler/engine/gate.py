"""Finding out whether a site keeps out visitors who lack the cookies that its start URL set."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence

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
            alike[_look(record)].append(url)
    for look, urls in alike.items():
        if len(urls) > 1:
            records = [await with_cookies(url) for url in urls]
            pages = [each for each in records if each.status == 200 and each.facts]
            distinct = {(_look(each), each.digest) for each in pages}
            if len(pages if look[0] != 200 else distinct) > 1 and look not in map(_look, pages):
                return urls[-1]
    return ""


def _look(record: Record) -> tuple[int, object]:
    """What is left of an answer once any echo of the address asked for is taken out."""
    if record.status == 200 and record.facts:
        return 200, (record.facts.title, record.facts.wording_hash)
    return record.status, redirect_target(record).partition("?")[0]
