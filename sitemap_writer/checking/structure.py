"""Rules for a file's encoding and namespaces, and for the plain elements of an entry."""

import re
from collections.abc import Iterator
from datetime import datetime

from sitemap_writer.checking.findings import Located
from sitemap_writer.checking.values import date_problem
from sitemap_writer.formats.markup import SITEMAP_NAMESPACE
from sitemap_writer.formats.urlset import CHANGE_FREQUENCIES
from sitemap_writer.reading.decoding import declared_encoding
from sitemap_writer.reading.rows import quote
from sitemap_writer.reading.source import Source
from sitemap_writer.reading.xml.document import Document, Node

_ROOT_NAMESPACES = {
    "urlset": SITEMAP_NAMESPACE,
    "sitemapindex": SITEMAP_NAMESPACE,
    "feed": "http://www.w3.org/2005/Atom",
}
_NAMESPACES = {
    "image": "http://www.google.com/schemas/sitemap-image/1.1",
    "video": "http://www.google.com/schemas/sitemap-video/1.1",
    "news": "http://www.google.com/schemas/sitemap-news/0.9",
    "xhtml": "http://www.w3.org/1999/xhtml",
    "media": "http://search.yahoo.com/mrss/",
}
_CHILDREN = {"url": ("loc", "lastmod", "changefreq", "priority"), "sitemap": ("loc", "lastmod")}
_DATES = ("lastmod", "pubDate", "updated", "published")
_PRIORITY = re.compile(r"0(\.\d*)?|\.\d+|1(\.0*)?")


def encoding_problems(source: Source) -> Iterator[Located]:
    """Call this once the file has been read."""
    stated = declared_encoding(source.head) or source.decoder.encoding
    if stated.lower() not in ("utf-8", "utf8"):
        yield 1, "wrong-encoding", f"The encoding is {stated}. Save and declare the file as UTF-8."
    elif source.decoder.guessed:
        message = "These bytes are not UTF-8. Save the file as UTF-8."
        yield source.decoder.guessed_at, "wrong-encoding", message


def root_problems(document: Document) -> Iterator[Located]:
    root = document.root
    if document.space_before_declaration:
        message = "Blank space before <?xml …?> stops strict parsers. Remove it."
        yield 1, "leading-whitespace", message
    expected = _ROOT_NAMESPACES.get(root.tag, document.namespace)
    if document.namespace != expected:
        found = f"the namespace {quote(document.namespace)}" if document.namespace else "none"
        yield (
            root.line,
            "wrong-namespace",
            f'<{root.tag}> needs xmlns="{expected}"; it has {found}.',
        )


def namespace_problems(document: Document) -> Iterator[Located]:
    """Call this once the file has been read."""
    for (prefix, uri), line in document.foreign.items():
        expected = _NAMESPACES.get(prefix)
        if uri is None:
            fix = f' Add xmlns:{prefix}="{expected}" to the root element.' if expected else ""
            yield line, "malformed-xml", f"The prefix {quote(prefix)} is not declared.{fix}"
        elif expected and uri != expected:
            yield line, "wrong-namespace", f'The namespace {quote(uri)} should be "{expected}".'
        elif not uri:
            yield line, "wrong-namespace", "This element is not in the root element's namespace."


def element_problems(entry: Node, now: datetime) -> Iterator[Located]:
    allowed = _CHILDREN.get(entry.tag)  # feeds may hold anything
    seen = set()
    for node in entry.children:
        tag = node.tag
        if ":" in tag:
            continue
        if allowed and (tag not in allowed or tag in seen or node.children):
            fault = "is repeated" if tag in seen else "is not allowed"
            fault = "must hold only text" if node.children and tag in allowed else fault
            yield node.line, "unexpected-element", f"{quote(tag)} {fault} in <{entry.tag}>."
        elif tag in _DATES:
            if problem := date_problem(tag, node.text, now):
                yield node.line, *problem
        elif tag == "priority" and not _PRIORITY.fullmatch(node.text):
            yield node.line, "bad-priority", f"{quote(node.text)} should be from 0.0 to 1.0."
        elif tag == "changefreq" and node.text not in CHANGE_FREQUENCIES:
            message = f"{quote(node.text)} should be one of {', '.join(CHANGE_FREQUENCIES)}."
            yield node.line, "bad-changefreq", message
        seen.add(tag)
    if entry.tag == "entry" and "updated" not in seen:
        yield entry.line, "bad-date", "An Atom entry needs <updated>."
