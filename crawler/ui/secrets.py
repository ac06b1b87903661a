"""Keeping a site's secrets out of the messages that go to the page."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote, unquote

from crawler.export.table import Table
from crawler.settings.all import GROUPS, Settings
from crawler.settings.declare import settings_of

_HIDDEN = "•••"
_SHORTEST, _SHORTEST_PART = 4, 8  # a shorter one would match ordinary words
_LOGIN = re.compile(r"""(?<=://)[^\s/]+(?=@)|(?<=['"])[^\s/:'"]+:[^\s/]+(?=@)""")
# As it was typed, a password may hold anything. A port, then a path with @, is none.
_TYPED_LOGIN = re.compile(r"(?:\w+://)?+([^/:]*:(?!\d+/).*)@")
_REFUSED_HOOK = re.compile(r"(?<=on-publish: ).*(?= will not do: )")


class Secrets:
    def __init__(self, *settings: Settings) -> None:
        found = {secret for each in settings for secret in _secrets(each)}
        found |= {spell(each) for each in found for spell in (_escaped, unquote)}
        self._longest_first = sorted(found, key=len, reverse=True)

    def hide(self, text: str) -> str:
        for secret in self._longest_first:
            text = text.replace(secret, _HIDDEN)
        return _LOGIN.sub(_HIDDEN, text) if "@" in text else text

    def hide_in(self, content: object) -> object:
        """In each text of what is to become JSON."""
        if isinstance(content, dict):
            return {key: self.hide_in(value) for key, value in content.items()}
        if isinstance(content, list | tuple):
            return list(map(self.hide_in, content))
        return self.hide(content) if isinstance(content, str) else content

    def hide_in_table(self, table: Table) -> Table:
        rows = ([self.hide(c) if isinstance(c, str) else c for c in row] for row in table.rows)
        return replace(table, rows=rows)


def without_secrets(text: str, settings: Settings) -> str:
    return _REFUSED_HOOK.sub("the value", Secrets(settings).hide(text))


def _escaped(text: str) -> str:
    return quote(text, safe="", errors="replace")


def _secrets(settings: Settings) -> Iterator[str]:
    """A site may repeat a password or a header's value alone, as in a redirect."""
    start = settings.start
    addresses = *start.url, *start.seed, *start.seeds, start.public_url or ""
    logins = [found[1] for each in addresses if (found := _TYPED_LOGIN.match(each))]
    yield from (each for each in (*logins, *_values(settings)) if len(each) >= _SHORTEST)
    hosts = set(map(_host, addresses))  # hiding a Referer's would hide each of the site's URLs
    for pair in (*logins, *settings.network.header, settings.network.auth or ""):
        part = pair.partition(":")[2].strip()
        if len(part) >= _SHORTEST_PART and ("@" in part or _host(part) not in hosts):
            yield part


def _host(address: str) -> str:
    """With its path, if it has one."""
    return address.rpartition("@")[2].rpartition("//")[2].rstrip("/")


def _values(settings: Settings) -> Iterator[str]:
    for name, group in GROUPS.items():
        for declared in (each for each in settings_of(group) if each.secret):
            value = getattr(getattr(settings, name), declared.attribute) or ()
            yield from [value] if isinstance(value, str) else value
