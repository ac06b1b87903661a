"""From the output settings to the writer's layout."""

import re
from collections.abc import Collection

from crawler.engine.address import folder_address, web_address
from crawler.errors import UsageError
from crawler.settings.output import Output
from sitemap_writer.engines import ENGINES
from sitemap_writer.errors import SitemapError
from sitemap_writer.layout import Layout


def make_layout(output: Output, engines: Collection[str], site_base: str) -> Layout:
    """The strictest of the engines' limits applies."""
    chosen = [ENGINES[name] for name in engines]
    try:
        return Layout(
            base_url=_base_url(output, site_base),
            name=output.name,
            formats=output.format,
            gzip=output.gzip,
            max_urls=min(output.max_per_file, *(engine.max_urls for engine in chosen)),
            max_bytes=min(output.max_bytes, *(engine.max_bytes for engine in chosen)),
            site_url=site_base,
        )
    except SitemapError as error:
        raise UsageError(str(error)) from None


def _base_url(output: Output, site_base: str) -> str:
    given = output.sitemap_url
    if not given:
        return site_base
    if given.startswith("/"):
        given = "/".join(site_base.split("/")[:3]) + given
    folder, _, last = web_address(given, "--sitemap-url").rpartition("/")
    if named := re.fullmatch(r"(.+?)\.(?:xml|txt)(?:\.gz)?", last):
        if named[1] != output.name:
            raise UsageError(
                f"--sitemap-url names the file {last}. Give just its folder, or add"
                f" --name {named[1]}."
            )
        return f"{folder}/"
    return folder_address(given, "--sitemap-url")
