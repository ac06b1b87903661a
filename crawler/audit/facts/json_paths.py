"""Paths into a page's JSON-LD, such as Product.offers.price."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from crawler.page import json_ld
from crawler.page.json_ld import Entity

_STEP = re.compile(r"([\w@:-]+)(?:\[(?:(\d{1,9})|\*)\])?")


def check_path(path: str) -> str | None:
    if all(map(_STEP.fullmatch, _steps(path))):
        return None
    return f"'{path}' is not a path into JSON-LD; write one like Product.offers.price"


def texts_at(path: str, blocks: Sequence[str]) -> Iterator[str]:
    """A first step with a capital is a type, at any depth. A list gives each of its items."""
    entities = [entity for block in blocks for entity in json_ld.all_entities(block)]
    by_id = {e["@id"]: e for e in reversed(entities) if _id(e) and not _is_reference(e)}
    found: list[Any] = [entity for block in blocks for entity in json_ld.top_entities(block)]
    for number, step in enumerate(filter(None, map(_STEP.fullmatch, _steps(path)))):
        name, chosen = step[1], slice(int(step[2]), int(step[2]) + 1) if step[2] else slice(None)
        if number == 0 and name[0].isupper():
            found = [entity for entity in entities if _has_type(entity, name)][chosen]
            continue
        owners = _resolved(found, by_id)
        found = [value for owner in owners for value in json_ld.values(owner, name)[chosen]]
    return map(_text, found)


def _steps(path: str) -> list[str]:
    return path.removeprefix("$.").split(".")


def _resolved(values: list[Any], by_id: dict[str, Entity]) -> list[Entity]:
    """Each entity once, or references that lead in a circle would multiply at each step."""
    entities = (each for each in values if isinstance(each, dict))
    meant = (by_id.get(_id(each), each) if _is_reference(each) else each for each in entities)
    return list({id(each): each for each in meant}.values())


def _id(entity: Entity) -> str:
    return name if isinstance(name := entity.get("@id"), str) else ""


def _is_reference(entity: Entity) -> bool:
    return entity.keys() <= {"@id", "@type"}


def _has_type(entity: Entity, name: str) -> bool:
    types = (each for each in json_ld.values(entity, "@type") if isinstance(each, str))
    return any(each == name or each.endswith((f"/{name}", f":{name}")) for each in types)


def _text(value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("@value", value)
    if value is None:
        return ""
    try:
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    except RecursionError:
        return "…"
    return text.encode(errors="replace").decode()  # JSON can spell half of a surrogate pair
