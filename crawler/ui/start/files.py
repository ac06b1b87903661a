"""A site's files: making them, and removing those that the app made. All of it blocks."""

import os
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from crawler.errors import LockedError, SitecombError
from crawler.publish.history import count_published
from crawler.settings.load import written_in
from crawler.sites.configs import SiteConfig
from crawler.sites.status import find_state
from crawler.store.database import is_blank, peek_store
from crawler.store.last_run import running_since
from crawler.store.lock import lock_state
from crawler.store.notes import PublishNote
from crawler.ui.config_file import update_config
from crawler.ui.folder import SitesFolder
from crawler.ui.start.addresses import site_label
from crawler.ui.start.fields import LABELS
from crawler.urls.site import is_same_site

NEW_SITE = {"audit": True}

_HEADER = "# Made by `sitecomb ui`. Paths are relative to this file.\n"
_STATE = "state.db"
_STATE_ENDINGS = ("", "-wal", "-shm", "-journal", ".run", ".dry-run")


def existing_site(folder: SitesFolder, url: str) -> str | None:
    """The live site comes before a copy that stands in for it."""
    configs = {name: folder.config(name) for name in folder.configs()}
    same = [name for name, each in configs.items() if each.site and is_same_site(each.site, url)]
    return min(same, key=lambda name: bool(configs[name].settings.start.public_url), default=None)


def make_site(folder: SitesFolder, changes: Mapping[str, object]) -> str:
    name = _free_name(folder, str(changes["url"]))
    draft = folder.path / f".{name}.draft"  # hidden, so that nobody reads it half made
    try:
        draft.write_text(_HEADER, encoding="utf-8")
        update_config(draft, {"url": changes["url"], **_paths(name), **NEW_SITE, **changes})
        (folder.path / name).mkdir()
        draft.rename(folder.path / f"{name}.toml")
    finally:
        draft.unlink(missing_ok=True)
    return name


def renamed_after_typo(folder: SitesFolder, name: str) -> str:
    """A site whose first address led nowhere takes its name from the corrected one."""
    config = folder.config(name)
    url, state = config.site, find_state(config.settings)
    if not url or _name_for(url) in (name, name.rpartition("-")[0]):
        return name
    if not is_apps_own(folder, config):
        return name
    with suppress(SitecombError):
        if not (state and (running_since(state) or _has_pages(state))):
            choices = {k: v for k, v in written_in(config.path).items() if k in LABELS}
            new = make_site(folder, dict.fromkeys(NEW_SITE) | choices)
            remove_site(folder, name)
            return new
    return name


def is_apps_own(folder: SitesFolder, config: SiteConfig) -> bool:
    """Whether the app made it, nobody has added to it by hand, and no other site uses its files."""
    path, home = config.path, config.path.with_suffix("")
    try:
        text, written = path.read_text(encoding="utf-8"), written_in(path)
    except (SitecombError, UnicodeError, OSError):
        return False
    others = (folder.config(name).settings for name in folder.configs() if name != path.stem)
    return (
        text.startswith(_HEADER)
        and text.count("#") == 1 + str(written).count("#")
        and {key: written[key] for key in written if key not in LABELS} == _paths(path.stem)
        and not (path.is_symlink() or home.is_symlink())
        and not any(home in (each.output.out.parent, _parent(each.run.state)) for each in others)
    )


def remove_site(folder: SitesFolder, name: str) -> None:
    """A config that is not the app's own only gets another ending, and its files stay."""
    config = folder.config(name)
    if (state := find_state(config.settings)) and running_since(state):
        raise LockedError("This site is being crawled. Remove it when that has ended.")
    if not is_apps_own(folder, config):
        config.path.rename(set_aside_as(config.path))
        return
    home = folder.path / name
    with lock_state(home / _STATE):
        config.path.unlink()
        _remove_sitemap(home / "public", home / _STATE)
        for ending in _STATE_ENDINGS:
            (home / f"{_STATE}{ending}").unlink(missing_ok=True)
        shutil.rmtree(home / f".{_STATE}.rollback", ignore_errors=True)
    (home / f"{_STATE}.lock").unlink(missing_ok=True)
    for emptied in (home / "public", home):
        with suppress(OSError):  # it holds something of the user's
            emptied.rmdir()


def set_aside_as(config: Path) -> Path:
    endings = (".removed" if n == 1 else f".removed-{n}" for n in count(1))
    paths = (config.with_name(config.name + ending) for ending in endings)
    return next(path for path in paths if not os.path.lexists(path))


def _has_pages(state: Path) -> bool:
    if is_blank(state):
        return False
    with peek_store(state) as store:
        is_listing = store.value("SELECT EXISTS (SELECT 1 FROM v_pages WHERE verdict = 'listed')")
        return bool(is_listing or count_published(store))


def _remove_sitemap(out: Path, state: Path) -> None:
    if out.is_symlink() or not out.is_dir() or not state.exists():
        return
    with suppress(SitecombError), peek_store(state) as store:
        published = store.load(PublishNote)
        for file in out.iterdir() if published and not published.is_foreign else ():
            if published and file.name in published.owned:
                file.unlink()


def _parent(path: Path | None) -> Path | None:
    return path and path.parent


def _paths(name: str) -> dict[str, str]:
    return {"out": f"{name}/public", "state": f"{name}/{_STATE}"}


def _name_for(url: str) -> str:
    label = site_label(url).removeprefix("www.")
    try:
        os.fsencode(label)
    except UnicodeError:  # the locale has no such letters
        label = url.split("/")[2]
    name = re.sub(r"[^\w.-]+", "-", label)[:60].strip(".-")
    return re.sub(r"\.(?=toml$)", "-", name) or "site"


def _free_name(folder: SitesFolder, url: str) -> str:
    stem, taken = _name_for(url), {path.name.casefold() for path in folder.path.iterdir()}
    names = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    return next(name for name in names if taken.isdisjoint({name, f"{name}.toml"}))
