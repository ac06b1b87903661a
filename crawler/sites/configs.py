"""Finding and reading the configs of several sites, and what they must not share."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from crawler.errors import UsageError
from crawler.settings.all import Settings
from crawler.settings.load import load_settings, usable_settings
from crawler.store.location import expected_state_path, named_site


@dataclass(frozen=True)
class SiteConfig:
    path: Path
    settings: Settings  # with a problem, those of them that could be read
    problem: str | None = None

    @property
    def site(self) -> str | None:
        return named_site(self.settings)

    @property
    def out(self) -> str:
        return os.path.realpath(self.settings.output.out)


def find_configs(given: Iterable[Path]) -> list[Path]:
    """A folder stands for the .toml files in it. Each file counts once, however it is named."""
    found: dict[str, Path] = {}
    for path in given:
        for each in _configs_in(path) or [path]:
            found.setdefault(os.path.realpath(each), each)
    return list(found.values())


def _configs_in(folder: Path) -> list[Path]:
    with suppress(OSError):  # a file, or a mistake that reading it as one will name
        # Hidden files are editors' locks and the ._ files of macOS.
        shown = (path for path in folder.iterdir() if not path.name.startswith("."))
        return sorted(path for path in shown if path.suffix.lower() == ".toml")
    return []


def read_config(
    path: Path, flags: Mapping[str, object], environment: Mapping[str, str]
) -> SiteConfig:
    try:
        settings = load_settings(flags, path, environment)
    except UsageError as error:
        problem = str(error).removeprefix("--config: ")
        if os.path.isdir(path):  # noqa: PTH112 (this one raises nothing)
            problem = f"Found no .toml file in the folder {path}. `sitecomb init` writes one."
        return SiteConfig(path, usable_settings(flags, path, environment), problem)
    if not settings.start.url and not settings.start.seeds:
        advice = 'Add a line such as url = "https://example.com".'
        return SiteConfig(path, settings, f"{path} names no site. {advice}")
    return SiteConfig(path, settings)


def clashes(configs: Sequence[SiteConfig]) -> dict[Path, str]:
    """Why each config that would overwrite another's work must not run. None of them wins."""
    problems = dict(_sharing(configs, "state", "state file", expected_state_path))
    return problems | dict(_sharing(configs, "out", "sitemap", _sitemap_of))


def lesser_clashes(configs: Sequence[SiteConfig]) -> dict[Path, str]:
    """Those that cost a by-product, which is no reason to leave a sitemap stale."""
    return dict(
        _sharing(configs, "metrics-file", "metrics file", lambda each: each.run.metrics_file)
    ) | dict(_sharing(configs, "report", "report", lambda each: each.audit.report))


def _sitemap_of(settings: Settings) -> Path:
    return settings.output.out / f"{settings.output.name}.*"


def _sharing(
    configs: Sequence[SiteConfig], key: str, what: str, path_of: Callable[[Settings], Path | None]
) -> Iterator[tuple[Path, str]]:
    users: defaultdict[str, list[Path]] = defaultdict(list)
    for config in configs:
        if not config.problem and (path := path_of(config.settings)):
            users[os.path.normcase(os.path.realpath(path))].append(config.path)
    for shared, paths in users.items():
        if len(paths) > 1:
            names = " and ".join(map(str, paths))
            problem = f"{names} share the {what} {shared}. Give each its own `{key}`."
            yield from ((each, problem) for each in paths)
