"""Streams an XML file as one small tree for each entry, with line numbers."""

from collections.abc import Iterable, Iterator
from xml.parsers import expat

from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.rows import Kind, quote
from sitemap_writer.reading.source import TooLargeError

MAX_DEPTH = 64
MAX_ENTRY_SIZE = 4 * 2**20

KINDS: dict[str, Kind] = {"urlset": "urlset", "sitemapindex": "index", "rss": "rss", "feed": "atom"}
ENTRY_TAGS = {"urlset": "url", "index": "sitemap", "rss": "item", "atom": "entry"}
# A part of each namespace that its old and misspelt forms share, and our prefix for it.
_PREFIXES = {
    "sitemap-image": "image",
    "sitemap-video": "video",
    "sitemap-news": "news",
    "1999/xhtml": "xhtml",
    "yahoo.com/mrss": "media",
    "purl.org/dc/elements": "dc",
}
_AMPERSAND = " Write & as &amp;, and < as &lt;."
_HINTS = {
    expat.errors.XML_ERROR_INVALID_TOKEN: _AMPERSAND,
    expat.errors.XML_ERROR_UNDEFINED_ENTITY: _AMPERSAND,
    expat.errors.XML_ERROR_NO_ELEMENTS: " The file seems to be cut short.",
    expat.errors.XML_ERROR_UNCLOSED_TOKEN: " The file seems to be cut short.",
}


class XmlError(SitemapError):
    """XML that cannot be read any further."""

    def __init__(self, name: str, line: int, problem: str) -> None:
        super().__init__(f"{name}, line {line}: {problem}")
        self.line = line
        self.problem = problem


