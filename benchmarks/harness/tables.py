"""Markdown on standard output, progress on standard error."""

import operator
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

COMPARISONS = {"at most": operator.le, "under": operator.lt, "at least": operator.ge}


@dataclass(frozen=True)
class Target:
    work: str
    measured: float
    bound: Literal["at most", "under", "at least"]
    limit: float
    unit: str

    def row(self) -> list[str]:
        met = COMPARISONS[self.bound](self.measured, self.limit)
        return [
            self.work,
            f"{self.measured:,.{2 if self.measured < 100 else 0}f}{self.unit}",
            f"{self.bound} {self.limit:,g}{self.unit}",
            "met" if met else "**missed**",
        ]


def progress(message: str) -> None:
    print(f"  {message}", file=sys.stderr)


def print_paragraph(text: str) -> None:
    print(text, end="\n\n", flush=True)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if not rows:
        return
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * width for width in widths]
    lines = (" | ".join(map(str.ljust, row, widths)) for row in (header, rule, *rows))
    print_paragraph("\n".join(f"| {line} |" for line in lines))


def print_targets(targets: Sequence[Target]) -> None:
    print_table(["work", "measured", "target", "result"], [target.row() for target in targets])
