"""What the views share."""

import shutil
import textwrap

from crawler.cli.terminal import counted, plain, styled

_WIDEST = 100
_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def wrapped(text: str, indent: int = 0, label: str = "") -> str:
    """A paragraph that hangs under its label. A URL is never cut, so that it can be copied."""
    width = max(40, min(shutil.get_terminal_size().columns, _WIDEST) - 1)
    return textwrap.fill(
        plain(text),
        width,
        initial_indent=" " * indent + label,
        subsequent_indent=" " * (indent + len(label)),
        break_long_words=False,
        break_on_hyphens=False,
    )


def heading(title: str, aside: str = "") -> str:
    return styled(plain(title), "bold") + (styled(f"  {plain(aside)}", "dim") if aside else "")


def outcome_label(outcome: str) -> str:
    return plain(outcome.replace("_", " "))


def finding_head(severity: str, line: int | None, code: str) -> str:
    where = f"line {line}  " if line else ""
    return f"  {styled(severity, _COLOURS[severity])}  {where}{styled(code, 'dim')}"


def closing_line(errors: int, warnings: int, notes: int = 0) -> str:
    counts = {"error": errors, "warning": warnings, "note": notes}
    parts = [counted(count, noun) for noun, count in counts.items() if count]
    if errors:
        return styled(f"{', '.join(parts)}.", "red")
    return styled(f"{', '.join(['No errors', *parts])}." if parts else "No problems.", "green")
