"""Going back to the publish before."""

import gzip
import os
import resource
import signal
import subprocess
import sys

import pytest

import crawler
from crawler.cli.main import main
from crawler.store.lock import lock_output, lock_state
from tests.support.command import read_sitemap
from tests.support.site import page, star

THEIRS = "\ufeff<urlset>\r\n<url><loc>{}</loc><lastmod>2020-01-02</lastmod></url></urlset>"
# Sends a signal just before the nth renaming in the output folder. With signal 0, that one fails.
KILLED = """
import os, sys
from crawler.cli.main import main
left = [int(sys.argv.pop(1))]
def watch(event, arguments):
    if event == "os.rename" and os.path.basename(os.path.dirname(arguments[1])) == "out":
        left[0] -= 1
        if not left[0]:
            os.kill(os.getpid(), number := int(os.environ["SIGNAL"]))
            if not number:
                raise PermissionError(1, "Operation not permitted")
sys.addaudithook(watch)
sys.exit(main())
"""


class Job:
    """Crawls and commands in this process, in a scratch folder."""

    def __init__(self, folder, capsys):
        self.out, self.state, self._capsys = folder / "out", folder / "state.db", capsys

    def crawl(self, site, **settings):
        return crawler.crawl(site.url, out=self.out, state=self.state, retries=0, **settings)

    def __call__(self, *arguments, code=0):
        self._capsys.readouterr()
        assert main([*map(str, arguments)]) == code
        return "".join(self._capsys.readouterr())

    def roll_back(self, *flags, code=0):
        return self("rollback", "--state", self.state, *flags, code=code)

    def write(self, paths, *flags):
        (self.out.parent / "list.txt").write_text("".join(f"https://a.test/{p}\n" for p in paths))
        return self("write", "list.txt", "--out", "out", *flags)

    def files(self):
        return {path.name: path.read_bytes() for path in self.out.iterdir()}


@pytest.fixture
def job(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "xdg"))
    monkeypatch.setattr("crawler.cli.main.show_messages", lambda: None)
    return Job(tmp_path, capsys)


def stopped(at, number, *arguments):
    environment = os.environ | {"SIGNAL": str(int(number))}
    line = [sys.executable, "-c", KILLED, str(at), *map(str, arguments)]
    return subprocess.run(line, env=environment, capture_output=True, text=True, timeout=60)


def test_the_next_night_goes_by_the_restored_sitemap(serve, job):
    dated = '<meta property="article:modified_time" content="2020-01-02">'
    good = star(30) | {"/p0": page(head=dated, text="Good words about a horse")}
    site = serve(good)
    job.crawl(site)
    before = job.files()
    site.routes = star(3) | {"/p0": page("/junk", text="Quite another story"), "/junk": page()}
    job.crawl(site, force=True, max_per_file=2)
    assert job.crawl(site, max_per_file=2).outcome == "unchanged"

    assert "lists 31 URLs" in job.roll_back()
    assert job.files() == before
    assert "1 added, 27 removed, 1 changed (not published: rolled back)" in job(
        "diff", "--state", job.state
    )
    assert "already been rolled back" in job.roll_back(code=1)
    assert job.crawl(site).outcome == "held_back"

    site.routes = good
    mended = job.crawl(site, on_publish="echo > uploaded")
    assert (mended.outcome, mended.added, mended.changed) == ("unchanged", 0, 0)
    assert (job.out.parent / "uploaded").exists()


def test_losses_that_a_forced_publish_settled_count_again(serve, job):
    site, hidden = serve(star(50)), page(head='<meta name="robots" content="noindex">')
    job.crawl(site)
    site.routes |= {f"/p{n}": hidden for n in range(8)}
    job.crawl(site)
    site.routes |= {f"/p{n}": hidden for n in range(16)}
    job.crawl(site, force=True)
    job.roll_back()
    assert "after 8 in the last 14 days" in job.crawl(site).reasons[0]


def test_unlinked_pages_that_a_publish_let_pass_count_again(serve, job):
    site = serve(star(20))
    job.crawl(site)
    site.routes["/"] = page(*(f"/p{n}" for n in range(8)), text="A new front page")
    assert job.crawl(site, max_shrink=90).outcome == "published"
    job.roll_back()
    assert "No link leads to 12" in job.crawl(site).reasons[0]


def test_an_edit_that_was_rolled_back_is_found_again(serve, job):
    site = serve(star(3))
    job.crawl(site)
    site.routes["/p0"] = page(title="Page /p0", text="An edit")
    job.crawl(site)
    job.roll_back()
    assert job.crawl(site).changed == 1


def test_another_tools_files_come_back_byte_for_byte(serve, job):
    site = serve(star(2))
    job.out.mkdir()
    index = f"<sitemapindex><sitemap><loc>{site.url}a.xml.gz</loc></sitemap></sitemapindex>"
    (job.out / "sitemap.xml").write_text(index)
    (job.out / "a.xml.gz").write_bytes(gzip.compress(THEIRS.format(site.url).encode()))
    (job.out / "sitemap.txt").write_bytes(f"{site.url}\r\n".encode())
    before = job.files()
    job.crawl(site, format="xml,txt,html", gzip=False)
    assert job.files().keys() == {*before, "sitemap.html"}
    (job.out / "a.xml.gz").unlink()  # as a leftover
    job.roll_back("--on-publish", 'echo "$SITECOMB_LISTED" > uploaded')
    assert job.files() == before
    assert (job.out.parent / "uploaded").read_text() == "1\n"
    assert job.crawl(site).added == 2
    assert read_sitemap(job.out / "sitemap.xml")[site.url].startswith("2020-01-02")


