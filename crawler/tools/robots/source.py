"""Getting the robots.txt that a user names: from a file, standard input or a site."""

from dataclasses import dataclass

from crawler.errors import UsageError
from crawler.net.lists import STANDARD_INPUT, ListOpener, is_url, locate
from crawler.robots.file import MAX_BYTES, RobotsFile
from crawler.robots.paths import ROBOTS_PATH
from crawler.robots.status import file_in_force
from crawler.settings.all import Settings
from crawler.tools.robots.lint.context import Context
from crawler.urls.identity import split_origin
from crawler.urls.site import Site
from sitemap_writer.errors import SitemapError


@dataclass(frozen=True)
class NamedRobots:
    """A robots.txt from a file or a site, with the name that messages call it by."""

    name: str
    data: bytes
    context: Context
    site: Site | None = None  # None for a local file
    failure: str = ""  # why there was no answer, and what to do about it

    def in_force(self) -> RobotsFile:
        return file_in_force(self.context.status, self.data)


def load_robots(given: str, settings: Settings) -> NamedRobots:
    """Any address on a site stands for its /robots.txt, unless it names another such file."""
    source = locate(given, inside="robots.txt")
    if not is_url(source):
        is_piped = source == STANDARD_INPUT
        name, path = ("standard input", None) if is_piped else (source, source)
        return NamedRobots(name, _read(source, settings), Context(path=path))
    origin, target = split_origin(source)
    site, path = Site(f"{origin}/"), target.partition("?")[0]
    if path != ROBOTS_PATH and path.lower().endswith(".txt"):
        return NamedRobots(source, _read(source, settings), Context(url=source), site)
    from crawler import runtime
    from crawler.tools.requests import fetch_robots, served_site

    served = runtime.run(fetch_robots(site, settings))
    url = origin + ROBOTS_PATH
    context = Context(url=url, status=served.status, content_type=served.content_type)
    return NamedRobots(url, served.body, context, served_site(site, served), served.no_answer)


def _read(source: str, settings: Settings) -> bytes:
    try:
        with ListOpener(source, settings.network)(source) as stream:
            return stream.read(MAX_BYTES + 1)
    except SitemapError as error:
        raise UsageError(str(error)) from None
