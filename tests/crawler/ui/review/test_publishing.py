"""Reviewing and publishing, through the app's routes."""

import io
import sqlite3
import tomllib
import zipfile
from contextlib import closing, nullcontext

import pytest

from crawler.api.run import run_crawl
from crawler.engine.progress import Progress
from crawler.errors import UsageError
from crawler.publish.summary import Summary
from crawler.settings.load import load_settings
from crawler.store.lock import lock_state
from tests.support.command import read_sitemap
from tests.support.site import Site, page, star


class Shop:
    """A site that the cron job has published once."""

    def __init__(self, app, name, site, *lines):
        self.app, self.name, self.site = app, name, site
        self.config = app.add_site(name, site, *lines)
        self.state, self.out = app.folder / name / "state.db", app.folder / name / "public"
        self.cron()

    def cron(self, *flags, **options):
        return self.app.sitecomb("crawl", "--config", self.config, "--json", *flags, **options).json

    def get(self, path, status=200, **params):
        return self.app.get(f"/sites/{self.name}/{path}", status, **params)

    def post(self, path, status=200, **content):
        return self.app.post(f"/sites/{self.name}/{path}", status, **content)

    def download(self, kind):
        mark = self.get("review")["mark"]
        return self.app.request("GET", f"/api/sites/{self.name}/sitemap?mark={mark}&format={kind}")

    def dates(self, folder=None):
        listed = read_sitemap((folder or self.out) / "sitemap.xml")
        return {url.removeprefix(self.site.origin): day for url, day in listed.items()}


@pytest.fixture(scope="module")
def shop(app):
    """Tests leave its config and its state as they are."""

    with closing(Site(star(60))) as site:
        yield Shop(app, "shop", site, f'seed = ["http://me:hunter2@{site.origin[7:]}/x"]')


def test_decisions_are_applied_downloaded_published_and_kept(app, serve, tmp_path):
    site = serve(
        {
            "/": page("/a", "/a?x", "/a*b", "/axb", "/c/1", head='<script src="/s.js"></script>'),
            "/c/1": page("/goods", title="Category"),
            "/goods": page(head='<meta property="article:modified_time" content="2020-03-02">'),
            **{path: page(title=path) for path in ("/a", "/a?x", "/a*b", "/axb", "/lone")},
        }
    )
    hook = "on-publish = 'echo ran >> hook.txt'  # mine"
    shop = Shop(app, "whole", site, "audit = true", "max-per-file = 4", hook)
    before, hook_log = shop.dates(), app.folder / "hook.txt"
    assert before["/goods"].startswith("2020-03-02")
    assert shop.get("review")["stage"] == "published"

    shop.post("decisions", strike=["/c/", f"{site.url}a", f"{site.url}a%2Ab", "/goods"])
    shop.post("decisions", unstrike=["/goods"], add=[" lone ", "", f"{site.url}none"])
    assert shop.get("review")["stage"] == "outdated"
    assert shop.download("xml").status == 409
    site.forget()
    shop.post("review")
    asked = set(site.hits) & {*site.routes, "/none", "/s.js"}
    assert asked == {"/", "/lone", "/none"}

    preview = shop.get("review")
    assert (preview["stage"], preview["struck"], preview["objections"]) == ("ready", {"/c/": 1}, [])
    assert preview["changes"] == {"added": 1, "removed": 3, "changed": 0}
    assert [each["verdict"] for each in shop.get("decisions")["added"]] == [
        "listed",
        "client_error",
    ]
    expected = {"/", "/a?x", "/axb", "/goods", "/lone"}
    zipfile.ZipFile(io.BytesIO(shop.download("xml").body)).extractall(tmp_path)
    assert shop.dates(tmp_path).keys() == expected
    assert shop.dates() == before

    site.forget()
    assert shop.post("publish", mark=preview["mark"])["outcome"] == "published"
    assert not site.hits
    assert shop.dates() == shop.dates(tmp_path)
    assert shop.dates()["/goods"] == before["/goods"]
    assert (shop.get("review")["hook_is_due"], hook_log.read_text()) == (True, "ran\n")

    assert shop.cron()["outcome"] == "unchanged"
    assert (shop.get("review")["hook_is_due"], hook_log.read_text()) == (False, "ran\n" * 2)
    assert shop.dates().keys() == expected
    assert hook in shop.config.read_text()


