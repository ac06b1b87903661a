"""Gathering changes by their cause, so that one edit of a template is one line. Pure."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from crawler.model import VERDICT_LABELS, Verdict
from crawler.timeline.fields import EXTRACTED, Field, FieldChange, Measure, Value
from crawler.urls.sections import Spread

EXAMPLES = 3
_NOUNS: dict[str, str] = {
    Field.ROBOTS: "robots directives",
    Field.H1: "H1",
    Field.STRUCTURED_DATA: "structured data",
}
# These have few values, and each pair of them is a cause of its own.
_BY_VALUE = (Field.STATUS, Field.VERDICT, Field.ROBOTS, Field.STRUCTURED_DATA)
# What a fall and a rise of each are called.
_TRENDS: dict[str, tuple[str, str]] = {
    Measure.WORDS: ("lost words", "gained words"),
    Measure.DEPTH: ("moved closer to the start page", "moved deeper into the site"),
    Measure.INLINKS: ("lost inlinks", "gained inlinks"),
}
_DECIDED_BY: dict[Value, Field] = {
    Verdict.NOINDEX: Field.ROBOTS,
    Verdict.CANONICALISED: Field.CANONICAL,
    Verdict.REDIRECTED: Field.STATUS,
    Verdict.CLIENT_ERROR: Field.STATUS,
    Verdict.SERVER_ERROR: Field.STATUS,
    Verdict.NO_RESPONSE: Field.STATUS,
}


class _Kind(NamedTuple):
    field: str
    old: Value  # for a field with many values, only whether there is one
    new: Value  # for a measure, which way it went
    verdict: Value  # the new one, if this change brought it about


@dataclass
class ChangeGroup:
    """The pages on which one field changed in one way."""

    kind: _Kind
    spread: Spread = field(default_factory=Spread)
    examples: list[FieldChange] = field(default_factory=list)
    have_one_value: bool = True

    def add(self, change: FieldChange, examples: int) -> None:
        self.spread.add(change.url)
        if len(self.examples) < examples:
            self.examples.append(change)
        self.have_one_value &= change.new == self.examples[0].new

    @property
    def count(self) -> int:
        return self.spread.count

    @property
    def headline(self) -> str:
        """Such as "4,100 pages under /shop/ lost their canonical"."""
        if self.kind.field == Field.ROBOTS_TXT:
            return "robots.txt changed"
        verdict = f" (now {_label(self.kind.verdict)})" if self.kind.verdict else ""
        return f"{self.spread} {self._deed()}{verdict}"

    def _deed(self) -> str:
        name, old, new, _ = self.kind
        noun, their = field_noun(name), "its" if self.count == 1 else "their"
        if name == Field.STATUS:
            return f"went from {_status(old)} to {_status(new)}"
        if name == Field.VERDICT:
            return f"went from {_label(old)} to {_label(new)}"
        if name in _TRENDS:
            return _TRENDS[name][bool(new)]
        if name == Measure.TEXT:
            return f"changed {'some' if new else 'most'} of {their} text"
        if new is None:
            return f"lost {their} {noun}"
        is_shared = self.have_one_value and self.count > 1
        value = f'"{self.examples[0].new}"' if is_shared or name in _BY_VALUE else ""
        if old is None:
            return f"got the {noun} {value}" if value else f"got {their} {noun}"
        return f"changed {their} {noun}" + (value and f" to {value}")


def group_by_cause(changes: Iterable[FieldChange], examples: int = EXAMPLES) -> list[ChangeGroup]:
    """The largest first. A page's changes must come together; only a few of them are kept."""
    groups: dict[_Kind, ChangeGroup] = {}
    for _, of_page in groupby(changes, key=lambda change: change.url):
        for kind, change in causes_of({change.field: change for change in of_page}):
            if kind not in groups:
                groups[kind] = ChangeGroup(kind)
            groups[kind].add(change, examples)
    return sorted(groups.values(), key=lambda group: -group.count)


def field_noun(name: str) -> str:
    return _NOUNS.get(name) or name.replace(EXTRACTED, "extracted ", 1)


def causes_of(changes: dict[str, FieldChange]) -> Iterator[tuple[_Kind, FieldChange]]:
    """A verdict that follows from another of the page's changes is told with that one."""
    verdict, decisive = changes.get(Field.VERDICT), None
    if verdict:
        candidates = _DECIDED_BY.get(verdict.new), _DECIDED_BY.get(verdict.old)
        decisive = next((name for name in candidates if name in changes), None)
    for name, change in changes.items():
        if change is verdict and decisive:
            continue
        old, new = change.old, change.new
        if name in _TRENDS or name == Measure.TEXT:
            old, new = None, int(new or 0) > (49 if name == Measure.TEXT else int(old or 0))
        elif name not in _BY_VALUE:
            old, new = (None if value is None else "" for value in (old, new))
        yield _Kind(name, old, new, verdict.new if verdict and name == decisive else None), change


def _label(verdict: Value) -> str:
    return VERDICT_LABELS[Verdict(str(verdict))]


def _status(status: Value) -> str:
    return f"HTTP {status}" if status else "no response"
