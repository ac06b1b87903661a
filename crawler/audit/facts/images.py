"""How a page writes its images."""

import re

from selectolax.lexbor import LexborNode

from crawler.audit.facts.model import Details
from crawler.page.markup import Attributes

MAX_ALT_LENGTH = 100
_MAX_KEPT = 20
_MAX_CLIMB = 3
_IS_HIDDEN = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|left\s*:\s*-\d{4}").search
_HOLDS_ITS_PLACE = re.compile(
    r"(?i)aspect-ratio|position\s*:\s*(absolute|fixed)|(?<![\w-])height\s*:\s*\d"
).search
# One with a number in it, as in wp-image-12, may differ from page to page.
_STEADY_CLASS = re.compile(r"(?<!\S)[^\s\d]{1,60}(?!\S)").search


def needs_no_alt(attributes: Attributes) -> bool:
    return (
        attributes.get("role") in ("presentation", "none")
        or attributes.get("aria-hidden") == "true"
        or bool(attributes.get("aria-label") or attributes.get("aria-labelledby"))
        or _is_hidden(attributes)
    )


def is_fallback(image: LexborNode) -> bool:
    """Whether a `<picture>` gives every screen another file in its place."""
    parent = image.parent
    if parent is None or parent.tag != "picture":
        return False
    return parent.css_first("source:not([media])") is not None


def note_faults(
    node: LexborNode, attributes: Attributes, url: str, alt: str | None, details: Details
) -> None:
    """Of an `<img>` that shows the image at `url`."""
    if not (attributes.get("width") and attributes.get("height")):
        style = attributes.get("style")
        if not (style and _HOLDS_ITS_PLACE(style)) and not _is_hidden(attributes):
            _keep(details.unsized_images, _place(node, attributes), url)
    if alt == "" and not needs_no_alt(attributes):
        _keep(details.empty_alts, _place(node, attributes), url)
    elif alt and len(alt) > MAX_ALT_LENGTH:
        _keep(details.long_alts, url, alt)


def _keep(faults: dict[str, str], key: str, example: str) -> None:
    if len(faults) < _MAX_KEPT:
        faults.setdefault(key, example)


def _is_hidden(attributes: Attributes) -> bool:
    style = attributes.get("style")
    return "hidden" in attributes or bool(style and _IS_HIDDEN(style))


def _place(image: LexborNode, attributes: Attributes) -> str:
    """A selector that the images of one template share, on whatever page."""
    if match := _STEADY_CLASS(attributes.get("class") or ""):
        return f"img.{match[0]}"
    node = image.parent
    for _ in range(_MAX_CLIMB):
        if node is None or node.tag in ("body", "html"):
            break
        if match := _STEADY_CLASS(node.attrs.get("class") or ""):
            return f"{node.tag}.{match[0]} img"
        node = node.parent
    return "img"
