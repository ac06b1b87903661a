"""The folder of sites: NAME.toml is a site's config, as for `sitecomb run`."""

import os
from collections.abc import Mapping
from pathlib import Path

from crawler.errors import UsageError
from crawler.sites.configs import SiteConfig, find_configs, read_config
from crawler.sites.status import find_state


def default_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("sitecomb", appauthor=False) / "sites"


class NoSuchSiteError(UsageError):
    pass


class SitesFolder:
    """Reads the configs anew each time, as the user may edit them. A name never becomes a path."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def configs(self) -> dict[str, Path]:
        return {each.stem: each for each in find_configs([self.path]) if each != self.path}

    def config(self, name: str, overrides: Mapping[str, object] | None = None) -> SiteConfig:
        if path := self.configs().get(name):
            return read_config(path, overrides or {}, os.environ)
        raise NoSuchSiteError(f"{self.path} has no site named {name!r}. Choose one from the list.")

    def state(self, name: str) -> Path | None:
        """None until the site's first crawl."""
        return find_state(self.config(name).settings)
