"""Reading the small files that settings name."""

import io
import logging
from pathlib import Path

from crawler.errors import UsageError

log = logging.getLogger(__name__)

MAX_FILE_BYTES = 64 * 2**20


def read_bytes(path: Path, flag: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{flag}: cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > MAX_FILE_BYTES:
        raise UsageError(f"{flag}: {path} is over {MAX_FILE_BYTES >> 20} MB. Is it the right file?")
    return data


def read_text(path: Path, flag: str, encoding: str | None = None) -> str:
    """A hand-edited file, with `\\n` for every kind of line end. A guessed encoding is logged."""
    from sitemap_writer.errors import SitemapError
    from sitemap_writer.reading.decoding import Decoder

    data = read_bytes(path, flag)
    decoder = Decoder(io.BytesIO(data), data[:1024], str(path), encoding)
    try:
        text = "".join(decoder.blocks(len(data)))
    except SitemapError as error:
        raise UsageError(f"{flag}: {error}") from None
    if decoder.guessed:
        log.warning(
            "%s: the text is not UTF-8 and was read as %s. If letters come out wrong, save it as"
            " UTF-8.",
            path,
            decoder.guessed,
        )
    return text