@pytest.mark.parametrize("flags", [("--state", "state.db"), ("--out", "out")])
def test_a_write_over_a_crawl_is_undone(serve, job, flags):
    site = serve(star(2))
    job.crawl(site)
    before = job.files()
    job.write("abc", "--max-per-file", "1")
    assert '"listed": 3' in job("rollback", *flags, "--json")
    assert job.files() == before
    assert job.crawl(site).outcome == "unchanged"


def test_an_index_is_undone(job):
    job("index", "https://a.test/a.xml", "--out", "out")
    before = job.files()
    job("index", "https://a.test/b.xml", "--out", "out")
    job("rollback", "--out", "out")
    assert job.files() == before


def test_no_copy_lies_in_the_output_folder_even_if_the_state_does(serve, job):
    site, job.state = serve(star(2)), job.out / "state.db"
    job.crawl(site)
    job.crawl(site, exclude="/p1")
    assert {name for name in job.files() if not name.startswith("state.db")} == {"sitemap.xml"}
    assert "lists 3 URLs" in job.roll_back()


def test_what_stands_in_the_way_is_named_and_nothing_is_lost(job, tmp_path):
    def refusal(code=1):
        files = job.files()
        message = job("rollback", "--out", "out", code=code)
        assert job.files() == files
        return message

    job.out.mkdir()
    assert "no publish of" in refusal()
    job.write("a")
    assert "held no sitemap before" in refusal()
    before = job.files()
    job.write("b")
    with lock_output(job.out):
        assert "Another sitecomb run" in refusal(75)
    (copy,) = (path for path in tmp_path.glob("xdg/**/rollback/*/*") if not path.suffix)
    copy.write_bytes(b"<urlset")
    assert "missing or damaged" in refusal()
    copy.write_bytes(before["sitemap.xml"])
    (job.out / "sitemap.xml").write_text("edited by hand")
    assert "--force" in refusal()
    job("rollback", "--out", "out", "--force")
    assert job.files() == before


def test_it_waits_for_the_state_and_survives_a_full_disk(serve, job, sitecomb):
    site = serve(star(40))
    job.crawl(site)
    before = job.files()
    job.crawl(site, exclude="/p1")
    after = job.files()
    with lock_state(job.state):
        job.roll_back(code=75)

    no_cache = {"PYTHONDONTWRITEBYTECODE": "1"}  # the limit would cut those files short too

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000, 1_000))

    sitecomb("rollback", "--state", "state.db", code=1, preexec_fn=limit, env=no_cache)
    assert job.files() == after
    job.roll_back()
    assert job.files() == before


@pytest.mark.parametrize("killed", ["write", "write again", "rollback"])
def test_a_kill_between_two_files_still_leads_back(job, killed):
    job.write("aceg", "--max-per-file", "2")
    before = job.files()
    (job.out.parent / "new.txt").write_text("".join(f"https://a.test/{p}\n" for p in "abef"))
    write = "write", "new.txt", "--out", "out", "--max-per-file", "2"
    if killed == "rollback":
        job(*write)
    line = ("rollback", "--out", "out") if killed == "rollback" else write
    assert stopped(2, signal.SIGKILL, *line).returncode == -signal.SIGKILL
    assert len(read_sitemap(job.out / "sitemap.xml")) == 4
    assert not before.items() <= job.files().items()
    if killed == "write again":
        job(*write)
    job("rollback", "--out", "out")
    assert job.files() == before


def test_a_file_that_cannot_be_replaced_takes_the_others_back(serve, job, sitecomb):
    site = serve(star(3))
    job.crawl(site, max_per_file=2)
    before = job.files()
    site.routes |= {f"/p{n}": page(text=f"Edit number {'abc'[n] * 9}") for n in range(3)}
    failed = stopped(2, 0, *sitecomb.crawl_line(site, "--max-per-file", "2"))
    assert (failed.returncode, job.files()) == (1, before)
    assert "Nothing was published" in failed.stderr


def test_sigterm_between_two_files_lets_the_publish_end_and_says_so(serve, job, sitecomb):
    site = serve(star(3))
    flags = "--max-per-file", "2", "--log-file", "log", "--metrics-file", "metrics"
    ended = stopped(1, signal.SIGTERM, *sitecomb.crawl_line(site, *flags))
    assert (ended.returncode, len(sitecomb.listed())) == (143, 4)
    for text in (ended.stderr, (job.out.parent / "log").read_text()):
        assert "had been published" in text
    assert 'outcome="published"} 1' in (job.out.parent / "metrics").read_text()
    assert job.crawl(site, max_per_file=2).previously_listed == 4
