"""Answering from a static site's folder, as the usual static hosts would."""

import asyncio
import mimetypes
import os
import re
from collections.abc import Iterator
from email.utils import formatdate
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import quote, unquote

from multidict import CIMultiDict
from xxhash import xxh3_64_hexdigest

from crawler.model import Failure
from crawler.net.codings import too_large
from crawler.net.cookies import Cookie, Jar
from crawler.net.fetcher import Pacer
from crawler.net.hosting.files import read_rules
from crawler.page.headers import HTML_TYPES, parse_content_type
from crawler.page.response import Response

_INDEX_FILES = ("index.html", "index.htm")
_HTML_ENDINGS = (".html", ".htm", ".xhtml")
_REMEMBERED_FOLDERS = 4_096
_MAX_STUB_BYTES = 2_000
_REFRESHES_TO = re.compile(rb"""(?i)<meta(?=[^<>]*http-equiv=["']?refresh)[^<>]*url=""")


class Route(NamedTuple):
    """How the host answers a URL."""

    status: int
    file: Path | None = None
    location: str = ""


class FolderFetcher:
    """Serves the files in a folder and none outside it, by the rules of `Folder`."""

    def __init__(self, base: str, folder: Path, max_page_bytes: int) -> None:
        self.pacer = Pacer()
        self.certificate_expires_at: int | None = None
        self._folder = Folder(base, folder)
        self._max_page_bytes = max_page_bytes

    async def page(
        self, url: str, etag: str = "", last_modified: str = "", jar: Jar | None = None
    ) -> Response | Failure:
        await asyncio.sleep(0)  # nothing here waits, and the loop has other work
        response = self._answer(url, etag, self._max_page_bytes + 1, html_only=True)
        is_too_large = len(response.body) > self._max_page_bytes
        return too_large(self._max_page_bytes) if is_too_large else response

    async def file(self, url: str, limit: int) -> Response | Failure:
        return self._answer(url, "", limit + 1, html_only=False)

    def new_cookies(self) -> list[Cookie]:
        return []

    def accept_cookies(self, cookies: list[Cookie]) -> None:
        """A folder has no use for them."""

    async def close(self) -> None:
        """Nothing stays open."""

    def _answer(self, url: str, etag: str, limit: int, *, html_only: bool) -> Response:
        try:
            status, file, location = self._folder.route(url)
            if file is None:
                return Response(status, CIMultiDict({"Location": location} if location else {}))
            added = self._folder.headers.for_url(url)
            if "Basic-Auth" in added:  # Netlify's password protection
                return Response(401, CIMultiDict())
            return _serve(file, added, etag, limit, html_only=html_only)
        except PermissionError:
            return Response(403, CIMultiDict())
        except (OSError, ValueError):  # a name that the file system cannot hold
            return Response(404, CIMultiDict())


class Folder:
    """Finds the file behind a URL. Letter case counts, as on the host, even if not on this disk."""

    def __init__(self, base: str, root: Path) -> None:
        self._base = base
        self._root = root
        self._names = lru_cache(_REMEMBERED_FOLDERS)(_names_in)
        self._redirects, self.headers = read_rules(root)

    def route(self, url: str) -> Route:
        """By the files and `_redirects` together."""
        found = self.locate(url)
        if outcome := self._redirects.apply(url, has_file=found is not None):
            status, target = outcome
            if status != 200:
                return Route(status, location=target if status < 400 else "")
            if not target.startswith(self._base):  # the host's proxy: the page is not in the folder
                return Route(302, location=target)
            found = self.locate(target)
            if isinstance(found, str):
                found = self.locate(found)
        if isinstance(found, str):
            return Route(301, location=found)
        return Route(200, found) if found else Route(404)

    def file_behind(self, url: str) -> Path | str | None:
        """The file that is served for a URL, else the one that a rule hides."""
        try:
            return self.route(url).file or self.locate(url)
        except (OSError, ValueError):
            return None

    def locate(self, url: str) -> Path | str | None:
        """The file under its name on the disk, or the URL that this one redirects to."""
        address, mark, query = url.partition("?")
        steps = address[len(self._base) :].split("/")
        parts = [unquote(step, errors="surrogateescape") for step in steps if step]
        leaves_folder = any(part == ".." or Path(part).name != part for part in parts)
        if leaves_folder or not address.startswith(self._base):
            return None
        if not address.endswith("/"):
            for name in (parts[-1], f"{parts[-1]}.html"):
                if file := self._file(*parts[:-1], name):
                    return file
        index = next(filter(None, (self._file(*parts, name) for name in _INDEX_FILES)), None)
        return f"{address}/{mark}{query}" if index and not address.endswith("/") else index

    def _file(self, *parts: str) -> Path | None:
        path = self._root.joinpath(*parts)
        if not path.is_file():
            return None
        on_disk: tuple[str, ...] = ()
        for part in parts:
            names = self._names(self._root, on_disk)
            if (name := part if names is None else names.get(part)) is None:
                return None
            on_disk += (name,)
        return path if on_disk == parts else self._root.joinpath(*on_disk)


def _names_in(root: Path, parts: tuple[str, ...]) -> dict[str, str] | None:
    """A folder's names, by the spellings that count. None if it may be entered but not listed."""
    try:
        names = os.listdir(root.joinpath(*parts))  # noqa: PTH208 (names are all that is needed)
    except PermissionError:
        return None
    # macOS may store č as c and a caron. Pages link to the composed form, which git also deploys.
    return {normalize("NFC", name): name for name in names} | {name: name for name in names}


def html_files(base: str, folder: Path) -> Iterator[tuple[str, Path]]:
    """Each HTML file with its plainest URL. Hidden files and error pages are no pages."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            is_page = not name.startswith(".") and Path(name).stem not in ("404", "500", "50x")
            if is_page and name.lower().endswith(_HTML_ENDINGS):
                path = Path(parent, name)
                relative = path.relative_to(folder).as_posix()
                address = relative.removesuffix(name) if name in _INDEX_FILES else relative
                yield base + quote(address, "/!$&'()*+,;=:@", errors="surrogateescape"), path


def is_redirect_stub(path: Path) -> bool:
    """Generators leave these at a page's former addresses, where no link is meant to lead."""
    try:
        is_small = path.is_file() and path.stat().st_size <= _MAX_STUB_BYTES
        return is_small and _REFRESHES_TO.search(path.read_bytes()) is not None
    except OSError:
        return False


def _serve(
    path: Path, added: CIMultiDict[str], etag: str, limit: int, *, html_only: bool
) -> Response:
    status, headers = path.stat(), added.copy()
    # A change to the rules may give a URL other headers, or another file with the same times.
    rules = xxh3_64_hexdigest(ascii((path.parts, *added.items())).encode())
    headers.popall("Content-Encoding", None)
    headers["ETag"] = f'"{status.st_mtime_ns:x}-{status.st_ctime_ns:x}-{status.st_size:x}-{rules}"'
    headers["Content-Length"] = str(status.st_size)
    headers.setdefault("Last-Modified", formatdate(status.st_mtime, usegmt=True))
    if etag == headers["ETag"]:
        return Response(304, headers)
    media_type, charset = parse_content_type(headers.get("Content-Type", ""))
    if not media_type:
        guessed, packing = mimetypes.guess_type(path.name)
        media_type = guessed if guessed and not packing else "application/octet-stream"
    if html_only and media_type not in HTML_TYPES:
        return Response(200, headers, media_type)
    with path.open("rb") as file:
        return Response(200, headers, media_type, charset, file.read(min(limit, status.st_size)))
