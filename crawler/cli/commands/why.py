"""Explain one URL's verdict in the latest crawl: the evidence, lastmod, click path and timeline."""

import argparse
from collections.abc import Iterator

from crawler.api.why import Explanation, explain
from crawler.cli.commands.timeline_view import value_lines
from crawler.cli.flags import add_json
from crawler.cli.stored import add_state_flags, note_if_unfinished, stored_crawl
from crawler.cli.terminal import counted, plain, print_json, styled
from crawler.errors import Exit
from crawler.model import VERDICT_LABELS, DateSource, Rule, Seed, Verdict
from crawler.store.notes import CrawlNote
from crawler.store.results import Visit
from crawler.timeline.fields import Field
from crawler.urls.identity import Cleaner, typed_url

_SEEDS = {
    Seed.START: "start URL",
    Seed.USER: "seed",
    Seed.SITEMAP: "from an existing sitemap",
    Seed.FILE: "a file in the folder",
}
_SOURCES: dict[str | None, str] = {
    DateSource.DECLARED: "the date that the page itself declares",
    DateSource.HEADER: "the page's Last-Modified header",
    DateSource.EDIT: "the time of the run that saw the page change",
    DateSource.NEW: "the time of the run that first found the page",
    DateSource.CLOCK: "the time of the run that found its date to lie in the future",
    DateSource.SITEMAP: "taken over from another tool's sitemap",
    "earlier": "kept from the sitemap that was published before",
}
_SHOWN_STEPS = 12
_SHOWN_CHANGES = 30


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", help="A URL, or a path on the crawled site.")
    add_json(parser)
    add_state_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    about = None if arguments.url.startswith("/") else Cleaner()(typed_url(arguments.url)) or None
    with stored_crawl(arguments, about) as (store, crawl):
        explanation, path = explain(store, crawl, arguments.url)
    note_if_unfinished(crawl)
    if arguments.json:
        print_json(explanation)
    else:
        lines = _lines(explanation, path) if path else _never_met(explanation, crawl)
        print("\n".join([*lines, *_account_lines(explanation), *_timeline_lines(explanation)]))
    return Exit.DONE


def _lines(explanation: Explanation, path: list[Visit]) -> Iterator[str]:
    visit = path[-1]
    ruling = visit.ruling
    yield styled(plain(visit.url), "bold")
    if ruling is None:
        yield "  Verdict   none yet: it is queued in an unfinished crawl"
    else:
        is_listed = ruling.verdict is Verdict.LISTED
        label = styled(VERDICT_LABELS[ruling.verdict], "green" if is_listed else "yellow")
        yield f"  Verdict   {label}{'' if is_listed else ', so not in the sitemap'}"
        yield f"  Evidence  {plain(ruling.evidence) or 'HTTP 200, and every listing rule holds'}"
        if ruling.target:
            yield f"  Target    {plain(ruling.target)}"
        if is_listed:
            yield from _date_lines(explanation)
        if explanation.last_fetched:
            how = "; --budget took its stored facts" if explanation.is_stored else ""
            yield f"  Fetched   in the crawl of {explanation.last_fetched}{how}"
    if visit.seed < Seed.NONE or (ruling and ruling.rule is Rule.UNLINKED):
        yield "  Path      none: no crawled page links to it"
        if ruling and ruling.rule in (Rule.UNLINKED, Rule.GRACE):
            aim = "keep" if ruling.rule is Rule.GRACE else "list"
            yield f"  To {aim} it, link to it or add: --seed {_quoted(visit.url)}"
        return
    steps = [f"{plain(path[0].url)}  {styled(_SEEDS.get(path[0].seed, ''), 'dim')}"]
    steps += [f"> {plain(step.url)}" for step in path[1:]]
    if len(steps) > _SHOWN_STEPS:
        half = _SHOWN_STEPS // 2
        steps[half:-half] = [f"  ({len(steps) - _SHOWN_STEPS:,} more steps)"]
    yield "  Path      " + "\n            ".join(steps)


def _date_lines(explanation: Explanation) -> Iterator[str]:
    if not explanation.lastmod:
        yield "  Lastmod   none: the page gives no credible date, and no edit has been seen"
        return
    yield f"  Lastmod   {explanation.lastmod}, {_SOURCES[explanation.lastmod_source]}"
    for edit in explanation.last_edit:
        for mark, colour, words in (("-", "red", edit.old), ("+", "green", edit.new)):
            if words:
                yield f"            {styled(mark, colour)} {plain(words)}"


def _account_lines(known: Explanation) -> Iterator[str]:
    counts = {"click": known.clicks, "impression": known.impressions}
    figures = [counted(count, noun) for noun, count in counts.items() if count is not None]
    if figures := figures + ([f"position {known.position:g}"] if known.position else []):
        yield f"  Search    {', '.join(figures)}"
    if known.index_status:
        yield f"  Index     {plain(known.index_status)}"
    for engine, bot in known.bots.items():
        proof = f"{bot.verified:,} verified" if bot.verified else "not verified"
        last = f"({proof}), the last at {bot.last_visit} with HTTP {bot.last_status}"
        seen = f"{counted(bot.visits, 'visit')} {last}" if bot.visits else "no visit in the logs"
        yield f"  {engine.title():<8}  {seen}"


def _timeline_lines(explanation: Explanation) -> Iterator[str]:
    entries, label = explanation.timeline, "Timeline"
    if len(entries) > _SHOWN_CHANGES:
        yield f"  {label}  ({len(entries) - _SHOWN_CHANGES:,} earlier: --json has them all)"
        label = ""
    for entry in entries[-_SHOWN_CHANGES:]:
        first, *rest = value_lines(entry.field, entry.old, entry.new)
        yield f"  {label:<8}  {entry.time}  {first}"
        yield from (f"{'':12}{line}" for line in rest)
        label = ""


def _never_met(explanation: Explanation, crawl: CrawlNote) -> Iterator[str]:
    url = explanation.url
    yield styled(plain(url), "bold")
    if explanation.timeline:
        if explanation.timeline[0].field != Field.ROBOTS_TXT:
            yield "  No page of the latest crawl links to this URL, so it is not in the sitemap."
        return
    if not url.startswith(crawl.site):
        yield f"  This URL is not on {crawl.site}, the site that was crawled, and was never linked."
        return
    so_far = " so far (the crawl is unfinished)" if crawl.phase == "crawling" else ""
    yield f"  This URL was never linked from any crawled page{so_far}, so it is not in the sitemap."
    yield f"  To have it checked and listed, link to it or add: --seed {_quoted(url)}"


def _quoted(url: str) -> str:
    import shlex

    return shlex.quote(plain(url))
