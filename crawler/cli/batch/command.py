"""`sitecomb run`, once its arguments are parsed."""

import argparse
import os
import sys
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace

import msgspec

from crawler.api.ending import announce_end, announce_start, note_abrupt_end, outcome_of
from crawler.api.journal import append_to_log
from crawler.cli.batch.child import Order, SiteResult
from crawler.cli.batch.pool import crawl_sites
from crawler.cli.batch.view import closing_line, gravest, site_lines
from crawler.cli.flags import flags_in
from crawler.cli.signals import on_signals
from crawler.cli.terminal import note, plain, print_json, show_messages
from crawler.errors import Exit, SitecombError, UsageError
from crawler.publish.notify.metrics import write_metrics
from crawler.publish.summary import Summary
from crawler.settings.all import Settings
from crawler.settings.load import load_settings
from crawler.settings.watch import Watch
from crawler.sites.configs import SiteConfig, clashes, find_configs, lesser_clashes, read_config


def run_sites(arguments: argparse.Namespace) -> int:
    flags = flags_in(arguments)
    own = load_settings(flags, None, os.environ)
    if arguments.jobs < 1:
        raise UsageError("--jobs: expected a whole number of 1 or more.")
    show_messages(only_errors=own.run.quiet)
    # One monitor hears of the whole run: a site's success must not cover another's failure.
    whole = replace(own, watch=Watch(heartbeat=own.watch.heartbeat))
    environment = {name: text for name, text in os.environ.items() if name != "SITECOMB_HEARTBEAT"}
    flags.pop("heartbeat", None)
    total = Summary(exit_code=Exit.USAGE)
    announce_start(whole)
    try:
        configs = [read_config(p, flags, environment) for p in find_configs(arguments.configs)]
        signals: list[BaseException] = []
        results = []
        with (
            on_signals(signals.append),
            closing(_results(configs, flags, environment, arguments.jobs, signals)) as ending,
        ):
            for result in ending:
                results.append(result)
                _print(site_lines(result, quiet=own.run.quiet or own.run.json), own)
        total.exit_code = gravest(result.summary.exit_code for result in results)
        total.hook_failed = any(result.summary.hook_failed for result in results)
        if signals:
            note_abrupt_end(total, signals[0])
            note("Interrupted. The same command resumes.", "error", "red")
        if own.run.json:
            print_json(_document(configs, results, total.exit_code))
        elif total.exit_code or not own.run.quiet:
            _print(["", closing_line(results, len(configs))], own)
    finally:
        announce_end(whole, total)
    return total.exit_code


def _results(
    configs: Sequence[SiteConfig],
    flags: dict[str, object],
    environment: dict[str, str],
    jobs: int,
    signals: Sequence[BaseException],
) -> Generator[SiteResult, None, None]:
    problems = clashes(configs) | {each.path: each.problem for each in configs if each.problem}
    for problem in dict.fromkeys(lesser_clashes(configs).values()):
        note(problem, "warning", "yellow")
    ready = [config for config in configs if config.path not in problems]
    for config in configs:
        if config.path in problems and not signals:
            yield _failed(config, UsageError(problems[config.path]))
    for config, result in crawl_sites(
        ready, lambda config: Order(config.path, flags, environment), jobs, signals
    ):
        if isinstance(result, SiteResult):
            yield result
        elif signals:
            note_abrupt_end(summary := Summary(site=config.site), signals[0])
            announce_end(config.settings, summary, config.path)
            yield SiteResult(config.path, summary, "")
        else:
            lost = SitecombError(f"The crawl crashed: {result}. The same command resumes.")
            yield _failed(config, lost)


def _failed(config: SiteConfig, error: SitecombError) -> SiteResult:
    """For a site with no process to speak for it."""
    summary = Summary(site=config.site)
    summary.fail(error)
    append_to_log(config.settings.run.log_file, "ERROR", str(error))
    if metrics_file := config.settings.run.metrics_file:
        write_metrics(metrics_file, summary)
    announce_end(config.settings, summary, config.path)
    return SiteResult(config.path, summary, f"error: {plain(str(error))}")


def _print(lines: Iterable[str], own: Settings) -> None:
    with suppress(BrokenPipeError):  # a reader that has left is no reason to stop the crawls
        for line in lines:
            print(line, file=sys.stderr if own.run.json else sys.stdout, flush=True)


def _document(
    configs: Sequence[SiteConfig], results: Sequence[SiteResult], exit_code: Exit
) -> dict[str, object]:
    summaries = {result.config: result.summary for result in results}
    sites = [
        {"config": str(each.path), **msgspec.to_builtins(summary), "outcome": outcome_of(summary)}
        for each in configs
        if (summary := summaries.get(each.path))
    ]
    not_started = [str(each.path) for each in configs if each.path not in summaries]
    return {"exit_code": exit_code, "sites": sites, "not_started": not_started}
