"""Reading the small files that settings name."""

from pathlib import Path

from crawler.errors import UsageError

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


def read_text(path: Path, flag: str) -> str:
    from sitemap_writer.errors import SitemapError
    from sitemap_writer.reading import decode_text

    try:
        text = decode_text(read_bytes(path, flag), str(path))
    except SitemapError as error:
        raise UsageError(f"{flag}: {error}") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
