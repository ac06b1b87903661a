"""A change to a config leaves the rest as its owner wrote it."""

import stat

import pytest

from crawler.errors import UsageError
from crawler.settings.load import written_in
from crawler.ui.config_file import list_in, update_config

BY_HAND = """\
# Obchod
url = 'https://shop.example'   # the live one
max_urls = 500 # for now
gzip = true # small files
exclude = [
  "/tag/",  # thin
  # since May
  "/old/",
]
on-publish = 'rsync -a "$SITECOMB_OUT"/ web:'

[extract]
price = ".price"
"""


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "shop.toml"
    path.write_text(BY_HAND, encoding="utf-8")
    path.chmod(0o644)
    return path


def test_only_the_named_values_change(config):
    update_config(config, {"max-urls": 9, "exclude": ["/tag/", '/č"\\'], "rate": 2, "gzip": None})
    text = config.read_text(encoding="utf-8")
    assert "max_urls = 9 # for now\n# small files\n" in text
    changed = ("max_urls", "gzip", '  "/old/')
    assert {line for line in BY_HAND.splitlines() if not line.startswith(changed)} <= set(
        text.splitlines()
    )
    assert written_in(config)["rate"] == 2
    assert list_in(config, "exclude") == ["/tag/", '/č"\\']
    assert list_in(config, "extract") == ["price=.price"]
    assert stat.S_IMODE(config.stat().st_mode) == 0o644


@pytest.mark.parametrize(
    "changes",
    [
        {"extract": ["a=b"]},
        {"extract": None},
        {"exclude": ["/old/", "/tag/"]},
        {"exclude": []},
        {"url": ["https://a.example", "https://a.example/b"]},
        {"seed": [f"/{n}" for n in range(9)], "rate": None},
    ],
    ids=str,
)
def test_the_file_reads_back_as_asked(config, changes):
    expected = {k: v for k, v in (written_in(config) | changes).items() if v is not None}
    update_config(config, changes)
    assert written_in(config) == expected


def test_windows_line_ends_stay(config):
    config.write_bytes(b'\xef\xbb\xbfurl = "a.example"\r\nrate = 1')
    update_config(config, {"gzip": True})
    assert config.read_bytes() == b'url = "a.example"\r\nrate = 1\r\ngzip = true\r\n'


@pytest.mark.parametrize(("auth", "mode"), [("me:word", 0o600), ("me:${WORD}", 0o644)])
def test_a_secret_makes_the_file_private(config, auth, mode):
    update_config(config, {"auth": auth})
    assert stat.S_IMODE(config.stat().st_mode) == mode


def test_a_broken_config_is_left_alone(config):
    config.write_text("url = ")
    with pytest.raises(UsageError, match="not valid TOML"):
        update_config(config, {"rate": 1})
    assert config.read_text() == "url = "
