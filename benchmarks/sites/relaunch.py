"""A folder of real pages, relaunched: other paths, another template, edits and removals."""

import random
from html import escape
from pathlib import Path
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

EDITED, REMOVED = 0.1, 0.05
PAGES_PER_SECTION = 25
# The templates of DocBook, Sphinx and sqlite.org.
OLD_TEMPLATE = (
    "script, style, .navheader, .navfooter, .related, .sphinxsidebar, .footer, .mobile-nav,"
    " .nosearch:first-child"
)
INLINE = ["a", "span", "code", "em", "b", "i", "strong", "tt", "acronym"]
MENU = ("Products", "Pricing", "Customers", "Blog", "Support and training", "Sign in")


def relaunch(
    files: dict[str, Path], root: Path, *, hints: bool, titles: bool, seed: int = 1
) -> dict[str, str | None]:
    """Write the new site, and return each old path's new one, or None if it was removed.

    Without `hints` a path is a random number, and without `titles` so is a title.
    """
    chance = random.Random(seed)
    numbers = chance.sample(range(10_000, 99_999), len(files))
    moves, pages = {}, []
    for number, (old, file) in zip(numbers, sorted(files.items()), strict=True):
        if chance.random() < REMOVED:
            moves[old] = None
            continue
        tree = LexborHTMLParser(file.read_text(encoding="utf-8", errors="replace"))
        heading = tree.css_first("title")
        title = heading.text().split(" — ")[0] if heading and titles else f"Article {number}"
        name = f"{Path(old).stem.lower().replace('_', '-')}" if hints else ""
        moves[old] = path = f"/manual/{number}/{name}".rstrip("/") + "/"
        pages.append((path, title, _content(tree, chance)))
    for start in range(0, len(pages), PAGES_PER_SECTION):
        section = pages[start : start + PAGES_PER_SECTION]
        for path, title, content in section:
            _write(root, path, title, content, _links(section))
    _write(root, "/", "Welcome", f"<ul>{_links(pages[::PAGES_PER_SECTION])}</ul>", "")
    return moves


def _content(tree: LexborHTMLParser, chance: random.Random) -> str:
    """Without the old template and inline markup, and with a tenth of its words replaced."""
    for node in reversed(tree.css(OLD_TEMPLATE)):
        node.decompose()
    body = tree.body
    texts: list[LexborNode] = [n for n in body.traverse(include_text=True) if n.is_text_node]
    vocabulary = body.text(separator=" ").split() or ["new"]
    for node in texts:
        words = node.text_content.split(" ")
        edited = [chance.choice(vocabulary) if w and chance.random() < EDITED else w for w in words]
        if edited != words:
            node.replace_with(" ".join(edited))
    body.unwrap_tags(INLINE, delete_empty=True)
    return body.inner_html


def _links(pages: list[tuple[str, str, str]]) -> str:
    return "".join(f'<li><a href="{quote(path)}">{escape(title)}</a>' for path, title, _ in pages)


def _write(root: Path, path: str, title: str, content: str, sidebar: str) -> None:
    menu = "".join(f'<a href="/">{entry}</a>' for entry in MENU)
    file = root / path.strip("/") / "index.html"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(
        f'<!doctype html><meta charset="utf-8"><title>{escape(title)} | Handbook</title>'
        f"<div>{menu}</div><ul>{sidebar}</ul><div>{content}</div>"
        "<p>Was this page helpful? Tell us what is missing, and we will write it.</p>",
        encoding="utf-8",
    )
