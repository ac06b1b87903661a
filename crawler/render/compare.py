"""Weighing a rendered page against its raw HTML."""

from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser

from crawler.model import Facts, Job, Record
from crawler.page.encoding import to_utf8
from crawler.page.extract import Extractor
from crawler.page.response import Response
from crawler.page.shell import lacks_content
from crawler.render.traffic import Fault

_LONGEST_VALUE = 500


def page_lacks_content(_extractor: Extractor, _job: Job, page: Response) -> bool:
    """For `GuardedParser.run`."""
    return lacks_content(LexborHTMLParser(to_utf8(page.body, page.charset)[0]))


def read_headlines(_extractor: Extractor, _job: Job, page: Response) -> dict[str, str]:
    """What is compared beside a record's facts. For `GuardedParser.run`."""
    tree = LexborHTMLParser(to_utf8(page.body, page.charset)[0])
    meta, h1 = tree.css_first('meta[name="description" i]'), tree.css_first("h1")
    texts = {"description": meta and meta.attributes.get("content"), "h1": h1 and h1.text_lexbor()}
    return {name: " ".join((text or "").split()) for name, text in texts.items()}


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


def differences(
    raw: Record, rendered: Record, headlines: tuple[dict[str, str], dict[str, str]]
) -> tuple[tuple[str, str, str], ...]:
    """`headlines` are those of the raw page and of the rendered one."""
    before = _aspects(raw.facts or Facts()) | headlines[0]
    after = _aspects(rendered.facts or Facts()) | headlines[1]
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
