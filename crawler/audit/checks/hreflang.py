"""The language versions of listed pages, from their HTML, their headers and the site's sitemap."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count, groupby

from crawler.audit.check import (
    AUDIT,
    ERROR,
    NOTE,
    WARNING,
    AuditedSite,
    CheckGroup,
    Hit,
    outcome,
)
from crawler.audit.materials import has_all_links, in_groups, in_store, with_all_links
from crawler.audit.tables import queries
from crawler.audit.tables.pages import Page, page_by_id, page_by_url, url_of
from crawler.audit.tables.writer import highest_id
from crawler.audit.tabulate import Topic
from crawler.model import Rule, Seed, Verdict
from crawler.settings.audit import Audit
from crawler.urls.identity import identity
from sitemap_writer.hreflang import hreflang_problem

group = CheckGroup("hreflang")

_VERSIONS = in_groups("no listed page has hreflang", Topic.HREFLANG_CODE)
_IN_BOTH = in_store(
    "no page has hreflang both itself and in the sitemap",
    """SELECT 1 FROM audit_pages
       WHERE instr(details, '"sitemap_hreflang":') AND instr(details, '"hreflang":')""",
)
# These say nothing against a version: it lies elsewhere, or the user left it out.
_UNJUDGED = (Verdict.LISTED, Verdict.EXTERNAL, Verdict.EXCLUDED, Verdict.QUEUED)
_DEFAULT = "x-default"

Versions = Sequence[tuple[str, str]]  # code and URL


def _versions(page: Page) -> Versions:
    """Engines take the page's and the sitemap's together."""
    return page.details.hreflang + page.details.sitemap_hreflang


def _named(page: Page) -> set[str]:
    return {identity(url) for _, url in _versions(page)}


def _codes(versions: Versions, url: str) -> set[str]:
    key = identity(url)
    return {code.lower() for code, each in versions if identity(each) == key}


def _where(site: AuditedSite, source: int, is_meant: Callable[[str, str], bool]) -> str:
    """A remark for what nobody would find in the page's source."""
    page = page_by_id(site.store, source)
    is_in_page = page is None or any(is_meant(*each) for each in page.details.hreflang)
    return "" if is_in_page else " (by the sitemap's hreflang)"


def _where_url(site: AuditedSite, source: int, key: str) -> str:
    return _where(site, source, lambda _, url: identity(url) == key)


def _is_fallback_redirect(site: AuditedSite, target: Page, source: int) -> bool:
    """An x-default may be a page that sends each visitor on to their language."""
    page = page_by_id(site.store, source) if target.verdict is Verdict.REDIRECTED else None
    return page is not None and _codes(_versions(page), target.url) == {_DEFAULT}


def _clash(first: Versions, second: Versions) -> tuple[str, str, str] | None:
    """A code, and the different URLs that the two give it."""
    urls = {code.lower(): identity(url) for code, url in reversed(first)}
    for code, url in second:
        if (other := urls.get(code.lower())) not in (None, identity(url)):
            return code, other or "", url
    return None


@group.site(
    "hreflang-invalid",
    ERROR,
    "Invalid hreflang code",
    why="Engines ignore a version whose code they do not know.",
    fix="Write a language and an optional region, such as en or en-GB, or x-default.",
    needs=AUDIT,
    tests=_VERSIONS,
)
def hreflang_invalid(site: AuditedSite) -> Iterator[Hit]:
    def hit(code: str, problem: str, sources: Sequence[int]) -> Hit:
        where = _where(site, sources[0], lambda each, _: each == code)
        return Hit(f'hreflang="{code}"', problem + where, sources)

    for code, sources in queries.groups(site.store, Topic.HREFLANG_CODE):
        if problem := hreflang_problem(code):
            yield hit(code, problem, sources)


@group.page(
    "hreflang-conflict",
    ERROR,
    "One hreflang code for several URLs",
    why="Engines cannot tell which of them to show for that language.",
    fix="Name one URL for each code.",
    needs=AUDIT,
    tests=_VERSIONS,
    gist="Each page gives one code several URLs",
)
def hreflang_conflict(page: Page, limits: Audit) -> str | None:
    details = page.details
    for versions, where in ((details.hreflang, ""), (details.sitemap_hreflang, " in the sitemap")):
        if versions and (clash := _clash(versions, versions)):
            return "{} names both {} and {}".format(*clash) + where
    return None


