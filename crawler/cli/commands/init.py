"""Write a starter config for a site, and print the crontab line that runs it every night."""

import argparse
import shlex
from pathlib import Path

from crawler.errors import Exit, UsageError
from crawler.settings.address import web_address
from crawler.settings.example import toml_value
from crawler.sites.crontab import crontab_line

_STARTER = """\
# Paths are relative to this file. `sitecomb crawl --help` lists every key.

url = {url}

# The folder that the site serves at its root.
out = {out}

# Sections that no link leads to.
# seed = ["/offers/"]

# URLs to leave out.
# exclude = ["/tag/", "*?sort="]

# Run after each publish that changed something, such as an upload.
# on-publish = 'rsync -a "$SITECOMB_OUT"/ web:/var/www/html/'

# Even a quiet run tells of a section that is newly noindexed, blocked, canonicalised, broken,
# unlinked or behind a login, of lost titles, a changed robots.txt and an expiring certificate.
# Each alert is told once, and again when it is over; `sitecomb alerts` lists the open ones.
# A section raises one when this many of its pages are hit, and this percentage of the rest:
# alert-min-pages = 5
# alert-share = 20
# Alerts that you do not want: a kind, a path, or both.
# silence-alert = ["robots_txt", "/jobs/", "noindex:/tag/"]
# Exit with 4 while an alert is open.
# fail-on = ["alert"]

# Send alerts, holds and failures by mail, or to Slack, Telegram or a webhook: any Apprise URL.
# It needs the extra `notify`. ${{NAME}} takes a secret from the environment.
# notify = ["mailtos://me:${{MAIL_PASSWORD}}@example.com"]

# Ping a monitor as each run starts and ends, so that a job which never ran is noticed.
# heartbeat = "https://monitor.example.com/${{PING_KEY}}"

# Keeps what --quiet does not print. The user who runs the crawl must be able to write it.
# log-file = "~/sitecomb.log"
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", help="The site.")
    parser.add_argument(
        "--config",
        type=Path,
        default=Path("sitecomb.toml"),
        metavar="FILE",
        help="The file to write. Default: sitecomb.toml",
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="The sitemap's folder. Default: public, beside it."
    )


def run(arguments: argparse.Namespace) -> int:
    url, config = web_address(arguments.url, "The site"), arguments.config.absolute()
    out = arguments.out.absolute() if arguments.out else "public"
    try:
        with config.open("x", encoding="utf-8") as file:
            file.write(_STARTER.format(url=toml_value(url), out=toml_value(out)))
    except FileExistsError:
        raise UsageError(
            f"{config} exists already. Edit it, or name another with --config."
        ) from None
    except OSError as error:
        raise UsageError(f"Cannot write {config}: {error.strerror}.") from None
    print(f"Wrote {arguments.config}. Check its `out` folder, then try it:\n")
    print(f"  sitecomb crawl --config {shlex.quote(str(arguments.config))} --dry-run\n")
    print("To run it every night, add this line with `crontab -e`:\n")
    print(crontab_line(config, url))
    return Exit.DONE
