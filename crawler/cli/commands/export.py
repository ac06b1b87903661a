"""Write a table of the latest crawl as CSV, xlsx or JSON Lines."""

import argparse
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from crawler.audit.catalogue import CHECKS
from crawler.audit.tables.note import current_note
from crawler.cli.stored import add_state_flags, note_if_unfinished, stored_crawl
from crawler.cli.tables import format_for, print_table
from crawler.cli.terminal import counted, note
from crawler.errors import Exit, UsageError
from crawler.export.saving import save_table
from crawler.export.selection import Selection
from crawler.export.tables import OF_FINISHED_CRAWLS, open_table
from crawler.model import VERDICT_LABELS, Severity, Verdict
from crawler.settings.kinds import did_you_mean
from crawler.store.database import Store
from crawler.timeline.fields import Field
from crawler.urls.patterns import Patterns

# Each table, with its filters beside --include and --exclude.
_TABLES = {
    "pages": ("listed", "verdict", "status"),
    "links": ("listed", "verdict", "status", "source"),
    "redirects": ("status",),
    "images": ("status", "source"),
    "findings": ("severity", "check", "source"),
    "changes": ("listed", "verdict"),
    "timeline": ("field",),
}
_FILTERS = {
    "verdict": ("VERDICT", "Only URLs with this verdict, such as noindex or external."),
    "status": ("CODE", "Only URLs with this status code, such as 404 or 5xx; 0 is no response."),
    "include": ("PATTERN", "Only URLs that match: a path prefix with * and $, re:REGEX or a URL."),
    "exclude": ("PATTERN", "No URLs that match."),
    "source": ("PATTERN", "Only the links, images or findings on pages that match."),
    "severity": ("error|warning|note", "Only findings of this severity."),
    "check": ("CHECK_ID", "Only the findings of this check."),
    "field": ("FIELD", "Only the changes of this field, such as title or extracted."),
}
_NEEDS_AUDIT = {
    "pages": "descriptions, headings, word counts, languages and hreflang",
    "links": "anchor texts and repeated links",
    "images": "images",
    "findings": "the findings of most checks",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s TABLE [-o FILE] [options]"
    parser.add_argument("table", metavar="TABLE", help=f"One of: {', '.join(_TABLES)}.")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="The file to write. Default: standard output."
    )
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=("csv", "xlsx", "jsonl"),
        help="By default, what the file's ending says; on standard output, csv.",
    )
    filters = parser.add_argument_group("Filters. Repeat one to widen it; a row must pass them all")
    filters.add_argument("--listed", action="store_true", help="Only the URLs in the sitemap.")
    for name, (metavar, text) in _FILTERS.items():
        filters.add_argument(f"--{name}", action="append", default=[], metavar=metavar, help=text)
    add_state_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    name = _one_of("table", arguments.table, {each: each for each in _TABLES})
    path = None if arguments.output in (None, "-") else Path(arguments.output).expanduser()
    file_format, wanted = format_for(arguments.format, path), _selection(name, arguments)
    with stored_crawl(arguments) as (store, crawl):
        if path and path.exists() and path.samefile(store.path):
            raise UsageError(f"{path} is the state file. Name another file with -o.")
        table = open_table(store, name, wanted)
        if name not in OF_FINISHED_CRAWLS:
            note_if_unfinished(crawl)
        elif crawl.phase != "closed":
            note("The latest crawl is unfinished, so these are the changes of the one before.")
        if not crawl.is_audited and name in _NEEDS_AUDIT:
            missing = _NEEDS_AUDIT[name]
            note(f"This crawl did not gather {missing}. `sitecomb crawl --audit` fills them in.")
        _warn_of_idle_checks(store, wanted.checks)
        count = save_table(table, file_format, path) if path else print_table(table, file_format)
    if path:
        note(f"Wrote {counted(count, 'row')} from the crawl of {crawl.site} to {path}")
    return Exit.DONE


def _selection(table: str, arguments: argparse.Namespace) -> Selection:
    allowed = (*_TABLES[table], "include", "exclude")
    for flag in ("listed", *_FILTERS):
        if getattr(arguments, flag) and flag not in allowed:
            flags = ", ".join(f"--{each}" for each in allowed)
            raise UsageError(f"--{flag} does not apply to {table}. Its filters are {flags}.")
    if arguments.listed and arguments.verdict:
        raise UsageError("--listed is short for --verdict listed. Use --verdict for each verdict.")
    verdicts = {label: each.value for each, label in VERDICT_LABELS.items()}
    verdicts |= {each.value: each.value for each in Verdict}
    named = ["listed"] if arguments.listed else _split(arguments.verdict)
    severities, checks = {each.value: each.value for each in Severity}, {c: c for c in CHECKS}
    fields = {each.value: each.value for each in Field} | {"extracted": "extracted"}
    return Selection(
        verdicts={Verdict(_one_of("verdict", each, verdicts)) for each in named},
        statuses={code for each in _split(arguments.status) for code in _codes(each)},
        include=_patterns("--include", arguments.include),
        exclude=_patterns("--exclude", arguments.exclude),
        sources=_patterns("--source", arguments.source),
        severities={_one_of("severity", each, severities) for each in _split(arguments.severity)},
        checks={_one_of("check", each, checks) for each in _split(arguments.check)},
        fields={_one_of("field", each, fields) for each in _split(arguments.field)},
    )


def _split(values: list[str]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",")]


def _one_of(what: str, given: str, meanings: Mapping[str, str]) -> str:
    """Case, spaces and punctuation make no difference."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text.lower())

    for name, meaning in meanings.items():
        if letters(name) == letters(given):
            return meaning
    hint = did_you_mean(given.lower(), dict.fromkeys(meanings.values()))
    raise UsageError(f"There is no {what} {given!r}. {hint}")


def _codes(given: str) -> range:
    if not re.fullmatch(r"0|[1-9]([0-9][0-9]|xx)", given := given.lower()):
        raise UsageError(f"--status: {given!r} is no status code. Write one as 404, or as 4xx.")
    return range(int(given.replace("x", "0")), int(given.replace("x", "9")) + 1)


def _patterns(flag: str, given: list[str]) -> Patterns | None:
    try:
        return Patterns(given) if given else None
    except ValueError as error:
        raise UsageError(f"{flag}: {error}.") from None


def _warn_of_idle_checks(store: Store, checks: Collection[str]) -> None:
    """So that an empty table is not taken for a clean bill of health."""
    audit = current_note(store)
    for check in sorted(checks):
        if audit and (why := audit.unchecked.get(check)):
            note(f"The check {check} did not run in this crawl: {why}.", "warning", "yellow")
