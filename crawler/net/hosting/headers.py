"""`_headers`: an address, and under it lines of `Name: value`, or `! Name` to take one away."""

import re

from multidict import CIMultiDict

from crawler.net.hosting.addresses import Address, fill, is_address

_NAME = r"[\w#$%&'*+.^`|~-]+"
_ATTACH = re.compile(rf"({_NAME})\s*:\s*(.*)", re.ASCII)
_DETACH = re.compile(rf"!\s*({_NAME}):?", re.ASCII)

_Change = tuple[str, str | None]  # a header's name, and its value or None to take it away


class Headers:
    """Every rule that matches counts, in order. `problems` has the lines that could not be read."""

    def __init__(self, text: str) -> None:
        self.problems: list[tuple[int, str]] = []
        self._rules: list[tuple[Address, list[_Change]]] = []
        changes: list[_Change] | None = None
        for number, line in enumerate(text.split("\n"), 1):
            line = " ".join(line.split())
            try:
                if is_address(line):
                    changes = []  # if the address is bad, they must not go to the one before
                    self._rules.append((_read_address(line), changes))
                elif line and not line.startswith("#"):
                    change = _read_change(line)
                    if changes is None:
                        raise ValueError("no address stands above this header")
                    changes.append(change)
            except ValueError as error:
                self.problems.append((number, str(error)))
                if not line.startswith("!") and re.match(r"[^:]*[/*]", line):
                    changes = []  # it was meant for an address

    def for_url(self, url: str) -> CIMultiDict[str]:
        headers = CIMultiDict[str]()
        for address, changes in self._rules:
            if (values := address.match(url)) is not None:
                for name, value in changes:
                    if value is None:
                        headers.popall(name, None)
                    else:
                        headers.add(name, fill(value, values))
        return headers


def _read_address(line: str) -> Address:
    written = line.partition(" #")[0]
    if " " in written:
        raise ValueError("an address stands alone on its line, with %20 for a space")
    return Address(written)


def _read_change(line: str) -> _Change:
    if attached := _ATTACH.fullmatch(line):
        return attached[1], attached[2]
    if detached := _DETACH.fullmatch(line):
        return detached[1], None
    raise ValueError("it is neither an address that starts with / nor `Name: value`")
