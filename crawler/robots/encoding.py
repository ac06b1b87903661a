"""Tell how a robots.txt was saved."""

import codecs

# Longest first, since some marks begin with others. The last two are UTF-8 marks cut short.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8[:2], "utf-8"),
    (codecs.BOM_UTF8[:1], "utf-8"),
)


def detect_encoding(data: bytes) -> tuple[str, int]:
    """Return the codec, and the length of the byte order mark to skip."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding, len(mark)
    # Without a mark, UTF-16 shows by the zero byte beside each ASCII letter.
    even, odd = data[0:4:2], data[1:4:2]
    if odd == b"\0\0" and 0 not in even:
        return "utf-16-le", 0
    if even == b"\0\0" and 0 not in odd:
        return "utf-16-be", 0
    return "utf-8", 0
