"""Validate and explain the lines about use rather than access: Content-Signal and RSL License."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from crawler.robots.file import RobotsFile
from crawler.robots.lines import Line, LineKind
from crawler.robots.paths import is_absolute_url
from crawler.tools.robots.lint.problems import Problem, RobotsFinding, quoted
from crawler.tools.robots.signals import read_signals

# Each term lists the crawlers that it addresses, so both counts need a bound.
_MAX_TERMS = 1000
_MAX_AGENTS = 200


@dataclass(frozen=True, slots=True)
class Term:
    """One valid statement about how the content may be used."""

    line: int
    key: str  # a Content-Signal key, or "license"
    value: str
    agents: tuple[str, ...]  # in lower case; empty for a licence that stands before any group
    path: str  # empty for the whole site
    meaning: str


def read_terms(file: RobotsFile) -> tuple[Term, ...]:
    return tuple(islice(_terms(file), _MAX_TERMS))


def check_terms(file: RobotsFile) -> Iterator[RobotsFinding]:
    for line, agents in _addressed(file):
        if line.kind is LineKind.LICENSE:
            if not is_absolute_url(line.value):
                message = f"{quoted(line.value)} is not an absolute URL."
                yield Problem.LICENSE_INVALID.at(line.number, message)
            continue
        signals, faults = read_signals(line.value)
        if not agents:
            faults.append("it stands below no User-agent line")
        if faults:
            message = f"In {quoted(line.text)}, {faults[0][:200]}."
            yield Problem.SIGNAL_INVALID.at(line.number, message)
        for key in dict.fromkeys(signal.key for signal in signals if signal.meaning is None):
            yield Problem.SIGNAL_UNKNOWN.at(line.number, f"{quoted(key)} is not a known signal.")


def contradictions(terms: tuple[Term, ...]) -> Iterator[tuple[Term, Term]]:
    """Yield each signal that gainsays an earlier one for the same crawler, after that one."""
    stated: dict[tuple[str, str, str], Term] = {}
    for term in terms:
        if term.key != LineKind.LICENSE:
            earlier = [stated.setdefault((name, term.path, term.key), term) for name in term.agents]
            if other := next((each for each in earlier if each.value != term.value), None):
                yield other, term


def _terms(file: RobotsFile) -> Iterator[Term]:
    for line, agents in _addressed(file):
        if line.kind is LineKind.LICENSE:
            if is_absolute_url(line.value):
                meaning = "The terms for using the content are in this RSL file; it blocks nothing."
                yield Term(line.number, LineKind.LICENSE.value, line.value, agents, "", meaning)
        elif agents:
            for signal in read_signals(line.value)[0]:
                if signal.meaning:
                    key, value = signal.key, signal.value
                    yield Term(line.number, key, value, agents, signal.path, signal.meaning)


def _addressed(file: RobotsFile) -> Iterator[tuple[Line, tuple[str, ...]]]:
    """Yield each Content-Signal and License line with the names above it in its group."""
    starts = {group.line for group in file.groups}
    tokens = {agent.line: agent.token for group in file.groups for agent in group.agents}
    agents: tuple[str, ...] = ()
    for line in file.lines:
        if line.number in starts:
            agents = ()
        if tokens.get(line.number) and len(agents) < _MAX_AGENTS:
            agents += (tokens[line.number],)
        elif line.kind in (LineKind.CONTENT_SIGNAL, LineKind.LICENSE):
            yield line, agents
