"""Settings for runs that nobody watches."""

from dataclasses import dataclass
from pathlib import Path

from crawler.settings import kinds
from crawler.settings.declare import setting
from crawler.settings.kinds import SWITCH


@dataclass(frozen=True)
class Guard:
    """Keeping a good sitemap"""

    max_shrink: float = setting(
        20.0, kinds.percent(100), "Hold back a sitemap that drops more of the published URLs."
    )
    max_growth: float | None = setting(
        None,
        kinds.percent(10**9),
        "Hold back a sitemap that grows by more. By default: by over 200% and 200 URLs.",
        "50",
    )
    grace_days: float = setting(
        7.0, kinds.number(0, 365, "DAYS"), "How long a listed page that fails stays listed."
    )
    force: bool = setting(False, SWITCH, "Publish even if the guard would hold back.")
    dry_run: bool = setting(False, SWITCH, "Show what would change, and publish nothing.")


@dataclass(frozen=True)
class Notify:
    """After publishing"""

    indexnow_key: str | None = setting(
        None,
        kinds.text("KEY", "[A-Za-z0-9-]{8,128}", "8 to 128 letters, digits or dashes"),
        "Send added, changed and removed URLs to IndexNow with this key.",
        '"${INDEXNOW_KEY}"',
        secret=True,
    )
    indexnow_endpoint: str = setting(
        "https://api.indexnow.org/indexnow",
        kinds.text("URL", r"https?://\S+", "an http or https URL"),
        "Where IndexNow requests go.",
    )
    on_publish: str | None = setting(
        None,
        kinds.text("COMMAND"),
        "Run this shell command after a publish that changed something.",
        "'rsync -a \"$SITECOMB_OUT\"/ web:/var/www/html/'",
    )
    update_robots: Path | None = setting(
        None,
        kinds.path("FILE"),
        "Add or correct the Sitemap: line in this robots.txt.",
        '"public/robots.txt"',
    )


@dataclass(frozen=True)
class Run:
    """The run"""

    state: Path | None = setting(
        None,
        kinds.path("FILE"),
        "The state file. By default each site and output has one in your state folder.",
        '"state.db"',
    )
    fresh: bool = setting(
        False, SWITCH, "Fetch every page in full, and resume no unfinished crawl."
    )
    keep_html: bool = setting(
        False,
        SWITCH,
        "Store each page's HTML, for `search --source` and `export pages --extract`.",
    )
    quiet: bool = setting(False, SWITCH, "Print nothing unless the run needs attention.")
    json: bool = setting(False, SWITCH, "Print the summary as JSON.")
    log_file: Path | None = setting(
        None, kinds.path("FILE"), "Append messages and the summary to this file.", '"sitecomb.log"'
    )
    metrics_file: Path | None = setting(
        None,
        kinds.path("FILE"),
        "Write the run's figures as a Prometheus textfile.",
        '"sitecomb.prom"',
    )
