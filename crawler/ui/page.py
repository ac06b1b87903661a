"""The app's one page: the report's, with other sources of data and more views."""

import re
from functools import cache
from pathlib import Path

from aiohttp import web

from crawler.web.folder import ASSETS, INDEX

routes = web.RouteTableDef()

_OWN = Path(__file__).with_name("assets")
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_MAIN = '  <script defer src="sitecomb-files/scripts/main.js">'


@cache
def _assets() -> dict[str, Path]:
    """A file of ours takes the place of the report's of the same name, as the sources do."""
    return {
        path.relative_to(folder).as_posix(): path
        for folder in (ASSETS, _OWN)
        for path in sorted(folder.rglob("*"))
        if path.suffix in _TYPES
    }


@cache
def _page() -> str:
    # The policy comes as a header instead.
    html = re.sub(r'.*(Content-Security-Policy|name="referrer").*\n', "", _text(ASSETS / INDEX))
    more = [f"sitecomb-files/{name}" for name in _assets() if f'/{name}"' not in html]
    tags = [f'  <link rel="stylesheet" href="{each}">\n' for each in more if each.endswith(".css")]
    tags += [f'  <script defer src="{each}"></script>\n' for each in more if each.endswith(".js")]
    return html.replace(_MAIN, "".join(tags) + _MAIN)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


@routes.get("/")
async def page(_request: web.Request) -> web.Response:
    return web.Response(text=_page(), content_type="text/html")


@routes.get("/sitecomb-files/{name:.+}")
async def asset(request: web.Request) -> web.Response:
    if path := _assets().get(request.match_info["name"]):
        return web.Response(text=_text(path), content_type=_TYPES[path.suffix])
    raise web.HTTPNotFound