def test_only_the_reviewed_crawl_is_published(app, serve):
    site = serve(star(1))
    shop = Shop(app, "late", site)
    site.routes = star(60)
    shop.cron("--dry-run")
    seen = shop.get("review")["mark"]
    first = shop.get("review/changes", mark=seen, kind="added")
    second = shop.get("review/changes", mark=seen, kind="added", after=first["next"])
    assert len({row["url"] for row in first["rows"] + second["rows"]}) == 59 > len(first["rows"])
    with lock_state(shop.state):
        assert "scheduled job" in shop.post("publish", 409, mark=seen)["error"]

    shop.cron("--dry-run")
    assert "since you reviewed" in shop.post("publish", 409, mark=seen)["error"]
    shop.get("review/changes", 409, mark=seen, kind="added")
    mark = shop.get("review")["mark"]

    sitemap = shop.out / "sitemap.xml"
    published = sitemap.read_text()
    sitemap.write_text(published.replace("/p0", "/by-hand"))
    assert "files have been changed" in shop.post("publish", 409, mark=mark)["error"]
    sitemap.write_text(published)

    with closing(sqlite3.connect(shop.state)) as sql, sql:
        sql.execute(
            """UPDATE notes SET value = json_set(value, '$.revised_from', 1000000000)
               WHERE name = 'CrawlNote'"""
        )
    assert "too old" in shop.post("publish", 409, mark=mark, force=True)["error"]
    shop.config.write_text(shop.config.read_text() + "follow-nofollow = true\n")
    assert "other settings (follow-nofollow)" in shop.get("review")["reason"]
    assert sitemap.read_text() == published


@pytest.mark.parametrize(
    ("pattern", "count"),
    [("/p1", 11), ("{origin}/p1", 1), ("{host}/p1", 1), ("/p*9$", 6), ("re:p[12]$", 2), ("/x", 0)],
)
def test_matches_are_counted(shop, pattern, count):
    typed = pattern.format(origin=shop.site.origin, host=shop.site.origin[7:])
    matches = shop.get("review/matches", pattern=typed)
    assert (matches["count"], len(matches["examples"])) == (count, min(count, 8))


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        ({"strike": ["/p1", "https://other.example/p1"]}, "is not on"),
        ({"strike": [" "]}, "Give one page's address"),
        ({"strike": ["/a\nout = 'x'"]}, "Give one page's address"),
        ({"strike": ["re:("]}, "not a valid regular expression"),
        ({"strike": [f"/{n}" for n in range(20_001)]}, "at most 20,000"),
        ({"add": ["/fine", "https://me:hunter2@other.example/"]}, "'other.example/' is not on"),
        ({"add": ["file:///etc/hosts"]}, "neither a web address"),
        ({"add": ["/" + "a" * 3000]}, "too long"),
        ({"on-publish": ["true"]}, "not understood"),
    ],
)
def test_a_bad_decision_changes_nothing(shop, edit, complaint):
    assert complaint in shop.post("decisions", 400, **edit)["error"]
    assert "omit" not in tomllib.loads(shop.config.read_text())
    assert "fine" not in shop.config.read_text()


def test_a_login_in_a_seed_is_not_shown(shop):
    assert shop.get("decisions")["added"][0]["address"] == f"http://•••@{shop.site.origin[7:]}/x"


def test_a_small_sitemap_downloads_as_one_file(shop):
    xml, text = shop.download("xml"), shop.download("txt")
    assert xml.body == (shop.out / "sitemap.xml").read_bytes()
    assert text.headers["Content-Disposition"] == 'attachment; filename="sitemap.txt"'
    assert text.body.decode().split() == [shop.site.origin + path for path in shop.dates()]


def test_the_run_itself_refuses_another_crawl_than_the_reviewed(shop):
    settings = load_settings({}, shop.config, {})
    with pytest.raises(UsageError, match="since you reviewed"):
        run_crawl(settings, Summary(), Progress(), nullcontext(), reviewed="0-")
