"""Weighing a rendered page against its raw HTML."""

from collections.abc import Sequence

from crawler.model import Facts, Record
from crawler.render.traffic import Fault

_LONGEST_VALUE = 500


def decisive_fault(
    faults: Sequence[Fault], *, lacked_content: bool, lacks_content: bool, is_shell: bool
) -> Fault | None:
    """The fault, if any, for which the rendered page cannot be believed.

    `lacked_content` speaks of the raw HTML, the other two of the rendered page.
    """
    for fault in faults:
        if (fault.may_pass and lacks_content) or (fault.spoils_app and lacked_content):
            return fault
    return faults[0] if faults and is_shell else None


def differences(raw: Record, rendered: Record) -> tuple[tuple[str, str, str], ...]:
    before, after = _aspects(raw.facts or Facts()), _aspects(rendered.facts or Facts())
    found = [
        (name, before[name][:_LONGEST_VALUE], after[name][:_LONGEST_VALUE])
        for name in before
        if before[name] != after[name]
    ]
    old, new = set(raw.links), set(rendered.links)
    if old != new:
        change = f"{len(new)} ({len(new - old)} added, {len(old - new)} removed)"
        found.append(("links", str(len(old)), change))
    return tuple(found)


def _aspects(facts: Facts) -> dict[str, str]:
    return {
        "title": facts.title,
        "canonical": " ".join(dict.fromkeys(each.url for each in facts.canonicals)),
        "robots": "; ".join(f"{each.name}: {each.value}" for each in facts.directives if each.name),
        "redirect": facts.redirect.url if facts.redirect else "",
    }
