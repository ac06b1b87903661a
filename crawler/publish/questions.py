"""What no rule can decide about a finished crawl, each with the flag that settles it."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, takewhile, zip_longest

from crawler.model import Rule, Seed
from crawler.publish import listed, own_text
from crawler.publish.account_pages import is_account_address
from crawler.publish.listed import Listed
from crawler.publish.summary import Question
from crawler.settings.all import Settings
from crawler.store import results
from crawler.store.database import Store
from crawler.urls.families import Family, exclude_pattern, family_of, is_pager
from crawler.urls.identity import split_origin
from crawler.urls.patterns import Patterns

_FEWEST = 5  # URLs that are worth a question
_READ = 10  # pages of a group
_MOST_TRIED, _MOST_ASKED = 20, 5


def questions(store: Store, settings: Settings) -> list[Question]:
    if settings.start.list:  # the user has chosen each URL
        return list(_cut_short(store, settings))
    doubts = Doubts(store, Patterns(settings.scope.allow))
    asked = islice(chain(doubts.parameters(), doubts.forms()), _MOST_ASKED)
    return [*_cut_short(store, settings), *_nofollow_start(store), *asked, *doubts.accounts()]


def _cut_short(store: Store, settings: Settings) -> Iterator[Question]:
    limit = settings.scope.max_urls
    if limit and (count := results.count_rule(store, Rule.MAX_URLS)):
        text = (
            f"--max-urls {limit} cut the sitemap short. URLs that were found but not fetched:"
            f" {count:,}. Raise the limit, or leave it out."
        )
        yield Question("max_urls", count, text, None)


def _nofollow_start(store: Store) -> Iterator[Question]:
    if count := listed.count_behind_nofollow_start(store):
        text = (
            "The start page says nofollow, so the crawl went no further from it. Links that were"
            f" not followed: {count:,}. To follow them:"
        )
        yield Question("nofollow_start", count, text, "--follow-nofollow")


class Doubts:
    """Finds groups of listed URLs that look like no pages of their own.

    A sample suggests a pattern, and a few stored texts confirm it. Only then are all the URLs
    read, so that the count is exact and the flag is known to remove no others.
    """

    def __init__(self, store: Store, allowed: Patterns) -> None:
        self._store, self._allowed = store, allowed
        self._sample = listed.sample(store)
        self._named: set[int] = set()

    def parameters(self) -> Iterator[Question]:
        carriers: defaultdict[str, list[Listed]] = defaultdict(list)
        for page in self._sample:
            for name in family_of(page.url).parameters if "?" in page.url else ():
                if not is_pager(name):
                    carriers[name].append(page)
        for name, pages in _largest(carriers):
            # It may address real pages in one part of the site, and only sort in another.
            paths = _by_path(pages)
            scopes = [("", pages), *(_largest(paths)[:3] if len(paths) > 1 else ())]
            for path, group in scopes:
                pattern = exclude_pattern(Family(path, (name,)))
                if members := self._views(pattern, group):
                    where = f" under {path}" if path else ""
                    about = f"{where} carry `{name}`, have no canonical, and repeat other pages"
                    yield from self._ask("parameter", about, [pattern], members, name)
                    if not path:
                        break

    def _views(self, pattern: str, group: Sequence[Listed]) -> list[Listed]:
        def are_views(pages: Sequence[Listed]) -> bool:
            return not listed.any_has_canonical(self._store, pages) and own_text.are_views(
                self._store, _plainest(pages)
            )

        members = self._members(pattern) if are_views(group) else []
        return members if members and (members == group or are_views(members)) else []

    def forms(self) -> Iterator[Question]:
        """One page that hangs on each of many others, such as the form to review it."""
        endings: defaultdict[str, list[Listed]] = defaultdict(list)
        plain = [page for page in self._sample if "?" not in page.url]
        for page in plain:
            folder, _, name = split_origin(page.url)[1].rstrip("/").rpartition("/")
            if folder:
                endings[name].append(page)
        groups = {_ending_pattern(pages): pages for _, pages in _largest(endings)}
        for path, pages in _largest(_by_path(plain)):
            groups.setdefault(exclude_pattern(Family(path)), pages)
        for pattern, pages in groups.items():
            if self._are_forms(pages) and self._are_forms(members := self._members(pattern)):
                about = f" match `{pattern}`, and have next to no text of their own"
                yield from self._ask("form", about, [pattern], members)

    def accounts(self) -> Iterator[Question]:
        """Login, cart and checkout. The header links to them, or they to each other."""
        named = (p for p in listed.near_start(self._store, 2) if is_account_address(p.url))
        pages = [
            page
            for page in islice(named, _MOST_TRIED)
            if page.id not in self._named
            and not self._is_vouched(page)
            and own_text.says_little(self._store, page)
        ]
        patterns = sorted(f"{split_origin(page.url)[1].replace('*', '%2A')}$" for page in pages)
        if pages:
            about = f" {'seem' if len(pages) > 1 else 'seems'} to be for logging in or ordering"
            yield from self._ask("account", about, patterns, pages, fewest=1)

    def _are_forms(self, pages: Sequence[Listed]) -> bool:
        parents = {page.parent for page in pages} - {page.id for page in pages} - {None}
        hang_apart = len(parents) >= max(_FEWEST, 0.8 * len(pages))
        return hang_apart and own_text.are_alike(self._store, _plainest(pages))

    def _members(self, pattern: str) -> list[Listed]:
        """Empty if the user has vouched for any of them."""
        members = listed.matching(self._store, Patterns([pattern]))
        return [] if any(map(self._is_vouched, members)) else members

    def _is_vouched(self, page: Listed) -> bool:
        return page.seed >= Seed.USER or self._allowed.match(page.url) is not None

    def _ask(
        self,
        kind: str,
        about: str,
        patterns: Sequence[str],
        members: Sequence[Listed],
        parameter: str = "",
        fewest: int = _FEWEST,
    ) -> Iterator[Question]:
        ids = {page.id for page in members}
        if len(ids - self._named) < fewest:
            return
        text = f"{len(ids):,} listed URL{'s' * (len(ids) > 1)}{about}."
        lost = listed.reached_only_through(self._store, Patterns(patterns)) - ids
        if len(lost) >= len(ids):
            return  # they are the site's navigation
        self._named |= ids
        if lost:
            text += (
                f" Other pages that only they lead to: {len(lost):,}. An exclusion would lose"
                " those, so give these a canonical or noindex."
            )
            yield Question(kind, len(ids), text, None)
        elif parameter and own_text.would_lose_text(
            self._store, _plainest(members), parameter, ids
        ):
            text += (
                " Some text was found on these alone, which an exclusion might lose, so give the"
                " repeats a canonical or noindex."
            )
            yield Question(kind, len(ids), text, None)
        else:
            flag = " ".join(f"--exclude {shlex.quote(pattern)}" for pattern in patterns)
            them = "them" if len(ids) > 1 else "it"
            yield Question(kind, len(ids), f"{text} To leave {them} out:", flag)


def _by_path(pages: Sequence[Listed]) -> dict[str, list[Listed]]:
    groups = defaultdict(list)
    for page in pages:
        groups[family_of(page.url).path].append(page)
    return groups


def _largest(groups: dict[str, list[Listed]]) -> list[tuple[str, list[Listed]]]:
    sizes = Counter({key: len(pages) for key, pages in groups.items() if len(pages) >= _FEWEST})
    return [(key, groups[key]) for key, _ in sizes.most_common(_MOST_TRIED)]


def _plainest(pages: Sequence[Listed]) -> list[Listed]:
    """A few from each path, with the fewest parameters: real pages would be among those."""

    def spread(group: list[Listed]) -> list[Listed]:
        fewest = sorted(page.url.count("&") for page in group)[:_FEWEST][-1]
        plain = [page for page in group if page.url.count("&") <= fewest]
        return plain[:: max(1, len(plain) // _READ)]

    in_turns = chain.from_iterable(zip_longest(*map(spread, _by_path(pages).values())))
    return list(islice(filter(None, in_turns), _READ))


def _ending_pattern(pages: Sequence[Listed]) -> str:
    backwards = (split_origin(page.url)[1].split("/")[:0:-1] for page in pages)
    shared = takewhile(lambda names: len(set(names)) == 1, zip(*backwards, strict=False))
    ending = "".join(reversed([f"/{names[0]}" for names in shared]))
    return f"/*{ending.replace('*', '%2A')}$"
