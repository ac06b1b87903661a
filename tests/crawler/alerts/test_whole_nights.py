"""An accident, as the commands and the receivers of a nightly job show it."""

import json
import re
import sys

import pytest

import crawler
from crawler.cli.main import main
from tests.support.nights import Nights, framed, shop
from tests.support.site import NOT_FOUND, Reply

GOODS = {f"/zbozi/{n}": framed(f"Zboží {n}") for n in range(21)}
HIDDEN = {path: framed(path, head='<meta name="robots" content="noindex">') for path in GOODS}


@pytest.fixture
def nights(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("crawler.cli.main.show_messages", lambda: None)
    return Nights(serve(shop(GOODS)), tmp_path)


def test_an_alert_and_its_end_reach_the_webhook_of_a_starter_config(
    nights, serve, tmp_path, capsys
):
    hook, config = serve(fallback=Reply("ok")), tmp_path / "shop.toml"
    main(["init", nights.site.url, "--config", str(config)])
    webhook = f'notify = "json://127.0.0.1:{hook.server_port}"\nstate = "state.db"'
    config.write_text(re.sub("# notify = .*", webhook, config.read_text()))

    def night(routes):
        nights.site.routes |= routes
        main(["crawl", "--config", str(config), "--quiet"])
        capsys.readouterr()
        main(["status", str(config)])
        return "21 pages under /zbozi/ became noindex" in capsys.readouterr().out

    assert [night(GOODS), night(HIDDEN), night(GOODS)] == [False, True, False]
    begun, ended = (json.loads(each.body)["message"] for each in hook.requests)
    assert "New alert: 21 pages under /zbozi/" in begun
    assert "Over: 21 pages under /zbozi/" in ended


def test_a_report_that_cannot_be_written_silences_no_alert(nights, tmp_path):
    def spoil(request):
        (tmp_path / "report").write_text("a file in the folder's place")
        return NOT_FOUND

    nights.run()
    nights.site.routes |= HIDDEN | {"/robots.txt": spoil}
    result = nights.run(report=tmp_path / "report", force=True)
    assert result.error_after_publish
    assert [(alert.kind, alert.state) for alert in result.alerts] == [("noindex", "new")]


def test_errors_from_the_night_of_a_failed_audit_are_told_the_next(nights, monkeypatch):
    nights.run(audit=True)
    nights.site.routes["/zbozi/0"] = framed("Nová pila", None, "/nikde")
    with monkeypatch.context() as broken:
        broken.delattr("crawler.audit.analysis.run_checks")
        assert nights.run(audit=True).error_after_publish
    with crawler.open_crawl(nights.state) as stored:
        assert "Nová pila" in str(stored.why("/zbozi/0").timeline)
    assert [alert.kind for alert in nights.run(audit=True).alerts] == ["audit"]


def test_diff_folds_one_cause_on_a_terminal_only(nights, capsys, monkeypatch):
    def diff(*flags):
        main(["diff", "--state", str(nights.state), *flags])
        return capsys.readouterr().out

    nights.run()
    nights.site.routes |= HIDDEN | {"/doprava": NOT_FOUND}
    nights.run()
    assert diff().count("- http") == 22
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert diff("--all").count("- http") == 22
    assert diff().count("- http") == 4
    assert "21 pages under /zbozi/ removed: noindex\n" in diff()
