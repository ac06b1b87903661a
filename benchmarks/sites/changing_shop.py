"""A shop that changes from night to night, sends no validators, and has no sitemap of its own.

Departments lead to categories of very unequal size, whose paged lists lead to the products.
"""

import asyncio
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Thread
from typing import Literal

import uvloop

Order = Literal["newest", "oldest", "name"]

PER_PAGE = 24
PRODUCTS_PER_CATEGORY = 120  # on average
CATEGORIES_PER_DEPARTMENT = 14
PAGES_PER_NOVELTY = 1_600  # on the home page: 12 at full size, and never all that are new
RELATED = 3
SYLLABLES = [consonant + vowel for consonant in "bdfklmnprstvz" for vowel in "aeiou"]


@dataclass(eq=False)
class Category:
    path: str
    order: Order
    weight: float
    products: list["Product"] = field(default_factory=list)  # in the order in which they are shown

    @property
    def pages(self) -> list[str]:
        more = range(2, -(-len(self.products) // PER_PAGE) + 1)
        return [self.path, *(f"{self.path}?page={number}" for number in more)]


@dataclass(eq=False)
class Product:
    path: str
    text: str
    category: Category
    related: list["Product"]


class Shop:
    """`orders` are dealt out to the categories. The same arguments give the same nights."""

    def __init__(self, pages: int, orders: Sequence[Order], seed: int) -> None:
        self.requested: list[str] = []
        self._random = random.Random(seed)
        self._novelties = max(1, pages // PAGES_PER_NOVELTY)
        self._products: dict[str, Product] = {}
        self._departments: dict[str, list[Category]] = {}
        self._categories: dict[str, Category] = {}
        for rank in range(max(2, pages // PRODUCTS_PER_CATEGORY)):
            if rank % CATEGORIES_PER_DEPARTMENT == 0:
                self._departments[f"/{self._word()}/"] = []
            department = next(reversed(self._departments))
            weight = self._random.lognormvariate(0, 1)
            category = Category(f"{department}{self._word()}/", orders[rank % len(orders)], weight)
            self._departments[department].append(category)
            self._categories[category.path] = category
        while missing := max(0, pages - len(self.paths())):
            for _ in range(-(-missing * 9 // 10)):
                self._add()

    def paths(self) -> set[str]:
        lists = (path for category in self._categories.values() for path in category.pages)
        return {"/", *self._departments, *lists, *self._products}

    def pass_night(self, changes: int) -> None:
        """Each change is as likely to add a product as to edit one or to remove one."""
        for _ in range(changes):
            kind = self._random.randrange(3)
            product = self._random.choice([*self._products.values()])
            if kind == 0:
                self._add()
            elif kind == 1:
                product.text += f" {self._sentence()}"
            else:
                product.category.products.remove(self._products.pop(product.path))

    def html(self, target: str) -> str | None:
        path, _, number = target.partition("?page=")
        if product := self._products.get(target):
            related = [each.path for each in product.related if each.path in self._products]
            return self._page(target, product.text, [product.category.path, *related])
        if (category := self._categories.get(path)) and target in (pages := category.pages):
            at = int(number or 1) - 1
            shown = category.products[at * PER_PAGE : (at + 1) * PER_PAGE]
            pager = [pages[0], *pages[max(0, at - 2) : at + 3], pages[-1]]
            return self._page(target, "", [*(each.path for each in shown), *pager])
        if target in self._departments:
            return self._page(target, "", [each.path for each in self._departments[target]])
        if target == "/":
            return self._page(target, "", [*self._products][-self._novelties :])
        return None

    def _page(self, title: str, text: str, links: Sequence[str]) -> str:
        def items(paths: Sequence[str]) -> str:
            return "".join(f'<li><a href="{path}">{path.strip("/")}</a></li>' for path in paths)

        return (
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
            f"<nav><ul>{items(['/', *self._departments])}</ul></nav>"
            f"<main><h1>{title}</h1><p>{text}</p><ul>{items(links)}</ul></main></html>"
        )

    def _add(self) -> None:
        categories = [*self._categories.values()]
        category = self._random.choices(categories, [each.weight for each in categories])[0]
        others = category.products
        related = self._random.sample(others, min(RELATED, len(others)))
        path = f"/product/{self._word()}-{self._word()}"
        text = " ".join(self._sentence() for _ in range(3))
        product = self._products[path] = Product(path, text, category, related)
        others.insert(0 if category.order == "newest" else len(others), product)
        if category.order == "name":
            others.sort(key=lambda each: each.path)

    def _word(self) -> str:
        return "".join(self._random.choices(SYLLABLES, k=4))

    def _sentence(self) -> str:
        return " ".join(self._word() for _ in range(9)).capitalize() + "."


@contextmanager
def serving(shop: Shop) -> Iterator[str]:
    """From a thread of this process, so that the shop can be changed between crawls."""

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                target = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
                shop.requested.append(target)
                html = shop.html(target)
                body = (html or "<title>Not found</title>").encode()
                writer.write(
                    b"HTTP/1.1 %b\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%b"
                    % (b"200 OK" if html else b"404 Not Found", len(body), body)
                )
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    loop = uvloop.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(answer, "127.0.0.1", 0))
    thread = Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        loop.close()
