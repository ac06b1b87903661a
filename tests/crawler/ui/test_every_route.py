"""What holds for all the app's routes, also for those that are added later."""

import io
import json
import threading
import zipfile
from base64 import b64encode
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

import psutil
import pytest

from crawler.ui.server import make_app
from tests.released import states
from tests.released.conftest import RELEASES
from tests.released.shop import SHOP
from tests.support.app import App
from tests.support.command import is_gone, wait_until
from tests.support.site import Site, page, redirect

PASSWORD, TOKEN = "open-sesame", "0123456789abcdefTOKEN"
SECRETS = PASSWORD, TOKEN, b64encode(f"me:{PASSWORD}".encode()).decode().rstrip("=")
CHOICES = {"format": ("csv", "xlsx"), "list": ("inlinks", "outlinks", "pointers")}
USUAL = {"url": "/", "check": "broken-link", "finding": 1, "kind": "added", "pattern": "/"}


def paths(method, name):
    """Of the routes about a site."""
    for route in make_app(Path(), "", 0).router.routes():
        path = route.resource.canonical.replace("{site}", name)
        if route.method == method and path.startswith("/api/sites/"):
            key = path.partition("{")[2].rstrip("}")
            yield from (path.format(**{key: each}) for each in CHOICES.get(key, [""]))


def every_view(app, name, **params):
    mark = app.get(f"/sites/{name}/review").get("mark", "")
    query = urlencode(USUAL | {"mark": mark} | params)
    return {path: app.request("GET", f"{path}?{query}") for path in paths("GET", name)}


def text_of(body):
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            body = b"".join(map(archive.read, archive.namelist()))
    return body.decode(errors="replace")


@pytest.fixture(scope="module")
def echo(app):
    """A crawled site that repeats what it was sent."""
    said = " ".join(SECRETS)
    routes = {
        "/": page("/in", f"/gone?key={TOKEN}", title=said, text=said),
        "/in": redirect(f"/?as={PASSWORD}"),
    }
    with closing(Site(routes)) as site:
        lines = f'auth = "me:{PASSWORD}"', f'header = ["Cookie: a=b; key={TOKEN}"]', "audit = true"
        config = app.add_site("echo", site, *lines)
        app.sitecomb("crawl", "--config", config, "--dry-run")


@pytest.mark.usefixtures("echo")
@pytest.mark.parametrize("url", ["/", "/in"])
def test_no_answer_holds_a_secret_that_the_site_repeats(app, url):
    answers = every_view(app, "echo", url=url)
    assert [path for path, each in answers.items() if each.status != 200] == [
        "/api/sites/echo/comparison.csv",
        "/api/sites/echo/comparison.xlsx",
    ]
    texts = {path: text_of(each.body) for path, each in answers.items()}
    assert [path for path, text in texts.items() if any(map(text.__contains__, SECRETS))] == []
    for path in ("url", "urls", "findings", "findings.csv", "findings.xlsx"):
        assert "•••" in texts[f"/api/sites/echo/{path}"], path


@pytest.mark.usefixtures("echo")
@pytest.mark.parametrize("odd", ["\0", "9" * 30, "http://[/x", "0001-01-01T00:00+23:59", "re:("])
def test_an_odd_parameter_is_no_fault(app, odd):
    names = "url", "page", "folder", "since", "pattern", "sort", "q", "status", "depth.min"
    answers = every_view(app, "echo", **dict.fromkeys(names, odd))
    assert {path for path, each in answers.items() if each.status >= 500} == set()


@pytest.mark.usefixtures("echo")
@pytest.mark.parametrize("body", ["", "[]", '{"url": "\\ud800"}', '{"x":' + "[" * 100_000])
def test_an_odd_body_is_refused(app, body):
    for path in paths("POST", "echo"):
        if not path.endswith(("/remove", "/review")):  # they take none
            answer = app.request("POST", path, body, Content_Type="application/json")
            assert (answer.status, *json.loads(answer.body)) == (400, "error"), path


def test_looking_at_a_released_state_neither_upgrades_nor_locks_it(app):
    states.restore(app.sitecomb, RELEASES[0] / "audited")
    (app.folder / "old.toml").write_text(f'url = "{SHOP}"\nout = "out"\nstate = "state.db"\n')
    before = app.sitecomb.state.read_bytes()
    answers = every_view(app, "old")
    assert {path for path, each in answers.items() if each.status >= 500} == set()
    assert app.sitecomb.state.read_bytes() == before
    assert not (app.folder / "state.db.lock").exists()


def test_a_scheduled_run_ends_as_usual_with_every_view_open(app, serve):
    gate = threading.Event()
    site = serve({"/": page("/slow"), "/slow": lambda _: gate.wait(60) and page(title="Slow")})
    config = app.add_site("nightly", site, "audit = true")
    process = app.sitecomb.start("crawl", "--config", config, "--json")
    wait_until(lambda: site.hits["/slow"])
    answers = every_view(app, "nightly")
    gate.set()
    summary = json.loads(process.communicate()[0])
    assert {path for path, each in answers.items() if each.status >= 500} == set()
    assert (process.returncode, summary["outcome"], summary["listed"]) == (0, "published", 2)
    assert site.hits["/slow"] == 1


def test_a_killed_app_leaves_no_process_and_the_next_one_removes_its_files(tmp_path, serve):
    (temporary := tmp_path / "tmp").mkdir()
    options = {"env": {"TMPDIR": str(temporary)}}
    with closing(App(tmp_path, **options)) as killed:
        config = killed.add_site("shop", serve({"/": page()}))
        killed.sitecomb("crawl", "--config", config)
        killed.get("/sites/shop/summary")
        (copy,) = temporary.rglob("state.db")
        killed.add_site("slow", serve({"/": page(delay=5)}))
        killed.post("/sites/slow/crawl")
        children = psutil.Process(killed.process.pid).children()
        killed.process.kill()
    wait_until(lambda: all(map(is_gone, children)))
    assert copy.exists()
    with closing(App(tmp_path, **options)):
        assert not copy.exists()
    assert list(temporary.iterdir()) == []
