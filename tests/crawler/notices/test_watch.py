import json
import sys
import threading

import pytest

import crawler
from tests.support.mail import Mailbox
from tests.support.site import Reply, page, star

SECRET = "s3cr3t"
OK, DOWN = Reply("ok"), Reply(status=500)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "xdg"))
    monkeypatch.setenv("no_proxy", "*")


def webhook(server):
    return f"json://me:{SECRET}@127.0.0.1:{server.server_port}/{SECRET}"


def messages(server):
    return [json.loads(each.body) for each in server.requests if each.status == 200]


def crawl(site, **settings):
    return crawler.crawl(site.url, out="out", state="state.db", **settings)


def test_a_hold_reaches_each_receiver_once_and_leaves_no_secret(serve, tmp_path, caplog):
    caplog.set_level("DEBUG")
    site, hook, monitor = serve(star(12)), serve(fallback=DOWN), serve(fallback=OK)
    crawl(site)
    with Mailbox() as mailbox:
        watch = {
            "notify": [mailbox.url, webhook(hook)],
            "heartbeat": f"http://me:{SECRET}@127.0.0.1:{monitor.server_port}/{SECRET}",
            "log_file": "log",
            "metrics_file": "metrics",
        }
        site.routes["/robots.txt"] = "User-agent: *\nDisallow: /p"
        held = crawl(site, **watch)
        assert any("URL 2 of 2: the message was not sent" in each for each in held.warnings)
        written = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
        assert SECRET not in f"{written}{held}{caplog.text}"

        del site.routes["/robots.txt"]
        hook.fallback = OK
        assert crawl(site, **watch).exit_code == 0
    holds = [mail for mail in mailbox.mails if "held back" in mail["Subject"]]
    assert [mail.get_content_type() for mail in holds] == ["text/plain"]
    assert "12 Blocked by robots.txt" in holds[0].get_content()
    assert ["12 Blocked by robots.txt" in each["message"] for each in messages(hook)] == [True]
    assert not (tmp_path / ".state.db.unsent").exists()
    pings = [each.target.removeprefix(f"/{SECRET}") for each in monitor.requests]
    assert pings == ["/start", "/fail", "/start", ""]
    assert monitor.requests[0].headers["Authorization"].startswith("Basic ")


def test_a_damaged_state_is_told_later_if_the_receiver_never_finishes_its_answer(serve, tmp_path):
    done = threading.Event()

    def trickle(handler):
        while not done.wait(0.05):
            handler.wfile.write(b"H")

    site, hook = serve({"/": page()}), serve(fallback=Reply(raw=trickle))
    (tmp_path / "state.db").write_text("not a database")
    with pytest.raises(crawler.UsageError, match="damaged"):
        crawl(site, notify=webhook(hook), heartbeat=hook.url, timeout=0.2)
    done.set()
    (tmp_path / "state.db").unlink()
    corrected = serve(fallback=OK)
    crawl(site, notify=webhook(corrected))
    [late] = messages(corrected)
    assert late["title"] == f"sitecomb: {site.url}: failed (sent late)"
    assert "state.db is damaged" in late["message"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"notify": SECRET}, "expected a URL"),
        ({"notify": ["nosuch://", f"nosuch://{SECRET}"]}, "URL 1 of 2: the service is"),
        ({"heartbeat": f"http://[{SECRET}"}, "expected an http or https URL"),
    ],
)
def test_a_bad_url_stops_the_run_before_the_crawl(serve, settings, message):
    site = serve()
    with pytest.raises(crawler.UsageError, match=message) as caught:
        crawl(site, dry_run=True, **settings)
    assert SECRET not in str(caught.value)
    assert not site.requests


def test_a_missing_extra_is_named_and_the_monitor_hears_of_it(serve, monkeypatch):
    site, monitor = serve(), serve(fallback=OK)
    monkeypatch.setitem(sys.modules, "apprise", None)
    monkeypatch.setenv("SITECOMB_NOTIFY", webhook(site))
    with pytest.raises(crawler.UsageError, match=r"sitecomb\[notify\]"):
        crawl(site, heartbeat=monitor.url)
    assert ([*site.hits], [*monitor.hits]) == ([], ["/start", "/fail"])


def test_a_dry_run_is_no_heartbeat(serve):
    monitor = serve(fallback=OK)
    assert crawl(serve({"/": page()}), heartbeat=monitor.url, dry_run=True).listed == 1
    assert not monitor.requests


def test_a_config_with_a_mistake_still_says_whom_to_tell(serve, sitecomb):
    hook = serve(fallback=OK)
    (sitecomb.folder / "shop.toml").write_text('notify = "${HOOK}"\nconcurency = 2')
    sitecomb("crawl", "--config", "shop.toml", env={"HOOK": webhook(hook)}, code=2)
    [told] = messages(hook)
    assert told["title"] == "sitecomb: shop.toml: failed"
    assert "unknown key 'concurency'" in told["message"]