class Node:
    """An element. Its tag is bare in the root's namespace, and `image:loc` or so in a known one."""

    __slots__ = ("attributes", "children", "line", "tag", "text")

    def __init__(self, tag: str, attributes: dict[str, str], line: int) -> None:
        self.tag = tag
        self.attributes = attributes
        self.line = line
        self.text = ""
        self.children: list[Node] = []

    def find(self, tag: str) -> "Node | None":
        for child in self.children:
            if child.tag == tag:
                return child
        return None

    def text_of(self, tag: str) -> str:
        child = self.find(tag)
        return child.text if child else ""

    def descendants(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.descendants()


class Document:
    """Iterating yields the root's children (an RSS channel's, in a feed), then forgets them.

    Namespaces are resolved here, as expat would stop at a prefix that was never declared.
    """

    def __init__(self, blocks: Iterable[str], name: str) -> None:
        self.root = Node("", {}, 1)
        self.namespace = ""
        self.space_before_declaration = False
        # Each (prefix, namespace) in use outside the root's namespace, with its first line.
        self.foreign: dict[tuple[str, str | None], int] = {}
        self._name = name
        self._open: list[Node] = []
        self._done: list[Node] = []
        self._text: list[str] = []
        self._entry_depth = 1
        self._lines_dropped = 0
        # The element that opened each scope, its prefixes, and the tags resolved in it.
        self._scopes: list[tuple[Node | None, dict[str, str], dict[str, str]]] = [(None, {}, {})]
        self._scope_owner, _, self._tags = self._scopes[-1]
        self._parser = expat.ParserCreate("utf-8")
        self._parser.buffer_text = True
        self._parser.StartDoctypeDeclHandler = self._doctype
        self._parser.StartElementHandler = self._start_root
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._text.append
        self._batches = self._parse(blocks)
        self._first: list[Node] = []
        while not self.root.tag:
            self._first = next(self._batches)

    def __iter__(self) -> Iterator[Node]:
        yield from self._first
        for batch in self._batches:
            yield from batch

    def _parse(self, blocks: Iterable[str]) -> Iterator[list[Node]]:
        entry_size = 0
        try:
            for block in self._trim(blocks):
                self._parser.Parse(block)
                if len(self._open) <= self._entry_depth and block.isspace():
                    self._text.clear()
                else:
                    entry_size = 0 if self._done else entry_size + len(block)
                if entry_size > MAX_ENTRY_SIZE:
                    raise TooLargeError(
                        f"{self._name}, line {self._line()}: one entry takes over "
                        f"{MAX_ENTRY_SIZE >> 20} MB. Shorten it, or check for an unclosed tag."
                    )
                batch, self._done = self._done, []
                yield batch
            self._parser.Parse("", True)
        except expat.ExpatError as error:
            yield self._done
            cause = expat.ErrorString(error.code)
            problem = f"Malformed XML at column {error.offset + 1}: {cause}.{_HINTS.get(cause, '')}"
            raise XmlError(self._name, error.lineno + self._lines_dropped, problem) from None
        yield self._done

    def _trim(self, blocks: Iterable[str]) -> Iterator[str]:
        """Drops the blank lines that site templates leave before the declaration."""
        blocks, dropped = iter(blocks), False
        for block in blocks:
            text = block.lstrip()
            dropped = dropped or len(text) < len(block)
            self._lines_dropped += block.count("\n", 0, len(block) - len(text))
            if text:
                self.space_before_declaration = dropped and text.startswith("<?xml ")
                yield text
                break
        yield from blocks

    def _line(self) -> int:
        return self._parser.CurrentLineNumber + self._lines_dropped

    def _doctype(self, _: str, system: str | None, public: str | None, subset: int) -> None:
        if system or public or subset:
            problem = "DTDs and entities are not read. Remove the <!DOCTYPE>."
            raise XmlError(self._name, self._line(), problem)

    def _start_root(self, raw: str, attributes: dict[str, str]) -> None:
        prefix, _, tag = raw.rpartition(":")
        self.namespace = attributes.get(f"xmlns:{prefix}" if prefix else "xmlns", "")
        self.root = Node(tag or raw, attributes, self._line())
        self._entry_depth = 2 if tag == "rss" else 1
        self._declare(self.root)
        self._open.append(self.root)
        self._parser.StartElementHandler = self._start

    def _start(self, raw: str, attributes: dict[str, str]) -> None:
        node = Node(raw, attributes, self._parser.CurrentLineNumber + self._lines_dropped)
        if attributes:
            self._declare(node)
        node.tag = self._tags.get(raw) or self._resolve(raw)
        self._open.append(node)
        self._text.clear()
        if len(self._open) > MAX_DEPTH:
            problem = f"Elements are nested over {MAX_DEPTH} deep. Check for unclosed tags."
            raise XmlError(self._name, node.line, problem)

    def _end(self, _: str) -> None:
        parents = self._open
        node = parents.pop()
        if self._text:
            node.text = "".join(self._text).strip()
            self._text.clear()
        if len(parents) > self._entry_depth:
            parents[-1].children.append(node)
        elif len(parents) == self._entry_depth:
            self._done.append(node)
        if node is self._scope_owner:
            self._scopes.pop()
            self._scope_owner, _prefixes, self._tags = self._scopes[-1]

    def _declare(self, node: Node) -> None:
        declared = {key[6:]: uri for key, uri in node.attributes.items() if key[:5] == "xmlns"}
        if declared:
            self._scope_owner, self._tags = node, {}
            self._scopes.append((node, self._scopes[-1][1] | declared, self._tags))

    def _resolve(self, raw: str) -> str:
        prefix, _, tag = raw.rpartition(":")
        uri = self._scopes[-1][1].get(prefix, None if prefix else "")
        if uri != self.namespace:
            known = next((ours for part, ours in _PREFIXES.items() if part in (uri or "")), prefix)
            if len(self.foreign) < 100:
                self.foreign.setdefault((known, uri), self._line())
            if known or uri:
                tag = f"{known or 'other'}:{tag}"
        self._tags[raw] = tag
        return tag


def wrong_root(root: Node) -> str:
    return (
        f"The root element is {quote(root.tag)}, so this is no sitemap or feed. "
        "It should be urlset, sitemapindex, rss or feed."
    )


def address_of(entry: Node) -> tuple[str, int]:
    """The URL that an entry lists, as written, and its line. Empty if it has none."""
    if entry.tag == "entry":
        for link in entry.children:
            if link.tag == "link" and link.attributes.get("rel", "alternate") == "alternate":
                return link.attributes.get("href", "").strip(), link.line
        return "", entry.line
    node = entry.find("link" if entry.tag == "item" else "loc")
    if node is None and entry.tag == "item":
        guid = entry.find("guid")
        is_link = guid and guid.attributes.get("isPermaLink", "true") == "true"
        node = guid if guid and is_link and guid.text.startswith("http") else None
    return (node.text, node.line) if node else ("", entry.line)
