"""Replacing a small file in one step."""

from pathlib import Path

from sitemap_writer.atomic import replacing


def replace_file(path: Path, content: bytes) -> bool:
    """Returns whether anything changed. Keeps a symbolic link, and the file's mode and owner."""
    if path.exists() and path.read_bytes() == content:
        return False
    with replacing(path, public=True) as file:
        file.write(content)
    return True