@group.page(
    "hreflang-sitemap-differs",
    WARNING,
    "Page and sitemap disagree on hreflang",
    why="Engines read both, and one of the two is out of date.",
    fix="Make them agree, or declare the versions in one place only.",
    needs=AUDIT,
    tests=_IN_BOTH,
    gist="They disagree on each page",
)
def hreflang_sitemap_differs(page: Page, limits: Audit) -> str | None:
    own, listed = page.details.hreflang, page.details.sitemap_hreflang
    if not (own and listed) or hreflang_conflict(page, limits):
        return None
    if clash := _clash(own, listed):
        return "For {}, the page names {} and the sitemap {}".format(*clash)
    in_page, in_sitemap = ({code.lower() for code, _ in each} for each in (own, listed))
    extras = {"page": in_page - in_sitemap, "sitemap": in_sitemap - in_page}
    remarks = [
        f"only the {where} names {', '.join(codes)}"
        for where, extra in extras.items()
        if (codes := sorted(code for code in extra - {_DEFAULT} if not hreflang_problem(code)))
    ]
    return "; ".join(remarks).replace("only", "Only", 1) or None


@group.page(
    "hreflang-no-self",
    WARNING,
    "hreflang without the page itself",
    why="Each version must name itself as well as the others, or engines may ignore the set.",
    fix="Add a link with the page's own language and address.",
    needs=AUDIT,
    tests=_VERSIONS,
)
def hreflang_no_self(page: Page, limits: Audit) -> str | None:
    if not _versions(page) or identity(page.url) in _named(page):
        return None
    where = "" if page.details.hreflang else " in the sitemap"
    return f"None of its hreflang links{where} names it"


@group.site(
    "hreflang-no-return",
    WARNING,
    "hreflang that is not returned",
    why="Engines take two pages for versions of each other only if each names the other.",
    fix="Add the missing links to the page, or stop naming it on the others.",
    needs=AUDIT,
    tests=_VERSIONS,
    gist="Each page leaves out a version that names it",
)
def hreflang_no_return(site: AuditedSite) -> Iterator[Hit]:
    for url, sources in queries.groups(site.store, Topic.HREFLANG):
        target = page_by_url(site.store, url)
        if target and target.verdict is Verdict.LISTED and target.status == 200:
            named = _named(target)
            urls = (url_of(site.store, source) for source in sources)
            if unnamed := [each for each in urls if identity(each) not in named]:
                more = f" and {len(unnamed) - 3:,} more" if len(unnamed) > 3 else ""
                detail = f"It does not name {', '.join(unnamed[:3])}{more}"
                yield Hit(target.id, detail + _where_url(site, sources[0], url), [target.id])


@group.site(
    "hreflang-inconsistent",
    WARNING,
    "One page under different hreflang codes",
    why="The other versions give the page a code that it does not give itself.",
    fix="Use the same code for it on every version.",
    needs=AUDIT,
    tests=_VERSIONS,
)
def hreflang_inconsistent(site: AuditedSite) -> Iterator[Hit]:
    found: defaultdict[str, set[int]] = defaultdict(set)
    examples: dict[str, str] = {}
    rows = queries.groups(site.store, Topic.HREFLANG_CLAIM)
    for url, claims in groupby(rows, lambda row: row[0].partition(" ")[0]):
        target = page_by_url(site.store, url)
        if target is None or target.verdict is not Verdict.LISTED:
            continue
        own = sorted(code for code in _codes(_versions(target), url) if _is_language(code))
        for claim, sources in claims:
            if own and (code := claim.partition(" ")[2]) not in own and _is_language(code):
                found[subject := f"{code} for {', '.join(own)}"].update(sources)
                examples.setdefault(
                    subject,
                    f"{url} calls itself {', '.join(own)}, but {url_of(site.store, sources[0])}"
                    f" calls it {code}",
                )
    for subject, ids in found.items():
        yield Hit(subject, examples[subject], sorted(ids))


