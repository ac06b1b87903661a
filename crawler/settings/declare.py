"""Declaring a setting as a dataclass field, and reading the declarations back."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from crawler.settings.kinds import ValueKind

T = TypeVar("T")


@dataclass(frozen=True)
class Setting:
    attribute: str
    default: Any
    kind: ValueKind
    help: str
    example: str  # a TOML value, for settings whose default shows nothing
    secret: bool

    @property
    def key(self) -> str:
        """The config key; with two dashes in front, the flag."""
        return self.attribute.replace("_", "-")


def setting(
    default: T, kind: ValueKind, help: str, example: str = "", *, secret: bool = False
) -> T:
    metadata = {"kind": kind, "help": help, "example": example, "secret": secret}
    return field(default=default, repr=not secret, metadata=metadata)


def settings_of(group: Any) -> Iterator[Setting]:
    for member in fields(group):
        yield Setting(member.name, member.default, **member.metadata)
