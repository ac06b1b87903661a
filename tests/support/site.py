"""A scriptable site on loopback."""

import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    """`headers` may hold a list for a repeated header. `raw(handler)` takes over the connection."""

    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    raw: object = None


@dataclass
class Request:
    target: str
    headers: object
    at: float
    body: bytes = b""
    status: int = 0


NOT_FOUND = Reply("<title>Not found</title>", 404)
DROP = Reply(raw=lambda handler: None)


def page(*links, title="A page", head="", text="", **reply):
    anchors = "".join(f'<a href="{link}">link</a>' for link in links)
    html = (
        f"<!doctype html><html><head><title>{title}</title>{head}</head>"
        f"<body><h1>{title}</h1><p>{text}</p><nav>{anchors}</nav></body></html>"
    )
    return Reply(html, **reply)


def redirect(location, status=301, **headers):
    return Reply(status=status, headers={"Location": location, **headers})


def typed(body, content_type, **headers):
    return Reply(body, headers={"Content-Type": content_type, **headers})


def star(count, prefix="/p"):
    """A home page that links to `count` pages."""
    paths = [f"{prefix}{n}" for n in range(count)]
    return {"/": page(*paths), **{path: page(title=f"Page {path}") for path in paths}}


class Site(ThreadingHTTPServer):
    """A route is a Reply, HTML, a function of the Request, or a list of those whose last repeats.

    `{origin}` in text stands for the site. A Reply with an ETag answers If-None-Match with 304.
    """

    request_queue_size = 256

    def __init__(self, routes=None, fallback=NOT_FOUND, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.routes, self.fallback = dict(routes or {}), fallback
        self.origin = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/"
        self.requests, self.hits = [], Counter()
        self.at_once = self.most_at_once = 0
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def forget(self):
        self.requests, self.hits, self.most_at_once = [], Counter(), 0

    def handle_error(self, request, client_address):
        """A crawler may hang up on a body that it does not need."""

    def reply_to(self, request):
        with self.lock:
            earlier = self.hits[request.target]
            self.hits[request.target] += 1
            self.requests.append(request)
            self.at_once += 1
            self.most_at_once = max(self.most_at_once, self.at_once)
        try:
            route = self.routes.get(request.target, self.fallback)
            if isinstance(route, list):
                route = route[min(earlier, len(route) - 1)]
            route = route(request) if callable(route) else route
            reply = route if isinstance(route, Reply) else Reply(route)
            time.sleep(reply.delay)
            return reply
        finally:
            with self.lock:
                self.at_once -= 1


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.requestline.split()[1], self.headers, time.monotonic(), sent)
        reply = self.server.reply_to(request)
        if reply.raw:
            self.close_connection = True
            reply.raw(self)
            return
        body, status = reply.body, reply.status
        if isinstance(body, str):
            body = body.replace("{origin}", self.server.origin).encode()
        if "ETag" in reply.headers and reply.headers["ETag"] == self.headers["If-None-Match"]:
            body, status = b"", 304
        request.status = status
        self.send_response_only(status)
        defaults = {"Content-Type": "text/html", "Content-Length": str(len(body))}
        for name, values in (defaults | reply.headers).items():
            for value in [values] if isinstance(values, str) else values or ():
                self.send_header(name, value.replace("{origin}", self.server.origin))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_HEAD = do_POST = do_GET  # noqa: N815
