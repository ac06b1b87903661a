"""List the open alerts, each with all of its URLs."""

import argparse

from crawler.alerts.subjects import Topic, subjects
from crawler.cli.stored import add_state_flags, stored_crawl
from crawler.cli.terminal import note, plain, styled
from crawler.errors import Exit
from crawler.publish.summary import AlertsNote
from crawler.settings.tracking import AlertKind
from crawler.urls.sections import readable


def configure(parser: argparse.ArgumentParser) -> None:
    kinds = [kind.value for kind in AlertKind]
    parser.add_argument(
        "kind", nargs="?", choices=kinds, metavar="KIND", help=f"Only one of: {', '.join(kinds)}."
    )
    parser.add_argument("section", nargs="?", metavar="SECTION", help="Only this one, as /blog/.")
    add_state_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    with stored_crawl(arguments) as (store, crawl):
        alerts = [
            alert
            for alert in (store.load(AlertsNote) or AlertsNote()).alerts
            if arguments.kind in (None, alert.kind)
            and arguments.section in (None, alert.section, readable(alert.section or ""))
        ]
        for alert in alerts:
            print(
                f"{styled(plain(alert.message), 'bold')}  {styled(f'since {alert.since}', 'dim')}"
            )
            for url, cause in subjects(store, Topic(alert.kind, alert.section or "")):
                print(f"  {plain(url)}" + (cause and styled(f"  {plain(cause)}", "dim")))
    if not alerts:
        note(f"No {'such ' if arguments.kind else ''}alert is open for {crawl.site}.")
    return Exit.DONE
