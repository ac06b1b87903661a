"""A page as either side of a comparison tells of it."""

from collections.abc import Iterable

from msgspec import Struct

from crawler.model import Directive, Pointer, Ruling
from crawler.timeline.fields import Value, head_fields


class KnownPage(Struct, array_like=True, gc=False):
    url: str
    fields: dict[str, Value]  # only those that this side knows
    is_indexable: bool
    id: int = 0  # in its state file
    ruling: Ruling | None = None  # None in an export, and where the user's own limits decided
    parent: int | None = None  # the id of the page that it was reached from


def head_of(
    title: str, directives: Iterable[Directive], canonicals: Iterable[Pointer]
) -> dict[str, Value]:
    """An export joins its directives with semicolons, so each side's are cut there."""
    parts = (Directive(each.name, part) for each in directives for part in each.value.split(";"))
    return head_fields(" ".join(title.split()), parts, canonicals)
