"""The rules of `rich_results.toml`, which says what they mean."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec


class Demand(NamedTuple):
    """A property that is asked for."""

    wording: str
    met_by: list[str]  # any one of these will do


class Format(NamedTuple):
    expected: str
    pattern: re.Pattern[str]


@dataclass(frozen=True, eq=False)
class Rule:
    types: list[str]
    is_part: bool
    required: list[Demand]
    recommended: list[Demand]
    parts: dict[str, list[str]]


class Rulebook(NamedTuple):
    by_name: dict[str, Rule]
    by_type: dict[str, Rule]  # for what the page is about
    for_others: Rule  # for any other type, whose parts may still be judged
    keeps_subject: frozenset[str]
    formats: dict[str, Format]  # by property


@cache
def rulebook() -> Rulebook:
    data = msgspec.toml.decode(Path(__file__).with_name("rich_results.toml").read_bytes())
    rules = {name: _rule(given, data["parts"]) for name, given in data["rules"].items()}
    return Rulebook(
        rules,
        {name: rule for rule in rules.values() if not rule.is_part for name in rule.types},
        _rule({}, data["parts"]),
        frozenset(data["keeps_subject"]),
        {
            name: Format(each["expected"], re.compile(each["pattern"]))
            for each in data["formats"]
            for name in each["properties"]
        },
    )


def _rule(given: dict[str, Any], common_parts: dict[str, list[str]]) -> Rule:
    return Rule(
        given.get("types", []),
        given.get("is_part", False),
        [*map(_demand, given.get("required", ()))],
        [*map(_demand, given.get("recommended", ()))],
        common_parts | given.get("parts", {}),
    )


def _demand(text: str) -> Demand:
    return Demand(text.partition(" unless ")[0], re.split(" or | unless ", text))
