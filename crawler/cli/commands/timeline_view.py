"""Changes of fields as text, for `diff` and `why`."""

from collections.abc import Iterable, Iterator

from crawler.cli.terminal import plain, styled
from crawler.timeline.causes import ChangeGroup, field_noun
from crawler.timeline.fields import Field, FieldChange, Measure, Value, robots_txt_changes


def group_lines(groups: Iterable[ChangeGroup]) -> Iterator[str]:
    for group in groups:
        yield styled(plain(group.headline), "bold")
        for change in group.examples:
            yield from (f"  {line}" for line in change_lines(change))
        if more := group.count - len(group.examples):
            yield more_line(more)


def more_line(count: int) -> str:
    return styled(f"  and {count:,} more: --all lists them", "dim")


def change_lines(change: FieldChange) -> Iterator[str]:
    first, *rest = value_lines(change.field, change.old, change.new)
    yield f"{plain(change.url)}  {first}"
    yield from rest


def value_lines(field: str, old: Value, new: Value) -> list[str]:
    if field == Measure.TEXT:
        return [f"{new}% of the text is the same"]
    if field != Field.ROBOTS_TXT:
        return [f"{plain(field_noun(field))}: {_shown(field, old)} -> {_shown(field, new)}"]
    lines = robots_txt_changes(str(old or ""), str(new or ""))
    return ["text:", *(f"  {plain(line)}" for line in lines)]


def _shown(field: str, value: Value) -> str:
    if value is None:
        return styled("none", "dim")
    is_bare = isinstance(value, int) or field == Field.VERDICT
    return str(value) if is_bare else f'"{plain(str(value))}"'
