"""Adding, changing and removing a site, through the routes."""

import base64
import re
import shlex
import stat
from contextlib import closing
from urllib.parse import urlencode

import pytest

from crawler.settings.all import BY_KEY
from crawler.settings.load import written_in
from crawler.store.lock import lock_state
from crawler.ui.server import make_app
from crawler.ui.start.fields import LABELS
from tests.support.app import App
from tests.support.command import wait_until
from tests.support.shared import ROOT
from tests.support.site import Site, star

FORBIDDEN = {
    "on-publish": "true",
    "on_publish": "true",
    "render-browser": "chromium",
    "cluster": "tls://127.0.0.1:1",
    "cluster-plaintext": True,
    "public-url": "https://shop.example",
    "list": True,
    "name": "index",
    "section": ["index=/"],
    "indexnow-endpoint": "https://other.example/",
    "notify": ["syslog://"],
    "allow-private-addresses": True,
    "force": True,
    "no-such-setting": "1",
} | {key: "elsewhere" for key, each in BY_KEY.items() if each.kind.is_path}


@pytest.fixture(scope="module")
def site():
    with closing(Site(star(2))) as served:
        yield served


def add(app, url, **choices):
    name = app.post("/sites", url=url, **choices)["name"]
    return f"/sites/{name}", app.folder / f"{name}.toml"


def write(app, name, text):
    (config := app.folder / f"{name}.toml").write_text(text, encoding="utf-8")
    return f"/sites/{name}", config


def fields(form):
    return {field["key"]: field for section in form["sections"] for field in section["fields"]}


def test_a_new_site_gets_a_config_and_a_folder_once(app):
    choices = {"rate": "2.5", "timeout": "2m", "format": ["xml", "txt"], "concurrency": "5"}
    assert app.post("/sites", url=" www.čaj.example ", **choices)["name"] == "čaj.example"
    assert written_in(app.folder / "čaj.example.toml") == {
        "url": "https://www.xn--aj-dma.example/",
        "out": "čaj.example/public",
        "state": "čaj.example/state.db",
        "audit": True,
        "rate": 2.5,
        "timeout": 120,
        "format": ["xml", "txt"],
    }
    assert (app.folder / "čaj.example").is_dir()
    again = app.post("/sites", url="http://čaj.example/zelený", rate="1")
    assert again == {"name": "čaj.example", "is_new": False, "ignored": ["rate"]}


def test_a_folder_of_the_users_is_not_taken(app):
    (app.folder / "taken.example").mkdir()
    assert app.post("/sites", url="taken.example")["name"] == "taken.example-2"


def test_the_form_is_made_of_the_definitions(app):
    form = fields(app.get("/settings"))
    assert form.keys() == LABELS.keys() - {"url", "notify"}
    assert all(field["help"] == BY_KEY[key].help for key, field in form.items())
    assert (form["concurrency"]["placeholder"], form["audit"]["value"]) == ("5", True)
    assert (form["types"]["options"], form["format"]["value"]) == (["html", "pdf"], ["xml"])


def test_commands_programs_clusters_and_files_are_refused(app):
    route, config = add(app, "refusing.example")
    before = sorted(app.folder.rglob("*")), config.read_text()
    for path, url in (("/sites", "another.example"), (f"{route}/settings", "refusing.example")):
        errors = app.post(path, 400, url=url, **FORBIDDEN)["fields"]
        assert errors.keys() == FORBIDDEN.keys()
        assert all("only in the config file" in error for error in errors.values())
    assert (sorted(app.folder.rglob("*")), config.read_text()) == before


@pytest.mark.parametrize(
    ("key", "value", "error"),
    [
        ("url", "/var/www", "not a web address"),
        ("url", ["a.example", "b.example"], "Type the site's address"),
        ("url", "me:${HOME}@wrong.example", "VARIABLE"),
        ("url", "me:%24%7BHOME%7D@wrong.example", "VARIABLE"),
        ("auth", "me:${HOME}", "VARIABLE"),
        ("header", ["X-Home: ${HOME}"], "VARIABLE"),
        ("heartbeat", "https://wrong.example/${HOME}", "VARIABLE"),
        ("heartbeat", "file:///var/www", "http or https"),
        ("seed", ["file:///var/www/a.html"], "neither a web address nor a path"),
        ("seed", ["https://other.example/"], "on another site"),
        ("seed", ["https://me:word@wrong.example/"], "under Login"),
        ("sitemap-url", "file:///var/www", "not a web address"),
        ("exclude", ["/a\x1b"], "plain text"),
        pytest.param("skip-check", ["a" * 10_001], "at most 10,000", id="long"),
        ("rate", "fast", "'fast' will not do: expected a number"),
        ("render", "yes", "true or false"),
        ("format", [], "at least one"),
        ("header", ["X-Key"], "The value will not do"),
        ("exclude", ["re:("], "not a valid regular expression"),
        ("priority", ["/=7"], "from 0 to 1"),
        ("content-selector", "a[", "selector"),
        ("extract", ["price=a["], "selector"),
        ("skip-check", ["thin-pages"], "Did you mean 'thin-page'?"),
    ],
)
def test_a_wrong_value_is_told_by_its_field(app, key, value, error):
    errors = app.post("/sites", 400, **{"url": "wrong.example", key: value})["fields"]
    assert list(errors) == [key]
    assert error in errors[key]
    assert not list(app.folder.glob("*wrong*"))


