import os
from pathlib import Path
from unicodedata import normalize
from urllib.parse import quote

import pytest

from crawler.net.folder import Folder

BASE = "https://shop.test/"
DECOMPOSED = normalize("NFD", "čaj.html")
FILES = (
    "about.html",
    "blog/index.html",
    "blog/post.html",
    "Loud/INDEX.HTML",
    DECOMPOSED,
    "káva.html",
)


@pytest.fixture
def blind_disk(tmp_path, monkeypatch):
    """Finds a name in any case and Unicode form, as macOS does, and lists it as it was stored."""
    for name in FILES:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    def fold(path):
        return normalize("NFD", str(path)).lower()

    stored, is_file = {fold(path): path for path in tmp_path.rglob("*")}, os.path.isfile
    monkeypatch.setattr(Path, "is_file", lambda path: is_file(stored.get(fold(path), path)))
    return tmp_path


@pytest.mark.parametrize(
    ("path", "file"),
    [
        ("about", "about.html"),
        ("blog/", "blog/index.html"),
        ("blog//post", "blog/post.html"),
        ("čaj", DECOMPOSED),
        (DECOMPOSED, DECOMPOSED),
        ("káva", "káva.html"),
        *[(path, None) for path in ("About", "about.HTML", "Blog", "Blog/", "Blog/post", "Loud/")],
        ("Čaj", None),
        (normalize("NFD", "káva"), None),
    ],
)
def test_a_name_counts_as_the_host_will_read_it(blind_disk, path, file):
    assert Folder(BASE, blind_disk).locate(BASE + quote(path)) == (file and blind_disk / file)
