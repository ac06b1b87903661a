"""Follow each old URL to its end, and say whether that is where it should. Exits 4 if not."""

import argparse
import logging
from contextlib import ExitStack
from pathlib import Path

from crawler import runtime
from crawler.cli.commands.redirects.check_sites import NamedSites, named_sites
from crawler.cli.commands.redirects.check_view import SHOWN, Tally, print_document, tally_lines
from crawler.cli.flags import add_config, add_json, add_settings, flags_in
from crawler.cli.progress import ProgressDisplay
from crawler.cli.tables import format_for, print_table
from crawler.cli.terminal import counted, note
from crawler.engine.progress import Progress
from crawler.errors import Exit, UsageError
from crawler.export.saving import save_table
from crawler.redirects.check.addresses import Addresses
from crawler.redirects.check.follower import Follower
from crawler.redirects.check.ledger import Ledger
from crawler.redirects.check.old_crawl import OldCrawl
from crawler.redirects.check.run import RedirectCheck
from crawler.redirects.check.table import results_table
from crawler.redirects.maps.reader import read_map
from crawler.settings.all import Settings
from crawler.settings.crawl import Network, Pace, Scope, Start
from crawler.settings.files import read_bytes
from crawler.store.database import require_sqlite
from crawler.store.other_crawl import is_state_file, open_finished
from crawler.urls.identity import split_origin
from crawler.urls.site import is_same_site

log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s LIST [options]"
    add = parser.add_argument
    add(
        "list",
        metavar="LIST",
        help="Old URLs, with or without a column of new ones: a spreadsheet, a list, a sitemap, the"
        " state file of an old crawl, or - for standard input.",
    )
    add("--site", metavar="URL", help="The site of old URLs that are written as paths.")
    add("--new-site", metavar="URL", help="The site moved to, if the list does not name it.")
    add(
        "--target-column", metavar="NAME", help="The column of new URLs: heading, letter or number."
    )
    add("--against", type=Path, metavar="STATE", help="An old crawl, to compare the pages' text.")
    add(
        "--via",
        action="append",
        default=[],
        metavar="URL",
        help="Ask this staging server instead of the list's hosts. HOST=URL, which is repeatable,"
        " stands in for one of them.",
    )
    add("--all", action="store_true", help=f"Print every failed row, not {SHOWN} for each result.")
    add_json(parser)
    add("-o", "--output", metavar="FILE", help="Also write every row to this file.")
    add(
        "--format",
        type=str.lower,
        choices=("csv", "xlsx", "jsonl"),
        help="By default, what the file's ending says. With no file, the table is printed.",
    )
    add_config(parser)
    add_settings(parser, Start, only=["column", "encoding", "robots"])
    add_settings(parser, Scope, only=["engine", "ignore-noindex-header"])
    add_settings(parser, Pace, only=["concurrency", "rate", "retries"])
    add_settings(parser, Network)


def run(arguments: argparse.Namespace) -> int:
    require_sqlite()
    sites = named_sites(arguments)
    path = _output(arguments)
    file_format = format_for(arguments.format, path)
    prints_table = path is None and bool(arguments.format or arguments.output)
    if prints_table and arguments.json:
        raise UsageError("Both --json and the table would be printed. Name a file with -o.")
    with ExitStack() as stack:
        check = _check(arguments, sites, stack)
        tally = Tally(check.results(), None if arguments.all else SHOWN)
        if path:
            count = save_table(results_table(check.results()), file_format, path)
        if prints_table:
            print_table(results_table(check.results()), file_format)
        elif arguments.json:
            print_document(tally, results_table(check.results()))
        else:
            print("\n".join(tally_lines(tally, sites.stagings)), flush=True)
        if path:
            note(f"Wrote {counted(count, 'row')} to {path}")
    return Exit.FINDINGS if tally.failed else Exit.DONE


def _output(arguments: argparse.Namespace) -> Path | None:
    if arguments.output in (None, "-"):
        return None
    path = Path(arguments.output).expanduser()
    for read in map(Path, filter(None, (arguments.list, arguments.against))):
        if path.resolve() == read.resolve():
            raise UsageError(f"{path} is what the check reads. Name another file with -o.")
    return path


def _check(arguments: argparse.Namespace, sites: NamedSites, stack: ExitStack) -> RedirectCheck:
    is_crawl = is_state_file(Path(arguments.list))
    if is_crawl and arguments.against:
        raise UsageError("LIST is an old crawl already. Leave --against out, or give a map.")
    old_crawl = None
    if state := Path(arguments.list) if is_crawl else arguments.against:
        store, crawl = stack.enter_context(
            open_finished(state, "LIST" if is_crawl else "--against")
        )
        old_crawl = OldCrawl(store, crawl.site)
        if not old_crawl.has_texts:
            log.warning("%s is from a release that kept no text, so none is compared.", state)
    robots_txt = _staging_robots(arguments, sites)
    ledger = stack.enter_context(Ledger())
    if old_crawl and is_crawl:
        ledger.take(old_crawl.rows())
    else:
        staged = next((each.site or each.base for each in sites.stagings), None)
        rows = read_map(
            arguments.list,
            sites.with_logins(sites.owners),
            site=sites.old or (old_crawl.site if old_crawl else staged),
            new_site=sites.new,
            target_column=arguments.target_column,
        )
        ledger.take(rows)
    if not ledger.count:
        raise UsageError(f"{arguments.list} holds no URLs to check. Check the file.")
    settings, progress = _settings(sites, list(ledger.origins)), Progress()
    origins = [
        *ledger.origins,
        *(split_origin(x)[0] for x in (arguments.site and sites.old, sites.new) if x),
    ]
    follower = Follower(Addresses(origins, sites.stagings), settings, progress, robots_txt)
    has_moved = bool(old_crawl and sites.new and not is_same_site(sites.new, old_crawl.site))
    check = RedirectCheck(
        ledger, follower, progress, old_crawl, may_stay=is_crawl and not has_moved
    )
    runtime.tune_process()
    with ProgressDisplay(progress):
        runtime.run(check.follow_all(settings.pace.concurrency))
    return check


def _staging_robots(arguments: argparse.Namespace, sites: NamedSites) -> bytes | None:
    for key in ("robots", "ignore-noindex-header"):
        if flags_in(arguments).get(key) and not sites.stagings:
            raise UsageError(f"--{key} is for a staging server. Name that with --via.")
    path = sites.settings.start.robots
    return read_bytes(path, "--robots") if path and sites.stagings else None


def _settings(sites: NamedSites, origins: list[str]) -> Settings:
    """As in list mode, the first URL names the site where nothing else does."""
    first, network = f"{origins[0]}/", sites.settings.network
    has_others = not all(is_same_site(f"{origin}/", first) for origin in origins)
    if (network.auth or network.header) and has_others and not sites.owners:
        log.info("--auth and --header go to %s alone. --site names another.", first)
    return sites.with_logins(sites.owners or [first])
