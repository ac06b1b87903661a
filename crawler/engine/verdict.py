"""The verdict on a URL that was fetched. The first listing rule that fails decides."""

from collections.abc import Collection
from http import HTTPStatus

from crawler.engine.admission import Admission, excluded_by
from crawler.model import Directive, Facts, Record, Rule, Ruling, Seed, Verdict
from crawler.page.directives import Restrictions, quote_directive, read_directives
from crawler.page.headers import HTML_TYPES, PDF_TYPES
from crawler.page.not_modified import LINK_HEADER, REFRESH_HEADER
from crawler.settings.crawl import Scope
from crawler.urls.identity import identity
from sitemap_writer.engines import ENGINES

LISTED = Ruling(Verdict.LISTED)
_UNRESTRICTED = Restrictions()
_TYPES = {"html": HTML_TYPES, "pdf": PDF_TYPES}
_PHRASES = {status.value: f"HTTP {status.value} {status.phrase}" for status in HTTPStatus}


class Judge:
    """Gives an answer its ruling. It does no I/O: the same facts always get the same ruling.

    `not_found` is the signature of what the site serves, with 200, for a missing page.
    `front_pages` are never taken for that, as some sites answer every address with their home
    page. `set_aside` are the directives that a staging copy puts on everything.
    """

    def __init__(
        self,
        admission: Admission,
        scope: Scope,
        now: float,
        *,
        not_found: int | None = None,
        front_pages: Collection[str] = (),
        set_aside: Collection[Directive] = (),
    ) -> None:
        self._admission = admission
        self._types = frozenset().union(*(_TYPES[name] for name in scope.types))
        self._agents = [ENGINES[name].meta_name for name in scope.engine]
        self._now = now
        self._not_found = not_found
        self._front_pages = front_pages
        self._set_aside = set_aside
        self._known_restrictions: dict[tuple[Directive, ...], Restrictions] = {(): _UNRESTRICTED}

    def restrictions(self, facts: Facts) -> Restrictions:
        if facts.directives not in self._known_restrictions:
            if len(self._known_restrictions) > 1_000:
                self._known_restrictions.clear()
            directives = list(facts.directives)
            for directive in self._set_aside:
                if directive in directives:
                    directives.remove(directive)
            self._known_restrictions[facts.directives] = read_directives(
                directives, self._agents, self._now
            )
        return self._known_restrictions[facts.directives]

    def __call__(self, url: str, status: int, facts: Facts, seed: int) -> Ruling:
        if blocked := self._admission.robots.forbids_listing(url):
            return blocked
        if status != 200:
            return _redirected(facts) or _by_status(status)
        return (
            self._by_page(url, facts)
            or self._by_user(url)
            or (self._admission.robots.merges(url) if seed < Seed.USER else None)
            or self._by_guess(url, facts, seed)
        )

    def forbids_listing(self, url: str) -> Ruling | None:
        """The rules that need no response."""
        return self._admission.robots.forbids_listing(url) or self._by_user(url)

    def is_restricted_by_header(self, url: str, facts: Facts) -> bool:
        """Whether a header keeps the page out or its links unused. No 304 can take that back."""
        if facts.directives and any(each and not each.name for each in self.restrictions(facts)):
            return True
        for canonical in facts.canonicals:
            if canonical.source == LINK_HEADER and identity(canonical.url) != identity(url):
                return True
        return facts.redirect is not None and facts.redirect.source == REFRESH_HEADER

    def _by_page(self, url: str, facts: Facts) -> Ruling | None:
        if facts.content_type not in self._types:
            rule = Rule.TYPES if facts.content_type in HTML_TYPES | PDF_TYPES else Rule.NONE
            return Ruling(Verdict.NOT_A_PAGE, f"Content-Type: {facts.content_type or 'none'}", rule)
        if facts.is_ownership_file:
            return Ruling(
                Verdict.NOT_A_PAGE, "a file that proves who owns the site", Rule.OWNERSHIP
            )
        if directive := self.restrictions(facts).noindex:
            rule = Rule.TAG if directive.name else Rule.HEADER
            return Ruling(Verdict.NOINDEX, quote_directive(directive), rule)
        if facts.canonicals:
            named = {identity(canonical.url) for canonical in facts.canonicals}
            if len(named) == 1 and identity(url) not in named:
                first = facts.canonicals[0]
                return Ruling(Verdict.CANONICALISED, first.source, target=first.url)
        return _redirected(facts)

    def _by_user(self, url: str) -> Ruling | None:
        patterns = self._admission.patterns
        if pattern := patterns.exclude.match(url):
            return excluded_by(pattern)
        if patterns.include and not patterns.include.match(url):
            return Ruling(Verdict.EXCLUDED, "matches no --include pattern", Rule.NOT_INCLUDED)
        return None

    def _by_guess(self, url: str, facts: Facts, seed: int) -> Ruling:
        if self._not_found is not None and facts.signature == self._not_found:
            evidence = "the site gives the same page for addresses that cannot exist"
        elif facts.says_not_found:
            evidence = "answers 200, but says that the page was not found"
        else:
            return LISTED
        return LISTED if self.is_beyond_doubt(url, seed) else Ruling(Verdict.SOFT_404, evidence)

    def is_beyond_doubt(self, url: str, seed: int) -> bool:
        """Whether the page is never taken for a soft 404."""
        return url in self._front_pages or self._admission.is_vouched_for(url, seed)


def failure_ruling(record: Record) -> Ruling:
    """For a record that `is_unreachable`."""
    if record.failure is None:
        return _by_status(record.status)
    verdict = _by_status(record.status).verdict if record.status >= 400 else Verdict.NO_RESPONSE
    return Ruling(verdict, record.failure.detail, record.failure.rule)


def _redirected(facts: Facts) -> Ruling | None:
    redirect = facts.redirect
    return Ruling(Verdict.REDIRECTED, redirect.source, target=redirect.url) if redirect else None


def _by_status(status: int) -> Ruling:
    evidence = _PHRASES.get(status, f"HTTP {status}")
    if status >= 500:
        return Ruling(Verdict.SERVER_ERROR, evidence)
    if status >= 400:
        return Ruling(Verdict.CLIENT_ERROR, evidence)
    if status >= 300:
        return Ruling(Verdict.REDIRECTED, f"{evidence}, with no usable Location")
    return Ruling(Verdict.NOT_A_PAGE, evidence)
