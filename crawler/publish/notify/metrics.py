"""A run's figures in Prometheus's text format, for node_exporter's textfile collector."""

import logging
import time
from collections import Counter
from pathlib import Path

from crawler.model import Verdict
from crawler.publish.summary import Outcome, Summary
from crawler.settings.tracking import AlertKind
from sitemap_writer.atomic import replace_file

log = logging.getLogger(__name__)


def write_metrics(path: Path, summary: Summary) -> None:
    try:
        replace_file(path, _render(summary, time.time()))
    except OSError as error:
        log.error("Cannot write the metrics file %s: %s.", path, error.strerror)


def _render(summary: Summary, now: float) -> bytes:
    site = (summary.site or "").replace("\\", "\\\\").replace('"', '\\"')
    lines = []

    def gauge(name: str, meaning: str, value: float | dict[str, int], label: str = "") -> None:
        lines.append(f"# HELP sitecomb_{name} {meaning}\n# TYPE sitecomb_{name} gauge\n")
        for key, figure in value.items() if isinstance(value, dict) else [("", value)]:
            more = f',{label}="{key}"' if label else ""
            lines.append(f'sitecomb_{name}{{site="{site}"{more}}} {figure}\n')

    gauge("exit_code", "The exit code of the last run.", int(summary.exit_code))
    gauge("outcome", "How it ended.", {o: int(o is summary.outcome) for o in Outcome}, "outcome")
    gauge("last_run_timestamp_seconds", "When it ended.", int(now))
    gauge("duration_seconds", "How long it took.", summary.seconds)
    gauge("requests", "Page requests that it made.", summary.requests)
    gauge("not_modified_requests", "Of those, answered with 304.", summary.not_modified)
    counts = {**summary.left_out, Verdict.LISTED: summary.listed}
    verdicts: dict[str, int] = {v: counts.get(v, 0) for v in Verdict if v is not Verdict.QUEUED}
    gauge("urls", "URLs met, by verdict.", verdicts, "verdict")
    gauge("urls_in_grace", "Listed URLs in their grace period.", summary.in_grace)
    changes = {"added": summary.added, "removed": summary.removed, "changed": summary.changed}
    gauge("changes", "Differences from the published sitemap.", changes, "kind")
    has_failed = int(bool(summary.error_after_publish))
    gauge("error_after_publish", "Whether a step after the publish failed.", has_failed)
    alerts = Counter(alert.kind for alert in summary.alerts if alert.state != "over")
    gauge("alerts", "Open alerts, by kind.", {kind: alerts[kind] for kind in AlertKind}, "kind")
    if budget := summary.budget:
        gauge("oldest_fact_days", "The age of the oldest stored fact.", budget.oldest_fact_days)
        gauge("urls_waiting", "New URLs that the budget did not reach.", budget.waiting)
    gauge("hook_failed", "Whether the on-publish command failed.", int(summary.hook_failed))
    gauge("indexnow_pending", "URLs that IndexNow has yet to accept.", summary.indexnow_pending)
    return "".join(lines).encode()
