import csv
import io
import json
import time
import zipfile

import pytest

from crawler.store.last_run import Ending, note_end, noting_dry_run
from tests.crawler.ui.sites.conftest import MARKUP, PASSWORD
from tests.support.site import Reply


def listed(app):
    return {site["name"]: site for site in app.get("/sites")["sites"]}


def compared(app, name, **wanted):
    while not (answer := app.post(f"/sites/{name}/comparison", **wanted))["content"]:
        pass
    return answer


def rows_at(app, path):
    return list(csv.reader(io.StringIO(app.request("GET", path).body.decode("utf-8-sig"))))


def test_each_site_has_its_run_size_trend_and_alerts(sites):
    found = listed(sites.app)
    shop, staging, new = found["shop"], found["staging"], found["new"]
    assert (shop["last_run"]["outcome"], shop["later_crawl"]) == ("published", None)
    assert (shop["listed"], shop["trend"]) == (7, [12, 7])
    assert [text.partition(":")[0] for text in shop["alerts"]] == [
        "6 pages under /blog/ began to redirect"
    ]
    assert (staging["last_run"], staging["later_crawl"]["outcome"]) == (None, "dry_run")
    assert (staging["listed"], staging["found"], staging["is_comparable"]) == (None, 12, True)
    assert (new["later_crawl"], new["is_comparable"]) == (None, False)
    assert not any(site["is_overdue"] or site["is_running"] for site in (shop, staging, new))


def test_a_site_crawled_from_a_terminal_comes_in_with_a_config(sites, serve):
    app, site = sites.app, serve({"/": "<title>Home</title>"})
    app.sitecomb("crawl", site.url)
    app.sitecomb("init", site.url, "--out", app.folder, "--config", "old.toml")
    assert listed(app)["old"]["listed"] == 1
    with (app.folder / "old.toml").open("a") as config:
        config.write("overdue-days = 0\n")
    assert listed(app)["old"]["is_overdue"]


def test_a_crawl_that_the_app_could_not_make_says_why(sites, serve):
    app, config = sites.app, sites.app.add_site("locked", serve({"/": Reply(status=401)}))
    app.post("/sites/locked/crawl")
    while (site := listed(app)["locked"])["is_running"]:
        time.sleep(0.1)
    config.unlink()
    assert "HTTP 401" in site["later_crawl"]["reasons"][0]


def test_no_secret_reaches_the_page(sites):
    app, state = sites.app, sites.app.folder / "before" / "state.db"
    login = f"http://me:{PASSWORD}@127.0.0.1/"
    (bad := app.folder / "bad.toml").write_text(f'on-publish = ["upload", "{PASSWORD}"]')
    note_end(state, Ending(1, "failed", 1, [f"{login} gave no answer."]))
    found = listed(app)
    bad.unlink()
    assert "on-publish: the value will not do" in found["bad"]["error"]
    assert found["before"]["last_run"]["reasons"] == ["http://•••@127.0.0.1/ gave no answer."]
    assert found["shop"]["alerts"][0].endswith("/in/•••")
    comparison = compared(app, "shop", against="before")
    answers = [found, app.get("/sites/shop/changes"), comparison]
    answers += [rows_at(app, "/api/sites/shop/changes.csv")]
    answers += [rows_at(app, f"/api/sites/shop/comparison.csv?id={comparison['id']}")]
    for text in (json.dumps(each, ensure_ascii=False) for each in answers):
        assert "•••" in text
        assert PASSWORD not in text


def test_a_run_elsewhere_shows(sites):
    with noting_dry_run(sites.app.folder / "staging" / "state.db"):
        assert listed(sites.app)["staging"]["is_running"]


@pytest.mark.parametrize("since", ["", "7d"])
def test_changes_come_by_cause_with_their_pages(sites, since):
    found, origin = sites.app.get("/sites/shop/changes", since=since), sites.shop.origin
    [alert] = found["alerts"]
    assert [each["url"] for each in alert["pages"]] == [f"{origin}/blog/{n}" for n in range(6)]
    assert "6 pages under /blog/ removed: Redirected" in [g["headline"] for g in found["sitemap"]]
    assert [group["headline"] for group in found["fields"]] == [
        "6 pages under /blog/ went from HTTP 200 to HTTP 302 (now Redirected)",
        "1 page changed its title",
    ]
    rows = rows_at(sites.app, f"/api/sites/shop/changes.csv?since={since}")
    assert [f"{origin}/p1", "field", "title", "Product 1", MARKUP, ""] in rows


def test_changes_of_no_time_or_no_crawl(sites):
    later = sites.app.get("/sites/shop/changes", since="2999-01-01")
    assert (later["sitemap"], later["fields"], len(later["alerts"])) == ([], [], 1)
    assert "is no date" in sites.app.get("/sites/shop/changes", 400, since="May")["error"]
    assert "not been crawled" in sites.app.get("/sites/new/changes", 400)["error"]


def test_a_comparison_maps_paths_and_downloads(sites):
    answer = compared(sites.app, "staging", against="before", map=[r"re:^/blog/(\d)=/news/$1"])
    assert (answer["content"]["losses"], answer["content"]["added"]["count"]) == ([], 0)
    address = f"/api/sites/staging/comparison.%s?id={answer['id']}"
    rows = rows_at(sites.app, address % "csv")
    assert [row[4:6] for row in rows if row[3] == "title"] == [["Product 0", "Renamed"]]
    book = zipfile.ZipFile(io.BytesIO(sites.app.request("GET", address % "xlsx").body))
    assert b"Renamed" in book.read("xl/worksheets/sheet1.xml")
    assert "no longer kept" in sites.app.get("/sites/staging/comparison.csv", 400, id="x")["error"]


@pytest.mark.parametrize(
    ("against", "status", "words"),
    [
        ("before/state.db", 404, "no site named"),
        ("staging", 400, "with itself"),
        ("new", 400, "new has not been crawled"),
    ],
)
def test_a_comparison_is_refused_with_the_cause(sites, against, status, words):
    assert words in sites.app.post("/sites/staging/comparison", status, against=against)["error"]


def test_a_slow_expression_is_stopped(sites):
    app, wanted = sites.app, json.dumps({"against": "before", "map": ["re:(a+)+$=/x"]})
    headers = {"Content_Type": "application/json"}
    while (
        answer := app.request("POST", "/api/sites/staging/comparison", wanted, **headers)
    ).status == 200:
        assert json.loads(answer.body)["content"] is None
    assert (answer.status, b"too slow" in answer.body) == (400, True)
