"""Replacing a small file in one step."""

import contextlib
import os
import tempfile
from pathlib import Path


def replace_file(path: Path, content: bytes) -> bool:
    """Returns whether anything changed. Keeps a symbolic link, and the file's mode and owner."""
    path = path.resolve()
    before = path.stat() if path.exists() else None
    if before and path.read_bytes() == content:
        return False
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    staged = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        staged.chmod(before.st_mode & 0o777 if before else 0o644)
        if before and hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(staged, before.st_uid, before.st_gid)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)
    return True
