"""Keeping a site's secrets out of the messages that go to the page."""

import re
from collections.abc import Iterator

from crawler.settings.all import GROUPS, Settings
from crawler.settings.declare import settings_of

_HIDDEN = "•••"
_SHORTEST = 4  # a shorter value would match ordinary words
_LOGIN = re.compile(r"""(?<=://)[^\s/]+(?=@)|(?<=['"])[^\s/:'"]+:[^\s/]+(?=@)""")


def without_secrets(text: str, settings: Settings) -> str:
    for secret in sorted(_secrets(settings), key=len, reverse=True):
        if len(secret) >= _SHORTEST:
            text = text.replace(secret, _HIDDEN)
    return _LOGIN.sub(_HIDDEN, text)


def _secrets(settings: Settings) -> Iterator[str]:
    for name, group in GROUPS.items():
        for declared in (each for each in settings_of(group) if each.secret):
            value = getattr(getattr(settings, name), declared.attribute) or ()
            yield from [value] if isinstance(value, str) else value
