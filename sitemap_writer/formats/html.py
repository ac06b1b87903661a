"""The site map for visitors. Imported only when it is asked for, as Jinja2 is slow to load."""

import re
from collections.abc import Sequence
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


class PageLink(NamedTuple):
    """One page, as a template sees it."""

    url: str
    title: str
    lastmod: str
    section: str


class PageTemplate:
    """Renders the HTML sitemap. Values are escaped, and a faulty template raises SitemapError."""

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

    def render(self, links: Sequence[PageLink], number: int, page_names: Sequence[str]) -> bytes:
        """Page `number`, counting from 1."""
        sections = _grouped(links, site_url(self._layout))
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


def _grouped(links: Sequence[PageLink], home: str) -> dict[str, list[PageLink]]:
    paths = [_steps(link.url, home) for link in links]
    # /about/ is a page like /about, unless others lie below it.
    folders = {steps[0] for steps in paths if any(steps[1:])}
    groups: dict[str, list[PageLink]] = {}
    for link, steps in zip(links, paths, strict=True):
        folder = clean_text(unquote(steps[0])) if steps[0] in folders else ""
        titled = link._replace(title=link.title or _readable_path(link.url))
        groups.setdefault(link.section or folder, []).append(titled)
    return groups


def _steps(url: str, home: str) -> list[str]:
    """The parts of the path, below the site's own folder if it has one."""
    url = url.partition("?")[0]
    return url.removeprefix(home).split("/") if url.startswith(home) else url.split("/")[3:] or [""]
