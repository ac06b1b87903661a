"""Restore the files that the latest publish replaced, be it a crawl, `write` or `index`.

One publish is kept, so a second rollback changes nothing and exits 1.
"""

import argparse
from collections.abc import Iterator

from crawler.cli.flags import add_config, add_json, add_settings, flags_in, settings_from
from crawler.cli.terminal import counted, plain, print_json
from crawler.errors import Exit
from crawler.publish.rollback.restoring import RolledBack, find_copies, roll_back
from crawler.settings.nightly import Notify, Run
from crawler.settings.output import Output

_SHOWN_FILES = 6


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="Also overwrite files that have been edited since."
    )
    add_json(parser)
    add_config(parser)
    add_settings(parser, Output, only=["out", "name"])
    add_settings(parser, Run, only=["state"])
    add_settings(parser, Notify, only=["on-publish"])


def run(arguments: argparse.Namespace) -> int:
    settings, flags = settings_from(arguments), flags_in(arguments)
    output, state = settings.output, settings.run.state
    out = output.out if "out" in flags or output.out != Output().out else None
    name = output.name if "name" in flags or output.name != Output().name else None
    copies = find_copies(out, name, state)
    result = roll_back(copies, state, settings.notify.on_publish, force=arguments.force)
    if arguments.json:
        print_json(result)
    else:
        print("\n".join(_lines(result)))
    return Exit.DONE


def _lines(result: RolledBack) -> Iterator[str]:
    yield f"{plain(result.site)}  rolled back the publish of {result.undone}"
    for verb, paths in (("Restored", result.restored), ("Removed", result.removed)):
        yield from (f"{verb} {plain(path)}" for path in paths[:_SHOWN_FILES])
        if len(paths) > _SHOWN_FILES:
            yield f"and {counted(len(paths) - _SHOWN_FILES, 'more file')}"
    if result.listed:
        yield f"The sitemap lists {counted(result.listed, 'URL')}."
    if result.state:
        yield "The next crawl publishes what it finds, so fix the cause first, or pause the job."
