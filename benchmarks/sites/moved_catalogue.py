"""A generated catalogue of any size, before and after a relaunch that changes every path."""

import random
from itertools import accumulate
from pathlib import Path

from benchmarks.sites.relaunch import EDITED, REMOVED

WORDS_PER_PAGE = 300
VOCABULARY = 30_000
LINKS_PER_PAGE = 10
VARIANTS = ("red", "green", "blue", "black")  # pages in a row that share most of their text


def write_catalogues(old: Path, new: Path, pages: int) -> dict[str, str | None]:
    """Return each old path's new one, or None. The new site has as many pages as the old."""
    chance = random.Random(1)
    letters = "aaeeiioouybcdhjklmnprstvzáéíčřž"
    words = ["".join(chance.choices(letters, k=chance.randint(2, 9))) for _ in range(VOCABULARY)]
    weights = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))

    def prose(count: int) -> list[str]:
        return chance.choices(words, cum_weights=weights, k=count)

    old_paths = [f"/item/{number}.html" for number in range(pages)]
    new_paths = [f"/p/{number:x}.html" for number in chance.sample(range(2**32), pages)]
    menus = [[" ".join(prose(2)) for _ in range(30)] for _ in range(2)]
    moves: dict[str, str | None] = {}
    for number in range(pages):
        if number % len(VARIANTS) == 0:
            name, shared = " ".join(chance.choices(words, k=3)), prose(WORDS_PER_PAGE - 30)
        title, text = f"{name}, {VARIANTS[number % len(VARIANTS)]}", shared + prose(30)
        _write(old, old_paths, number, f"{title} - Shop", text, menus[0])
        if chance.random() < REMOVED:
            moves[old_paths[number]] = None
            title, text = " ".join(chance.choices(words, k=3)), prose(WORDS_PER_PAGE)
        else:
            moves[old_paths[number]] = new_paths[number]
            for place in chance.sample(range(WORDS_PER_PAGE), round(WORDS_PER_PAGE * EDITED)):
                text[place] = chance.choice(words)
        _write(new, new_paths, number, f"{title} | New shop", text, menus[1])
    for root, paths in ((old, old_paths), (new, new_paths)):
        home = f'<!doctype html><title>Shop</title><a href="{paths[0]}">Catalogue</a>'
        (root / "index.html").write_text(home, encoding="utf-8")
    return moves


def _write(
    root: Path, paths: list[str], number: int, title: str, text: list[str], menu: list[str]
) -> None:
    first = number * LINKS_PER_PAGE + 1
    links = "".join(f'<a href="{path}">More</a>' for path in paths[first : first + LINKS_PER_PAGE])
    paragraphs = (" ".join(text[start : start + 30]) for start in range(0, len(text), 30))
    file = root / paths[number][1:]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(
        f'<!doctype html><meta charset="utf-8"><title>{title}</title>'
        f"<ul><li>{'<li>'.join(menu)}</ul><p>{'.<p>'.join(paragraphs)}.</p>{links}",
        encoding="utf-8",
    )
