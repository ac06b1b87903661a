"""Sending a table as a file that the browser saves."""

import asyncio
import io
import shutil
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, BinaryIO, cast
from urllib.parse import quote

from aiohttp import web

from crawler.export.saving import write_table
from crawler.export.table import Table
from crawler.ui.replies import secrets_of
from crawler.ui.table.reader import in_background

_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


async def send_table(request: web.Request, name: str, table: Table) -> web.StreamResponse:
    """In the format that the address ends in. The file is named for the site and `name`."""
    return await _send(request, name, lambda outlet: _write(request, table, outlet))


async def send_stored_table(
    request: web.Request, name: str, opening: AbstractContextManager[Table]
) -> web.StreamResponse:
    """By way of a file, so that a download that is paused keeps no view of the state open."""

    def write(outlet: BinaryIO) -> None:
        with tempfile.TemporaryFile() as file:
            with opening as table:
                _write(request, table, file)
            file.seek(0)
            shutil.copyfileobj(file, outlet)

    return await _send(request, name, write)


def _write(request: web.Request, table: Table, file: BinaryIO) -> None:
    write_table(secrets_of(request).hide_in_table(table), request.match_info["format"], file)


async def _send(
    request: web.Request, name: str, write: Callable[[BinaryIO], object]
) -> web.StreamResponse:
    """`write` runs in a thread."""
    ending = request.match_info["format"]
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
