"""Content-Signal: how a site says its content may be used once it has been fetched."""

import re
from dataclasses import dataclass

MEANINGS = {
    "search": {
        "yes": "may be indexed and shown in search results",
        "no": "may not be indexed or shown in search results",
    },
    "ai-input": {
        "yes": "may be fed to AI models that write answers",
        "no": "may not be fed to AI models that write answers",
    },
    "ai-train": {
        "yes": "may be used to train AI models",
        "no": "may not be used to train AI models",
    },
    "use": {
        "immediate": "may be used by AI systems on the spot, but not kept",
        "reference": "may be indexed, quoted and linked to by AI systems",
        "full": "may be summarised and reproduced by AI systems",
    },
}

_PATH = re.compile(r"/\S*")
_PAIR = re.compile(r"([A-Za-z0-9_-]+)[ \t]*=[ \t]*([A-Za-z0-9_-]+)")


@dataclass(frozen=True, slots=True)
class Signal:
    key: str  # in lower case, like the value
    value: str
    path: str  # empty for the whole site
    meaning: str | None  # None for a key that is not in MEANINGS


def read_signals(text: str) -> tuple[list[Signal], list[str]]:
    """Read `[/path] key=value, …` into its signals, and what is wrong with the rest of it."""
    scope = _PATH.match(text)
    path = scope[0] if scope else ""
    items = [item.strip() for item in text[len(path) :].split(",") if item.strip()]
    signals: list[Signal] = []
    faults = [] if items else ["it holds no key=value pair"]
    for item in items:
        if not (pair := _PAIR.fullmatch(item)):
            faults.append(f'"{item}" is not one key=value pair')
            continue
        key, value = pair[1].lower(), pair[2].lower()
        if key not in MEANINGS:
            signals.append(Signal(key, value, path, None))
        elif value in MEANINGS[key]:
            signals.append(Signal(key, value, path, f"The content {MEANINGS[key][value]}."))
        else:
            faults.append(f'{key} takes {" or ".join(MEANINGS[key])}, not "{pair[2]}"')
    return signals, faults
