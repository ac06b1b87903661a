"""One run of `sitecomb index`. It makes no requests."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from crawler.errors import UsageError
from crawler.net.lists import is_url, locate
from crawler.publish.layout import make_layout
from crawler.publish.rollback.keeping import publish
from crawler.settings.output import Output
from crawler.store.lock import lock_output
from crawler.urls.identity import split_origin
from crawler.urls.site import Site
from sitemap_writer.errors import SitemapError
from sitemap_writer.layout import Layout
from sitemap_writer.names import root_name
from sitemap_writer.reading import read_urls
from sitemap_writer.scope import FILES_ADVICE, PAGES_ADVICE, folder_of, is_outside
from sitemap_writer.writing.publication import Publication
from sitemap_writer.writing.writer import stage_index

log = logging.getLogger(__name__)


def join_sitemaps(
    given: Sequence[str], site: Site | None, output: Output, state: Path | None
) -> Publication:
    sources = [locate(each) for each in given]
    served_from = output.sitemap_url if not (output.sitemap_url or "/").startswith("/") else None
    local = next((source for source in sources if not is_url(source)), None)
    if local is not None and site is None and not served_from:
        raise UsageError(
            f"An index lists addresses, and {local} has none. Say where it is served from"
            " with --sitemap-url https://example.com/sitemaps/, or name the site with --site."
        )
    base = site.base if site else split_origin(locate(served_from or sources[0]))[0] + "/"
    layout = make_layout(output, (), base)
    try:
        urls = [each if is_url(each) else _address(each, output.out, layout) for each in sources]
        _refuse_shared_addresses(sources, urls)
        with lock_output(output.out):
            publication = publish(stage_index(urls, output.out, layout), output.out, layout, state)
    except SitemapError as error:
        raise UsageError(str(error)) from None
    home = split_origin(layout.base_url)[0] + "/"
    if foreign := next((url for url in urls if not url.startswith(home)), None):
        log.warning("%s is not on %s. Engines must know both sites to be yours.", foreign, home)
    _warn_of_scope(sources, urls, output.out, layout)
    return publication


def _warn_of_scope(sources: Sequence[str], urls: Sequence[str], out: Path, layout: Layout) -> None:
    if stray := next((url for url in urls if is_outside(url, layout.url_of(""))), None):
        log.warning("%s is outside %s. %s", stray, layout.base_url, FILES_ADVICE)
    for source, url in zip(sources, urls, strict=True):
        path, folder = None if is_url(source) else _file(source, out), folder_of(url)
        if path and split_origin(folder)[1] != "/" and (page := _page_outside(path, folder)):
            log.warning("%s lists %s, which is outside its folder. %s", url, page, PAGES_ADVICE)
            return


def _page_outside(path: Path, folder: str) -> str | None:
    with suppress(SitemapError), path.open("rb") as stream:  # faults are for `check` to find
        pages = (row.url for row in read_urls(stream, name=str(path)) if not row.is_sitemap)
        return next((page for page in pages if is_outside(page, folder)), None)
    return None


def _file(name: str, out: Path) -> Path | None:
    return next((each for each in (Path(name), out / name) if each.exists()), None)


def _address(name: str, out: Path, layout: Layout) -> str:
    """A file under the output folder keeps its path there. Any other is served beside the index."""
    if (path := _file(name, out)) is None:
        if name.startswith("/"):
            return split_origin(layout.base_url)[0] + name
        log.warning("There is no file %s here. It is listed all the same.", name)
        return layout.base_url + quote(name.removeprefix("./"), safe="/%?=&", errors="replace")
    _refuse_unfit(path, is_target=path.resolve() == (out / root_name(layout)).resolve())
    file, folder = path.parent.resolve() / path.name, out.resolve()
    served = file.relative_to(folder).as_posix() if file.is_relative_to(folder) else file.name
    return layout.base_url + quote(served, errors="surrogateescape")


def _refuse_shared_addresses(sources: Sequence[str], urls: Sequence[str]) -> None:
    """en/sitemap.xml and de/sitemap.xml lose their folders if they lie outside the output."""
    first: dict[str, Path] = {}
    for source, url in zip(sources, urls, strict=True):
        path = Path(source)
        if not is_url(source) and path.is_file() and not first.setdefault(url, path).samefile(path):
            raise UsageError(
                f"{first[url]} and {path} would both be listed as {url}. Make --out a folder"
                " that holds them both, or give their addresses."
            )


def _refuse_unfit(path: Path, *, is_target: bool) -> None:
    if not path.is_file():
        raise UsageError(f"{path} is not a file. Name the sitemaps in it, as in {path / '*.xml'}.")
    with path.open("rb") as stream:
        kind = read_urls(stream, name=str(path)).kind
    if kind == "index" and not is_target:
        raise UsageError(f"{path} is an index, which no index may list. Name its sitemaps instead.")
    if kind == "table":
        raise UsageError(f"{path} is a table. Make a sitemap of it first, with `sitecomb write`.")
