"""The settings that a request may set, and the form that is made of their definitions."""

import tomllib
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from crawler.settings.all import BY_KEY
from crawler.settings.declare import Setting
from crawler.settings.kinds import SWITCH
from crawler.settings.load import items_of
from crawler.ui.start.addresses import shown_address, without_login

# A setting that is not named here is refused. Name none that runs a command, lifts a guard of
# the machine, or names a program, a cluster, a file or a folder.
_COMMON = {
    "Pages": {
        "seed": "Sections that no link leads to",
        "exclude": "Exclusions",
        "max-urls": "Most URLs",
    },
    "Login": {"auth": "User and password", "header": "Headers"},
    "Speed": {"concurrency": "Requests at once", "rate": "Requests a second"},
    "JavaScript": {"render": "Render all pages", "render-auto": "Render where it is needed"},
}
_FURTHER = {
    "What is listed": {
        "include": "List only",
        "omit": "Struck off",
        "allow": "Never a trap",
        "strip-param": "Parameters to drop",
        "max-depth": "Most clicks",
        "types": "Kinds of page",
        "engine": "Search engines",
        "sitemaps": "Read existing sitemaps",
        "follow-nofollow": "Follow nofollow",
        "ignore-noindex-header": "Ignore a site-wide noindex header",
    },
    "The sitemap": {
        "format": "Formats",
        "sitemap-url": "Address of its folder",
        "max-per-file": "URLs in a file",
        "gzip": "Compress",
        "hreflang": "Language versions",
        "images": "Images",
        "videos": "Videos",
        "news": "News",
        "priority": "Priorities",
        "changefreq": "Change frequencies",
        "content-selector": "Content that counts",
        "ignore-selector": "Content that does not count",
    },
    "The audit": {
        "audit": "Audit the site",
        "check-external": "Test links to other sites",
        "keep-html": "Keep the pages' HTML",
        "extract": "Columns to extract",
        "add-check": "Optional checks",
        "skip-check": "Checks to skip",
        "max-title-length": "Longest title",
        "max-description-length": "Longest description",
        "min-words": "Fewest words",
    },
    "Requests": {
        "user-agent": "User agent",
        "timeout": "Seconds to wait",
        "retries": "Retries",
        "keep-cookies": "Keep cookies",
        "insecure": "Accept any certificate",
    },
    "Rendering": {
        "render-wait-for": "Element to wait for",
        "render-timeout": "Seconds to settle",
        "render-block": "Hosts to block",
        "render-allow": "Hosts to allow",
    },
    "Publishing": {
        "max-shrink": "Most shrinkage, in percent",
        "max-growth": "Most growth, in percent",
        "grace-days": "Days of grace",
        "indexnow-key": "IndexNow key",
        "heartbeat": "Monitor to ping",
        "notify": "Notifications",
    },
}
LABELS = {"url": "Address"} | {
    key: label for section in (_COMMON | _FURTHER).values() for key, label in section.items()
}
ONLY_REMOVED = frozenset({"notify"})  # an Apprise URL can name a local file or service
_ADDRESSES = frozenset({"seed", "sitemap-url"})

Value = bool | str | list[str]


class Field(Struct, kw_only=True):
    key: str
    label: str
    help: str
    control: Literal["switch", "choices", "lines", "text", "login"]
    value: Value  # of a secret, always empty
    placeholder: str = ""
    options: list[str] = []
    is_secret: bool = False
    is_set: bool = False
    is_fixed: bool = False  # no value can be typed


class Section(Struct):
    title: str
    is_common: bool
    fields: list[Field]


def sections(written: Mapping[str, object]) -> list[Section]:
    def fields(keys: Mapping[str, str]) -> list[Field]:
        offered = (key for key in keys if key in written or key not in ONLY_REMOVED)
        return [_field(BY_KEY[key], written.get(key)) for key in offered]

    return [
        Section(title, title in _COMMON, fields(keys))
        for title, keys in (_COMMON | _FURTHER).items()
    ]


def shown(key: str, item: object) -> str:
    return shown_address(str(item)) if key in _ADDRESSES else without_login(str(item))


def _field(declared: Setting, raw: object) -> Field:
    key, kind = declared.key, declared.kind
    field = Field(key=key, label=LABELS[key], help=declared.help, control="text", value="")
    field.is_set, field.is_fixed = raw not in (None, []), key in ONLY_REMOVED
    items = items_of([] if raw is None else raw, commas=kind.commas)
    if declared.secret:
        field.is_secret, field.placeholder = True, kind.metavar.strip("'")
        field.control = "login" if key == "auth" else "lines" if kind.repeats else "text"
        field.value = [] if kind.repeats else ""
    elif kind is SWITCH:
        field.control, field.value = "switch", declared.default if raw is None else raw is True
    elif kind.commas and declared.default:
        field.control, field.options = "choices", kind.metavar.split("|")
        field.value = [str(item).strip().lower() for item in items or declared.default]
    else:
        texts = [shown(key, item) for item in items]
        field.control, field.placeholder = "lines" if kind.repeats else "text", _hint(declared)
        field.value = texts if kind.repeats else " ".join(texts)
    return field


def _hint(declared: Setting) -> str:
    """An empty field stands for the default, so that is shown if there is one."""
    if not declared.example:
        return str(declared.default).removesuffix(".0")
    example = tomllib.loads(f"it = {declared.example}")["it"]
    return f"For example: {items_of(example, commas=False)[0]}"
