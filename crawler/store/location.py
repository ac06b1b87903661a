"""Where state files live when the user names none."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from crawler.errors import UsageError
from crawler.settings.address import first_address, folder_address
from crawler.settings.all import Settings


def state_folder() -> Path:
    from platformdirs import user_state_path

    return user_state_path("sitecomb", appauthor=False)


def default_state_path(site_base: str, out: Path, name: str) -> Path:
    """One for each site and output. The site's scheme and `www.` make no difference."""
    site = re.sub(r"^https?://(www\.)?", "", site_base)
    folder = os.path.realpath(out)
    digest = hashlib.sha256(os.fsencode(f"{site}\n{folder}\n{name}")).hexdigest()[:10]
    label = re.sub(r"[^\w.-]+", "_", site).strip("_")[:80]
    return state_folder() / f"{label}-{digest}.db"


def named_site(settings: Settings) -> str | None:
    """The site's base, if the settings tell it with no list read and nothing requested."""
    start = settings.start
    addresses = [given for given in start.url if not start.list or "://" in given]
    with suppress(UsageError, OSError, UnicodeError):
        if addresses:
            return first_address(addresses[0], start.public_url)[0].base
    with suppress(UsageError):
        if start.public_url:
            return folder_address(start.public_url, "--public-url")
    return None


def expected_state_path(settings: Settings) -> Path | None:
    if settings.run.state:
        return settings.run.state
    site, output = named_site(settings), settings.output
    return default_state_path(site, output.out, output.name) if site else None


def known_state_paths() -> list[Path]:
    return sorted(state_folder().glob("*.db"))
