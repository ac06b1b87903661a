"""Joining what single pages declare into groups in which every version names all the others.

A page's word about itself counts most, then links that are returned, then one-way links. Among
equals the order of the URLs decides, so the order of the crawl never does. A sitemap that was taken
over speaks for the pages that declare nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import msgspec

from crawler.advice import describe
from crawler.model import Verdict
from crawler.publish import inherited
from crawler.publish.extensions.omissions import Omission, Omissions, is_writable, shortened
from crawler.publish.extensions.queries import (
    Versions,
    VersionTables,
    pages_with_alternates,
    pages_with_inherited_alternates,
)
from crawler.store import results
from crawler.store.database import Store
from crawler.store.notes import PublishNote
from crawler.urls.identity import identity
from crawler.urls.site import Site
from sitemap_writer.entries import Alternate
from sitemap_writer.hreflang import hreflang_problem, normalise_hreflang

_DEFAULT = "x-default"

Fault = tuple[Omission, str]


class LanguageGroups:
    """The hreflang set of each listed page. All pages of a group get the same one."""

    def __init__(self, store: Store, site: Site, omissions: Omissions) -> None:
        self._store = store
        self._site = site
        self._omissions = omissions
        self._tables = VersionTables(store)
        self._is_takeover = (store.load(PublishNote) or PublishNote()).is_foreign
        self._read_declarations(pages_with_alternates(store))
        self._read_declarations(pages_with_inherited_alternates(store), is_inherited=True)
        self._name_the_nameless()
        for is_last_round in (False, True):
            for url, declared in self._tables.declarations():
                self._join(url, declared, is_last_round=is_last_round)

    def alternates(self, url: str) -> tuple[Alternate, ...]:
        group = self._tables.group(url)
        if len(set(group.values())) < 2:
            return ()
        return tuple(Alternate(code, target) for code, target in group.items())

    def _read_declarations(
        self, rows: Iterable[tuple[str, str, str]], *, is_inherited: bool = False
    ) -> None:
        for document, pages in groupby(rows, itemgetter(0)):
            links = msgspec.json.decode(document)
            if is_inherited:
                links = [link for link in links if not self._speaks_for_itself(link[1])]
            versions, faults = self._sift(links)
            if is_inherited and not self._is_takeover:
                faults = []  # told once, as no edit to the site could mend them
            set_id, named = self._tables.save(versions), set(versions.values())
            for _, url, language in pages:
                for cause, detail in faults:
                    self._omissions.add(cause, url, detail)
                if url in named:
                    self._tables.declare(url, set_id)
                elif versions:
                    self._tables.declare_nameless(url, set_id, language)

    def _speaks_for_itself(self, url: str) -> bool:
        return inherited.speaks_for_itself(self._store, identity(url))

    def _sift(self, links: list[tuple[str, str]]) -> tuple[Versions, list[Fault]]:
        """The links that are sound in themselves, and what is wrong with the others."""
        targets: defaultdict[str, set[str]] = defaultdict(set)
        faults: list[Fault] = []
        for written, url in links:
            if not (code := normalise_hreflang(written)):
                faults.append((Omission.BAD_CODE, f"{written!r}: {hreflang_problem(written)}"))
            elif isinstance(target := self._target(url), str):
                targets[code].add(target)
            else:
                faults.append(target)
        for code, urls in targets.items():
            if len(urls) > 1:
                faults.append((Omission.CONFLICT, f"{code} names {' and '.join(sorted(urls)[:2])}"))
        return {code: min(urls) for code, urls in targets.items() if len(urls) == 1}, faults

    def _target(self, url: str) -> str | Fault:
        """The URL as the sitemap spells it, or why it cannot be a version."""
        if not is_writable(url):
            return Omission.BAD_ADDRESS, shortened(url)
        if self._site.twin(url):
            return Omission.UNLISTED, f"{url}: the site is not listed under this scheme"
        if not self._site.owns(url):
            return url
        visit = results.visit_of(self._store, url)
        if not visit or not visit.ruling:
            return Omission.UNLISTED, f"{url}: not crawled"
        if visit.ruling.verdict is not Verdict.LISTED:
            return Omission.UNLISTED, f"{url}: {describe(visit.ruling)}"
        return visit.url

    def _name_the_nameless(self) -> None:
        for url, versions, language, given in self._tables.nameless():
            if code := next(_own_codes(versions, language, given), None):
                self._tables.declare(url, self._tables.save({**versions, code: url}))
            else:
                self._omissions.add(Omission.NO_OWN_CODE, url)

    def _join(self, url: str, declared: Versions, *, is_last_round: bool) -> None:
        """Brings the pages that `url` names into its group; one-way links in the last round."""
        before = self._tables.group(url)
        group = before or _codes_of(url, declared)
        # Last, as the page that x-default names may join by its language first.
        for code, target in sorted(declared.items(), key=lambda link: link[0] == _DEFAULT):
            if group.get(code) == target:
                continue
            is_ours = self._site.owns(target)
            theirs = self._tables.declared(target) if is_ours else {}
            is_returned = url in theirs.values()
            if not is_returned and not is_last_round:
                continue
            own_codes = _codes_of(target, theirs)
            other = (self._tables.group(target) if is_ours else {}) or own_codes
            objection = _miscalling(code, target, own_codes) or _clash(group, other, {code: target})
            # Unrelated pages often share one fallback, which does not make them translations.
            is_taken = target not in group.values() and len(set(other.values())) > 1
            if not objection and code == _DEFAULT and is_taken and not is_returned:
                objection = f"{_DEFAULT} {target} is a version of other pages"
            if not objection:
                group = {**group, **other, code: target}
            elif is_last_round:
                self._omissions.add(Omission.CONFLICT, url, objection)
        if group != before:
            self._tables.regroup(set(filter(self._site.owns, group.values())), group)


def _codes_of(url: str, versions: Versions) -> Versions:
    return {code: target for code, target in versions.items() if target == url}


def _language(code: str) -> str:
    return code.partition("-")[0]


def _own_codes(versions: Versions, language: str, given: list[str]) -> Iterator[str]:
    """What a page that does not name itself may be called, best first."""
    own = normalise_hreflang(language)
    free = [code for code in given if code not in versions]
    yield from (code for code in free if own and _language(code) == _language(own))
    yield from (code for code in free if code != _DEFAULT)
    # If it names another page for its own language, a template gave it that page's links.
    if own and _language(own) not in map(_language, versions):
        yield own
    yield from free


def _miscalling(code: str, target: str, own_codes: Versions) -> str:
    own = [each for each in own_codes if each != _DEFAULT]
    if own and code != _DEFAULT and _language(code) not in map(_language, own):
        return f"it calls {target} {code}, which calls itself {own[0]}"
    return ""


def _clash(*parts: Versions) -> str:
    joined: Versions = {}
    for part in parts:
        for code, url in part.items():
            if joined.setdefault(code, url) != url:
                return f"{code} would name both {joined[code]} and {url}"
    return ""
