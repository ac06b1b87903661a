"""A site of any size, made on the fly: `python -m benchmarks.sites.generated PORT PAGES DELAY`.

It speaks just enough HTTP for a crawler, so that it takes little of the CPU that they share.
"""

import asyncio
import re
import sys
from typing import cast

import uvloop

LINKS_PER_PAGE = 10
PAGE_PATH = re.compile(rb"/page/([1-9][0-9]*)\.html")
NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"


def path_of(number: int) -> str:
    return f"/page/{number}.html" if number else "/"


def expected_urls(origin: str, pages: int) -> set[str]:
    return {origin + path_of(number) for number in range(pages)}


def html_of(number: int, pages: int) -> bytes:
    """A page links to its children in a tree; past the last page, the numbers start again."""
    first = number * LINKS_PER_PAGE + 1
    children = (child % pages for child in range(first, first + LINKS_PER_PAGE))
    links = "".join(f'<li><a href="{path_of(child)}">Item {child}</a></li>' for child in children)
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f"<title>Item {number} of the catalogue</title>"
        f'<meta name="description" content="Size, weight and neighbours of item {number}">'
        f"</head><body><main><h1>Item {number}</h1>"
        f"<p>Item {number} is {number % 97} cm long and weighs {number % 991} g.</p>"
        f"<ul>{links}</ul></main></body></html>"
    ).encode()


def respond(request: bytes, pages: int) -> bytes:
    target = request.split(b" ", 2)[1]
    match = PAGE_PATH.fullmatch(target)
    number = int(match[1]) if match else 0
    if number >= pages or not (match or target == b"/"):
        return NOT_FOUND
    etag = b'"item-%d"' % number
    if etag in request:  # only If-None-Match can hold it
        return b"HTTP/1.1 304 Not Modified\r\nETag: %b\r\n\r\n" % etag
    body = html_of(number, pages)
    return (
        b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n"
        b"ETag: %b\r\nContent-Length: %d\r\n\r\n%b" % (etag, len(body), body)
    )


class Connection(asyncio.Protocol):
    def __init__(self, pages: int, delay: float) -> None:
        self.pages = pages
        self.delay = delay
        self.unread = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        *requests, self.unread = (self.unread + data).split(b"\r\n\r\n")
        for request in requests:
            response = respond(request, self.pages)
            if self.delay:
                asyncio.get_running_loop().call_later(self.delay, self.send, response)
            else:
                self.send(response)

    def send(self, response: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(response)


async def serve(port: int, pages: int, delay: float) -> None:
    server = await asyncio.get_running_loop().create_server(
        lambda: Connection(pages, delay), "127.0.0.1", port, backlog=1024
    )
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(serve(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])))
