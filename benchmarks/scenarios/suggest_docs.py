"""How often `redirects suggest` is right, on three real sites that are relaunched."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote

from benchmarks.harness.options import Options
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import print_table, print_targets, progress
from benchmarks.scenarios.suggest import HEADINGS, SITE, Score, crawl, suggest
from benchmarks.sites import documentation
from benchmarks.sites.relaunch import relaunch

ADDED = 0.05
# Whether the new paths, and the new titles, recall the old ones.
HINTS = {"names kept": (True, True), "random paths": (False, True), "text alone": (False, False)}


def run(options: Options) -> None:
    options.require("sitecomb")
    documentation.require(list(documentation.SMALL))
    scores = {}
    for package, root in documentation.SMALL.items():
        progress(package)
        with scratch_folder() as folder:
            scores |= {f"{package}, {how}": score for how, score in _scores(root, folder).items()}
    print_table(HEADINGS, [score.row(name) for name, score in scores.items()])
    print_targets([target for name, score in scores.items() for target in score.targets(name)])


def _scores(root: Path, folder: Path) -> dict[str, Score]:
    crawl(root, folder, "whole")
    files = {path: _file_of(root, path) for path in _listed(folder / "whole.sqlite")}
    files = {path: file for path, file in files.items() if path != "/" and file.suffix == ".html"}
    # Pages that only the new site has, which could be taken for a removed one's successor.
    leaves = [path for path in files if path.endswith(".html") and "index" not in path]
    added = random.Random(1).sample(leaves, round(len(leaves) * ADDED))
    crawl(root, folder, "old", *(f"--exclude={path}$" for path in added))
    old = files.keys() & _listed(folder / "old.sqlite")
    scores = {}
    for number, (how, (hints, titles)) in enumerate(HINTS.items()):
        name = f"new{number}"
        moves = relaunch(files, folder / name, hints=hints, titles=titles, seed=number)
        crawl(folder / name, folder, name)
        scores[how] = suggest(folder, name, {path: moves[path] for path in old})[1]
    return scores


def _listed(state: Path) -> list[str]:
    with closing(sqlite3.connect(state)) as sql:
        rows = sql.execute("SELECT url FROM v_pages WHERE verdict = 'listed' ORDER BY url")
        return [url.removeprefix(SITE) for (url,) in rows]


def _file_of(root: Path, path: str) -> Path:
    file = root / unquote(path[1:])
    return file / "index.html" if file.is_dir() else file
