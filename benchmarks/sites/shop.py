"""A static shop whose right sitemap is known. A product page has about 28 KB and 120 links.

Of every hundred products, five are noindexed by a tag, one by a header, and five are variants that
name another product as canonical. Each department links to one redirect and one missing page, and
robots.txt blocks the basket. 10,000 products make 10,602 URLs, of which 9,101 belong in a sitemap.
"""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

DEPARTMENT_SIZE = 50
MENU_LINKS = 60
SUGGESTIONS = 55
PARAGRAPHS = 62
WORDS_IN_A_PARAGRAPH = 30
VOCABULARY = 5_000
ROBOTS_TXT = "User-agent: *\nDisallow: /basket/\n"
REDIRECTS = {r"^/sale/(\d+)$": "/dept/$1/"}
NOINDEX_HEADER_PATHS = r"/item-\d*50\.html$"
STYLES = "".join(f".gap-{size}{{padding:{size}px 1em}}" for size in range(110))


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    content: str
    head: str = ""
    listed: bool = True


def write_shop(root: Path, products: int) -> set[str]:
    """Write the shop's files, the same ones every time. Return the paths that a sitemap lists."""
    departments = range((products - 1) // DEPARTMENT_SIZE + 1)
    menu = link_list(map(department_link, departments[:MENU_LINKS]))
    listed = set()
    for page in pages(products, departments):
        file = root / page.path.lstrip("/")
        if page.path.endswith("/"):
            file.mkdir(parents=True, exist_ok=True)
            file /= "index.html"
        file.write_text(html_of(page, menu), encoding="utf-8")
        if page.listed:
            listed.add(page.path)
    (root / "robots.txt").write_text(ROBOTS_TXT, encoding="utf-8")
    return listed


def pages(products: int, departments: range) -> Iterator[Page]:
    chance = random.Random(0)
    words = vocabulary(chance)
    yield Page("/", "The shop", link_list(map(department_link, departments)))
    yield Page("/basket/", "Your basket", "<p>It is empty.</p>", listed=False)
    for department in departments:
        stock = range(products)[department * DEPARTMENT_SIZE :][:DEPARTMENT_SIZE]
        links = [(f"item-{number}.html", f"Item {number}") for number in stock]
        links += [(f"/sale/{department}", "Sale"), (f"/leaflets/{department}.html", "Leaflet")]
        yield Page(*department_link(department), link_list(links))
        for number in stock:
            text = "".join(paragraph(chance, words) for _ in range(PARAGRAPHS))
            suggested = (item_link(chance.randrange(products)) for _ in range(SUGGESTIONS))
            yield item_page(number, text + link_list(suggested))


def item_page(number: int, content: str) -> Page:
    path, title = item_link(number)
    if number % 20 == 4:
        return Page(path, title, content, '<meta name="robots" content="noindex">', listed=False)
    original = item_link(number - 1)[0] if number % 20 == 17 else path
    head = f'<link rel="canonical" href="{original}">'
    return Page(path, title, content, head, listed=original == path and number % 100 != 50)


def vocabulary(chance: random.Random) -> list[str]:
    syllables = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou")]
    return ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(VOCABULARY)]


def paragraph(chance: random.Random, words: list[str]) -> str:
    sentence = " ".join(chance.choices(words, k=WORDS_IN_A_PARAGRAPH))
    return f'<div class="gap-8"><p>{sentence}</p></div>'


def department_link(number: int) -> tuple[str, str]:
    return f"/dept/{number}/", f"Department {number}"


def item_link(number: int) -> tuple[str, str]:
    return f"/dept/{number // DEPARTMENT_SIZE}/item-{number}.html", f"Item {number}"


def link_list(links: Iterable[tuple[str, str]]) -> str:
    entries = (
        f'<li class="gap-2"><a class="tile" href="{href}"><span>{label}</span></a></li>'
        for href, label in links
    )
    return f"<ul>{''.join(entries)}</ul>"


def html_of(page: Page, menu: str) -> str:
    return f"""<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><title>{page.title}</title>{page.head}
<meta name="description" content="{page.title}: prices and delivery"><style>{STYLES}</style></head>
<body><nav>{menu}</nav>
<main><h1>{page.title}</h1>{page.content}</main>
<footer><a href="#">Back up</a> <a href="/basket/">Basket</a> <a href="tel:+100">Call</a></footer>
</body></html>"""
