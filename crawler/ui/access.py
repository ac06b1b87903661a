"""Who may use the app: the browser that got the token, from the app's own pages."""

import secrets
from collections.abc import Mapping

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

LOOPBACK = "127.0.0.1"
_HOSTS = (LOOPBACK, "localhost")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none';"
    " frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types data-files",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # under no-referrer, a POST's Origin may be "null"
    "Cache-Control": "no-store",
}
_NO_TOKEN = "Open the address that `sitecomb ui` printed when it started. It holds the key."


def stranger(headers: Mapping[str, str], port: int, *, is_page: bool) -> str | None:
    """Why a request cannot be from the app's own page, if so. `is_page`: it only asks for that."""
    host = headers.get("Host", "").lower()
    # A name that an outsider has pointed at 127.0.0.1 would be the same origin to the browser.
    if host not in [f"{name}:{port}" for name in _HOSTS] + [*_HOSTS] * (port == 80):
        return f"The app answers only at http://{LOOPBACK}:{port}/."
    is_foreign = headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
    if headers.get("Origin", f"http://{host}") != f"http://{host}" or (is_foreign and not is_page):
        return "The app answers only its own pages."
    return None


def guard(token: str, port: int) -> Middleware:
    cookie = f"sitecomb-{port}"  # cookies know no ports, and two apps may be open

    def is_token(given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), token.encode())

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        is_page = request.method == "GET" and request.path == "/"
        if refusal := stranger(request.headers, port, is_page=is_page):
            raise web.HTTPForbidden(text=refusal)
        if is_page and is_token(request.query.get("token", "")):
            onward = web.HTTPSeeOther(request.rel_url.without_query_params("token"))
            onward.set_cookie(cookie, token, httponly=True, samesite="Lax")
            raise onward
        if not is_token(request.cookies.get(cookie, "")):
            raise web.HTTPForbidden(text=_NO_TOKEN)
        # No form can send this type, and no other site's script may without asking first.
        if request.method == "POST" and request.content_type != "application/json":
            raise web.HTTPUnsupportedMediaType(text="Send JSON.")
        return await handler(request)

    return check


async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
