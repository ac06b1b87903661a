import pytest

from crawler.errors import Exit
from crawler.notices.heartbeat import ping_url
from crawler.notices.message import Notice, message_of, notice_of
from crawler.notices.receivers import split_urls
from crawler.notices.unsent import MOST_KEPT, Unsent
from crawler.publish.summary import Alert, Outcome, Summary


def alert(state, message="40 pages under /shop/ are noindex", **more):
    return Alert(kind="noindex", state=state, message=message, **more)


def notice(**fields):
    good = {"outcome": Outcome.PUBLISHED, "exit_code": Exit.DONE}
    return notice_of(Summary(**good | fields), "shop", 0)


@pytest.mark.parametrize(
    ("fields", "title"),
    [
        ({}, None),
        ({"alerts": [alert("open")]}, None),
        ({"alerts": [alert("new"), alert("new"), alert("over")]}, "2 new alerts, 1 alert over"),
        ({"outcome": Outcome.HELD_BACK, "alerts": [alert("new")]}, "held back, 1 new alert"),
        ({"outcome": Outcome.UNFINISHED}, "unfinished"),
        ({"outcome": Outcome.FAILED, "exit_code": Exit.TERMINATED}, "failed"),
        ({"outcome": Outcome.FAILED, "exit_code": Exit.INTERRUPTED}, None),
        ({"hook_failed": True, "indexnow_pending": 3}, "--on-publish failed"),
        ({"indexnow_pending": 3}, "IndexNow failed"),
    ],
)
def test_what_is_told(fields, title):
    told = notice(**fields)
    assert (told and told.title) == (title and f"shop: {title}")


def test_crawled_text_fakes_no_line_and_rings_nobody():
    text = "Žluť\r\nBcc: x \x1b[2J @everyone <@123>" + "x" * 5000
    lines = notice(alerts=[alert("new", text, urls=["https://example.com/@anna"])]).lines
    assert lines[0].startswith("New alert: Žluť Bcc: x \ufffd[2J @\u2060everyone <@\u2060123>")
    assert len(lines[0]) < 1100
    assert lines[1:] == ["  https://example.com/@anna"]


def test_late_news_says_when_it_was_due():
    old, new = notice(alerts=[alert("new")]), notice(alerts=[alert("over")])
    both = message_of([old, new], new)
    assert both.title == "sitecomb: shop: 1 alert over"
    assert both.body.splitlines()[::2] == [
        "Over: 40 pages under /shop/ are noindex",
        "Could not be sent at 1970-01-01T00:00:00Z: shop: 1 new alert",
    ]
    assert message_of([old], None).title.endswith("(sent late)")
    assert (both.is_good, message_of([new], new).is_good) == (False, True)


def test_unsent_notices_are_bounded_and_survive_a_bad_folder_or_file(tmp_path):
    (tmp_path / "file").touch()
    folders = [tmp_path / "file" / "unsent", tmp_path / "spare"]
    unsent = Unsent(folders)
    for night in range(50):
        unsent.add(Notice(at=night, title="failed", lines=[str(min(night, 40))]))
    (folders[1] / "cut.json").write_text('{"at": 1')
    assert [each.at for each in Unsent(folders).notices] == [*range(41 - MOST_KEPT, 40), 49]


def test_one_value_may_hold_several_urls():
    given = ["json://a/?to=x,y, json://b\nmailto://c?from=A B", "json://b"]
    assert split_urls(given) == ["json://a/?to=x,y", "json://b", "mailto://c?from=A B"]


def test_a_signal_goes_before_the_query():
    assert ping_url("http://a/key/?create=1", "start") == "http://a/key/start?create=1"
    assert ping_url("http://a/key/?create=1", "success") == "http://a/key/?create=1"
