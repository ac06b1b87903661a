"""From the output settings to the writer's layout."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import TypeVar

from crawler.errors import UsageError
from crawler.settings import kinds
from crawler.settings.address import folder_address, web_address
from crawler.settings.output import Output
from crawler.urls.identity import join
from crawler.urls.patterns import Patterns
from sitemap_writer.engines import ENGINES, Engine
from sitemap_writer.entries import Entry
from sitemap_writer.errors import SitemapError
from sitemap_writer.formats.urlset import CHANGE_FREQUENCIES
from sitemap_writer.hosts import starts_with_host
from sitemap_writer.layout import FORMATS, NEWS_SECTION, Layout, Section

T = TypeVar("T")

_SITEMAP_FILE = re.compile(r"(.+?)\.(?:xml|txt)(?:\.gz)?")
_LOCAL_PATH = re.compile(r"[.~]|[^/]*[:\\]")  # or a scheme


def make_layout(output: Output, engines: Collection[str], site_base: str) -> Layout:
    """The strictest of the engines' limits applies. Refuses any output setting that is bad."""
    chosen = [ENGINES[name] for name in engines]
    for engine in chosen:
        _check_formats(output.format, engine)
    entry_decorator(output)
    try:
        layout = Layout(
            base_url=_base_url(output, site_base),
            name=output.name,
            formats=output.format,
            gzip=output.gzip,
            max_urls=min([output.max_per_file, *(engine.max_urls for engine in chosen)]),
            max_bytes=min([output.max_bytes, *(engine.max_bytes for engine in chosen)]),
            sections=tuple(map(_section, output.section)),
            extra_sitemaps=tuple(
                web_address(_whole(given, site_base), "--add-sitemap")
                for given in output.add_sitemap
            ),
            title=output.title,
            site_url=site_base,
            html_template=output.html_template,
        )
        _rehearse(layout)
    except SitemapError as error:
        raise UsageError(str(error)) from None
    return layout


def with_news(layout: Layout) -> Layout:
    """Adds the news sitemap. A section of that name makes way, as both would share files."""
    if layout.formats == ("html",):
        return layout
    sections = (
        replace(each, name=f"{each.name}-pages") if each.name.lower() == NEWS_SECTION else each
        for each in layout.sections
    )
    return replace(layout, news=True, sections=tuple(sections))


def entry_decorator(output: Output) -> Callable[[Entry], Entry] | None:
    """What sets an entry's priority and changefreq in place; None if no rule is given."""
    priorities = _rules("--priority", output.priority, _priority)
    frequencies = _rules(
        "--changefreq", output.changefreq, kinds.choice(*CHANGE_FREQUENCIES).convert
    )
    if not priorities and not frequencies:
        return None

    def decorate(entry: Entry) -> Entry:
        url = _as_crawled(entry.url)
        entry.priority = next((v for p, v in priorities if p.match(url)), entry.priority)
        entry.changefreq = next((v for p, v in frequencies if p.match(url)), entry.changefreq)
        return entry

    return decorate


def _check_formats(formats: tuple[str, ...], engine: Engine) -> None:
    # A page for visitors alone is meant for no engine.
    if formats != ("html",) and engine.formats.isdisjoint(formats):
        accepted = ", ".join(name for name in FORMATS if name in engine.formats)
        raise UsageError(
            f"--engine {engine.name} reads none of the chosen formats ({', '.join(formats)})."
            f" Add one that it reads to --format: {accepted}."
        )


def _rehearse(layout: Layout) -> None:
    """Meets now the errors that the writer would raise only after a crawl."""
    if layout.extra_sitemaps:
        from sitemap_writer.writing.outputs import joined_sitemaps

        joined_sitemaps(layout.extra_sitemaps, layout)
    if layout.html_template and "html" in layout.formats:
        from sitemap_writer.formats.html import PageLink, PageTemplate

        link = PageLink(layout.base_url, "Home", "2025-01-01T00:00:00Z", "")
        PageTemplate(layout).render([link], 1, [f"{layout.name}.html"])


def _section(rule: str) -> Section:
    name, _, pattern = rule.partition("=")
    try:
        patterns = Patterns([pattern.strip()])
    except ValueError as error:
        raise _refusal("--section", rule, error) from None
    return Section(name.strip(), lambda url: patterns.match(_as_crawled(url)) is not None)


def _rules(
    flag: str, rules: Iterable[str], convert: Callable[[str], T]
) -> list[tuple[Patterns, T]]:
    parsed = []
    for rule in rules:
        pattern, _, value = rule.rpartition("=")  # a pattern may hold a query
        try:
            parsed.append((Patterns([pattern.strip()]), convert(value)))
        except ValueError as error:
            raise _refusal(flag, rule, error) from None
    return parsed


def _priority(text: str) -> float:
    return float(kinds.number(0, 1).convert(text.replace(",", ".")))


def _refusal(flag: str, rule: str, error: ValueError) -> UsageError:
    cause = str(error).strip()
    ending = "" if cause.endswith(("?", ".")) else "."
    return UsageError(f"{flag}: {rule!r} will not do: {cause}{ending}")


def _as_crawled(url: str) -> str:
    """Patterns expect a URL as a browser sends it, and one from a list may be written loosely."""
    if url.isascii() and " " not in url and url.count("/") > 2:
        return url
    return join(url, url) or url


def _whole(address: str, site_base: str) -> str:
    """A path, with or without its first slash, is taken to be on the site."""
    if address.startswith("//"):
        return f"{site_base.partition(':')[0]}:{address}"
    is_on_site = not starts_with_host(address) and not _LOCAL_PATH.match(address)
    return (is_on_site and join(site_base, address)) or address


def _base_url(output: Output, site_base: str) -> str:
    given = output.sitemap_url
    if not given:
        return site_base
    given = _whole(given, site_base)
    folder, _, last = web_address(given, "--sitemap-url").rpartition("/")
    if named := _SITEMAP_FILE.fullmatch(last):
        if named[1] != output.name:
            raise UsageError(
                f"--sitemap-url names the file {last}. Give just its folder, or add"
                f" --name {named[1]}."
            )
        return f"{folder}/"
    return folder_address(given, "--sitemap-url")
