"""From a page to its facts about structured data. Each block is parsed once for all of them."""

from collections.abc import Mapping

from crawler.audit.facts.elements import Elements, first_texts
from crawler.audit.facts.model import Details
from crawler.audit.structured.graph import Context, Graph
from crawler.audit.structured.microdata import Marked, marked_elements, read_items
from crawler.audit.structured.validation import Validation
from crawler.page import json_ld
from crawler.page.parsed import ParsedPage

_MAX_KEPT = 50
_MAX_LENGTH = 200
_RETIRED = "data-vocabulary.org"


def read_structured_data(page: ParsedPage, elements: Elements, details: Details) -> None:
    blocks = json_ld.blocks(elements["script"])
    has_microdata = elements.tree.css_first("[itemtype]") is not None
    if not (blocks or has_microdata):
        return
    graph, outermost, written, errors, ignored = Graph(page.base), [], [], [], {}
    for number, block in enumerate(blocks):
        entities, error = json_ld.checked_entities(block)
        types = [t for each in entities for t in json_ld.values(each, "@type") if type(t) is str]
        written += types
        if error:
            errors.append(error)
            continue
        declared = [each for entity in entities for each in json_ld.values(entity, "@context")]
        graph.add_block(entities, Context(declared), number)
        outermost += entities
        if types and not declared and not any(entity.get("@type") for entity in entities):
            ignored[f"{types[0]}: @context"] = (
                "The block has no @context, so its names mean nothing"
            )
    if has_microdata:
        marked = marked_elements(elements.tree)
        # The timeline has never had React's spelling, itemType, and would take it for a change.
        written += _outermost_types(marked) if b"itemtype" in page.html else ()
        items, free_items = read_items(elements.tree, marked)
        for item in items:
            graph.add(item)
        outermost += free_items
    if any(_RETIRED in name for name in graph.types):
        ignored[_RETIRED] = "Google reads only the types of schema.org"
    faults = Validation(graph, outermost)
    # JSON can spell half of a surrogate pair, which cannot be stored.
    details.structured_data = first_texts(
        sorted({name.rpartition("/")[2] for name in written if name.isprintable()})
    )
    details.json_ld_errors = first_texts(errors)
    details.schema_types = tuple(map(_storable, sorted(filter(None, graph.types))[:_MAX_KEPT]))
    details.schema_required = _bounded(faults.required)
    details.schema_recommended = _bounded(faults.recommended)
    details.schema_invalid = _bounded(ignored | faults.invalid)


def _outermost_types(marked: Marked) -> list[str]:
    """As written. The timeline compares them with those of earlier releases."""
    return [
        name
        for _, attributes in marked
        if "itemprop" not in attributes
        for name in (attributes.get("itemtype") or "").split()
    ]


def _bounded(faults: Mapping[str, str]) -> dict[str, str]:
    return {_storable(key): _storable(faults[key]) for key in list(faults)[:_MAX_KEPT]}


def _storable(text: str) -> str:
    text = text[:_MAX_LENGTH]
    return text if text.isprintable() else " ".join(text.encode(errors="replace").decode().split())
