"""A generated catalogue, live and on staging: another folder and template, and planted changes."""

import random
from collections import Counter
from pathlib import Path

LIVE, STAGING = "https://example.com", "https://staging.example.com"
MAP = "/item/=/shop/"
LINKS_PER_PAGE = 10
MENU_ITEMS = 30
PARAGRAPHS, WORDS_PER_PARAGRAPH = 10, 30


def write_sites(live: Path, staging: Path, pages: int) -> Counter[str]:
    """Return how many losses, and changes of each field, a right comparison finds."""
    chance, planted = random.Random(1), Counter[str]()
    words = ["".join(chance.choices("aeiouybcdhklmnprstvzáčř", k=6)) for _ in range(20_000)]

    def prose(count: int) -> str:
        return " ".join(chance.choices(words, k=count))

    menus = ["".join(f"<li>{prose(2)}" for _ in range(MENU_ITEMS)) for _ in range(2)]
    for root, folder in ((live, "item"), (staging, "shop")):
        (root / folder).mkdir(parents=True)
        (root / "index.html").write_text(f'<title>Shop</title><a href="/{folder}/0.html">Goods</a>')
    for number in range(pages):
        name, text = prose(3), [prose(WORDS_PER_PARAGRAPH) for _ in range(PARAGRAPHS)]
        _write(live / "item", number, pages, f"<title>{name} - Shop</title>", menus[0], text)
        is_leaf, head = number * LINKS_PER_PAGE >= pages, f"<title>{name} | New shop</title>"
        if is_leaf and number % 20 == 1:
            planted.update(["lost", "status", "verdict"])
            continue
        planted["title"] += 1
        if is_leaf and number % 50 == 2:
            head += '<meta name="robots" content="noindex">'
            planted.update(["lost", "robots", "verdict"])
        if number % 10 == 3:
            text[0] = prose(WORDS_PER_PARAGRAPH)
            planted["text"] += 1
        _write(staging / "shop", number, pages, head, menus[1], text)
    return planted


def _write(folder: Path, number: int, pages: int, head: str, menu: str, text: list[str]) -> None:
    first = number * LINKS_PER_PAGE + 1
    children = range(first, min(pages, first + LINKS_PER_PAGE))
    (folder / f"{number}.html").write_text(
        f'<!doctype html><meta charset="utf-8">{head}<link rel="canonical" href="{number}.html">'
        f'<meta name="description" content="All about item {number}"><nav><ul>{menu}</ul></nav>'
        f"<main><h1>Item {number}</h1><p>{'<p>'.join(text)}</main>"
        + "".join(f'<a href="{child}.html">More</a>' for child in children),
        encoding="utf-8",
    )
