"""What the user should hear about a finished crawl, and why one has nothing to list."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping

from crawler.advice import advice, describe
from crawler.engine.traps.queries import count_trapped
from crawler.model import VERDICT_LABELS, Rule, Ruling, Seed, Verdict
from crawler.store import results
from crawler.store.database import Store
from crawler.store.notes import CrawlNote

log = logging.getLogger(__name__)

_SHOWN = 20
_FOR_LISTED_REDIRECTS = (
    "`sitecomb export redirects` shows where each redirect of the list ends. To test them, also"
    " across hosts, use `sitecomb redirects check`."
)
_USERS_CHOICE = frozenset(
    {Rule.PATTERN, Rule.NOT_INCLUDED, Rule.OMITTED, Rule.TYPES, Rule.MAX_URLS}
)


def _left_out(store: Store, at_least: Seed) -> Iterator[results.Visit]:
    """The seeds that are not listed, but for those that the user's own settings leave out."""
    seeds = results.unlisted_seeds(store, at_least)
    return (seed for seed in seeds if seed.ruling and seed.ruling.rule not in _USERS_CHOICE)


def _was_redirected_to(store: Store, visit: results.Visit) -> bool:
    return bool(store.value("SELECT hops FROM visits WHERE id = ?", visit.id))


def warn_of_seeds(store: Store, *, is_list: bool) -> None:
    count = 0
    for visit in _left_out(store, Seed.USER):
        ruling, name = visit.ruling, f"The seed {visit.url}"
        is_expected = visit.seed is Seed.START and not is_list  # the front door often redirects
        if is_list and _was_redirected_to(store, visit):
            name, is_expected = f"{visit.url}, to which a seed redirects,", True
        if ruling and not (is_expected and ruling.verdict is Verdict.REDIRECTED):
            count += 1
            if count <= _SHOWN:
                log.warning("%s is not listed: %s.", name, describe(ruling))
    if count > _SHOWN:
        log.warning(
            "%s more seeds are not listed; `sitecomb why URL` explains each.", count - _SHOWN
        )
    entries = (v for v in _left_out(store, Seed.SITEMAP) if v.seed is Seed.SITEMAP)
    if example := next(entries, None):
        stale = 1 + sum(1 for _ in entries)
        reason = describe(example.ruling) if example.ruling else ""
        log.warning(
            "URLs from the site's existing sitemaps that are not listed: %s, such as %s: %s.",
            *(f"{stale:,}", example.url, reason),
        )


def warn_of_void_canonicals(store: Store) -> None:
    if first := next(results.with_rule(store, Rule.VOID_CANONICAL), None):
        log.warning(
            "Pages that are listed although they name another canonical, since that is void: %s,"
            " such as %s: %s. Correct the canonical.",
            f"{results.count_rule(store, Rule.VOID_CANONICAL):,}",
            *(first.url, first.ruling.evidence if first.ruling else ""),
        )


def tell_of_upgrade(dropped: Mapping[Verdict, int], added: int) -> None:
    """Once, and also under --quiet, as the guard lets these through."""
    if dropped or added:
        counts = ", ".join(f"{n:,} {VERDICT_LABELS[verdict]}" for verdict, n in dropped.items())
        log.warning(
            "This is the first sitemap by the listing rules of a new release. They drop %s, and"
            " %s URLs are new. Neither counts for the guard; `sitecomb diff` lists them.",
            *(counts or "nothing", f"{added:,}"),
        )


def warn_of_unlinked_files(store: Store) -> None:
    urls = [v.url for v in results.with_rule(store, Rule.UNLINKED) if v.seed is Seed.FILE]
    if urls:
        more = f" and {len(urls) - _SHOWN:,} more" if len(urls) > _SHOWN else ""
        log.warning(
            "No link leads to these HTML files, so they are not listed (--list-unlinked lists"
            " them): %s%s",
            *(", ".join(urls[:_SHOWN]), more),
        )


def warn_of_apps(store: Store, counts: Mapping[Verdict, int]) -> None:
    """A single-page app would otherwise give a sitemap of one URL, and no word of why."""
    if counts.get(Verdict.LISTED, 0) > _SHOWN:
        return
    if url := results.first_app_shell(store):
        log.warning(
            "%s is nearly empty until its scripts run, so pages may be missing. Crawl it with"
            " --render.",
            url,
        )
    elif url := results.first_with_fragment_routes(store):
        log.warning(
            "%s links to routes such as #/about. Search engines take them all for one URL, so they"
            " are not listed. Switch the app's router to history mode.",
            url,
        )


def explain_empty(store: Store, site_base: str, *, is_list: bool) -> str:
    """Goes by the commonest fate of the first pages, short of the redirects that led to them."""

    def is_dead_end(visit: results.Visit, ruling: Ruling) -> bool:
        is_hop = ruling.verdict is Verdict.REDIRECTED and ruling.target.startswith(site_base)
        is_page = visit.seed > Seed.NONE or (visit.seed is Seed.NONE and visit.status == 200)
        return is_page and not is_hop and ruling.verdict is not Verdict.EXTERNAL

    visits = [(v, v.ruling) for v in results.first_left_out(store, 500) if v.ruling]
    ends = [pair for pair in visits if is_dead_end(*pair)] or visits
    commonest = Counter(ruling.verdict for _, ruling in ends).most_common(1)[0][0]
    visit, ruling = next(pair for pair in ends if pair[1].verdict is commonest)
    fix = advice(ruling, visit.status, site_base)
    if is_list and (ruling.verdict is Verdict.REDIRECTED or _was_redirected_to(store, visit)):
        fix = _FOR_LISTED_REDIRECTS
    return (
        f"No page can be listed, so no sitemap was written. {visit.url}: {describe(ruling)}. {fix}"
    )


def warn_of_new_traps(store: Store, crawl: CrawlNote) -> None:
    """A guess that drops pages is worth a cron job's mail, once."""
    told = {(kind, pattern) for kind, pattern, _ in crawl.earlier_traps}
    for kind, pattern, _ in crawl.traps:
        if kind == "runaway":
            log.warning(
                "The crawl ran far past the site's known size, so new URLs under %s were left out."
                " If they are real pages, run once with --force.",
                pattern,
            )
        elif (kind, pattern) not in told:
            log.warning(
                "%s URLs under %s were left out as a trap (%s) for the first time."
                " If they are real pages, use --allow.",
                f"{count_trapped(store, pattern):,}",
                pattern,
                kind.replace("_", " "),
            )
