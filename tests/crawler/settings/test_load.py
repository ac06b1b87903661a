import re
from pathlib import Path

import pytest

from crawler.errors import UsageError
from crawler.settings.all import BY_KEY, Settings
from crawler.settings.example import example_config
from crawler.settings.load import load_settings
from tests.support.shared import ROOT


def load(tmp_path, text, flags=None, environment=None, encoding="utf-8"):
    config = tmp_path / "site.toml"
    config.write_bytes(text.encode(encoding))
    return load_settings(flags or {}, config, environment or {})


def test_the_example_config_matches_the_code():
    assert (ROOT / "config.example.toml").read_text(encoding="utf-8") == example_config()


def test_the_example_config_loads_with_every_line_switched_on(tmp_path):
    assert load(tmp_path, example_config()) == Settings()
    text = re.sub(r"(?m)^# ", "", example_config())
    assert set(re.findall(r"(?m)^([\w-]+) =", text)) == set(BY_KEY)
    variables = dict.fromkeys(re.findall(r"\$\{(\w+)\}", text), "abcd-1234")
    assert load(tmp_path, text, environment=variables).network.auth == "preview:abcd-1234"


def test_flags_beat_the_environment_which_beats_the_file(tmp_path):
    text = 'concurrency = 2\nmax_urls = 9\nauth = "file:1"\nexclude = ["/a"]'
    flags = {"concurrency": "7", "exclude": ["/b"]}
    settings = load(tmp_path, text, flags, {"SITECOMB_AUTH": "env:2"})
    assert (settings.pace.concurrency, settings.scope.max_urls) == (7, 9)
    assert (settings.network.auth, settings.scope.exclude) == ("env:2", ("/b",))


def test_paths_are_relative_to_the_file(tmp_path):
    text = 'url = "./site"\nout = "www"\nseeds = ["a.txt", "https://example.com/b.txt"]'
    settings = load(tmp_path, text, {"state": "here.db"})
    assert settings.start.url == (str(tmp_path / "site"),)
    assert settings.start.seeds == (str(tmp_path / "a.txt"), "https://example.com/b.txt")
    assert (settings.output.out, settings.run.state) == (tmp_path / "www", Path("here.db"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    settings = load(tmp_path, 'seed = ["/café"]\r\nmax-time = "2h"\r\n', encoding=encoding)
    assert (settings.start.seed, settings.pace.max_time) == (("/café",), 7200)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("concurency = 3", "unknown key 'concurency'. Did you mean 'concurrency'?"),
        ('format = "xml,text"', "format: 'text' will not do.*Did you mean 'txt'?"),
        ("concurrency = 0", "concurrency: 0 will not do: expected a whole number from 1"),
        ("max-depth = 1.5", "expected a whole number"),
        ("rate = true", "rate: True will not do"),
        ('gzip = "yes"', "expected true or false"),
        ("[crawl]\nrate = 1", r"remove the \[crawl\] line"),
        ("url = “example.com”", "curly quotes"),
        ("rate =\u00a05", "non-breaking"),
        ("```toml\nrate = 5\n```", "Remove the ``` lines"),
        (r'out = "C:\Users\me"', "single quotes"),
        ('auth = "me:${NOPE}"', "NOPE is not set"),
        ("types = []", "name at least one"),
    ],
)
def test_mistakes_are_named(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        load(tmp_path, text)


def test_a_bad_secret_is_not_echoed(tmp_path):
    with pytest.raises(UsageError) as caught:
        load(tmp_path, 'header = "hunter2"')
    assert "hunter2" not in str(caught.value)
