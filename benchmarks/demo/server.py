"""Serves the demo site on loopback."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from .pages import answer


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # A crawler hangs up on bodies that it has no use for.
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        response = answer(self.path)
        if response is None:
            self.close_connection = True
            return
        body = response.body.encode()
        self.send_response(response.status)
        self.send_header("Content-Type", response.content_type)
        self.send_header("Content-Length", str(len(body)))
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Keep the terminal for the crawler's output."""


class Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serve() -> Iterator[str]:
    """Run the site on a free port and yield its origin."""
    with Server(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
