import gzip
import os
import random
import shutil
import signal

import pytest

from crawler.errors import UsageError
from crawler.store.database import open_store
from crawler.store.notes import CrawlNote
from crawler.traffic.logs.dropping import FloodGate, drop_unmet
from crawler.traffic.logs.grouping import family_name
from crawler.traffic.logs.importing import import_logs
from crawler.traffic.logs.marks import forget_old_marks
from crawler.traffic.logs.ranges import read_ranges
from crawler.traffic.logs.spending import all_visits, spending
from crawler.traffic.logs.table import Tally
from crawler.traffic.logs.targets import Targets
from crawler.urls.families import family_of
from crawler.urls.identity import Cleaner, identity, join
from tests.support.access_logs import BING, BROWSER, NOON, line
from tests.support.audited import sound
from tests.support.command import Sitecomb

SITE = "https://www.shop.test"
IMPOSTOR = "203.0.113.77"


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    command = Sitecomb(tmp_path_factory.mktemp("crawled"))
    (command.folder / "site").mkdir()
    pages = {"index.html": ["a.html", "1.2.3.4.html"], "a.html": [], "1.2.3.4.html": []}
    for name, links in pages.items():
        (command.folder / "site" / name).write_text(sound(name, *links).body)
    command("crawl", "./site", "--public-url", SITE, "--state", "state.db", "--strip-param", "sid")
    command.close()
    return command.state


@pytest.fixture
def store(crawled, tmp_path):
    with open_store(shutil.copy(crawled, tmp_path / "state.db"), write=True) as store:
        yield store


