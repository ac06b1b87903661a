"""The text of docs/audit-checks.md. Refresh it with `python -m crawler.audit.manual`."""

import re
from collections.abc import Iterator
from pathlib import Path

from crawler.audit.catalogue import GROUPS

_HEADER = """\
# The audit's checks

[The audit](audit.md) runs these, and each finding says how to fix it. `--fail-on` and
`--skip-check` take their ids. One that needs no flag also runs on a crawl made without `--audit`.
Matters of taste are off until `--add-check` or `--fail-on` names them; `--add-check all` runs all.

This page is made from the catalogue in `crawler/audit/checks/`, by
`python -m crawler.audit.manual`.
"""


def checks_page() -> str:
    return "\n".join(_lines()) + "\n"


def _lines() -> Iterator[str]:
    yield _HEADER.rstrip()
    for group in GROUPS:
        yield f"\n## {group.heading}\n"
        yield "| Check | Severity | Why it matters | Needs |\n|---|---|---|---|"
        for check in group.checks:
            name = f"**{check.title}**<br>`{check.id}`"
            needs = "--add-check" if check.is_optional else check.needs
            row = " | ".join((name, check.severity, check.why, needs))
            yield "| " + re.sub(r"(?<= )--[a-z][a-z0-9-]+", r"`\g<0>`", row) + " |"


if __name__ == "__main__":
    Path("docs/audit-checks.md").write_text(checks_page(), encoding="utf-8")
