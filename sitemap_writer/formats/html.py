"""The site map for visitors. Imported only when it is asked for, as Jinja2 is slow to load."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import jinja2

from sitemap_writer.errors import SitemapError
from sitemap_writer.escaping import clean_text
from sitemap_writer.formats.markup import MARKER, site_title, site_url
from sitemap_writer.layout import Layout

LINKS_PER_PAGE = 1_000

_DEFAULT_TEMPLATE = Path(__file__).with_name("templates") / "sitemap.html"


class Link(NamedTuple):
    url: str
    title: str
    lastmod: str
    section: str


class PageTemplate:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._path = layout.html_template or _DEFAULT_TEMPLATE
        environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(self._path.parent, encoding="utf-8-sig"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        try:
            self._template = environment.get_template(self._path.name)
        except jinja2.TemplateSyntaxError as error:
            raise self._problem(f"is wrong at line {error.lineno} ({error})", "Mend it") from error
        except UnicodeError as error:
            raise self._problem("is not UTF-8", "Save it as UTF-8") from error
        except OSError as error:
            raise self._problem("cannot be read", "Check its path and permissions") from error

    def render(self, links: Iterable[Link], number: int, page_names: Sequence[str]) -> bytes:
        """Page `number`, counting from 1."""
        sections: dict[str, list[Link]] = {}
        for link in links:
            titled = link._replace(title=link.title or _readable_path(link.url))
            sections.setdefault(link.section or _first_folder(link.url), []).append(titled)
        try:
            page = self._template.render(
                title=site_title(self._layout),
                site_url=site_url(self._layout),
                sections=[{"name": name, "links": sections[name]} for name in sorted(sections)],
                page=number,
                pages=page_names,
            )
        except Exception as error:  # A template is the user's code, and can raise anything.
            raise self._problem(f"failed ({error})", "Mend it") from error
        return _marked(page).encode()

    def _problem(self, cause: str, fix: str) -> SitemapError:
        return SitemapError(f"The HTML template {self._path} {cause}. {fix}.")


def _marked(page: str) -> str:
    doctype = re.match(r"(?i)\s{0,100}<!doctype[^>]{0,200}>\n?", page)
    at = doctype.end() if doctype else 0
    return f"{page[:at]}{MARKER}\n{page[at:]}"


def _readable_path(url: str) -> str:
    return clean_text(unquote("/" + "/".join(url.split("/")[3:])))


def _first_folder(url: str) -> str:
    steps = url.partition("?")[0].split("/")[3:]
    return clean_text(unquote(steps[0])) if len(steps) > 1 else ""
