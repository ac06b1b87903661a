"""The entry point. It imports only the command that was asked for, to start quickly."""

import argparse
import importlib
import keyword
import sys
from collections.abc import Sequence
from types import ModuleType

from crawler.cli import commands
from crawler.cli.flags import Parser
from crawler.cli.terminal import complain, discard_output, prepare_streams, show_messages
from crawler.errors import Exit, FileError, SitecombError, Terminated, UsageError
from crawler.settings.kinds import did_you_mean
from crawler.version import VERSION

# Each is the module of that name in `commands`, with an underscore after a keyword.
COMMANDS = {
    "crawl": "crawl a site and publish its sitemap",
    "ui": "do it all in the browser: crawl, review and publish",
    "rollback": "restore the files of the publish before",
    "why": "explain one URL's verdict",
    "diff": "show what the latest crawl added, removed and changed",
    "alerts": "list the open alerts, with all their URLs",
    "report": "write the audit of the latest crawl as a page",
    "export": "write a table of the latest crawl as CSV, xlsx or JSON Lines",
    "search": "list the pages of the latest crawl that have a text, or lack it",
    "import": "add access logs and Search Console's exports to the latest crawl",
    "write": "turn a list or spreadsheet of URLs into a sitemap, with no crawl",
    "index": "join existing sitemaps under one index",
    "check": "validate any sitemap",
    "robots": "check, test or make a robots.txt",
    "redirects": "check, suggest or write the redirects of a site that has moved",
    "run": "crawl several sites, each by its config",
    "status": "list each site's last run, size and open alerts",
    "init": "write a starter config, and print a crontab line",
}


def main(arguments: Sequence[str] | None = None) -> int:
    prepare_streams()
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    try:
        exit_code = _dispatch(arguments)
        sys.stdout.flush()
    except SitecombError as error:
        complain(str(error))
        return error.exit_code
    except KeyboardInterrupt as stop:
        resumes = " The same command resumes." if "crawl" in arguments else ""
        complain(str(stop) or f"Interrupted.{resumes}")
        return Exit.TERMINATED if isinstance(stop, Terminated) else Exit.INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        discard_output()
        return Exit.DONE
    except OSError as error:
        complain(str(FileError(error)))
        return Exit.FAILED
    return exit_code


def _dispatch(arguments: list[str]) -> int:
    name = arguments[0] if arguments else ""
    if name in ("", "-h", "--help", "help"):
        print(_overview(), file=sys.stdout if name else sys.stderr)
        return Exit.DONE if name else Exit.USAGE
    if name in ("-V", "--version"):
        print(f"sitecomb {VERSION}")
        return Exit.DONE
    if name not in COMMANDS:
        hint = f"Try: sitecomb crawl {name}" if "." in name else did_you_mean(name, COMMANDS)
        raise UsageError(f"There is no command {name!r}. {hint}")
    command = command_module(name)
    parser = Parser(prog=f"sitecomb {name}", description=command.__doc__)
    command.configure(parser)
    parsed: argparse.Namespace = parser.parse(arguments[1:])
    from crawler.cli.signals import stopping_on_signals

    show_messages()
    with stopping_on_signals():
        return int(command.run(parsed))


def command_module(name: str) -> ModuleType:
    module = f".{name}_" if keyword.iskeyword(name) else f".{name}"
    return importlib.import_module(module, commands.__name__)


def _overview() -> str:
    listed = "\n".join(f"  {name:<10}{purpose}" for name, purpose in COMMANDS.items())
    return (
        "usage: sitecomb COMMAND [options]\n\n"
        "Crawl one site into a sitemap that lists exactly the URLs a search engine can index.\n\n"
        f"commands:\n{listed}\n\n"
        "Start with:  sitecomb crawl https://example.com\n"
        "Each command explains itself with --help. --version prints the version."
    )
