"""The hashes that a state file keeps of settings, to tell later whether they have changed.

A hash cannot be migrated, and the guard takes a new one for the user's own change. So the text
that is hashed is part of the file format. It is spelled out here, from plain values alone, and
no rename in the code can reach it.
"""

import hashlib
from pathlib import PurePath, PureWindowsPath

from xxhash import xxh3_64_intdigest


class Labelled:
    """Named values under a fixed label."""

    def __init__(self, label: str, **values: object) -> None:
        self.label, self.values = label, values


def setting_hash(value: object) -> str:
    return hashlib.sha256(_spell(value).encode()).hexdigest()[:12]


def number_hash(*values: object) -> int:
    """Fits an SQLite integer."""
    return _quick_hash(values) >> 1


def rules_hash(rules: list[list[str]]) -> str:
    return f"{_quick_hash(rules):016x}"


def _quick_hash(value: object) -> int:
    return xxh3_64_intdigest(_spell(value).encode("ascii", "backslashreplace"))


def _spell(value: object) -> str:
    match value:
        case Labelled():
            named = (f"{name}={_spell(each)}" for name, each in value.values.items())
            return f"{value.label}({', '.join(named)})"
        case PurePath():
            flavour = "Windows" if isinstance(value, PureWindowsPath) else "Posix"
            return f"{flavour}Path({_spell(value.as_posix())})"
        case list():
            return f"[{', '.join(map(_spell, value))}]"
        case tuple():
            return f"({', '.join(map(_spell, value))}{',' * (len(value) == 1)})"
    if value is None or type(value) in (bool, int, float, str, bytes):
        return f"{value!r}"  # a literal, which the language defines
    raise TypeError(f"{type(value)} has no stored spelling")
