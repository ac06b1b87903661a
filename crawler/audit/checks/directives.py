"""Robots meta tags and X-Robots-Tag headers that may not do what their author meant."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

import msgspec

from crawler.audit.check import NOTE, WARNING, AuditedSite, CheckGroup, Hit
from crawler.audit.materials import in_store
from crawler.model import Directive, Verdict
from crawler.page.directives import quote_directive, rule_words
from sitemap_writer.engines import ENGINES

group = CheckGroup("Robots directives")

_HAS_DIRECTIVES = "(meta_robots != '' OR x_robots_tag != '')"
_DIRECTIVES = in_store(
    "no page has robots directives", f"SELECT 1 FROM audit_pages WHERE {_HAS_DIRECTIVES}"
)
_LIMITS = ("nofollow", "nosnippet", "noimageindex", "unavailable_after")
_PROHIBITIONS = (*_LIMITS, "noindex", "noarchive", "notranslate")
_PERMISSIONS = (
    "index", "follow", "archive", "snippet", "imageindex", "translate", "doindex", "dofollow",
    "nocache", "noimageai",
)  # fmt: skip
_decode = msgspec.json.Decoder(tuple[Directive, ...]).decode

Rules = dict[Directive, set[str]]


def _faults(
    site: AuditedSite, judge: Callable[[Rules], Iterable[tuple[str, str]]], *verdicts: Verdict
) -> Iterator[Hit]:
    """One finding for each subject and detail that `judge` gives, with all its pages."""
    agents = [ENGINES[name].meta_name for name in site.engines]
    rows = site.store.sql.execute(
        f"""SELECT json_extract(facts, '$.directives'), group_concat(id)
            FROM audit_pages CROSS JOIN visits USING (id) CROSS JOIN responses USING (id)
            WHERE {_HAS_DIRECTIVES} AND verdict IN ({", ".join("?" * len(verdicts))}) GROUP BY 1""",
        verdicts,
    )
    found: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for directives, ids in rows:
        for fault in set(judge({each: rule_words(each, agents) for each in _decode(directives)})):
            found[fault] += map(int, ids.split(","))
    return (Hit(*fault, sorted(found[fault])) for fault in sorted(found))


@lru_cache(1_000)
def meant_prohibition(word: str) -> str | None:
    """The directive of which the word is a misspelling, if it is one that forbids something."""
    closest = difflib.get_close_matches(word, _PROHIBITIONS + _PERMISSIONS, n=1, cutoff=0.8)
    return next((each for each in closest if each != word and each in _PROHIBITIONS), None)


@group.site(
    "directive-misspelt",
    WARNING,
    "Misspelt robots directive",
    why="Engines ignore a directive that they do not know, so it forbids nothing.",
    fix="Correct the spelling, or remove it.",
    tests=_DIRECTIVES,
)
def directive_misspelt(site: AuditedSite) -> Iterator[Hit]:
    def judge(rules: Rules) -> Iterator[tuple[str, str]]:
        for directive, words in rules.items():
            apart = {f"no {word}" for word in words if f"no {word}" in directive.value.lower()}
            for word in words | apart:
                if meant := meant_prohibition(word):
                    yield quote_directive(directive), f'"{word}" should be {meant}'

    return _faults(site, judge, Verdict.LISTED, Verdict.NOINDEX)


@group.site(
    "directive-conflict",
    WARNING,
    "Both index and noindex",
    why="Engines obey the noindex, although the page also asks to be indexed.",
    fix="Keep the one that is meant. A theme, a plug-in and the server may each be adding theirs.",
    tests=_DIRECTIVES,
)
def directive_conflict(site: AuditedSite) -> Iterator[Hit]:
    def judge(rules: Rules) -> Iterator[tuple[str, str]]:
        # A directive for one engine is meant to differ from the general one.
        general = [each for each in rules if rule_words(each, ()) == rules[each]]
        yes = [each for each in general if rules[each] & {"index", "all"}]
        no = [each for each in general if rules[each] & {"noindex", "none"}]
        if yes and no:
            yield quote_directive(no[0]), f"It overrules the index in {quote_directive(yes[0])}"

    return _faults(site, judge, Verdict.NOINDEX)


@group.site(
    "directive-limits",
    NOTE,
    "Listed page with a limiting directive",
    why="The page is indexed, but its links, snippet or images are not used, or it will expire.",
    fix="Unless that is meant, remove the directive.",
    tests=_DIRECTIVES,
)
def directive_limits(site: AuditedSite) -> Iterator[Hit]:
    def judge(rules: Rules) -> Iterator[tuple[str, str]]:
        for directive, words in rules.items():
            place = f'<meta name="{directive.name}">' if directive.name else "X-Robots-Tag"
            yield from ((word, f"In {place}") for word in words.intersection(_LIMITS))

    return _faults(site, judge, Verdict.LISTED)
