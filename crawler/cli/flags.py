"""Flags made from the settings' declarations."""

import argparse
import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NoReturn

from crawler.errors import UsageError
from crawler.settings.all import Settings
from crawler.settings.declare import Setting, settings_of
from crawler.settings.kinds import SWITCH, did_you_mean
from crawler.settings.load import load_settings

_PREFIX = "setting:"


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)  # a later flag could break an abbreviation

    def parse(self, arguments: Sequence[str]) -> argparse.Namespace:
        """Takes flags and positional arguments in any order."""
        if self._subparsers:
            return self.parse_args(arguments)
        self._refuse_unknown_flags(arguments)
        return self.parse_intermixed_args(arguments)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")

    def _refuse_unknown_flags(self, arguments: Sequence[str]) -> None:
        for argument in arguments:
            if argument == "--":
                return
            flag = argument.partition("=")[0]
            if flag.startswith("--") and flag not in self._option_string_actions:
                hint = did_you_mean(flag, self._option_string_actions)
                raise UsageError(f"There is no flag {flag}. {hint}")


def add_settings(parser: argparse.ArgumentParser, group: Any, only: Collection[str] = ()) -> None:
    """Adds a group's flags under its heading: all of them, or `only` these keys."""
    section = parser.add_argument_group(group.__doc__)
    for declared in settings_of(group):
        if declared.key == "url" or (only and declared.key not in only):
            continue
        common: dict[str, Any] = {"dest": _PREFIX + declared.key, "default": argparse.SUPPRESS}
        flag, opposite = f"--{declared.key}", f"--no-{declared.key}"
        if declared.kind is SWITCH:
            # Both forms exist, so that a flag can always undo the config file.
            on, off = (_help(declared), argparse.SUPPRESS)
            if declared.default:
                on, off = off, f"Do not {on[0].lower()}{on[1:]}"
            section.add_argument(flag, action="store_true", help=on, **common)
            section.add_argument(opposite, action="store_false", help=off, **common)
        else:
            action = "append" if declared.kind.repeats else "store"
            metavar = declared.kind.metavar
            section.add_argument(
                flag, action=action, metavar=metavar, help=_help(declared), **common
            )


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="Read settings from this TOML file. Flags win."
    )


def add_configs(parser: argparse.ArgumentParser) -> None:
    about = "A site's config, or a folder: each .toml file in it."
    parser.add_argument("configs", nargs="+", type=Path, metavar="CONFIG|DIR", help=about)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="Print the result as JSON.")


def flags_in(arguments: argparse.Namespace) -> dict[str, object]:
    return {
        name.removeprefix(_PREFIX): value
        for name, value in vars(arguments).items()
        if name.startswith(_PREFIX)
    }


def settings_from(arguments: argparse.Namespace, **more: object) -> Settings:
    return load_settings(flags_in(arguments) | more, getattr(arguments, "config", None), os.environ)


def _help(declared: Setting) -> str:
    default, text = declared.default, declared.help
    if declared.kind.commas and default:
        text += f" Default: {','.join(default)}."
    elif declared.kind.repeats:
        text += " Repeatable."
    elif default and declared.kind is not SWITCH:
        text += f" Default: {f'{default:g}' if isinstance(default, float) else default}"
    return text.replace("%", "%%")
