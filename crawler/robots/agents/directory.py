"""The dated list of well-known crawlers that ships in `agents.toml`."""

import tomllib
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files


class Purpose(StrEnum):
    SEARCH = "search"
    AI_TRAINING = "ai-training"
    AI_MIXED = "ai-mixed"  # one name for both training and answers
    AI_SEARCH = "ai-search"
    AI_USER = "ai-user"  # fetches a page because a user asked for it


@dataclass(frozen=True, slots=True)
class Crawler:
    token: str
    operator: str
    purpose: Purpose
    major: bool = False
    falls_back_to: str | None = None
    obeys: bool = True
    note: str = ""


@dataclass(frozen=True, slots=True)
class Directory:
    as_of: str  # YYYY-MM
    crawlers: tuple[Crawler, ...]


@cache
def directory() -> Directory:
    data = tomllib.loads((files("crawler.robots.agents") / "agents.toml").read_text("utf-8"))
    crawlers = tuple(
        Crawler(purpose=Purpose(purpose), **entry)
        for purpose, entries in data["crawlers"].items()
        for entry in entries
    )
    return Directory(data["as_of"], crawlers)


def fallback_name(token: str) -> str:
    """The name that a crawler answers to when no group has its own, or "". All in lower case."""
    names = (each.falls_back_to for each in directory().crawlers if each.token.lower() == token)
    return (next(names, None) or "").lower()
