"""The expected values are what the first release stored. `tests/released` holds whole crawls'."""

import hashlib
from enum import StrEnum
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from crawler.store.fingerprints import Labelled, number_hash, setting_hash
from crawler.store.location import default_state_path
from tests.released.states import notes


@pytest.mark.parametrize(
    ("folder", "released"),
    [(PurePosixPath("/srv/čaj"), "fae204f2dd76"), (PureWindowsPath("C:\\čaj"), "da44180fda6f")],
)
def test_the_hash_of_a_folder(folder, released):
    site = Labelled("Site", base="https://shop.test/", copy=None, folder=folder)
    assert setting_hash((site, "https://shop.test/")) == released


def test_a_folder_crawl_hashes_that_text(sitecomb):
    (folder := sitecomb.folder / "čaj").mkdir()
    (folder / "index.html").write_text("<title>Tea</title><p>Loose tea.")
    sitecomb.crawl("./čaj", "--public-url", "https://shop.test")
    site = f"Site(base='https://shop.test/', copy=None, folder=PosixPath('{folder}'))"
    released = hashlib.sha256(f"({site}, 'https://shop.test/')".encode()).hexdigest()[:12]
    assert notes(sitecomb.state)["CrawlNote"]["settings"]["url"] == released


def test_the_hash_of_how_content_is_read():
    assert number_hash(1, "#čaj", None, False) == 5876926443380563200


def test_the_name_of_a_default_state_file():
    assert (
        default_state_path("https://www.shop.test/cs/", Path("/"), "mapa").name
        == "shop.test_cs-166505f8cc.db"
    )


@pytest.mark.parametrize("value", [StrEnum("Kind", "a").a, {"a"}, [object()]])
def test_a_value_whose_text_could_change_is_refused(value):
    with pytest.raises(TypeError):
        setting_hash(value)
