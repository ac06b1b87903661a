"""Telling a developer's machine or a staging copy by its address alone."""

import re
from enum import Enum
from ipaddress import ip_address
from urllib.parse import urlsplit

_PRIVATE_ENDINGS = frozenset({"local", "test", "internal", "lan", "localdomain"})
_SECOND_LEVELS = frozenset({"co", "com", "org", "net", "gov", "edu", "ac"})
_STAGING = frozenset({"staging", "stage", "stg", "preprod", "uat"})
# These also name public sites, such as a portal for developers.
_PERHAPS_STAGING = frozenset({"dev", "devel", "develop", "test", "testing", "qa", "preview"})


class Stage(Enum):
    LOCAL = "an address that works only on the author's machine or network"
    STAGING = "a staging copy of the site"
    PERHAPS_STAGING = "what looks like a test copy of the site"


def host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def stage_of(host: str, own_host: str) -> Stage | None:
    """What `host` is to the site at `own_host`. A site that is not live may link to any."""
    if _is_local(own_host) or not _STAGING.isdisjoint(_words(own_host, _name(own_host))):
        return None
    ending = host.rpartition(".")[2]
    if _is_local(host) or (ending in _PRIVATE_ENDINGS and not own_host.endswith(f".{ending}")):
        return Stage.LOCAL
    name = _name(own_host)
    if name not in host or not re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])", host):
        return None
    words, own_words = _words(host, name), _words(own_host, name)
    if not _PERHAPS_STAGING.isdisjoint(own_words):
        return None
    if not _STAGING.isdisjoint(words):
        return Stage.STAGING
    return None if _PERHAPS_STAGING.isdisjoint(words) else Stage.PERHAPS_STAGING


def _is_local(host: str) -> bool:
    if host.rpartition(".")[2] == "localhost":
        return True
    try:
        return (":" in host or host[-1:].isdigit()) and not ip_address(host).is_global
    except ValueError:
        return False


def _name(host: str) -> str:
    """ "shop" in www.shop.cz and in blog.shop.co.uk."""
    labels = host.split(".")[:-1] or [host]
    return labels[-2] if len(labels) > 1 and labels[-1] in _SECOND_LEVELS else labels[-1]


def _words(host: str, name: str) -> list[str]:
    """Those beside the site's name and the ending, without digits."""
    return re.findall("[a-z]+", host.rpartition(".")[0].replace(name, "."))
