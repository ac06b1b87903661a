"""Changes of fields as text, for `diff` and `why`."""

from collections.abc import Iterable, Iterator

from crawler.cli.terminal import plain, styled
from crawler.timeline.causes import field_noun, group_by_cause
from crawler.timeline.fields import Field, FieldChange, Value, robots_txt_changes


def grouped_lines(changes: Iterable[FieldChange]) -> Iterator[str]:
    for group in group_by_cause(changes):
        yield styled(plain(group.headline), "bold")
        for change in group.examples:
            yield from (f"  {line}" for line in change_lines(change))
        if more := group.count - len(group.examples):
            yield styled(f"  and {more:,} more: --all lists them", "dim")


def change_lines(change: FieldChange) -> Iterator[str]:
    first, *rest = value_lines(change.field, change.old, change.new)
    yield f"{plain(change.url)}  {first}"
    yield from rest


def value_lines(field: str, old: Value, new: Value) -> list[str]:
    if field != Field.ROBOTS_TXT:
        return [f"{plain(field_noun(field))}: {_shown(field, old)} -> {_shown(field, new)}"]
    lines = robots_txt_changes(str(old or ""), str(new or ""))
    return ["text:", *(f"  {plain(line)}" for line in lines)]


def _shown(field: str, value: Value) -> str:
    if value is None:
        return styled("none", "dim")
    return str(value) if field in (Field.STATUS, Field.VERDICT) else f'"{plain(str(value))}"'
