"""Where state files live when the user names none."""

import hashlib
import os
import re
from pathlib import Path


def state_folder() -> Path:
    from platformdirs import user_state_path

    return user_state_path("sitecomb", appauthor=False)


def default_state_path(site_base: str, out: Path, name: str) -> Path:
    """One for each site and output. The site's scheme and `www.` make no difference."""
    site = re.sub(r"^https?://(www\.)?", "", site_base)
    digest = hashlib.sha256(os.fsencode(f"{site}\n{out.resolve()}\n{name}")).hexdigest()[:10]
    label = re.sub(r"[^\w.-]+", "_", site).strip("_")[:80]
    return state_folder() / f"{label}-{digest}.db"


def known_state_paths() -> list[Path]:
    return sorted(state_folder().glob("*.db"))
