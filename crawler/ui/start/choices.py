"""From what a form posts to changes of a config, or to an error for each field that is wrong."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from crawler.audit.options import check_options
from crawler.engine.plan import compile_patterns
from crawler.errors import UsageError
from crawler.net.logins import Login, user_info
from crawler.page.content.nodes import check_selector
from crawler.publish.layout import make_layout
from crawler.settings.address import seed_url
from crawler.settings.all import BY_KEY, GROUPS, Settings
from crawler.settings.declare import Setting, settings_of
from crawler.settings.load import VARIABLE, items_of, settings_from_keywords
from crawler.store.location import named_site
from crawler.ui.start.addresses import editable_address, mended, site_address, site_label
from crawler.ui.start.fields import LABELS, ONLY_REMOVED, shown
from crawler.urls.site import is_same_site, site_of

Posted = bool | int | float | str | list[str] | None

_LONGEST = 10_000
_CONTROL = re.compile(r"[\0-\x08\x0a-\x1f\x7f]")
_SENT_TO_SITE = ("auth", "header", "indexnow-key")
_GROUP_OF = {each.key: name for name, group in GROUPS.items() for each in settings_of(group)}


class FieldsError(UsageError):
    def __init__(self, errors: Mapping[str, str]) -> None:
        key, first = next(iter(errors.items()))
        super().__init__(f"{LABELS.get(key, key)}: {first}")
        self.errors = errors


def config_changes(
    posted: Mapping[str, Posted],
    settings: Settings,
    written: Mapping[str, object],
    environment: Mapping[str, str],
) -> dict[str, object]:
    """For `update_config`. `settings` and `written` are the config's as it is now."""
    changes: dict[str, object] = {}
    errors: dict[str, str] = {}
    if "auth" in posted and has_login_in_address(settings):
        posted = {"url": editable_address(settings.start), **posted}  # which takes that login out
    for key, value in posted.items():
        with _blaming(errors, [key]):
            if key == "url":
                changes |= _address_changes(value, settings, written, posted)
            elif key != "auth" or value or not changes.get(key):
                changes[key] = _checked(key, value, written.get(key))
    if "url" in changes and _is_elsewhere(str(posted["url"]), settings):
        errors |= _secrets_left_behind(changes.keys() | errors, settings, written, environment)
    after = _applied(settings, changes)
    for keys, check in _CHECKS:
        if changed := [key for key in keys if key in changes and key not in errors]:
            with _blaming(errors, changed):
                check(after)
    if errors:
        raise FieldsError(errors)
    return changes


def has_login_in_address(settings: Settings) -> bool:
    start = settings.start
    return bool(start.url and user_info(start.url[0])) and editable_address(start) is not None


@contextmanager
def _blaming(errors: dict[str, str], keys: list[str]) -> Iterator[None]:
    """Puts an error beside the field that it names, and takes that name off its start."""
    try:
        yield
    except UsageError as error:
        key = next((each for each in keys if f"--{each}" in str(error)), keys[0])
        text = re.sub(r"^(--)?[a-z_-]+: ", "", str(error))
        errors[key] = text[:1].upper() + text[1:]


def _checked(key: str, value: Posted, old: object) -> object:
    """The value to write, or None for the default."""
    if key not in LABELS or (key in ONLY_REMOVED and value):
        raise UsageError("This cannot be set from the app, only in the config file.")
    declared = BY_KEY[key]
    if isinstance(value, str):
        value = value.strip() or None
    if value is None:
        return None
    items = [str(item) for item in items_of(value, commas=declared.kind.commas)]
    if any(len(item) > _LONGEST or _CONTROL.search(item) for item in items):
        raise UsageError(f"A line must be plain text of at most {_LONGEST:,} characters.")
    if any(map(VARIABLE.search, items)):
        raise UsageError("A ${VARIABLE} can be used only in the config file. Type the value.")
    if not declared.secret and any(shown(key, item) != item for item in items):
        raise UsageError("Leave the user and password out of this, and put them under Login.")
    parsed = _parsed(declared, value)
    if parsed == declared.default:
        return None
    if isinstance(parsed, tuple):  # a line that came back as it was shown stays as it was written
        stored = [] if declared.secret else items_of(old or [], commas=declared.kind.commas)
        as_written = {shown(key, item): item for item in stored if isinstance(item, str)}
        return [as_written.get(item, item) for item in parsed]
    return int(parsed) if isinstance(parsed, float) and parsed.is_integer() else parsed


