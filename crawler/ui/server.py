"""Putting the app together, and serving it on loopback."""

import asyncio
import os
import secrets
import socket
from collections.abc import Callable
from pathlib import Path

from aiohttp import web

from crawler.errors import UsageError
from crawler.ui import audited, page
from crawler.ui.access import LOOPBACK, add_headers, guard
from crawler.ui.details import routes as details
from crawler.ui.folder import SitesFolder
from crawler.ui.overview import routes as overview
from crawler.ui.replies import FOLDER, hiding_secrets, telling_errors
from crawler.ui.review import routes as review
from crawler.ui.sites import routes as sites
from crawler.ui.start import routes as start
from crawler.ui.table import routes as table
from crawler.ui.watch import routes as watch

_PARTS = (audited, sites, start, watch, overview, table, details, review)
_GRACE_SECONDS = 1  # for requests that are under way when the app is stopped


def make_app(folder: Path, token: str, port: int) -> web.Application:
    app = web.Application(middlewares=[guard(token, port), hiding_secrets, telling_errors])
    app[FOLDER] = SitesFolder(folder)
    app.on_response_prepare.append(add_headers)
    app.add_routes(page.routes)
    for part in _PARTS:
        part.install(app)
    return app


async def serve(folder: Path, port: int, on_ready: Callable[[str], object]) -> None:
    """Until it is cancelled. `on_ready` gets the first address, which holds the token."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise UsageError(f"Cannot listen on port {port}: {cause}. Choose another --port.") from None
    with listener:
        token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
        runner = web.AppRunner(
            make_app(folder, token, port), access_log=None, shutdown_timeout=_GRACE_SECONDS
        )
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            on_ready(f"http://{LOOPBACK}:{port}/?token={token}")
            await asyncio.Event().wait()
        finally:
            await runner.cleanup()
