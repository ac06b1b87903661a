"""The rest of the head: where it ends, and the viewport, the language and Open Graph."""

import re
from functools import lru_cache

from crawler.audit.check import NOTE, WARNING, CheckGroup
from crawler.audit.facts.elements import Elements
from crawler.audit.facts.head import read_strays
from crawler.audit.materials import in_details
from crawler.page.markup import relations
from crawler.page.parsed import ParsedPage
from sitemap_writer.hreflang import hreflang_problem

group = CheckGroup("The head")

HEAD_ENDS_EARLY = "head-ends-early"
_FIXED_WIDTH = re.compile(r"(?i)(?<![\w-])width\s*=\s*(\d{3,5})")
_WIDEST_PHONE = 480
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3}|[ix](?=-))(-[a-z0-9]{1,8})*").fullmatch
_OPEN_GRAPH = in_details("no page has Open Graph tags", "has_open_graph")


@group.markup(
    HEAD_ENDS_EARLY,
    WARNING,
    "Something ends the head early",
    why="The head ends at the first thing that does not belong in it, and engines may ignore the"
    " tags after that.",
    fix="Move it into the body, or remove it.",
)
def head_ends_early(page: ParsedPage, elements: Elements) -> str | None:
    pushed_out, cause, _ = read_strays(page.html, elements)
    return f"{cause} pushes out: {', '.join(pushed_out)}" if pushed_out else None


@group.markup(
    "tag-outside-head",
    WARNING,
    "Title, description, hreflang or robots tag in the body",
    why="Engines look for these in the head, and may ignore them elsewhere.",
    fix="Move the tag into the head.",
)
def tag_outside_head(page: ParsedPage, elements: Elements) -> str | None:
    in_body = read_strays(page.html, elements).in_body
    kinds = [kind for kind in in_body if kind != "canonical"]  # which has a check of its own
    return f"In the body: {', '.join(kinds)}" if kinds else None


@group.markup(
    "viewport-missing",
    WARNING,
    "No viewport for phones",
    why="Phones show the page zoomed out, and engines judge it as a phone shows it.",
    fix='Add <meta name="viewport" content="width=device-width, initial-scale=1">.',
)
def viewport_missing(page: ParsedPage, elements: Elements) -> str | None:
    viewport = elements.metas.get("viewport", "")
    fixed = _FIXED_WIDTH.search(viewport)
    if viewport and not (fixed and int(fixed[1]) > _WIDEST_PHONE):
        return None
    links = (node.attributes for node in elements["link"])
    if any("max-width" in (a.get("media") or "") and relations(a) == ["alternate"] for a in links):
        return None  # phones have a page of their own
    return f"The viewport has a fixed width: {viewport[:100]}" if viewport else "No viewport tag"


def _language(elements: Elements) -> str:
    root = elements.tree.root.attributes if elements.tree.root else {}
    return (root.get("lang") or root.get("xml:lang") or "").strip()


@group.markup(
    "lang-missing",
    NOTE,
    "No language declared",
    why="Screen readers, translators and some engines must guess the language.",
    fix='Name it on the html element, as in <html lang="en">.',
)
def lang_missing(page: ParsedPage, elements: Elements) -> str | None:
    is_declared = (
        _language(elements)
        or page.response.headers.get("Content-Language")
        or elements.metas.get("content-language")
    )
    return None if is_declared else "No lang attribute on the html element"


@lru_cache(100)
def language_problem(code: str) -> str | None:
    """Unlike hreflang, `lang` takes any BCP 47 tag, such as fil, es-419 or de-CH-1996."""
    code = code.lower()
    if not _LANGUAGE_TAG(code):
        hint = hreflang_problem(code) if "_" in code else None
        return hint or "it should be a language and an optional region, such as en or en-GB"
    language, *rest = code.split("-")
    region = [part for part in rest[:1] if len(part) == 2]
    return hreflang_problem("-".join([language, *region])) if len(language) == 2 else None


@group.markup(
    "lang-invalid",
    NOTE,
    "Invalid language code",
    why="A code that is not known counts as none.",
    fix="Write a language and an optional region, such as cs or en-GB.",
    tests=in_details("no page declares a language", "language"),
)
def lang_invalid(page: ParsedPage, elements: Elements) -> str | None:
    problem = (code := _language(elements)) and language_problem(code)
    return f'lang="{code[:40]}": {problem}' if problem else None


@group.fact("has_open_graph")
def has_open_graph(page: ParsedPage, elements: Elements) -> bool:
    return any(name.startswith("og:") for name in elements.metas)


@group.markup(
    "open-graph-missing",
    NOTE,
    "Missing Open Graph tags",
    why="Social networks and messengers must guess what to show for a shared link.",
    fix="Add og:title, og:type, og:url and og:image.",
    is_optional=True,
)
def open_graph_missing(page: ParsedPage, elements: Elements) -> str | None:
    metas = elements.metas
    lacking = [name for name in ("og:title", "og:type", "og:url", "og:image") if name not in metas]
    return f"No {', '.join(lacking)}" if lacking else None


@group.markup(
    "open-graph-invalid",
    NOTE,
    "Empty or relative Open Graph tag",
    why="A shared link may then show no picture, or the wrong text or address.",
    fix="Fill the tag in or leave it out, and begin addresses with https:// and the host.",
    tests=_OPEN_GRAPH,
)
def open_graph_invalid(page: ParsedPage, elements: Elements) -> str | None:
    # The values stay out of the detail, so that a template's fault is one finding.
    faults = []
    for name in ("og:title", "og:url", "og:image"):
        if (value := elements.metas.get(name)) == "":
            faults.append(f"{name} is empty")
        elif value and name != "og:title" and not value.lower().startswith(("http://", "https://")):
            faults.append(f"{name} is not a full URL")
    return "; ".join(faults) or None