def _parsed(declared: Setting, value: object) -> object:
    alone = settings_from_keywords({declared.attribute: value}, {})
    return getattr(getattr(alone, _GROUP_OF[declared.key]), declared.attribute)


def _address_changes(
    typed: Posted, settings: Settings, written: Mapping[str, object], posted: Mapping[str, Posted]
) -> dict[str, object]:
    if editable_address(settings.start) is None:
        raise UsageError("This site is a folder or a list. Change that in the config file.")
    typed = typed if isinstance(typed, str) else ""
    if VARIABLE.search(typed):
        raise UsageError("A ${VARIABLE} cannot be part of the address.")
    url, (first, *seeds) = site_address(typed), items_of(written.get("url") or "", commas=False)
    changes: dict[str, object] = {"url": [url, *seeds] if seeds else url}
    login = user_info(mended(typed))
    if login and not posted.get("auth"):
        changes["auth"] = _checked("auth", login, None)
    elif "auth" not in {*posted, *written} and (login := user_info(str(first))):
        if _is_elsewhere(typed, settings):
            raise UsageError("The saved login is for the old address. Replace it or remove it.")
        changes["auth"] = _checked("auth", login, None)
    return changes


def _is_elsewhere(typed: str, settings: Settings) -> bool:
    old = editable_address(settings.start)
    return not old or not Login(site_of(old), settings.network).covers(site_address(typed))


def _secrets_left_behind(
    renewed: Collection[str],
    settings: Settings,
    written: Mapping[str, object],
    environment: Mapping[str, str],
) -> dict[str, str]:
    old = editable_address(settings.start)
    errors, where = {}, site_label(old) if old else "another address"
    for key in _SENT_TO_SITE:
        if environment.get(variable := f"SITECOMB_{BY_KEY[key].attribute.upper()}"):
            errors["url"] = (
                f"The app was started with {variable}, which would be sent to this address."
                " Start it without that."
            )
        elif written.get(key) and key not in renewed:
            errors[key] = f"This was saved for {where}. For the new address, replace or remove it."
    return errors


def _applied(settings: Settings, changes: Mapping[str, object]) -> Settings:
    for key, value in changes.items():
        declared, name = BY_KEY[key], _GROUP_OF[key]
        group = replace(getattr(settings, name), **{declared.attribute: _parsed(declared, value)})
        settings = replace(settings, **{name: group})
    return settings


def check_rendering(settings: Settings) -> None:
    if settings.render.is_on:
        from crawler.render.setup import ChromiumRendering

        ChromiumRendering(replace(settings.render, render_wait_for="")).check()


def _check_seeds(settings: Settings) -> None:
    if base := named_site(settings):
        for seed in settings.start.seed:
            url = seed_url(shown("seed", seed), site_of(base))
            if not is_same_site(url, base) and not settings.start.public_url:
                raise UsageError(f"{url} is on another site. Give a path such as /offers/.")


def _check_layout(settings: Settings) -> None:
    if base := named_site(settings):
        make_layout(replace(settings.output, html_template=None), settings.scope.engine, base)


def _check_patterns(key: str, settings: Settings) -> None:
    compile_patterns(key, getattr(settings.scope, key))


def _check_selector(key: str, settings: Settings) -> None:
    if problem := check_selector(getattr(getattr(settings, _GROUP_OF[key]), BY_KEY[key].attribute)):
        raise UsageError(f"{problem}.")


def _keys_of(group: str) -> list[str]:
    return [key for key in LABELS if _GROUP_OF[key] == group]


# What a run would refuse at its start. Each is tried when one of its keys changes.
_CHECKS: list[tuple[list[str], Callable[[Settings], None]]] = [
    (["seed"], _check_seeds),
    (["render", "render-auto"], check_rendering),
    ([*_keys_of("output"), "engine"], _check_layout),
    (_keys_of("audit"), lambda settings: check_options(settings.audit)),
    *(([key], partial(_check_patterns, key)) for key in ("include", "exclude", "omit", "allow")),
    *(
        ([key], partial(_check_selector, key))
        for key in ("content-selector", "ignore-selector", "render-wait-for")
    ),
]
