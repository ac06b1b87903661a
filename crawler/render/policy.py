"""Which of a page's requests are made, and where they go."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from importlib.resources import files
from urllib.parse import urlsplit

from crawler.robots.file import parse_robots
from crawler.robots.rules import RobotsRules
from crawler.settings.render import Render
from crawler.urls.identity import split_origin
from crawler.urls.site import Site

_NEEDED_KINDS = frozenset({"Script", "Stylesheet", "XHR", "Fetch", "Preflight", "Other"})
_READING_METHODS = frozenset({"GET", "HEAD", "OPTIONS", "POST"})  # GraphQL reads by POST
# Visit counters that are served from the site's own host.
_ANALYTICS_PATHS = ("/_vercel/insights/", "/_vercel/speed-insights/", "/cdn-cgi/rum")
_ANALYTICS_FILES = ("/matomo.php", "/piwik.php", "/g/collect")


@dataclass(frozen=True)
class Request:
    url: str
    kind: str  # Chromium's resource type
    method: str
    headers: Mapping[str, str]  # names in lower case
    body: bytes = b""


class Route(Enum):
    SITE = auto()
    OTHER_HOST = auto()
    SKIP = auto()
    DISALLOWED = auto()


class RequestPolicy:
    def __init__(self, site: Site, render: Render, robots_txt: bytes) -> None:
        self._site = site
        self._robots = RobotsRules(parse_robots(robots_txt), ())
        self._allowed = render.render_allow
        self._blocked_paths = tuple(each for each in render.render_block if each.startswith("/"))
        lines = files(__package__).joinpath("analytics.txt").read_text("utf-8").splitlines()
        self._blocked = {*render.render_block, *(each for each in lines if each[:1] != "#")}
        origins = [site.origin, split_origin(site.copy or site.base)[0]]
        self._own = (site.base,) if site.folder else tuple(f"{each}/" for each in origins)

    def route(self, request: Request) -> Route:
        if not _is_needed(request):
            return Route.SKIP
        url = self._site.to_public(request.url)
        parts = urlsplit(url)
        if url.startswith(self._own):
            is_counter = parts.path.startswith(_ANALYTICS_PATHS) or parts.path.endswith(
                _ANALYTICS_FILES
            )
            if is_counter or split_origin(url)[1].startswith(self._blocked_paths):
                return Route.SKIP
            return Route.DISALLOWED if self._robots.forbids_fetching(url) else Route.SITE
        host = (parts.hostname or "").rstrip(".")
        is_blocked = _is_among(host, self._blocked) or parts.path.endswith(_ANALYTICS_FILES)
        return Route.SKIP if is_blocked and not _is_among(host, self._allowed) else Route.OTHER_HOST


def _is_needed(request: Request) -> bool:
    headers = request.headers
    return (
        request.kind in _NEEDED_KINDS
        and request.method in _READING_METHODS
        and request.url.startswith(("http://", "https://"))
        and "prefetch" not in headers.get("sec-purpose", headers.get("purpose", ""))
        and not headers.get("accept", "").startswith(("image/", "text/event-stream"))
    )


def _is_among(host: str, names: Collection[str]) -> bool:
    labels = host.split(".")
    return "*" in names or any(".".join(labels[n:]) in names for n in range(len(labels)))
