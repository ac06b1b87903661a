"""Crawling a small site with a template, night after night, in this process."""

import random

import crawler
from tests.support.command import read_sitemap
from tests.support.site import Reply

_WORDS = ["".join(random.Random(n).choices("aeioukmnprstvz", k=6)) for n in range(900)]
_MENU = ("/", "/o-nas", "/doprava", "/kontakt")


def prose(seed, words=70):
    return " ".join(random.Random(str(seed)).choices(_WORDS, k=words)) + "."


def framed(title, content=None, *links, head="", footer="", **reply):
    """A page in the shop's template. Without `content` it has a text of its own."""
    menu = "".join(f'<li><a href="{link}">Menu {link[1:]}</a>' for link in _MENU)
    content = f"<h1>{title}</h1><p>{prose(title)}</p>" if content is None else content
    more = "".join(f'<a href="{link}">Více</a>' for link in links)
    return Reply(
        f"<!doctype html><html><head><meta charset=utf-8><title>{title}</title>{head}</head><body>"
        f"<nav><ul>{menu}</ul></nav><main>{content}{more}</main>"
        f"<footer><p>Železářství U Mostu, Písek</p>{footer}</footer></body></html>",
        **reply,
    )


def shop(routes, *links):
    """The menu's pages and `routes`. The home page links to `links`, or else to all of those."""
    own = {path: framed(f"Obchod {path}") for path in _MENU[1:]}
    return own | {"/": framed("Železářství", None, *(links or routes))} | routes


class Nights:
    def __init__(self, site, folder):
        self.site, self.out, self.state = site, folder / "out", folder / "state.db"

    def run(self, **settings):
        settings = {"workers": 0, "retries": 0, **settings}
        return crawler.crawl(self.site.url, out=self.out, state=self.state, **settings)

    def dates(self):
        found = read_sitemap(self.out / "sitemap.xml").items()
        return {url.removeprefix(self.site.origin): date for url, date in found}

    def listed(self):
        """But for the menu's pages."""
        return set(self.dates()) - set(_MENU)

    def why(self, path):
        with crawler.open_crawl(self.state) as crawl:
            return crawl.why(self.site.origin + path)
