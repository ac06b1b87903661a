"""Keeping a site's secrets out of what goes to the page."""

import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote, unquote

import msgspec

from crawler.audit.catalogue import CHECKS
from crawler.export.table import Table
from crawler.model import Verdict
from crawler.settings.all import GROUPS, Settings
from crawler.settings.declare import settings_of

_HIDDEN = "•••"
_SHORTEST, _SHORTEST_PART = 4, 8  # a shorter one would match ordinary words
_LOGIN = re.compile(r"""(?<=://)[^\s/]+(?=@)|(?<=['"])(?!mailto:)[^\s/:'"]+:[^\s/]+(?=@)""")
# As it was typed, a password may hold anything. A port, then a path with @, is none.
_TYPED_LOGIN = re.compile(r"(?:\w+://)?+([^/:]*:(?!\d+/).*)@")
_REFUSED_HOOK = re.compile(r"(?<=on-publish: ).*(?= will not do: )")
_TOKEN = re.compile(r"""[^\s;,="]{12,}""")  # in a header: one cookie's value, or a bearer's
_OWN_WORDS = frozenset({*CHECKS, *Verdict})  # the page goes by them, whatever a password is


class Secrets:
    def __init__(self, *settings: Settings) -> None:
        found = {secret for each in settings for secret in _secrets(each)}
        found |= {spell(each) for each in found for spell in (_escaped, unquote)}
        self._longest_first = sorted(found, key=len, reverse=True)

    def hide(self, text: str) -> str:
        for secret in self._longest_first:
            if secret in text and text not in _OWN_WORDS:
                text = text.replace(secret, _HIDDEN)
        if "on-publish: " in text:
            text = _REFUSED_HOOK.sub("the value", text)
        return _LOGIN.sub(_HIDDEN, text) if "@" in text else text

    def hide_in(self, content: object) -> object:
        """In each text of what is to become JSON."""
        if isinstance(content, dict):
            return {key: self.hide_in(value) for key, value in content.items()}
        if isinstance(content, list | tuple):
            return list(map(self.hide_in, content))
        return self.hide(content) if isinstance(content, str) else content

    def hide_in_json(self, body: bytes) -> bytes:
        return msgspec.json.encode(self.hide_in(msgspec.json.decode(body)))

    def hide_in_table(self, table: Table) -> Table:
        rows = ([self.hide(c) if isinstance(c, str) else c for c in row] for row in table.rows)
        return replace(table, rows=rows)


def without_secrets(text: str, settings: Settings) -> str:
    return Secrets(settings).hide(text)


def _escaped(text: str) -> str:
    return quote(text, safe="", errors="replace")


def _secrets(settings: Settings) -> Iterator[str]:
    """A site may repeat a password or a header's value alone, as in a redirect."""
    start = settings.start
    addresses = *start.url, *start.seed, *start.seeds, start.public_url or ""
    logins = [found[1] for each in addresses if (found := _TYPED_LOGIN.match(each))]
    yield from (each for each in (*logins, *_values(settings)) if len(each) >= _SHORTEST)
    # Hiding a Referer, or a password that is the shop's name, would hide each of the site's URLs.
    public = " ".join(f"https://{_host(each)}/ http://{_host(each)}/" for each in addresses)
    yield from (each for each in _parts(logins, settings) if each not in public)


def _parts(logins: list[str], settings: Settings) -> Iterator[str]:
    headers, auth = settings.network.header, settings.network.auth
    logins = [*logins, *map(unquote, logins), *([auth] if auth else [])]
    values = [each.partition(":")[2].strip() for each in (*logins, *headers)]
    values += [b64encode(each.encode(errors="replace")).decode().rstrip("=") for each in logins]
    values += [token for each in headers for token in _TOKEN.findall(each.partition(":")[2])]
    return (each for each in values if len(each) >= _SHORTEST_PART)


def _host(address: str) -> str:
    """With its path, if it has one."""
    return address.rpartition("@")[2].rpartition("//")[2].rstrip("/")


def _values(settings: Settings) -> Iterator[str]:
    for name, group in GROUPS.items():
        for declared in (each for each in settings_of(group) if each.secret):
            value = getattr(getattr(settings, name), declared.attribute) or ()
            yield from [value] if isinstance(value, str) else value
