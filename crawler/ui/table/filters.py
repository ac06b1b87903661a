"""From the table's parameters to SQL on `keys`. query.js does the same for the report."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from crawler.errors import UsageError
from crawler.web.columns import EXTRACTED

_ACCENTS = re.compile("[\u0300-\u036f]")
_RANGE = re.compile(r"(\d{1,9})(-(\d{0,9}))?")
_MOST_TESTS = 100
_RANGES = {"status": "answer", "depth": "depth", "time": "time"}
_TEXT_TESTS = {
    "has": "instr({}, ?)",
    "lacks": "NOT coalesce(instr({}, ?), 0)",
    "is": "{} = ?",
    "not": "{} IS NOT ?",
}
_NUMBER_TESTS = {"min": "{} >= ?", "max": "{} <= ?"}
_VERDICTS = {
    "": "verdict != 'external'",
    "all": "1",
    "left-out": "verdict NOT IN ('listed', 'external', 'queued')",
}

_Test = tuple[str, tuple[object, ...]]


class Choice(NamedTuple):
    """Which rows, in which order."""

    condition: str
    values: tuple[object, ...]
    order: str
    order_values: tuple[object, ...]


def fold(text: str) -> str:
    """Neither case nor accents matter to a search or an order."""
    text = text.lower()
    if text.isascii():
        return text
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text)).replace("ς", "σ")


def fold_address(text: str) -> str:
    return fold(unquote(text))


def names_in_sql(keys: list[str]) -> dict[str, str]:
    """A name that the user chose never enters a query."""
    return {key: f"own_{n}" if key.startswith(EXTRACTED) else key for n, key in enumerate(keys)}


def choose(params: Mapping[str, str], names: Mapping[str, str], kinds: Mapping[str, str]) -> Choice:
    """What names no column is passed over, as a bookmark may outlive one."""
    tests = [*_named_tests(params), *_column_tests(params, names, kinds)]
    if len(tests) > _MOST_TESTS:
        raise UsageError(f"There are over {_MOST_TESTS} words and filters. Use fewer.")
    condition = " AND ".join(f"({sql})" for sql, _ in tests)
    values = tuple(value for _, given in tests for value in given)
    return Choice(condition, values, *_order(params, names))


def _named_tests(params: Mapping[str, str]) -> Iterator[_Test]:
    verdict = params.get("verdict", "")
    yield (_VERDICTS[verdict], ()) if verdict in _VERDICTS else ("verdict = ?", (verdict,))
    for name, column in _RANGES.items():
        if given := params.get(name):
            yield _in_range(column, given)
    for name in ("change", "health"):
        if given := params.get(name):
            yield f"{name} = ?", (given,)
    if check := params.get("check"):
        yield "instr(' ' || findings || ' ', ?)", (f" {check} ",)
    if folder := params.get("folder"):
        yield "substr(path, 1, ?) = ?", (len(folder), folder)
        rest = f"substr(path, {len(folder) + 1})"
        subfolder = f"substr({rest}, 1, instr({rest}, '/'))"
        if params.get("own"):
            yield f"{subfolder} = '' OR instr({subfolder}, '?')", ()
        if others := params.get("except", "").split():
            yield f"{subfolder} NOT IN ({', '.join('?' * len(others))})", tuple(others)
    for word in map(fold_address, params.get("q", "").split()):
        yield "instr(url, ?) OR instr(title, ?)", (word, word)


def _in_range(column: str, given: str) -> _Test:
    """It is "none", a number, "100-249" or "2000-"."""
    if given == "none":
        return f"{column} IS NULL", ()
    if not (match := _RANGE.fullmatch(given)):
        return "0", ()
    most = (match[3] or math.inf) if match[2] else match[1]
    return f"{column} BETWEEN ? AND ?", (float(match[1]), float(most))


def _column_tests(
    params: Mapping[str, str], names: Mapping[str, str], kinds: Mapping[str, str]
) -> Iterator[_Test]:
    for name, given in params.items():
        key, _, test = name.rpartition(".")
        if not (given and key in names):
            continue
        column = f'"{names[key]}"'
        if test == "empty":
            yield f"{column} IS {'NOT' if given == 'no' else ''} NULL", ()
        elif test in _NUMBER_TESTS:
            is_numeric = key.startswith(EXTRACTED) or kinds.get(key) == "number"
            sql = _NUMBER_TESTS[test].format(_amount(key, names) or column)
            yield sql, (_number(given) if is_numeric else None,)
        elif test in ("is", "not") and kinds.get(key) == "number":
            yield _TEXT_TESTS[test].format(column), (_number(given),)
        elif test in _TEXT_TESTS:
            yield (
                _TEXT_TESTS[test].format(column),
                ((fold_address if key == "url" else fold)(given),),
            )


def _amount(key: str, names: Mapping[str, str]) -> str | None:
    return f"{names[key]}_amount" if key.startswith(EXTRACTED) else None


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise UsageError(f"“{text}” is not a number. Remove that filter.") from None


def _order(params: Mapping[str, str], names: Mapping[str, str]) -> _Test:
    """Empty cells come last either way. With no order, a pasted address comes first."""
    given = params.get("sort", "")
    if (key := given.removeprefix("-")) in names:
        columns = filter(None, (_amount(key, names), names[key]))
        direction = "ASC" if key == given else "DESC"
        return "".join(f'"{each}" {direction} NULLS LAST, ' for each in columns) + "seq", ()
    if (words := params.get("q", "").strip()).startswith("/"):
        return "url != ?, seq", (fold_address(words),)
    return "seq", ()
