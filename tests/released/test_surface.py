"""A program written against a release keeps working: names may be added, and none may go."""

import json

import pytest

from tests.released.surface import ORDERED, PARTS


@pytest.fixture
def promised(release):
    return json.loads((release / "surface.json").read_text())


def broken(promised, offered):
    found = {}
    for topic, names in promised.items():
        now = offered.get(topic, [])
        if topic.startswith(ORDERED):
            lost = [name for place, name in enumerate(names) if now[place : place + 1] != [name]]
        else:
            lost = [name for name in names if name not in now]
        if lost:
            found[topic] = lost
    return found


@pytest.mark.parametrize("part", PARTS)
def test_nothing_that_was_released_is_gone_or_moved(serve, sitecomb, promised, part):
    assert broken(promised[part.__name__], dict(part(sitecomb, serve()))) == {}


def test_config_keys_switches_and_check_ids_are_still_known(sitecomb, promised):
    """The first unknown name is the one that is reported, so it must be the one put last."""
    keys, ids = promised["documented"]["config keys"], promised["documented"]["check ids"]
    (sitecomb.folder / "all.toml").write_text("".join(f"{key} = 1\n" for key in [*keys, "zzz"]))
    assert "'zzz'" in sitecomb("crawl", "--config", "all.toml", code=2).err
    switches = [f"--{no}{key}" for key in promised["documented"]["switches"] for no in ("", "no-")]
    assert "no flag --zzz" in sitecomb("crawl", *switches, "--zzz", code=2).err
    (sitecomb.folder / "site").mkdir()
    flags = "--public-url", "http://shop.test", "--audit", "--skip-check", ",".join([*ids, "zzz"])
    assert "'zzz'" in sitecomb.crawl("./site", *flags, code=2).err


@pytest.mark.parametrize(
    ("topic", "now", "lost"),
    [
        ("commands", "cba", ""),
        ("commands", "ac", "b"),
        ("CSV columns of pages", "abc", ""),
        ("CSV columns of pages", "acb", "b"),
        ("SQL view v_pages", "ba", "ab"),
    ],
)
def test_what_counts_as_a_break(topic, now, lost):
    assert broken({topic: ["a", "b"]}, {topic: [*now]}).get(topic, []) == [*lost]
