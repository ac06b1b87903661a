"""Finding the bots' requests in a log. Each line may have a format of its own."""

import re
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import Any

import msgspec

from crawler.traffic.logs.bots import engine_of
from crawler.traffic.logs.times import any_time, local_time

# Engine, time, host (if it is logged), target, status, and the address that it came from.
Request = tuple[str, int, str, str, int, str]

_COMBINED = re.compile(
    r'([^\[]*+(?:\[[^\]/]*+\][^\[]*+)*+)\[([^\]]*+)\] "([^"]*+)" (\d{3}) [^ ]++'
    r'(?: "[^"]*+" "([^"]*+)"|$)'
).match
_decode_object = msgspec.json.Decoder(dict[str, Any]).decode
_ENCODED_TWICE = re.compile("%25(?=[0-9A-Fa-f]{2})")

# nginx has no fixed keys. These are its variables' names and their usual short forms.
_AGENT = ("http_user_agent", "user_agent", "useragent", "userAgent", "agent", "ua")
_TIME = ("time_iso8601", "time_local", "time", "timestamp", "@timestamp", "ts", "msec")
_TARGET = ("request_uri", "request", "uri", "url", "path")
_QUERY = ("args", "query_string", "query")
_STATUS = ("status", "status_code", "response_status")
_HOST = ("host", "http_host", "vhost", "server_name")
_ADDRESS = ("client_ip", "remote_addr", "remote_ip", "ip", "client")
# A JSON line may have any value in any place.
_BAD_LINE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


class _NoAgentError(Exception):
    """The line is a request, in a format that does not say who made it."""


class LogReader:
    """Reads one file, and counts its lines as it goes."""

    def __init__(self) -> None:
        self.lines = 0  # without blank ones and comments
        self.unreadable = 0
        self.first_unreadable = 0  # its number; the line itself may hold a visitor's address
        self.without_agent = 0
        self._number = 0
        self._read_text: Callable[[str], Request | None] = _combined

    def requests(self, lines: Iterable[str]) -> Iterator[Request]:
        for line in lines:
            self._number += 1
            start = line[:1]
            if start in "# \t" and self._is_no_request(line):
                continue
            self.lines += 1
            try:
                request = _json(line) if start == "{" else self._read_text(line)
            except _NoAgentError:
                self.without_agent += 1
            except _BAD_LINE:
                self.unreadable += 1
                self.first_unreadable = self.first_unreadable or self._number
            else:
                if request:
                    yield request

    def _is_no_request(self, line: str) -> bool:
        if line.startswith("#Fields:"):
            self._read_text = _w3c(line.lower().split()[1:])
        return line.startswith("#") or not line.strip()


def _combined(line: str) -> Request | None:
    match = _COMBINED(line)
    if match is None:
        raise ValueError
    start, time, request, status, agent = match.groups()
    if agent is None:
        raise _NoAgentError
    if not (engine := engine_of(agent)):
        return None
    first, second, _, *user = start.split()
    # The second field of the plain format is always a dash.
    has_host = user and second != "-" and not first.endswith(",")
    host, address = (first, second) if has_host else ("", first)
    return engine, local_time(time), host, request.split(" ")[1], int(status), address


def _json(line: str) -> Request | None:
    fields = _decode_object(line)
    if isinstance(request := fields.get("request"), dict):  # Caddy
        agent = request["headers"].get("User-Agent", ("",))[0]
        fields |= request | {"request": None}
    else:
        agent = _first(fields, _AGENT, None)
        if agent is None:
            raise _NoAgentError if _first(fields, _STATUS) else ValueError
    if not (engine := engine_of(agent)):
        return None
    target = _first(fields, _TARGET)
    if " HTTP/" in target:
        target = target.split(" ")[1]
    elif "?" not in target:
        target = _with_query(target, _first(fields, _QUERY))
    time, status = any_time(_first(fields, _TIME)), _status(_first(fields, _STATUS))
    return engine, time, str(_first(fields, _HOST)), target, status, str(_first(fields, _ADDRESS))


def _first(fields: dict[str, Any], names: tuple[str, ...], default: str | None = "") -> Any:
    for name in names:
        if (value := fields.get(name)) is not None:
            return value
    return default


def _w3c(names: list[str]) -> Callable[[str], Request | None]:
    """A reader of the lines under a `#Fields:` line."""
    is_cloudfront = "x-edge-location" in names  # whose cs(Host) is not the site's

    def place(*choices: str) -> int:
        return next((names.index(name) for name in choices if name in names), -1)

    agent = place("cs(user-agent)")
    pick = itemgetter(
        *(place("date"), place("time"), place("cs-uri-stem", "cs-uri"), place("cs-uri-query")),
        *(place("sc-status"), place("c-ip")),
        place("x-host-header") if is_cloudfront else place("cs-host", "cs(host)"),
    )

    def read(line: str) -> Request | None:
        values = line.split("\t") if "\t" in line else line.split()
        if len(values) != len(names):
            raise ValueError
        if agent < 0:
            raise _NoAgentError
        if not (engine := engine_of(values[agent])):
            return None
        day, time, path, query, status, address, host = pick([*values, ""])
        target = _with_query(path, query)
        if is_cloudfront:
            target = _ENCODED_TWICE.sub("%", target)
        return engine, any_time(f"{day}T{time}"), host, target, _status(status), address

    return read


def _with_query(path: str, query: str) -> str:
    if not path:
        raise ValueError
    return path if query in ("", "-") else f"{path}?{query.removeprefix('?')}"


def _status(value: str | int) -> int:
    if not 0 <= (status := int(value)) <= 999:
        raise ValueError
    return status
