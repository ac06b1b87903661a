"""URL families: addresses of one shape, such as all of /events/2031/05 or of /shop?color=red."""

import re
from typing import NamedTuple

from crawler.urls.identity import split_origin

DIGIT = r"(?<!%)(?<!%[0-9A-F])[0-9]"  # in an address, where those of %D0%B1 spell a letter
_NAMED_LEVELS = 3  # deeper folders are not told apart
_VARIES = re.compile(rf"{DIGIT}|[*$;=,+]").search
_NAME = re.compile(r"(?:^|&)([^&=]+)=").findall


class Family(NamedTuple):
    path: str  # with * for each part that varies
    parameters: tuple[str, ...] = ()  # their names, sorted, each once

    def __str__(self) -> str:
        return f"{self.path}?{'&'.join(self.parameters)}" if self.parameters else self.path


def family_of(url: str) -> Family:
    """A segment varies if it holds a digit or a list, or names a page in a folder."""
    path, _, query = (url if url.startswith("/") else split_origin(url)[1]).partition("?")
    segments = path.strip("/").split("/")
    shape = ["*" if _VARIES(each) else each for each in segments[:_NAMED_LEVELS]]
    if len(segments) > _NAMED_LEVELS or (len(segments) > 1 and not query):
        shape[-1] = "*"
    template = "/" + "/".join(shape)
    if path.endswith("/") and not template.endswith(("/", "*")):
        template += "/"
    if query and "=" not in query:
        return Family(f"{template}?*")
    return Family(template, tuple(sorted(set(_NAME(query)))))


def exclude_pattern(family: Family) -> str:
    """For `--exclude`. It matches the whole family, and may match more."""
    path = family.path.removesuffix("*")
    if family.parameters:
        return f"{path}*?{family.parameters[0]}="
    return family.path if family.path.endswith("*") else f"{path}$"


def is_pager(parameter: str) -> bool:
    """By its usual names, so it serves only to keep advice from cutting a list short."""
    names = r"(?i)p|pg|page\w*|\w+[_-]page|start|offset|from|strana|stranka|strona|seite"
    return re.fullmatch(names, parameter) is not None
