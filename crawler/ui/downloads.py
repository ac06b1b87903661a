"""Sending a table as a file that the browser saves."""

import asyncio
import io
from collections.abc import Callable
from typing import Any, BinaryIO, cast
from urllib.parse import quote

from aiohttp import web

from crawler.ui.table.reader import in_background

_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


async def send_file(
    request: web.Request, name: str, ending: str, write: Callable[[BinaryIO], object]
) -> web.StreamResponse:
    """The file is named for the site and `name`. `write` runs in a thread."""
    named = quote(f"{request.match_info['site']}-{name}.{ending}", safe="")
    disposition = f"attachment; filename*=UTF-8''{named}"
    response = web.StreamResponse(
        headers={"Content-Type": _TYPES[ending], "Content-Disposition": disposition}
    )
    await response.prepare(request)
    file = cast(BinaryIO, _Outlet(response))
    try:
        await in_background(lambda: write(file))
    except Exception:
        if request.transport:  # so that the browser takes no part for the whole
            request.transport.abort()
        raise
    return response


class _Outlet(io.RawIOBase):
    """A response as a file that a thread writes to, as fast as the browser takes it."""

    def __init__(self, response: web.StreamResponse) -> None:
        self._response, self._loop = response, asyncio.get_running_loop()

    def write(self, content: Any) -> int:
        asyncio.run_coroutine_threadsafe(self._response.write(bytes(content)), self._loop).result()
        return len(content)
