"""What the user asked for, and the two ways in which a scenario can stop."""

from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
TOOLS = ("sitecomb", "wget2", "spider-rs", "scrapy")


class UnavailableError(Exception):
    """Something is not on this machine; what needs it is skipped."""


class RunError(Exception):
    """A command failed or gave a wrong result, so its time means nothing."""


@dataclass(frozen=True)
class Options:
    runs: int
    tools: frozenset[str]
    scale: float

    def scaled(self, pages: int) -> int:
        return max(20, round(pages * self.scale))

    def require(self, tool: str) -> None:
        if tool not in self.tools:
            raise UnavailableError(f"it measures {tool} alone, which --only leaves out")
