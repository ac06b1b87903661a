"""`sitecomb crawl`, once its arguments are parsed."""

import argparse
import os
import sys
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path

from crawler import runtime
from crawler.api.journal import append_to_log
from crawler.cli.commands.crawl_view import (
    alerts_lines,
    audit_lines,
    held_back_message,
    summary_lines,
)
from crawler.cli.flags import flags_in
from crawler.cli.progress import ProgressDisplay
from crawler.cli.terminal import complain, discard_output, note, print_json, show_messages, unstyled
from crawler.engine.progress import Progress
from crawler.errors import Exit, SitecombError
from crawler.publish.changes import Change
from crawler.publish.summary import INTERRUPTED_AFTER_PUBLISH, Outcome, Summary
from crawler.settings.all import Settings
from crawler.settings.load import load_settings, usable_settings
from crawler.settings.nightly import Run


def run(arguments: argparse.Namespace) -> int:
    flags = flags_in(arguments) | ({"url": arguments.urls} if arguments.urls else {})
    return crawl_with(flags, arguments.config, Summary())


def crawl_with(flags: Mapping[str, object], config: Path | None, summary: Summary) -> int:
    try:
        return _crawl_and_report(flags, config, summary)
    except KeyboardInterrupt as stop:
        if summary.outcome is Outcome.PUBLISHED:
            stop.args = (INTERRUPTED_AFTER_PUBLISH,)
        raise
    except OSError as error:
        if summary.outcome is not Outcome.PUBLISHED or isinstance(error, BrokenPipeError):
            raise
        discard_output()
        complain(f"The sitemap was published, but its summary is lost: {error.strerror}.")
        return summary.exit_code


def _crawl_and_report(flags: Mapping[str, object], config: Path | None, summary: Summary) -> int:
    as_json = bool(flags.get("json"))
    try:
        settings = _settings(flags, config, summary)
        as_json = settings.run.json
        changes = _crawl(settings, summary)
    except SitecombError as error:
        summary.fail(error)
        if as_json:
            print_json(summary)
        else:
            if summary.audit:
                print("\n".join(audit_lines(summary.audit)), flush=True)
            _print_news(summary)
        raise
    _report(settings.run, summary, changes)
    return summary.exit_code


def _settings(flags: Mapping[str, object], config: Path | None, summary: Summary) -> Settings:
    try:
        return load_settings(flags, config, os.environ)
    except SitecombError as error:
        from crawler.api.ending import announce_end

        summary.fail(error)
        announce_end(usable_settings(flags, config, os.environ), summary, config)
        raise


def _crawl(settings: Settings, summary: Summary) -> list[Change]:
    from crawler.net.tls import import_aiohttp_quickly

    import_aiohttp_quickly()
    from crawler.api.run import run_crawl

    runtime.tune_process()
    show_messages(only_errors=settings.run.quiet)
    progress = Progress()
    display = nullcontext() if settings.run.quiet else ProgressDisplay(progress)
    return run_crawl(settings, summary, progress, display)


def _report(run: Run, summary: Summary, changes: list[Change]) -> None:
    lines = list(summary_lines(summary, changes))
    for line in lines:
        append_to_log(run.log_file, "INFO", unstyled(line))
    if run.json:
        print_json(summary)
    elif summary.exit_code or not run.quiet:
        print("\n".join(lines))
    else:
        _print_news(summary)
    sys.stdout.flush()
    if summary.reasons:
        message = held_back_message(summary)
        append_to_log(run.log_file, "ERROR", message)
        note(message, "held back", "yellow")
    elif summary.exit_code is Exit.FINDINGS:
        message = f"--fail-on: {_failed_on(summary)}."
        append_to_log(run.log_file, "ERROR", message)
        complain(message)


def _failed_on(summary: Summary) -> str:
    if summary.audit and summary.audit.failed_on:
        return f"the audit found {', '.join(summary.audit.failed_on)}"
    is_open = any(alert.state != "over" for alert in summary.alerts)
    return "an alert is open" if is_open else "the audit could not check everything"


def _print_news(summary: Summary) -> None:
    for line in alerts_lines([alert for alert in summary.alerts if alert.state != "open"]):
        print(line, flush=True)
