"""Text that was never meant for readers: filler, and what a template failed to fill in."""

import re
from collections.abc import Callable, Iterator

from selectolax.lexbor import LexborNode

from crawler.audit.check import NOTE, WARNING, CheckGroup
from crawler.audit.facts.elements import Elements
from crawler.page.content.nodes import ancestors
from crawler.page.parsed import ParsedPage

group = CheckGroup("Placeholders")

_SHOWN_METAS = ("description", "og:title", "og:description")
_CODE = ("code", "pre", "tt", "samp")
_NOT_PROSE = frozenset(
    {"script", "style", "textarea", "noscript", "xmp", "kbd", "var", "math", "dt", "dfn"}
)
_INLINE = frozenset({"a", "b", "em", "i", "q", "span", "strong"})
_MOST_LOOKED_AT = 50

# A text that only speaks of lorem ipsum does not go on as the filler does.
_FILLER = re.compile(r"(?i)lorem\s+ipsum,?\s+(?:dolor|is simply dummy)|^\s*lorem ipsum\W*$")
_BRACES = re.compile(
    r"(?<![\w}^])\{\{\s*[$.]?[A-Za-z_]\w[^{}\\]{0,80}\}\}"  # but not TeX
    r"|\{%-?\s*[a-z][^{}]{0,80}%\}|\$\{\w+\.[\w.]+\}"
)
_IN_A_SNIPPET = re.compile(rf"%%[a-z_]+%%|{_BRACES.pattern}")  # as SEO plug-ins write variables
_OBJECT = re.compile(r"\[object (?:Object|Promise)\]")
# As a value, perhaps with a unit, and not as a word in a sentence.
_UNDEFINED = re.compile(
    r"(?:^|[|:,·•–—]|\s-\s)[\s$€£]*(undefined)(?: undefined)?(?:\s[^\sa-z]\S{0,2})?[\s!]*"
    r"(?:$|[|·•–—]|-\s)"
)
# Signs that a script fills the braces in: a library's name, its attributes, or its usual root.
_CLIENT_SIDE = re.compile(
    rb"(?i)\b(?:vue|angular|handlebars|mustache)|\s(?:(?:data-)?ng-|v-|x-data|@click)"
    rb"""|\s:[a-z-]+=|\sid=["']?(?:app|root)\b"""
)


def _in_snippets(elements: Elements, *patterns: re.Pattern[str]) -> str | None:
    """In the texts that search results and shared links show, unless the page's code has it too."""
    texts = [node.text_lexbor() for node in elements["title"][:1]]
    texts += filter(None, map(elements.metas.get, _SHOWN_METAS))
    for pattern in patterns:
        for found in map(_named, filter(None, map(pattern.search, texts))):
            if not any(found in node.text_lexbor() for tag in _CODE for node in elements[tag]):
                return found
    return None


def _in_prose(
    elements: Elements, sign: str, pattern: re.Pattern[str], read: Callable[[LexborNode], str]
) -> str | None:
    """`sign` is in every match, and is much quicker to find."""
    matches = (pattern.search(read(node)) for node in _showing(elements, sign))
    return next(map(_named, filter(None, matches)), None)


def _showing(elements: Elements, sign: str) -> Iterator[LexborNode]:
    """The elements that show `sign` to readers; none if the page shows code, as manuals do."""
    if elements.text.rfind(sign) < 0:  # twice as quick as `in`
        return
    unseen = sum(
        node.text_lexbor().count(sign)
        for node in elements["script"] + elements["style"]
        if not (node.parent and node.parent.tag == "head")
    )
    if elements.text.count(sign) == unseen or any(elements[tag] for tag in _CODE):
        return
    nodes = elements.tree.css(f':not(script,style,title):lexbor-contains("{sign}")')
    for node in nodes[:_MOST_LOOKED_AT]:
        if not any(map(_is_not_prose, (node, *ancestors(node)))):
            yield node


def _is_not_prose(node: LexborNode) -> bool:
    attributes = node.attributes
    classes = (attributes.get("class") or "").lower().split()
    return (
        node.tag in _NOT_PROSE
        or "hidden" in attributes
        or "display:none" in (attributes.get("style") or "").replace(" ", "")
        or any(name in ("code", "highlight", "math", "hidden", "d-none") for name in classes)
    )


def _own_text(node: LexborNode) -> str:
    return node.text(deep=False)


def _line(node: LexborNode) -> str:
    """The text around the element. A link's is left out: an index has entries of any name."""
    block = next((up for up in (node, *ancestors(node)) if up.tag not in _INLINE), node)
    return "" if block.css_first("a") and node.tag != block.tag else block.text_lexbor()


def _named(match: re.Match[str]) -> str:
    return " ".join(match[match.lastindex or 0].split())


@group.markup(
    "placeholder-text",
    NOTE,
    "Lorem ipsum",
    why="Filler tells readers and engines that the page is unfinished.",
    fix="Replace it with real text, or remove it.",
)
def placeholder_text(page: ParsedPage, elements: Elements) -> str | None:
    found = _in_snippets(elements, _FILLER) or _in_prose(elements, "psum", _FILLER, _own_text)
    return found and f"It shows: {found}"


@group.markup(
    "template-unrendered",
    WARNING,
    "Template code in place of a value",
    why="Readers and engines see a variable's name or an error where its value should be.",
    fix="Mend the template, or supply the missing value.",
)
def template_unrendered(page: ParsedPage, elements: Elements) -> str | None:
    found = (
        _in_snippets(elements, _OBJECT, _UNDEFINED)
        or _in_prose(elements, "[object ", _OBJECT, _own_text)
        or _in_prose(elements, "undefined", _UNDEFINED, _line)
    )
    if not found:
        found = _in_snippets(elements, _IN_A_SNIPPET)
        found = found or _in_prose(elements, "{", _BRACES, _own_text)
        if found and found.startswith(("{{", "$")) and _CLIENT_SIDE.search(page.html):
            return None
    return found and f"It shows: {found}"
