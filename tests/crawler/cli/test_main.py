import json
import os
import pty

import pytest

from crawler.cli.commands.robots import ACTIONS
from crawler.cli.main import COMMANDS, main
from tests.support.site import page, star


@pytest.mark.parametrize("command", [*COMMANDS, *(f"robots {each}" for each in ACTIONS)])
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    assert f"usage: sitecomb {command}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("crwal", "Did you mean 'crawl'?"),
        ("example.com", "Try: sitecomb crawl example.com"),
        ("crawl", "Name the site"),
        ("crawl localhost --max-url 5", "Did you mean '--max-urls'?"),
        ("crawl localhost --rate fast", "--rate: 'fast' will not do"),
        ("crawl ftp://localhost", "not a web address"),
        ("crawl ./nowhere", "no folder ./nowhere"),
        ("crawl .", "--public-url"),
        ("crawl localhost --seeds nope.txt", "no file nope.txt"),
        ("crawl localhost --exclude re:(", "not a valid regular expression"),
        ("crawl localhost --content-selector >>", "not a CSS selector"),
        ("crawl localhost --sitemap-url https://example.com/map.xml", "--name map"),
        ("crawl localhost --config nope.toml", "cannot read nope.toml"),
        ("why /a", "No crawl was found"),
        ("diff --state nope.db", "no state file at nope.db"),
    ],
)
def test_bad_usage_exits_2_and_says_why(line, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    assert main(line.split()) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("flags", ["--log-file .", "--rate fast", "--config nope.toml"])
def test_json_is_printed_however_early_a_crawl_fails(flags, capsys):
    assert main(["crawl", "./nowhere", "--json", *flags.split()]) == 2
    printed = capsys.readouterr()
    summary = json.loads(printed.out)
    assert (summary["outcome"], summary["exit_code"]) == ("failed", 2)
    assert printed.err == f"error: {summary['reasons'][0]}\n"
    assert flags.split()[0] in printed.err


def test_the_starter_config_has_nothing_written_beside_it(serve, sitecomb):
    """It may well lie in /etc."""
    site, config = serve(star(1)), sitecomb.folder / "etc" / "sitecomb.toml"
    config.parent.mkdir()
    sitecomb("init", site.url, "--config", config, "--out", "out")
    sitecomb("crawl", "--config", config, "--state", "state.db")
    assert sitecomb.listed() == set(site.routes)
    assert list(config.parent.iterdir()) == [config]


def test_the_announced_address_stays_when_the_sitemap_splits(serve, sitecomb):
    site = serve(star(4))
    flags = ("--format", "xml,txt", "--gzip", "--max-per-file", "2", "--name", "map")
    result = sitecomb.crawl(site, *flags, "--sitemap-url", "https://cdn.example/maps")
    assert "Sitemap: https://cdn.example/maps/map.xml" in result.out
    sitecomb.sitemap = sitecomb.out / "map.xml"
    assert sitecomb.listed() == set(site.routes)
    assert len(list(sitecomb.out.glob("*.txt.gz"))) == 3


def test_crawled_text_cannot_steer_the_terminal(serve, sitecomb):
    tag = '<meta name="robots" content="noindex,\x1b[2J\x07\nerror: fake">'
    site = serve({"/": page(), "/a": page(head=tag)})
    said = (
        sitecomb.crawl(site, "--seed", "/a").err + sitecomb("why", "/a", "--state", "state.db").out
    )
    assert said.count("noindex,\ufffd[2J\ufffd error: fake") == 2


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_live_progress(serve, sitecomb, no_color):
    screen, terminal = pty.openpty()
    site = serve({"/": page("/a"), "/a": page(delay=1.5)})
    sitecomb.start(
        *sitecomb.crawl_line(site), stderr=terminal, env={"TERM": "xterm", "NO_COLOR": no_color}
    ).wait()
    shown = os.read(screen, 65_536)
    os.close(screen)
    os.close(terminal)
    assert b"1 done, 1 queued" in shown
    assert (b"\x1b[36m" in shown) is not bool(no_color)


def test_nothing_is_imported_for_a_feature_that_is_off(serve, sitecomb):
    def imported(*arguments):
        log = sitecomb(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).err
        return {line.rpartition(" ")[2] for line in log.splitlines()}

    for_help = imported("crawl", "--help")
    assert "crawler.settings" in for_help
    assert for_help.isdisjoint({"asyncio", "msgspec", "sqlite3", "sitemap_writer"})
    for_crawl = imported(*sitecomb.crawl_line(serve(star(2))))
    assert "crawler.engine" in for_crawl
    features = "audit cluster compare export render tools web net.folder publish.extensions"
    features += " publish.notify.hook publish.notify.indexnow publish.notify.metrics"
    assert for_crawl.isdisjoint(f"crawler.{name}" for name in features.split())
    assert for_crawl.isdisjoint({"chardet", "jinja2", "sitemap_writer.formats.feeds"})
