import os
import random
import signal
import subprocess
import sys
import time

import pytest

from sitemap_writer import SitemapError, write
from tests.support.shared import ROOT
from tests.support.sitemaps import layout, listed, locs, names, pages, snapshot, urls

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and file modes")

PRELUDE = """
import itertools, os, resource, sys
from pathlib import Path
from sitemap_writer import SitemapError, write
from tests.support.sitemaps import layout, pages
folder, shape = Path(sys.argv[1]), layout(formats=("xml", "txt"), max_urls=4)
"""
SHAPE = layout(formats=("xml", "txt"), max_urls=4)


def start(script, folder):
    command = [sys.executable, "-c", PRELUDE + script, folder]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)


def assert_whole_and_recoverable(folder):
    for path in folder.glob("sitemap*"):
        assert locs(path), "each file parses to its end"
    assert listed(folder), "the index names only files that exist"
    write(pages(range(9)), folder, SHAPE)
    assert listed(folder) == urls(range(9))
    assert not [name for name in names(folder) if name.startswith(".")]


def test_kill_before_each_rename(tmp_path):
    script = """
renames = itertools.count()
def die(event, arguments):
    if event == "os.rename" and next(renames) == {}:
        os.kill(os.getpid(), 9)
sys.addaudithook(die)
write(pages(range(9)), folder, shape)
"""
    # Three XML chunks, three text files and the index.
    for step in range(8):
        folder = tmp_path / str(step)
        write(pages([0, 2, 4, 6, 7]), folder, SHAPE)
        with start(script.format(step), folder) as process:
            status = process.wait()
        assert status == (-signal.SIGKILL if step < 7 else 0)
        assert_whole_and_recoverable(folder)
        assert len(names(folder)) == 7


def test_kill_at_random_moments(tmp_path):
    script = """
for count in itertools.cycle([40, 3, 25, 3, 3]):
    write(pages(range(count, 2 * count)), folder, shape)
    print(flush=True)
"""
    chance = random.Random(3)
    for _ in range(6):
        with start(script, tmp_path) as process:
            process.stdout.readline()
            time.sleep(chance.uniform(0, 0.08))
            process.kill()
        assert process.returncode == -signal.SIGKILL
        assert_whole_and_recoverable(tmp_path)


@pytest.mark.parametrize("count", [400, 40_000], ids=["staging", "streaming"])
def test_running_out_of_room_leaves_the_old_files(tmp_path, count):
    write(pages(range(9)), tmp_path, SHAPE)
    before = snapshot(tmp_path)
    script = f"""
resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
try:
    write(pages(range({count})), folder, layout())
except SitemapError as error:
    print(error)
"""
    with start(script, tmp_path) as process:
        assert "File too large. Raise the limit" in process.stdout.read()
    assert snapshot(tmp_path) == before


def test_files_are_readable_whatever_the_umask_and_keep_their_mode(tmp_path):
    folder, umask = tmp_path / "new", os.umask(0o077)
    try:
        write(pages([1]), folder, SHAPE)
        (folder / "sitemap.txt").chmod(0o664)
        write(pages([2]), folder, SHAPE)
    finally:
        os.umask(umask)
    paths = (folder, folder / "sitemap.xml", folder / "sitemap.txt")
    assert [path.stat().st_mode & 0o777 for path in paths] == [0o755, 0o644, 0o664]


def test_a_read_only_folder_is_explained(tmp_path):
    tmp_path.chmod(0o555)
    if os.access(tmp_path, os.W_OK):
        pytest.skip("this user may write anywhere")
    with pytest.raises(SitemapError, match=r"Permission denied\. Let this user write"):
        write(pages([1]), tmp_path, SHAPE)


def test_a_file_or_folder_in_the_way_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SitemapError, match="Check that it is a folder"):
        write(pages([1]), tmp_path / "file", SHAPE)
    (tmp_path / "sitemap.txt").mkdir()
    with pytest.raises(SitemapError, match=r"is a folder\. Move it"):
        write(pages([1]), tmp_path, SHAPE)
    assert names(tmp_path) == ["file", "sitemap.txt"]
