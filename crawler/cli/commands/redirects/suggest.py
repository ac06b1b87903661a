"""Find the successor of each page that is gone, by its text, title and path."""

import argparse
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from crawler.cli.flags import add_json
from crawler.cli.stored import add_state_flags, stored_crawl
from crawler.cli.tables import print_table
from crawler.cli.terminal import counted, note, plain, print_json, styled
from crawler.cli.text import heading, wrapped
from crawler.errors import Exit, UsageError
from crawler.export.saving import save_table
from crawler.redirects.suggest.model import Confidence, Suggestion
from crawler.redirects.suggest.proposal import Proposal, for_lost_pages, for_old_crawl
from crawler.redirects.suggest.sides import Side
from crawler.redirects.suggest.table import review_table
from crawler.store.other_crawl import open_finished
from crawler.urls.identity import typed_url
from crawler.urls.site import is_same_site

_FORMATS = {".csv": "csv", ".xlsx": "xlsx"}
_SHOWN = 20  # of each confidence
_HEADINGS = {
    Confidence.HIGH: "High confidence",
    Confidence.MEDIUM: "Medium confidence",
    Confidence.NONE: "No good match",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--against OLD_STATE] [-o FILE] [options]"
    add = parser.add_argument
    add(
        "--against",
        type=Path,
        metavar="OLD_STATE",
        help="The state file of the old site's crawl. Default: the pages lost in the last 90 days.",
    )
    add("-o", "--output", metavar="FILE", help="The table to review: .xlsx, .csv, or - for CSV.")
    add("--force", action="store_true", help="Replace the file if it exists.")
    add("--new-site", metavar="URL", help="Where the new site will be, if it was on staging.")
    add_json(parser)
    add_state_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    path, new_site = _output(arguments), _new_site(arguments.new_site)
    with ExitStack() as stack:
        store, crawl = stack.enter_context(stored_crawl(arguments))
        if crawl.phase == "crawling":
            raise UsageError(
                f"The latest crawl in {store.path} has not finished, so a successor may be missing"
                " from it. Wait for it, or run `sitecomb crawl` to its end."
            )
        new = old = Side(store, crawl)
        if arguments.against:
            old = Side(*stack.enter_context(open_finished(arguments.against, "--against")))
            if old.store.path.samefile(store.path):
                raise UsageError("--against names the new crawl too. Name that one with --state.")
        proposal = for_lost_pages(new) if old is new else for_old_crawl(old, new)
    if new_site:
        proposal.move(new.base, new_site)
    if path:
        save_table(review_table(proposal.suggestions), _FORMATS[path.suffix.lower()], path)
    _warn(proposal, old.base, new_site or new.base, is_public=bool(new_site))
    if arguments.json:
        print_json(
            {
                "old_site": old.base,
                "new_site": new_site or new.base,
                "in_place": proposal.in_place,
                "suggestions": proposal.suggestions,
            }
        )
    elif arguments.output == "-":
        print_table(review_table(proposal.suggestions), "csv")
    else:
        _show(proposal, path, is_nightly=old is new)
    return Exit.DONE


def _output(arguments: argparse.Namespace) -> Path | None:
    if arguments.output == "-" and arguments.json:
        raise UsageError("-o - and --json would both go to standard output. Name a file with -o.")
    if arguments.output in (None, "-"):
        return None
    path = Path(arguments.output).expanduser()
    if path.suffix.lower() not in _FORMATS:
        raise UsageError(f"The name {path.name} does not tell the format. End it in .xlsx or .csv.")
    if path.exists() and not arguments.force:
        raise UsageError(f"{path} exists, and may hold your review. To replace it, add --force.")
    return path


def _new_site(given: str | None) -> str | None:
    if given is None:
        return None
    url = typed_url(given)
    if not url or not url.startswith("http") or any(each in url for each in "?#@"):
        raise UsageError("--new-site: write the site's address, such as https://example.com.")
    return url.rstrip("/") + "/"


def _warn(proposal: Proposal, old: str, new: str, *, is_public: bool) -> None:
    if count := proposal.without_text:
        note(
            f"No text is stored for {counted(count, 'page')}, such as files or those that an older"
            " release crawled. They were compared by title and path alone.",
            "warning",
            "yellow",
        )
    if not is_same_site(old, new):
        staging = "" if is_public else f" If that is a staging copy, add --new-site {old}"
        note(f"The old site is at {old} and the new one at {new}.{staging}")
        if proposal.in_place:
            note("Pages that kept their path are not in the table: redirect the whole host too.")


def _show(proposal: Proposal, path: Path | None, *, is_nightly: bool) -> None:
    suggestions = proposal.suggestions
    counts = Counter(each.confidence for each in suggestions)
    for confidence, title in _HEADINGS.items() if not path else ():
        if counts[confidence]:
            print(heading(title, counted(counts[confidence], "page")))
            for each in [each for each in suggestions if each.confidence is confidence][:_SHOWN]:
                _show_one(each)
            if (more := counts[confidence] - _SHOWN) > 0:
                print(f"  and {more:,} more")
            print()
    if suggestions:
        print(
            f"{counted(len(suggestions), 'page')} gone: {counts[Confidence.HIGH]:,} matched with"
            f" high confidence, {counts[Confidence.MEDIUM]:,} with medium,"
            f" {counts[Confidence.NONE]:,} with no good match."
        )
    elif is_nightly:
        print("No page was lost without a redirect. For an old crawl's pages, add --against STATE.")
    else:
        print("No page of the old crawl is gone.")
    if proposal.in_place:
        print(f"Still there, or redirected already: {counted(proposal.in_place, 'page')}.")
    if suggestions and path:
        print(plain(f"Review New URL in {path}, then: sitecomb redirects rules {path} --format …"))
    elif suggestions:
        print("For the whole table, add -o redirects.xlsx.")


def _show_one(each: Suggestion) -> None:
    print(f"  {plain(each.old_url)}")
    if each.new_url:
        print(f"    -> {plain(each.new_url)}")
    print(styled(wrapped(each.reason, 7), "dim"))
    if each.alternative and each.confidence is not Confidence.HIGH:
        print(styled(f"       Alternative: {plain(each.alternative)}", "dim"))
