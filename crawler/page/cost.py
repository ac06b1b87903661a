"""Telling at a glance that a page is cheap to parse. Being wrong the safe way costs little.

An HTML parser has three costs that grow faster than the page, and each is capped here.
"""

import re

# Time grows with the square of one tag's attributes: under 2 s at this size.
_MAX_BYTES = 128 * 1024
# And with the square of the depth of nesting: under half a second for so many tags.
_MAX_TAGS = 10_000
# A formatting tag that is left open is copied, attributes and all, into every later paragraph.
# A copy takes up to 50 bytes of memory for each byte of the tag.
_MAX_COPIED_BYTES = 3_000_000
# Formatting tags with attributes, known by two letters since that is twice as quick: <b, <code,
# <em, <font, <i (not <img), <nobr, <s, <small, <strong, <tt, <u and so on. Only one <a can be
# open at a time, so a short one does not count.
_FORMATTING = re.compile(
    rb"<[abcefinstuABCEFINSTU][\s/imotIMOT](?<!im)(?:(?<![aA].)|(?=[^>]{200}))"
    rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|))*+"""
)


def is_cheap_to_parse(body: bytes) -> bool:
    if len(body) > _MAX_BYTES or b"\0" in body:  # such as UTF-16, in which no tag can be seen
        return False
    tags = body.count(b"<")
    if tags * len(body) <= _MAX_COPIED_BYTES:
        return True
    formatting = sum(map(len, set(_FORMATTING.findall(body))))
    return tags <= _MAX_TAGS and tags * formatting <= _MAX_COPIED_BYTES
