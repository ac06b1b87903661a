"""The addresses that an engine has published as its bot's."""

import ipaddress
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import msgspec

from crawler.errors import UsageError
from sitemap_writer.engines import ENGINES
from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.decoding import decode_text

_LARGEST_FILE = 2**20
_IPV4_IN_IPV6 = 0xFFFF << 32
_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")


class _Prefix(msgspec.Struct, rename="camel"):
    ipv4_prefix: str = ""
    ipv6_prefix: str = ""


class _Published(msgspec.Struct):
    prefixes: list[_Prefix]


class Ranges:
    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        self._edges: list[int] = []  # where each range starts, and just past its end
        for first, last in sorted(spans):
            if self._edges and first <= self._edges[-1]:
                self._edges[-1] = max(self._edges[-1], last + 1)
            else:
                self._edges += first, last + 1
        self.holds = lru_cache(maxsize=2**15)(self._holds)

    def _holds(self, address: str) -> bool | None:
        """None if the log has no address there, but a name or nothing."""
        number = _logged_number(address)
        return None if number is None else bisect_right(self._edges, number) % 2 == 1


def _logged_number(text: str) -> int | None:
    text = text.partition(",")[0]
    if match := _WITH_PORT.fullmatch(text):
        text = match[1] or match[2] or ""
    try:
        return _number(ipaddress.ip_address(text))
    except ValueError:
        return None


def _number(address: ipaddress.IPv4Address | ipaddress.IPv6Address) -> int:
    return int(address) + (_IPV4_IN_IPV6 if address.version == 4 else 0)


def read_ranges(given: Sequence[str]) -> dict[str, Ranges]:
    """Each is ENGINE=FILE. An engine may have several files."""
    spans: dict[str, list[tuple[int, int]]] = {}
    for each in given:
        engine, _, path = each.partition("=")
        engine = engine.strip().lower()
        if not path:
            raise UsageError("--bot-ranges takes an engine and a file, as in google=ranges.json.")
        if engine not in ENGINES:
            raise UsageError(f"--bot-ranges: {engine!r} is not one of {', '.join(ENGINES)}.")
        spans.setdefault(engine, []).extend(_spans(Path(path).expanduser()))
    return {engine: Ranges(each) for engine, each in spans.items()}


def _spans(path: Path) -> list[tuple[int, int]]:
    spans = []
    for place, text in _entries(path, _text_of(path)):
        try:
            network = ipaddress.ip_network(text, strict=False)
        except ValueError:
            raise UsageError(
                f"--bot-ranges: {place} of {path} is no range of addresses. Give the engine's JSON"
                " file, or one range on each line, such as 192.0.2.0/27."
            ) from None
        spans.append((_number(network[0]), _number(network[-1])))
    if not spans:
        raise UsageError(f"--bot-ranges: {path} has no ranges. Download it again.")
    return spans


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        if len(data) > _LARGEST_FILE:
            raise UsageError(f"--bot-ranges: {path} is over 1 MB, so it is no list of ranges.")
        return decode_text(data, str(path))
    except OSError as error:
        raise UsageError(f"--bot-ranges: cannot read {path}: {error.strerror}.") from None
    except SitemapError as error:
        raise UsageError(f"--bot-ranges: {error}") from None


def _entries(path: Path, text: str) -> Iterator[tuple[str, str]]:
    """Each range, after the words for its place in the file."""
    if not text.lstrip().startswith("{"):
        for number, line in enumerate(text.split("\n"), 1):
            yield from ((f"line {number}", word) for word in line.partition("#")[0].split())
        return
    try:
        prefixes = msgspec.json.decode(text.strip(), type=_Published).prefixes
    except (msgspec.DecodeError, RecursionError) as error:
        raise UsageError(
            f"--bot-ranges: {path} is not an engine's JSON file of prefixes ({error}). Download it"
            " again."
        ) from None
    for number, prefix in enumerate(prefixes, 1):
        for each in {prefix.ipv4_prefix, prefix.ipv6_prefix} - {""} or {""}:
            yield f"prefix {number}", each.strip()
