"""Turn a reviewed table of old and new URLs into a web server's rules."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from crawler.cli.flags import add_json, add_settings, settings_from
from crawler.cli.terminal import counted, note, plain, print_json
from crawler.errors import Exit, UsageError
from crawler.redirects.maps.reader import read_map
from crawler.redirects.rules.apache import apache_rules
from crawler.redirects.rules.nginx import nginx_rules
from crawler.redirects.rules.plan import Kind, Plan, plan_rules
from crawler.redirects.rules.static_hosts import static_host_rules
from crawler.settings.crawl import Start
from crawler.urls.identity import split_origin, typed_url
from sitemap_writer.atomic import replace_file

_WRITERS = {"nginx": nginx_rules, "apache": apache_rules, "_redirects": static_host_rules}
_SHOWN_CHAINS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s TABLE --format nginx|apache|_redirects [-o FILE] [options]"
    add = parser.add_argument
    add("table", metavar="TABLE", help="CSV, xlsx or text. A row with no new URL gets no rule.")
    add("--format", type=str.lower, choices=_WRITERS, required=True, help="The kind of rules.")
    add("-o", "--output", metavar="FILE", help="The file to write. Default: standard output.")
    add("--force", action="store_true", help="Replace the file if it exists.")
    add("--site", metavar="URL", help="The site of the old URLs, if they are written as paths.")
    add("--target-column", metavar="COLUMN", help="The new URLs' heading, letter or number.")
    add_settings(parser, Start, only=["column", "encoding"])
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    site = arguments.site and typed_url(arguments.site)
    if arguments.site and not (site and site.startswith("http")):
        raise UsageError("--site: write the site's address, such as https://example.com.")
    settings, column = settings_from(arguments), arguments.target_column
    plan = plan_rules(read_map(arguments.table, settings, site=site, target_column=column))
    if not plan.rules and not plan.problems:
        raise UsageError(
            f"{arguments.table} has no row with both an old and a new URL. Fill in the column New"
            " URL, or name another with --target-column."
        )
    rows = {rule.line for rule in plan.rules}
    text = "\n".join([*_WRITERS[arguments.format](plan), ""])
    problems = sorted(plan.problems)
    left_out = {each.line for each in problems if each.kind is not Kind.CHAIN}
    written = len(rows - left_out)
    path = None if arguments.output in (None, "-") else Path(arguments.output).expanduser()
    if path and written:
        _save(path, text.encode(), may_replace=arguments.force)
    if arguments.json:
        print_json(
            {
                "path": str(path) if path and written else None,
                "text": None if path else text,
                "rules": written,
                "without_target": plan.without_target,
                "problems": [each._asdict() for each in problems],
            }
        )
    else:
        if not path:
            _print(text)
        _report(plan, written, len(left_out), path)
    return Exit.FINDINGS if left_out else Exit.DONE


def _print(text: str) -> None:
    if sys.stdout.isatty():
        print(*map(plain, text.splitlines()), sep="\n")
    else:
        sys.stdout.buffer.write(text.encode())  # servers read UTF-8, whatever the locale


def _save(path: Path, content: bytes, *, may_replace: bool) -> None:
    if path.exists() and not path.is_file():
        raise UsageError(f"-o: {path} is not a plain file. To print, leave -o off.")
    try:
        if path.exists() and not may_replace and path.read_bytes() != content:
            raise UsageError(f"{path} exists, and was left as it is. To replace it, add --force.")
        replace_file(path, content)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Check its folder.") from None


def _report(plan: Plan, written: int, left_out: int, path: Path | None) -> None:
    seen = Counter[Kind]()
    for line, url, kind, detail in sorted(plan.problems):
        seen[kind] += 1
        if kind is not Kind.CHAIN or seen[kind] <= _SHOWN_CHAINS:
            colour = "yellow" if kind is Kind.CHAIN else "red"
            note(f"line {line}, {url}: {detail}.", kind.replace("_", " "), colour)
    if (more := seen[Kind.CHAIN] - _SHOWN_CHAINS) > 0:
        note(f"and {more:,} more, which --json lists.", "chain", "yellow")
    away = Counter(split_origin(r.new)[0] for r in plan.rules if r.target.host != r.source.host)
    for origin, count in away.most_common(3):
        note(f"Visitors are sent to another host, {origin}, by {counted(count, 'rule')}.")
    parts = [f"Wrote {counted(written, 'rule')}{f' to {path}' if path and written else ''}."]
    if left_out:
        parts.append(f"Left out {counted(left_out, 'row')}, named above.")
    if plan.without_target:
        parts.append(f"Skipped {counted(plan.without_target, 'row')} with no new URL.")
    note(" ".join(parts))
