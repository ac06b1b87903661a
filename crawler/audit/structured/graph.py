"""A page's entities, joined by their ids. Whatever their syntax, they have the shape of JSON-LD."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from crawler.page.json_ld import Entity, values
from crawler.urls.identity import join

_IN_SCHEMA_ORG = re.compile(r"(?i)\s*(?:https?:)?(?://)?(?:www\.)?schema\.org(?:/+|$)").match
_ALIASES = {"id": "@id", "type": "@type"}  # as schema.org's own context defines them
_WRAPPERS = ("@value", "@list", "@set")
MICRODATA = "@microdata"  # a key of each entity that was written so
_POINTERS = {"@context", "@id", "@type", "url", MICRODATA}
_NO_NAMES: frozenset[str] = frozenset()


def short_name(name: str) -> str:
    """Without the address of schema.org. A name from another vocabulary stays whole."""
    match = _IN_SCHEMA_ORG(name)
    return (name[match.end() :].rstrip("/") if match else name).strip()


def is_reference(entity: Entity) -> bool:
    """Whether it only points to something that is described elsewhere."""
    return ("@id" in entity or "url" in entity) and entity.keys() <= _POINTERS


class Context:
    """What the names in one block of JSON-LD stand for, as far as that is schema.org."""

    def __init__(self, declared: list[Any]) -> None:
        self._terms: dict[str, str] = {}
        self._prefixes = {"schema"}
        self.is_schema_org = False  # whether bare names are
        for each in declared:
            if isinstance(each, dict):
                self._define(each)
            elif isinstance(each, str) and _IN_SCHEMA_ORG(each):
                self.is_schema_org = True
        self.has_terms = bool(self._terms)
        self.is_plain = self.is_schema_org and not self._terms

    def name(self, written: str) -> str:
        if written in self._terms:
            return self._terms[written]
        if written.isalnum():
            return written
        prefix, colon, rest = written.partition(":")
        return rest if colon and prefix in self._prefixes else short_name(written)

    def type_name(self, written: str) -> str:
        """Empty for a bare name of another vocabulary."""
        name = self.name(written)
        return name if self.is_schema_org or name != written or written in self._terms else ""

    def _define(self, terms: Mapping[str, object]) -> None:
        meanings = {
            term: meaning
            for term, given in terms.items()
            if isinstance(meaning := given.get("@id") if isinstance(given, dict) else given, str)
        }
        whole = {term for term, meaning in meanings.items() if not short_name(meaning)}
        self.is_schema_org |= "@vocab" in whole
        self._prefixes |= whole
        named = {term: self.name(meanings[term]) for term in meanings.keys() - whole}
        self._terms |= {term: name for term, name in named.items() if name.isalnum()}


class Graph:
    """Add every entity, then read them through `whole`. Entities are changed in place."""

    def __init__(self, base: str) -> None:
        self.types: set[str] = set()  # at any depth
        self._base = base
        self._by_id: dict[str, Entity] = {}
        self._referrers: defaultdict[str, set[str]] = defaultdict(set)

    def add_block(self, outermost: list[Entity], context: Context, number: int) -> None:
        """Takes in one block of JSON-LD, with all that is nested in it."""
        queue: list[tuple[Any, str]] = [(entity, "") for entity in outermost]
        seen = set()
        for entity, under in queue:
            if type(entity) is list:
                queue += [(each, under) for each in entity]
            elif type(entity) is dict and id(entity) not in seen:
                seen.add(id(entity))
                _respell(entity, context)
                # A breadcrumb names the page, whose main entity often has that address as its id.
                is_crumb = under == "@crumb" or "BreadcrumbList" in entity.get("@type", ())
                for key, value in entity.items():
                    if type(value) is not str and key != "@context":
                        queue.append((value, "@crumb" if is_crumb else key))
                self.add(entity, under, number)

    def add(self, entity: Entity, under: str = "", block: int = -1) -> None:
        """Its `@type` is a tuple of short names. `under` is the property that holds it."""
        self.types.update(entity.get("@type", ()))
        key = entity.get("@id")
        if not (key and isinstance(key, str)):
            entity.pop("@id", None)
            return
        if key.startswith("_:"):
            key = f"{key} {block}"
        elif not (key.startswith("http") and key.isascii()) and key.isprintable():
            key = join(self._base, key) or key
        entity["@id"] = key
        if under and under[0] != "@":
            self._referrers[key].add(under)
        first = self._by_id.setdefault(key, entity)
        if first is not entity and len(entity) > 1:
            _merge(entity, first)

    def whole(self, entity: Entity) -> Entity:
        """With all that the page says under its id."""
        return self._by_id.get(entity.get("@id", ""), entity)

    def referrers(self, entity: Entity) -> set[str] | frozenset[str]:
        """The properties by which other entities name its id."""
        return self._referrers.get(entity.get("@id", ""), _NO_NAMES)

    def values(self, entity: Entity, name: str) -> list[Any]:
        """Entities, texts and numbers; none of them empty."""
        given = entity.get(name)
        if given is None:
            return []
        if type(given) is str:
            return [text] if (text := given.strip()) else []
        if type(given) is int:
            return [given]
        found: list[Any] = []
        queue = [given]
        for value in queue:
            if isinstance(value, str):
                if value := value.strip():
                    found.append(value)
            elif isinstance(value, list):
                queue += value
            elif not isinstance(value, dict):
                found += [] if value is None else [value]
            elif not value.keys().isdisjoint(_WRAPPERS):
                queue += map(value.get, _WRAPPERS)
            elif value:
                found.append(self.whole(value))
        return found


def _respell(entity: Entity, context: Context) -> None:
    """Gives its properties and types their short names."""
    if context.has_terms or "type" in entity or "id" in entity or ":" in "".join(entity):
        for key in list(entity):
            if (name := _ALIASES.get(key) or context.name(key)) not in entity:
                entity[name] = entity.pop(key)
    written = entity.get("@type")
    if type(written) is str and written.isalnum() and context.is_plain:
        entity["@type"] = (written,)
    elif "@type" in entity:
        names = [context.type_name(t) for t in values(entity, "@type") if isinstance(t, str)]
        entity["@type"] = tuple(filter(None, names))


def _merge(entity: Entity, into: Entity) -> None:
    for name, value in entity.items():
        if name == "@type":
            into[name] = tuple(dict.fromkeys(into.get(name, ()) + value))
        elif name not in into:
            into[name] = value
        elif name[:1] != "@":
            into[name] = [into[name], value]
