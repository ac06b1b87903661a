"""Settings from flags or keywords, the environment and a config file, in that order of strength."""

import os
import re
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from crawler.errors import UsageError
from crawler.settings.all import BY_KEY, GROUPS, Settings
from crawler.settings.declare import Setting, settings_of
from crawler.settings.files import read_text
from crawler.settings.kinds import did_you_mean

VARIABLE = re.compile(r"\$\{(\w+)\}")  # expanded in secrets
_NOT_A_PATH = re.compile(r"(?i)-$|https?://")
# A value, what an error calls it, and the folder that its paths are relative to.
_Given = tuple[object, str, Path | None]


def load_settings(
    flags: Mapping[str, object], config: Path | None, environment: Mapping[str, str]
) -> Settings:
    """`flags` maps keys to what the command line gave."""
    values = written_in(config) if config else {}
    return _settings(_given(flags, config, values, environment), environment)


def written_in(config: Path) -> dict[str, object]:
    """By key, the values as they stand in the file: not converted, and with no ${VAR} expanded."""
    return _keyed(config, _read_config(config))


def usable_settings(
    flags: Mapping[str, object], config: Path | None, environment: Mapping[str, str]
) -> Settings:
    """What is left when `load_settings` fails: enough, with luck, to tell the owner so."""
    table: dict[str, object] = {}
    with suppress(UsageError):
        table = _read_config(config) if config else {}
    values = {key: raw for name, raw in table.items() if (key := name.replace("_", "-")) in BY_KEY}
    usable = {}
    for key, origin in _given(flags, config, values, environment).items():
        with suppress(UsageError):
            _value(BY_KEY[key], *origin, environment)
            usable[key] = origin
    return _settings(usable, environment)


def _given(
    flags: Mapping[str, object],
    config: Path | None,
    in_config: Mapping[str, object],
    environment: Mapping[str, str],
) -> dict[str, _Given]:
    folder = config.absolute().parent if config else None
    given = {key: (raw, f"{config}: {key}", folder) for key, raw in in_config.items()}
    given |= _secrets_in(environment)
    return given | {key: (raw, f"--{key}", None) for key, raw in flags.items()}


def settings_from_keywords(
    keywords: Mapping[str, object], environment: Mapping[str, str]
) -> Settings:
    """`keywords` are the keys with underscores, and Python values. None leaves a key unset."""
    given, keys = _secrets_in(environment), {s.attribute: key for key, s in BY_KEY.items()}
    for name, value in keywords.items():
        if name not in keys:
            raise UsageError(f"There is no setting '{name}'. {did_you_mean(name, keys)}")
        if name == "url" and isinstance(value, os.PathLike):
            value = Path(value).absolute()  # a folder, even if it is named like a host
        if value is not None:
            given[keys[name]] = _as_in_toml(value), name, None
    return _settings(given, environment)


def _as_in_toml(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, Mapping):
        return {name: _as_in_toml(each) for name, each in value.items()}
    if isinstance(value, Set):  # its order changes from run to run, and a crawl would not resume
        value = sorted(value, key=str)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return list(map(_as_in_toml, value))
    return value


def _settings(given: Mapping[str, _Given], environment: Mapping[str, str]) -> Settings:
    values = {key: _value(BY_KEY[key], *origin, environment) for key, origin in given.items()}
    return Settings(
        **{
            name: group(
                **{s.attribute: values[s.key] for s in settings_of(group) if s.key in values}
            )
            for name, group in GROUPS.items()
        }
    )


def _secrets_in(environment: Mapping[str, str]) -> dict[str, _Given]:
    names = {key: f"SITECOMB_{s.attribute.upper()}" for key, s in BY_KEY.items() if s.secret}
    return {
        key: (environment[name], f"{key} (from the environment)", None)
        for key, name in names.items()
        if environment.get(name)
    }


def _read_config(config: Path) -> dict[str, object]:
    import tomllib

    text = read_text(config, "--config")
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{config} is not valid TOML: {error}. {_toml_advice(text)}") from None


def _keyed(config: Path, table: Mapping[str, object]) -> dict[str, object]:
    values: dict[str, object] = {}
    for written, raw in table.items():
        key = written.replace("_", "-")
        if key not in BY_KEY:
            advice = did_you_mean(key, BY_KEY)
            if isinstance(raw, dict):
                advice = f"Keys stand at the top of the file: remove the [{written}] line."
            raise UsageError(f"{config}: unknown key '{written}'. {advice}")
        if key in values:
            raise UsageError(f"{config}: '{key}' is set twice. Keep one.")
        values[key] = raw
    return values


def _toml_advice(text: str) -> str:
    if re.search("[“”‘’„]", text):
        return "Replace its curly quotes with straight ones."
    if re.search("[\u00a0\u200b\u202f]", text):
        return "It holds non-breaking or invisible spaces: type them again as plain ones."
    if text.lstrip().startswith("```"):
        return "Remove the ``` lines."
    if re.search(r'"[^"\n]*\\', text):
        return "Put text with backslashes in single quotes, as in 'C:\\site'."
    return 'Write each line as key = "text", key = 5, key = true or key = ["a", "b"].'


def _value(
    declared: Setting, raw: object, where: str, folder: Path | None, environment: Mapping[str, str]
) -> Any:
    kind = declared.kind
    items = items_of(raw, commas=kind.commas) if kind.repeats else [raw]
    values = []
    for item in items:
        try:
            value = kind.convert(_expand(item, environment) if declared.secret else item)
        except ValueError as error:
            shown = "the value" if declared.secret else repr(item)
            ending = "" if str(error).endswith(("?", ".")) else "."
            raise UsageError(f"{where}: {shown} will not do: {error}{ending}") from None
        values.append(_relative_to(folder, declared, value) if folder else value)
    if kind.commas and not values and declared.default:
        raise UsageError(f"{where}: name at least one of {kind.metavar}.")
    return tuple(dict.fromkeys(values)) if kind.repeats else values[0]


def items_of(raw: object, *, commas: bool) -> list[object]:
    if isinstance(raw, dict):  # a TOML table is a list of NAME=VALUE
        return [
            f"{name}={item}" for name, each in raw.items() for item in items_of(each, commas=False)
        ]
    items = list(raw) if isinstance(raw, list) else [raw]
    if commas and all(isinstance(item, str) for item in items):
        return [part for item in items for part in str(item).split(",") if part.strip()]
    return items


def _expand(raw: object, environment: Mapping[str, str]) -> object:
    def lookup(match: re.Match[str]) -> str:
        if match[1] not in environment:
            raise ValueError(f"the environment variable {match[1]} is not set")
        return environment[match[1]]

    return VARIABLE.sub(lookup, raw) if isinstance(raw, str) else raw


def _relative_to(folder: Path, declared: Setting, value: Any) -> Any:
    if isinstance(value, Path):
        return folder / value
    if not isinstance(value, str) or _NOT_A_PATH.match(value):
        return value
    names_folder = declared.key == "url" and (value.startswith(".") or _is_folder(folder / value))
    return str(folder / value) if declared.kind.is_path or names_folder else value


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False