def test_no_answer_holds_a_stored_secret(app, site, tmp_path):
    login = site.url.replace("//", "//me:hush-{}@")
    route, config = write(
        app,
        "private",
        f"""url = "{login.format("url")}"
        out = "private/public"
        state = "private/state.db"
        audit = true
        seed = ["{login.format("seed")}p0"]
        auth = "me:hush-auth"
        header = ["Cookie: id=hush-cookie"]
        indexnow-key = "hush-indexnow"
        indexnow-endpoint = "{site.url}"
        heartbeat = "{site.url}hush-ping"
        notify = ["{login.format("notify").replace("http", "json")}"]
        """,
    )
    app.post(f"{route}/crawl")
    wait_until(lambda: not app.get(f"{route}/crawl")["is_running"])
    assert app.get(f"{route}/crawl")["stage"] == "finished"
    form = fields(app.get(f"{route}/settings"))
    secrets = [key for key, each in BY_KEY.items() if each.secret]
    assert all(form[key]["is_set"] and not form[key]["value"] for key in secrets)

    routes = make_app(tmp_path, "token", 1).router.routes()
    paths = [each.resource.canonical for each in routes if each.method == "GET"]
    paths = [re.sub(r"\{\w+\}", "csv", path.replace("{site}", "private")) for path in paths]
    sound = config.read_text()
    for text in (sound, f"{sound}rate = 'x'", sound.replace("url = ", "url = {a = 1}\nseeds = ")):
        config.write_text(text)
        for path in paths:
            for query in ("", urlencode({"url": f"{site.url}p0"})):
                body = app.request("GET", f"{path}?{query}").body
                assert b"hush" not in body, path
                assert base64.b64encode(b"me:hush-auth") not in body, path
    config.unlink()


def test_a_secret_does_not_follow_the_address_to_another_host(app):
    route, config = add(app, "me:word@old.example", header=["X-Key: 1"])
    assert written_in(config)["auth"] == "me:word"
    assert stat.S_IMODE(config.stat().st_mode) == 0o600
    app.post(f"{route}/settings", url="www.old.example/shop")
    for url in ("new.example", "http://old.example", "old.example:8443"):
        assert app.post(f"{route}/settings", 400, url=url)["fields"].keys() == {"auth", "header"}
    name = app.post(f"{route}/settings", url="new.example", auth="you:other", header=None)["name"]
    renamed = app.folder / f"{name}.toml"
    assert (name, config.exists(), config.with_suffix("").exists()) == ("new.example", False, False)
    assert (written_in(renamed)["auth"], "header" in written_in(renamed)) == ("you:other", False)
    assert stat.S_IMODE(renamed.stat().st_mode) == 0o600


def test_a_login_in_a_hand_written_address_is_a_secret_too(app):
    text = 'url = ["https://me:word@hand.example", "/more"]\n'
    route, config = write(app, "login", text)
    form = app.get(f"{route}/settings")
    assert (form["address"], fields(form)["auth"]["is_set"]) == ("https://hand.example/", True)
    app.post(f"{route}/settings", 400, url="elsewhere.example")
    app.post(f"{route}/settings", url="hand.example/a")
    assert written_in(config) == {"url": ["https://hand.example/a", "/more"], "auth": "me:word"}
    config.write_text(text)
    app.post(f"{route}/settings", auth=None)
    assert written_in(config) == {"url": ["https://hand.example/", "/more"]}


def test_an_address_cannot_become_that_of_another_site(app):
    add(app, "first.example")
    route, _ = add(app, "second.example")
    assert "already" in app.post(f"{route}/settings", 400, url="first.example")["fields"]["url"]


def test_a_hand_written_config_is_mended_and_set_aside_but_never_lost(app):
    text = "# Mine\nurl = '.'\npublic-url = 'https://mine.example'\nrate = 'x' # slow\n"
    route, config = write(app, "mine", text)
    form = app.get(f"{route}/settings")
    assert (form["address"], form["file_only"]) == (None, ["public-url"])
    assert "'x' will not do" in form["problem"]
    app.post(f"{route}/settings", 400, url="mine.example")
    app.post(f"{route}/settings", rate="2")
    app.post(f"{route}/remove")
    assert not config.exists()
    assert (app.folder / form["set_aside_as"]).read_text() == text.replace("'x'", "2")


def test_a_config_that_its_owner_has_added_to_is_not_deleted(app):
    route, config = add(app, "added.example")
    made = config.read_text()
    for line in ("# A note", "on-publish = 'true'"):
        config.write_text(f"{made}{line}\n")
        assert app.get(f"{route}/settings")["set_aside_as"] == "added.example.toml.removed"


def test_the_crontab_line_publishes_and_removing_deletes_only_our_files(app, site):
    route, config = add(app, site.url, format=["xml", "txt"])
    form, home = app.get(f"{route}/settings"), config.with_suffix("")
    assert (form["config"], form["out"]) == (str(config), str(home / "public"))
    words = shlex.split(form["crontab"])
    assert app.sitecomb(*words[words.index("crawl") :]).code == 0
    assert (home / "public/sitemap.txt").read_text().count("\n") == 3
    (home / "public/mine.xml").write_text("mine")
    with lock_state(home / "state.db"):
        app.post(f"{route}/remove", 409)
    app.post(f"{route}/remove")
    assert sorted(home.rglob("*")) == [home / "public", home / "public/mine.xml"]
    app.get(f"{route}/settings", 404)


def test_an_app_without_the_extra_and_with_a_login_in_its_environment(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['playwright'] = None")
    env = {"PYTHONPATH": f"{ROOT}:{tmp_path}", "SITECOMB_AUTH": "me:word"}
    with closing(App(tmp_path, env=env)) as app:
        assert 'install "sitecomb[render]"' in app.get("/settings")["rendering_problem"]
        errors = app.post("/sites", 400, url="shop.example", render=True)["fields"]
        assert "SITECOMB_AUTH" in errors["url"]
        assert "sitecomb[render]" in errors["render"]
