"""The one way to change a site's config. The rest of it stays as its owner wrote it."""

import threading
import tomllib
from collections.abc import Mapping
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, Item, Table

from crawler.errors import UsageError
from crawler.net.logins import user_info
from crawler.settings.all import BY_KEY
from crawler.settings.files import read_bytes, read_text
from crawler.settings.load import VARIABLE, items_of, written_in
from sitemap_writer.atomic import replacing

# Hold it also from reading a value to writing what was made of it.
EDITING = threading.RLock()


def list_in(path: Path, key: str) -> list[object]:
    """The items of a setting that repeats, as they are written."""
    return items_of(written_in(path).get(key, []), commas=BY_KEY[key].kind.commas)


def update_config(path: Path, changes: Mapping[str, object]) -> None:
    """None removes a key. The caller vouches for the keys and values. It blocks."""
    with EDITING:
        changes = {k: list(v) if isinstance(v, tuple) else v for k, v in changes.items()}
        expected = {k: v for k, v in (written_in(path) | changes).items() if v is not None}
        before = read_text(path, "The config")
        text = _edited(before, changes)
        if text is None or _values(text) != expected:
            raise UsageError(f"{path} cannot be changed safely from here. Edit it by hand.")
        if text == before:
            return
        if b"\r\n" in read_bytes(path, "The config"):
            text = text.replace("\n", "\r\n")
        with replacing(path, public=False) as file:
            if _holds_secret(expected):
                Path(file.name).chmod(0o600)
            file.write(text.encode())


def _values(text: str) -> dict[str, object] | None:
    try:
        return {name.replace("_", "-"): value for name, value in tomllib.loads(text).items()}
    except tomllib.TOMLDecodeError:
        return None


def _edited(text: str, changes: Mapping[str, object]) -> str | None:
    try:
        document = tomlkit.parse(text)
        spelled = {name.replace("_", "-"): name for name in document}
        for key, value in changes.items():
            _put(document, spelled.get(key, key), value)
    except TOMLKitError:
        return None
    return document.as_string()


def _put(document: tomlkit.TOMLDocument, name: str, value: object) -> None:
    old = document.item(name) if name in document else None
    if isinstance(old, Table):  # a plain key in its place would fall under the table above
        del document[name]
        old = None
    if value is None:
        if old is not None:
            _remove(document, name, old)
    elif not isinstance(value, list):
        document[name] = value
    elif isinstance(old, Array) and "#" in old.as_string():  # slower, but keeps its comments
        _refill(old, value)
    else:
        document[name] = _refill(tomlkit.array(), value)


def _remove(document: tomlkit.TOMLDocument, name: str, old: object) -> None:
    """A remark at the end of its line stays."""
    place = next(n for n, (key, _) in enumerate(document.body) if key and key.key == name)
    del document[name]
    if isinstance(old, Item) and old.trivia.comment:
        document.body[place] = None, tomlkit.comment(old.trivia.comment.lstrip("# "))


def _refill(array: Array, items: list[object]) -> Array:
    """Item by item, so that those which stay keep their comments."""
    wanted = set(items)
    for place in reversed(range(len(array))):
        if array[place] not in wanted:
            del array[place]
    for place, item in enumerate(items):
        if place >= len(array) or array[place] != item:
            array.insert(place, item)
    while len(array) > len(items):
        del array[-1]
    if len(array) > 3 and "\n" not in array.as_string():
        array.multiline(True)
    return array


def _holds_secret(values: Mapping[str, object]) -> bool:
    """One that comes from the environment is not in the file."""
    return any(
        not VARIABLE.search(str(item))
        if BY_KEY[key].secret
        else key == "url" and user_info(str(item))
        for key, value in values.items()
        for item in items_of(value, commas=False)
    )