@pytest.fixture
def add(store, tmp_path):
    def add(*texts, verifies=False):
        paths = [tmp_path / f"{number}.log" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        (tmp_path / "ranges").write_text("192.0.2.0/24")
        ranges = read_ranges([f"google={tmp_path / 'ranges'}"] if verifies else [])
        return import_logs(store, store.load(CrawlNote), paths, ranges)

    return add


def rows(store, columns="visits"):
    found = store.sql.execute(f"SELECT url, {columns} FROM bot_visits")
    return {url.removeprefix(SITE): rest[0] if len(rest) == 1 else rest for url, *rest in found}


def test_a_log_counts_once_in_any_shape_and_its_equal_lines_all_count(store, add):
    lines = [line("/a"), line("/a"), line("/b", NOON + 4000), line("/a"), line("/b", NOON + 9000)]
    add("".join(lines[:2]) + lines[2][:-9])
    assert rows(store) == {"/a": 2}
    whole = "".join(lines)
    imported = add(whole, gzip.compress(whole.encode()), "".join(lines[1:4]), whole, "")
    assert rows(store) == {"/a": 3, "/b": 2}
    counts = [(file.new_visits, file.known_visits) for file in imported.files]
    assert counts == [(3, 2), (0, 5), (0, 3), (0, 5), (0, 0)]


def test_the_last_visit_does_not_depend_on_the_order_of_files(store, add):
    add(line(at=NOON + 5, status=301) + line(at=NOON + 5, status=200))
    add(line(status=500))
    assert rows(store, "visits, last_at, last_status") == {"/": [3, NOON + 5, 200]}


def test_a_cut_off_archive_gives_what_it_has_and_the_rest_later(store, add, caplog):
    packed = gzip.compress("".join(line(f"/{n}", NOON + n) for n in range(500)).encode())
    add(packed[: len(packed) // 2])
    assert 0 < all_visits(store) < 500
    assert "is cut off" in caplog.text
    add(packed)
    assert all_visits(store) == 500


@pytest.mark.parametrize("turns", [[True], [False, True], [True, False], [False, True, True]])
def test_impostors_do_not_count_whenever_the_ranges_are_given(store, add, turns):
    text = line("/a", address=IMPOSTOR) + line("/a") + line("/a", NOON + 9, 403, address=IMPOSTOR)
    text += line("/wp-login", address=IMPOSTOR) + line("/b", agent=BING, address=IMPOSTOR)
    for verifies in turns:
        imported = add(text, verifies=verifies)
    assert rows(store, "visits, verified, last_at, last_status") == {
        "/a": [1, 1, NOON, 200],
        "/b": [1, 0, NOON, 200],
    }
    standings = [(e.engine, e.verified, e.claimed, e.impostors) for e in imported.engines]
    assert standings == [("google", 1, 0, 3), ("bing", 0, 1, 0)]


def test_other_hosts_are_left_out(store, add):
    text = f"www.shop.test:443 {line('/a')}shop.test:443 {line('/b')}blog.shop.test {line('/c')}"
    text += f"shop.test:80 {line('/d', status=301)}_ {line('/e')}{line('http://other.test/f')}"
    assert add(text + line("http://WWW.shop.test/g")).files[0].other_hosts == 3
    assert rows(store).keys() == {"/a", "/b", "/e", "/g"}


def test_no_address_is_stored_even_as_a_hash(store, add):
    def text(v4, v6):
        targets = [f"/geo?ip={v4}", f"/who/{v6}", f"/x?ip={v6.replace(':', '%3a')}", "/t/12:30:00"]
        return "".join(line(target, address=v4) for target in [*targets, "/1.2.3.4.html"])

    add(text(IMPOSTOR, "2001:db8::7") + line("/private", agent=BROWSER))
    kept = {"/geo?ip=0.0.0.0", "/who/::", "/x?ip=::", "/t/12:30:00", "/1.2.3.4.html"}
    assert rows(store).keys() == kept
    assert add(text("198.51.100.8", "2001:db8:1::9")).files[0].new_visits == 0


PIECES = [*"//?&=.a1,+-;%", "%2F", "%2e", "%c4", "%C4", "%41", "%5B", "[", "sid", "utm_x", "&sid="]


def test_the_short_cuts_agree_with_the_crawl(store):
    chance, clean = random.Random(1), Cleaner(["sid"])
    targets = Targets(store, store.load(CrawlNote))
    for _ in range(5000):
        target = "/" + "".join(chance.choices(PIECES, k=chance.randrange(8)))
        url = clean(join(SITE, SITE + target))
        key, spelling, _ = targets.resolve(target)
        assert (key, spelling or key) == (identity(url), url)
        assert family_name(key) == str(family_of(key))


def test_old_hours_are_closed_and_never_counted_again(store, add):
    text = "".join(line(at=NOON + hour * 3600) for hour in range(60))
    add(text)
    forget_old_marks(store, most=50)
    counts = add(text + line(at=NOON - 3600)).files[0]
    assert (counts.too_old, counts.known_visits, counts.new_visits) == (10, 50, 1)
    assert rows(store) == {"/": 61}


def test_dropped_urls_still_count_for_their_family(store, add):
    add(line("/a.html") + "".join(line(f"/s?q={n}", NOON + n * 60) for n in range(9)))
    before = spending(store)
    drop_unmet(store, NOON, most=2)
    assert rows(store).keys() == {"/a.html", "/s?q=7", "/s?q=8"}
    assert spending(store) == before
    drop_unmet(store, NOON + 400 * 86_400)
    assert rows(store).keys() == {"/a.html"}
    assert (spending(store), all_visits(store)) == (before, 10)


def test_a_flood_of_one_family_gets_few_rows(store):
    visits = {"/1": 1, "/2": 1, "/3": 1, "/4": 2, "/1.2.3.4.html": 1, "/other": 1}
    tallies = [Tally(SITE + path, "bing", None, 0, n, NOON, 404) for path, n in visits.items()]
    admitted = FloodGate(store, most=1).admit(tallies)
    assert {each.key.removeprefix(SITE) for each in admitted} == visits.keys() - {"/2", "/3"}
    assert spending(store).by_verdict == {"client_error": 2}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (line().partition(' "-"')[0], "common log format"),
        ("#Fields: date time\n2025-03-14 12:00:00", "no user agents"),
        ('{"a": 1}\n{"a": 2}', "No line of"),
        (gzip.compress(line().encode())[:-8] + bytes(8), "is damaged"),
    ],
    ids=["common", "w3c", "other", "damaged"],
)
def test_a_file_of_no_use_is_refused(add, data, message):
    with pytest.raises(UsageError, match=message):
        add(data)


def test_the_command_saves_all_or_nothing_and_says_what_it_found(sitecomb, crawled):
    folder = sitecomb.folder
    shutil.copy(crawled, sitecomb.state)
    text = line("/a.html") + line("/gone/1", status=404) + line(agent=BING)
    (folder / "a.log").write_text(f"{text}{line(address=IMPOSTOR)}{IMPOSTOR} cut")
    (folder / "common.log").write_text(line().partition(' "-"')[0])
    (folder / "ranges").write_text("192.0.2.0/24")
    command = "import", "a.log", "--state", "state.db", "--bot-ranges", "google=ranges"
    sitecomb(*command, "common.log", code=2)
    os.mkfifo(folder / "pipe")
    process = sitecomb.start(*command, "pipe")
    with (folder / "pipe").open("w"):
        sitecomb(*command, code=75)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130

    result = sitecomb(*command)
    assert "5 lines, 3 new visits of bots, 1 from impostors" in result.out
    assert "Google  2 verified; 1 from impostors" in result.out
    assert "Bing    1 claimed, not verified" in result.out
    assert "1 of 5 lines could not be read, first line 5" in result.err
    assert IMPOSTOR not in result.out + result.err
    logs = sitecomb(*command, "--json", "--forget-logs").json["logs"]
    assert (logs["files"][0]["new_visits"], logs["first_day"]) == (3, "2025-03-14")
    assert logs["crawl_budget"]["by_verdict"] == {"listed": 2, "client_error": 1}
