"""The text of config.example.toml. Refresh it with `python -m crawler.settings.example`."""

import json
import textwrap
from pathlib import Path

from crawler.settings.all import GROUPS
from crawler.settings.declare import Setting, settings_of

_HEADER = """\
# Every sitecomb setting. Use a file like this with `sitecomb crawl --config FILE`.
#
# Each key is also a flag (max-urls is --max-urls), and flags win. Paths are relative to this
# file. Values below are the defaults, or examples where marked.
"""


def toml_value(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, tuple) and len(value) > 4:
        return "[\n" + "".join(f"  {toml_value(item)},\n" for item in value) + "]"
    return json.dumps(value, default=str, ensure_ascii=False)


def _entry(declared: Setting) -> str:
    note = " Example:" if declared.example else ""
    if declared.secret:
        variable = f"SITECOMB_{declared.attribute.upper()}"
        note = f" May use ${{VARIABLES}}, or come from {variable}.{note}"
    lines = textwrap.wrap(declared.help + note, 96)
    assignment = f"{declared.key} = {declared.example or toml_value(declared.default)}"
    return "".join(f"## {line}\n" for line in lines) + textwrap.indent(assignment, "# ") + "\n"


def example_config() -> str:
    parts = [_HEADER.replace("#", "##")]
    for group in GROUPS.values():
        parts.append(f"\n## ---- {group.__doc__} ----\n")
        parts += map(_entry, settings_of(group))
    return "\n".join(parts)


if __name__ == "__main__":
    Path("config.example.toml").write_text(example_config(), encoding="utf-8")
