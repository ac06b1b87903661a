"""Checking the audit's settings before the crawl, and reading --fail-on after it."""

from collections.abc import Collection, Iterable

from crawler.audit.catalogue import CHECKS
from crawler.audit.check import CHECK_EXTERNAL
from crawler.audit.facts.columns import check_columns
from crawler.errors import UsageError
from crawler.model import Severity
from crawler.settings.audit import ALL_CHECKS, ON_ALERT, Audit
from crawler.settings.kinds import did_you_mean

_AT_LEAST = {"error": {Severity.ERROR}, "warning": {Severity.ERROR, Severity.WARNING}}


def check_options(settings: Audit) -> None:
    _check_ids("--fail-on", settings.fail_on, [*_AT_LEAST, ON_ALERT, *CHECKS])
    _check_ids("--skip-check", settings.skip_check, CHECKS)
    _check_ids("--add-check", settings.add_check, [ALL_CHECKS, *CHECKS])
    for name in filter(CHECKS.__contains__, settings.fail_on):
        if name in settings.skip_check:
            raise UsageError(f"--fail-on and --skip-check both name '{name}'. Keep one.")
        if CHECKS[name].needs == CHECK_EXTERNAL and not settings.check_external:
            raise UsageError(f"--fail-on: '{name}' runs only with --check-external. Add that.")
    if settings.baseline and not failing_checks(settings.fail_on, CHECKS):
        raise UsageError(
            "--baseline needs --fail-on with a severity or a check. Add --fail-on error."
        )
    for what, low, high in (
        ("title", settings.min_title_length, settings.max_title_length),
        ("description", settings.min_description_length, settings.max_description_length),
    ):
        if low > high:
            raise UsageError(
                f"--min-{what}-length ({low}) is above --max-{what}-length ({high}). Set both."
            )
    check_columns(settings.extract)


def failing_checks(fail_on: Collection[str], with_findings: Iterable[str]) -> list[str]:
    severities = {severity for name in fail_on for severity in _AT_LEAST.get(name, ())}
    return [
        name for name in with_findings if name in fail_on or CHECKS[name].severity in severities
    ]


def _check_ids(flag: str, given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise UsageError(
                f"{flag}: there is no check '{name}'. {did_you_mean(name.lower(), known)}"
            )
