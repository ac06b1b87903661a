"""hreflang sets: their codes, and whether each version links back."""

import json
import tempfile
from collections.abc import Iterator

from sitemap_writer.checking.digests import DigestSet
from sitemap_writer.checking.findings import Located
from sitemap_writer.checking.values import identity, inspect_url, origin_of
from sitemap_writer.hreflang import hreflang_problem
from sitemap_writer.reading.rows import quote
from sitemap_writer.reading.xml.document import Node

_IN_MEMORY = 2**22


class HreflangLinks:
    """The link back may be in any later file, so unanswered links wait, on disk once many."""

    def __init__(self) -> None:
        self._links = DigestSet()
        self._waiting = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 (see close)

    def close(self) -> None:
        self._waiting.close()

    def add(self, entry: Node, page_url: str, file: str) -> Iterator[Located]:
        """Notes one page's alternates, and yields the faults that show at once."""
        page = identity(page_url)
        by_code: dict[str, str] = {}
        lines: dict[str, int] = {}
        for link in entry.children:
            if link.tag != "xhtml:link" or _is_other_version(link):
                continue
            url, problems = _inspect(link)
            yield from problems
            if url:
                code = link.attributes["hreflang"].lower()
                lines.setdefault(url, link.line)
                if by_code.setdefault(code, url) != url:
                    yield link.line, "hreflang-conflict", f"{quote(code)} names two URLs."
        if lines and lines.pop(page, None) is None:
            message = f"{quote(page)} should be among its own alternates."
            yield entry.line, "hreflang-no-self", message
        unanswered = [
            (url, line)
            for url, line in lines.items()
            if self._links.add(f"{page} {url}") and f"{url} {page}" not in self._links
        ]
        if unanswered:
            self._waiting.write(json.dumps([file, page, unanswered]).encode() + b"\n")

    def one_way(self, pages: DigestSet) -> Iterator[tuple[str, int, str, str]]:
        """After the last file: the file, line, code and message of each link with no return."""
        self._waiting.seek(0)
        for file, page, unanswered in map(json.loads, self._waiting):
            for url, line in unanswered:
                if f"{url} {page}" in self._links:
                    continue
                if url in pages:
                    message = f"{quote(url)} does not link back to {quote(page)}."
                    yield file, line, "hreflang-no-return", f"{message} Engines ignore the pair."
                elif origin_of(url) == origin_of(page):  # other sites have their own sitemaps
                    message = f"{quote(url)} is not listed, so it has no link back here."
                    yield file, line, "hreflang-unlisted", message


def _is_other_version(link: Node) -> bool:
    """Mobile, AMP and app versions use the same element, and are no translations."""
    given = link.attributes
    is_app = given.get("href", "").startswith(("android-app:", "ios-app:"))
    return "media" in given or (
        "hreflang" not in given and (is_app or given.get("rel") == "amphtml")
    )


def _inspect(link: Node) -> tuple[str | None, list[Located]]:
    code, href = link.attributes.get("hreflang", ""), link.attributes.get("href", "").strip()
    is_alternate = link.attributes.get("rel", "").lower() == "alternate"
    needed = {'rel="alternate"': is_alternate, "hreflang": code, "href": href}
    if missing := [name for name, is_given in needed.items() if not is_given]:
        return None, [(link.line, "bad-hreflang", f"<xhtml:link> lacks {' and '.join(missing)}.")]
    url, problems = inspect_url(href)
    if problem := hreflang_problem(code):
        problems.append(("bad-hreflang", f"hreflang {quote(code)}: {problem}."))
    return url and identity(url), [(link.line, *problem) for problem in problems]
