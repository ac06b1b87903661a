"""A comparison's own process, as a large one would stall the server, and could not be stopped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import msgspec

from crawler import runtime
from crawler.compare.addresses import Addresses, parse_rule
from crawler.compare.against import compare
from crawler.compare.crawls import site_of_crawl
from crawler.compare.report import report_content
from crawler.compare.table import comparison_table
from crawler.engine.workers.child import Parent
from crawler.errors import FileError, SitecombError, UsageError
from crawler.search.processes import map_in_processes
from crawler.settings.load import load_settings
from crawler.store.other_crawl import open_finished
from crawler.ui.secrets import Secrets
from crawler.urls.site import Site


@dataclass(frozen=True)
class Order:
    ours: Path
    theirs: Path
    rules: tuple[str, ...]  # as for --map
    secrets: Secrets


@dataclass(frozen=True)
class Refusal:
    message: str
    is_usage: bool


def run_comparison(parent: Parent) -> None:
    """Takes an Order and a file for the table's rows. Answers with JSON, or a Refusal."""
    order, rows = parent.receive()
    runtime.tune_process()
    try:
        parent.send(_compared(order, rows))
    except (SitecombError, OSError) as error:
        text = str(FileError(error) if isinstance(error, OSError) else error)
        parent.send(Refusal(order.secrets.hide(_reworded(text)), isinstance(error, UsageError)))


def _compared(order: Order, rows: Path) -> bytes:
    rules = list(map(parse_rule, order.rules))
    if any(rule.startswith("re:") for rule in order.rules):
        _refuse_slow_rules(order)
    with (
        open_finished(order.ours, "This site") as (store, crawl),
        compare(store, crawl, str(order.theirs), rules, load_settings({}, None, {})) as compared,
        rows.open("wb") as file,
    ):
        for row in order.secrets.hide_in_table(comparison_table(compared)).rows:
            file.write(msgspec.json.encode(row) + b"\n")
        content = report_content(compared) | {"notes": list(map(_reworded, compared.notes))}
    return msgspec.json.encode(order.secrets.hide_in(content))


def _refuse_slow_rules(order: Order) -> None:
    """Tries them on each address that the other crawl knows."""
    with open_finished(order.theirs, "The other site") as (store, crawl):
        work = ((None, url, len(url)) for (url,) in store.sql.execute("SELECT url FROM urls"))
        for _ in map_in_processes(partial(_mapped, site_of_crawl(crawl), order.rules), work):
            pass


def _mapped(site: Site, rules: Sequence[str], url: str) -> str:
    return _mapping(site, rules)(url)


@cache
def _mapping(site: Site, rules: Sequence[str]) -> Callable[[str], str]:
    return Addresses(site, site, list(map(parse_rule, rules))).mapped


def _reworded(text: str) -> str:
    """The page has a field where the command has a flag."""
    for flag, words in (
        ("--map: ", "Moved pages: "),
        ("--map ", "The rule "),
        ("--against", "The other site"),
    ):
        if text.startswith(flag):
            return words + text.removeprefix(flag)
    return text
