"""Finding the bots' requests in a log. Each line may have a format of its own."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter

import msgspec

from crawler.traffic.logs.bots import engine_of
from crawler.traffic.logs.times import any_time, local_time

# Engine, time, host (if it is logged), target, status, and the address that it came from.
Request = tuple[str, int, str, str, int, str]

_IS_COMMON = re.compile(r'[^"]*\] "[^"]*" \d{3} \S+$').match
_ENCODED_TWICE = re.compile("%25(?=[0-9A-Fa-f]{2})")

_BAD_LINE = (ValueError, LookupError, OverflowError, RecursionError)


class _NoAgentError(Exception):
    """The line is a request, in a format that does not say who made it."""


_Text = str | None
_Number = str | float | None


class _Headers(msgspec.Struct, gc=False):
    agents: tuple[str, ...] = msgspec.field(default=("",), name="User-Agent")


class _CaddyRequest(msgspec.Struct, gc=False):
    uri: str
    headers: _Headers
    host: str = ""
    client_ip: str = ""
    remote_ip: str = ""
    remote_addr: str = ""


class _JsonLine(msgspec.Struct, gc=False):
    """nginx has no fixed keys. These are its variables' names and their usual short forms."""

    http_user_agent: _Text = None
    user_agent: _Text = None
    useragent: _Text = None
    agent: _Text = None
    time_iso8601: _Text = None
    time_local: _Text = None
    time: _Number = None
    timestamp: _Number = None
    at_timestamp: _Number = msgspec.field(default=None, name="@timestamp")
    ts: _Number = None
    msec: _Number = None
    request_uri: _Text = None
    request: _CaddyRequest | _Text = None
    uri: _Text = None
    url: _Text = None
    path: _Text = None
    args: _Text = None
    query_string: _Text = None
    query: _Text = None
    status: str | int | None = None
    status_code: str | int | None = None
    response_status: str | int | None = None
    host: _Text = None
    http_host: _Text = None
    vhost: _Text = None
    server_name: _Text = None
    client_ip: _Text = None
    remote_addr: _Text = None
    remote_ip: _Text = None
    ip: _Text = None


_decode_line = msgspec.json.Decoder(_JsonLine).decode


class LogReader:
    """Reads one file, and counts its lines as it goes."""

    def __init__(self) -> None:
        self.lines = 0  # without blank ones and comments
        self.unreadable = 0
        self.first_unreadable = 0  # its number; the line itself may hold a visitor's address
        self.without_agent = 0
        self._number = 0
        self._read_text: Callable[[str], Request | None] = _combined

    def requests(self, lines: Sequence[str]) -> list[Request]:
        requests = []
        for number, line in enumerate(lines, self._number + 1):
            start = line[:1]
            if start in "# \t" and self._is_no_request(line):
                self.lines -= 1
                continue
            try:
                if request := _json(line) if start == "{" else self._read_text(line):
                    requests.append(request)
            except _NoAgentError:
                self.without_agent += 1
            except _BAD_LINE:
                self.unreadable += 1
                self.first_unreadable = self.first_unreadable or number
        self._number += len(lines)
        self.lines += len(lines)
        return requests

    def _is_no_request(self, line: str) -> bool:
        if line.startswith("#Fields:"):
            self._read_text = _w3c(line.lower().split()[1:])
        return line.startswith("#") or not line.strip()


def _combined(line: str) -> Request | None:
    parts = line.split('"', 6)  # several times as fast as an expression
    if len(parts) < 7 or parts[4] != " " or parts[0][-2:] != "] ":
        raise _NoAgentError if _IS_COMMON(line) else ValueError
    if not (engine := engine_of(parts[5])):
        return None
    start, _, time = parts[0].rpartition("[")
    host, address = _host_and_address(start)
    return engine, local_time(time), host, parts[1].split(" ")[1], _status(parts[2][1:5]), address


@lru_cache(maxsize=2**14)
def _host_and_address(start: str) -> tuple[str, str]:
    first, second, _, *user = start.split()
    # With no host in front, the second field is a dash, or goes on with a list of proxies.
    has_host = user and second != "-" and not first.endswith(",")
    return (first, second) if has_host else ("", first)


def _json(line: str) -> Request | None:
    it = _decode_line(line)
    request, status = it.request, it.status or it.status_code or it.response_status or 0
    if isinstance(request, _CaddyRequest):
        agent, target, host = request.headers.agents[0], request.uri, request.host
        address = request.client_ip or request.remote_ip or request.remote_addr
    else:
        agent = it.http_user_agent or it.user_agent or it.useragent or it.agent or ""
        if not agent and it.http_user_agent is it.user_agent is it.useragent is it.agent is None:
            raise _NoAgentError if status else ValueError
        target = it.request_uri or request or it.uri or it.url or it.path or ""
        host = it.host or it.http_host or it.vhost or it.server_name or ""
        address = it.client_ip or it.remote_addr or it.remote_ip or it.ip or ""
    if not (engine := engine_of(agent)):
        return None
    if " HTTP/" in target:
        target = target.split(" ")[1]
    elif "?" not in target:
        target = _with_query(target, it.args or it.query_string or it.query or "")
    time = it.time_iso8601 or it.time_local or it.time or it.timestamp or it.at_timestamp
    return engine, any_time(time or it.ts or it.msec or 0), host, target, _status(status), address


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


@lru_cache(maxsize=256)
def _status(value: str | int) -> int:
    if not 0 <= (status := int(value)) <= 999:
        raise ValueError
    return status
