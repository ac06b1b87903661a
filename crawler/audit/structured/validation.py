"""Judging a page's entities by the rules."""

from collections.abc import Iterable
from typing import Any

from crawler.audit.structured.graph import MICRODATA, Graph, is_reference
from crawler.audit.structured.rules import Rule, rulebook
from crawler.page.json_ld import Entity

_MAX_DEPTH = 6
_DEFAULT_SCALE = {"worstRating": 1.0, "bestRating": 5.0}


class Validation:
    """The faults of one page. Each is keyed "Type: property", with nothing of the page's own."""

    def __init__(self, graph: Graph, outermost: Iterable[Entity]) -> None:
        self.required: dict[str, str] = {}  # what is missing, and in which syntax
        self.recommended: dict[str, str] = {}
        self.invalid: dict[str, str] = {}  # and what is wrong with the value
        self._graph = graph
        self._book = rulebook()
        self._judged: set[tuple[int, Rule]] = set()
        self._known: dict[tuple[int, str], bool] = {}
        subjects = [graph.whole(entity) for entity in outermost]
        seen = set()
        for entity in subjects:  # grows by their main entities
            if id(entity) not in seen and graph.referrers(entity) <= self._book.keeps_subject:
                seen.add(id(entity))
                self._judge_subject(entity)
                subjects += [v for v in graph.values(entity, "mainEntity") if isinstance(v, dict)]

    def _judge_subject(self, entity: Entity) -> None:
        types, by_type = entity.get("@type", ()), self._book.by_type
        named = [name for name in types if name in by_type]
        for name in named:
            self._judge(entity, by_type[name], f"{name}: ")
        if types and not named:
            self._judge(entity, self._book.for_others, f"{types[0]}: ")

    def _judge(self, entity: Entity, rule: Rule, label: str, *, is_last: bool = True) -> None:
        if (id(entity), rule) in self._judged or label.count(".") > _MAX_DEPTH:
            return
        self._judged.add((id(entity), rule))
        if (rule.required or rule.recommended) and not is_reference(entity):
            self._find_lacks(entity, rule, label, is_last=is_last)
            self._find_bad_values(entity, label)
        for name in filter(entity.__contains__, rule.parts):
            given = self._graph.values(entity, name)
            parts = [*{id(each): each for each in given if isinstance(each, dict)}.values()]
            last = _last(parts, self._graph)
            for part in parts:
                if own := self._rule_for(part, rule.parts[name]):
                    inner = f"{label}{name}." if own.is_part else f"{own.types[0]}: "
                    self._judge(part, own, inner, is_last=part is last)

    def _rule_for(self, part: Entity, names: list[str]) -> Rule | None:
        types = part.get("@type")
        for name in names:
            rule = self._book.by_name[name]
            if not (types and rule.types) or any(each in rule.types for each in types):
                return rule
        return None

    def _find_lacks(self, entity: Entity, rule: Rule, label: str, *, is_last: bool) -> None:
        for demands, lacks in (
            (rule.required, self.required),
            (rule.recommended, self.recommended),
        ):
            for wording, met_by in demands:
                for path in met_by:
                    if is_last if path == "@last" else self._has(entity, path):
                        break
                else:
                    lacks[label + wording] = "microdata" if MICRODATA in entity else "JSON-LD"

    def _has(self, entity: Entity, path: str) -> bool:
        if path in entity:
            value = entity[path]
            return bool(value.strip() if type(value) is str else self._graph.values(entity, path))
        if path[0] == "^":
            return path[1:] in self._graph.referrers(entity)
        name, dot, rest = path.partition(".")
        inner = self._graph.values(entity, name) if dot else ()
        return any(isinstance(each, dict) and self._inner_has(each, rest) for each in inner)

    def _inner_has(self, entity: Entity, path: str) -> bool:
        """Remembered, as any number of entities may hold this one."""
        if (key := (id(entity), path)) not in self._known:
            self._known[key] = self._has(entity, path)
        return self._known[key]

    def _find_bad_values(self, entity: Entity, label: str) -> None:
        formats, known = self._book.formats, len(self.invalid)
        for name in sorted(entity.keys() & formats.keys()):
            expected, pattern = formats[name]
            for value in self._graph.values(entity, name):
                if not isinstance(value, dict) and not pattern.fullmatch(text := str(value)[:80]):
                    self.invalid.setdefault(label + name, f'"{text}" is not {expected}')
        # With no votes there is no rating either, which is one fault.
        if "ratingValue" in entity and len(self.invalid) == known:
            rating = _number(self._graph.values(entity, "ratingValue"))
            worst, best = (
                default if (given := _number(self._graph.values(entity, name))) is None else given
                for name, default in _DEFAULT_SCALE.items()
            )
            if rating is not None and not min(worst, best) <= rating <= max(worst, best):
                fault = f"{rating:g} is not between worstRating {worst:g} and bestRating {best:g}"
                self.invalid.setdefault(f"{label}ratingValue", fault)


def _last(parts: list[Entity], graph: Graph) -> Entity | None:
    """By position, and else as written."""
    if len(parts) < 2:
        return parts[0] if parts else None
    return max(reversed(parts), key=lambda part: _number(graph.values(part, "position")) or 0)


def _number(values: list[Any]) -> float | None:
    if not values or isinstance(values[0], dict):
        return None
    try:
        return float(str(values[0]).replace(",", "."))
    except ValueError:
        return None