def _is_language(code: str) -> bool:
    return code != _DEFAULT and not hreflang_problem(code)


@group.site(
    "hreflang-not-indexable",
    WARNING,
    "hreflang to a page that cannot be indexed",
    why="A version that fails, redirects, is noindexed or has another canonical is ignored.",
    fix="Name the version's final, canonical address, or remove the link.",
    needs=AUDIT,
    tests=_VERSIONS,
)
def hreflang_not_indexable(site: AuditedSite) -> Iterator[Hit]:
    for url, sources in queries.groups(site.store, Topic.HREFLANG):
        target = page_by_url(site.store, url)
        if target and (target.verdict not in _UNJUDGED or target.rule is Rule.OTHER_SCHEME):
            at_fault = [each for each in sources if not _is_fallback_redirect(site, target, each)]
            if at_fault:
                yield Hit(target.id, outcome(target) + _where_url(site, at_fault[0], url), at_fault)


@group.site(
    "hreflang-unlisted",
    WARNING,
    "Version that only the sitemap's hreflang names",
    why="It has no entry of its own and no link, so it is gone or cannot name the others back.",
    fix="Give it an entry with the same versions, or stop naming it.",
    needs=AUDIT,
    tests=with_all_links(in_store("the sitemap has no hreflang", "SELECT 1 FROM served_versions")),
)
def hreflang_unlisted(site: AuditedSite) -> Iterator[Hit]:
    if not site.store.value("SELECT 1 FROM served_versions") or not has_all_links(site):
        return
    # Under the other scheme it is no entry either.
    own = tuple(f"{scheme}:{site.crawl.site.partition(':')[2]}" for scheme in ("http", "https"))
    met = "SELECT 1 FROM urls CROSS JOIN visits USING (id) WHERE key = ?"
    for url, sources in queries.groups(site.store, Topic.HREFLANG):
        if url.startswith(own) and not site.store.value(met, url):
            yield Hit(url, "Neither an entry nor a link leads to it", sources)


@group.site(
    "hreflang-unlinked",
    NOTE,
    "Version that no link leads to",
    why="Only hreflang names it, so visitors cannot reach it and no link passes it any weight.",
    fix="Link to it from the pages in its language, or from a language switch.",
    needs=AUDIT,
    tests=with_all_links(_VERSIONS),
)
def hreflang_unlinked(site: AuditedSite) -> Iterator[Hit]:
    # One with no depth is an orphan, and what a link reaches by a redirect is linked.
    rows = site.store.sql.execute(
        """SELECT id FROM audit_groups CROSS JOIN urls ON key = subject
           CROSS JOIN visits USING (id)
           WHERE topic = ? AND verdict = ? AND seed < ? AND depth NOT NULL
           AND id NOT IN (SELECT id FROM audit_inlinks)
           AND id NOT IN (SELECT target FROM visits WHERE target NOT NULL) ORDER BY id""",
        (Topic.HREFLANG, Verdict.LISTED, Seed.USER),
    )
    if (ids := [page_id for (page_id,) in rows]) and has_all_links(site):
        yield Hit("hreflang", f"Such as {url_of(site.store, ids[0])}", ids)


@group.site(
    "hreflang-no-default",
    NOTE,
    "hreflang without x-default",
    why="Engines must guess which version to show to visitors of any other language.",
    fix="Add an x-default link to each set, naming the main version or a page that offers all.",
    needs=AUDIT,
    tests=_VERSIONS,
)
def hreflang_no_default(site: AuditedSite) -> Iterator[Hit]:
    lacks = bytearray(highest_id(site.store) + 1)
    for _, sources in queries.groups(site.store, Topic.HREFLANG):
        for source in sources:
            lacks[source] = 1
    for code, sources in queries.groups(site.store, Topic.HREFLANG_CODE):
        for source in sources if code.lower() == _DEFAULT else ():
            lacks[source] = 0
    if lacking := list(compress(count(), lacks)):
        yield Hit(f'hreflang="{_DEFAULT}"', f"Missing on {url_of(site.store, lacking[0])}", lacking)
