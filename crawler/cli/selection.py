"""The flags that choose a table's rows and its file, which `export` and `search` share."""

import argparse
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from crawler.audit.catalogue import CHECKS
from crawler.cli.tables import format_for
from crawler.errors import UsageError
from crawler.export.selection import Selection
from crawler.model import VERDICT_LABELS, Severity, Verdict
from crawler.settings.kinds import did_you_mean
from crawler.store.database import Store
from crawler.timeline.fields import Field
from crawler.urls.patterns import Patterns

FILTERS = {
    "verdict": ("VERDICT", "Only URLs with this verdict, such as noindex or external."),
    "status": ("CODE", "Only URLs with this status code, such as 404 or 5xx; 0 is no response."),
    "include": ("PATTERN", "Only URLs that match: a path prefix with * and $, re:REGEX or a URL."),
    "exclude": ("PATTERN", "No URLs that match."),
    "source": ("PATTERN", "Only the links, images or findings on pages that match."),
    "severity": ("error|warning|note", "Only findings of this severity."),
    "check": ("CHECK_ID", "Only the findings of this check."),
    "field": ("FIELD", "Only the changes of this field, such as title or extracted."),
}


def add_output(parser: argparse.ArgumentParser, without_file: str) -> None:
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="The file to write. Default: standard output."
    )
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=("csv", "xlsx", "jsonl"),
        help=f"By default, what the file's ending says; {without_file}.",
    )


def output_of(arguments: argparse.Namespace) -> tuple[Path | None, str]:
    """The file, unless it is standard output, and the format."""
    path = None if arguments.output in (None, "-") else Path(arguments.output).expanduser()
    return path, format_for(arguments.format, path)


def refuse_state(path: Path | None, store: Store) -> None:
    if path and path.exists() and path.samefile(store.path):
        raise UsageError(f"{path} is the state file. Name another file with -o.")


def add_filters(parser: argparse.ArgumentParser, names: Collection[str]) -> None:
    filters = parser.add_argument_group("Filters. Repeat one to widen it; a row must pass them all")
    filters.add_argument("--listed", action="store_true", help="Only the URLs in the sitemap.")
    for name in names:
        metavar, text = FILTERS[name]
        filters.add_argument(f"--{name}", action="append", default=[], metavar=metavar, help=text)


def selection_of(arguments: argparse.Namespace, names: Collection[str]) -> Selection:
    given = defaultdict(list, {name: list[str](getattr(arguments, name)) for name in names})
    if arguments.listed and arguments.verdict:
        raise UsageError("--listed is short for --verdict listed. Use --verdict for each verdict.")
    verdicts = {label: each.value for each, label in VERDICT_LABELS.items()}
    verdicts |= {each.value: each.value for each in Verdict}
    named = ["listed"] if arguments.listed else _split(given["verdict"])
    severities, checks = {each.value: each.value for each in Severity}, {c: c for c in CHECKS}
    fields = {each.value: each.value for each in Field} | {"extracted": "extracted"}
    return Selection(
        verdicts={Verdict(one_of("verdict", each, verdicts)) for each in named},
        statuses={code for each in _split(given["status"]) for code in _codes(each)},
        include=_patterns("--include", given["include"]),
        exclude=_patterns("--exclude", given["exclude"]),
        sources=_patterns("--source", given["source"]),
        severities={one_of("severity", each, severities) for each in _split(given["severity"])},
        checks={one_of("check", each, checks) for each in _split(given["check"])},
        fields={one_of("field", each, fields) for each in _split(given["field"])},
    )


def _split(values: list[str]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",")]


def one_of(what: str, given: str, meanings: Mapping[str, str]) -> str:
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
