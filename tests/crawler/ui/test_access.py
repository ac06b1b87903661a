"""Only the browser that got the token may use the app, and only from the app's own pages."""

import re

import psutil
import pytest

from crawler.ui.server import make_app
from tests.support.site import page

JSON = {"Content_Type": "application/json"}


def every_route(tmp_path):
    for route in make_app(tmp_path, "token", 1).router.routes():
        yield route.method, re.sub(r"\{.*?\}", "x", route.resource.canonical)


def test_the_token_becomes_a_cookie_and_leaves_the_address(app):
    answer = app.request("GET", f"{app.first_address.removeprefix(app.origin)}&site=a", Cookie=None)
    assert (answer.status, answer.headers["Location"]) == (303, "/?site=a")
    assert "HttpOnly" in answer.headers["Set-Cookie"]
    assert app.request("GET", "/").status == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Cookie": None},
        {"Cookie": "sitecomb-{port}=wrong"},
        {"Host": "rebound.example:{port}"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_every_route_refuses_a_stranger(app, tmp_path, headers):
    headers = {name: value and value.format(port=app.port) for name, value in headers.items()}
    for method, path in every_route(tmp_path):
        assert app.request(method, path, **JSON, **headers).status == 403, (method, path)


def test_a_wrong_token_gets_no_cookie(app):
    answer = app.request("GET", "/?token=%C5%BE", Cookie=None)
    assert (answer.status, answer.headers["Set-Cookie"]) == (403, None)


def test_another_sites_page_may_link_to_the_app_but_not_read_from_it(app):
    assert app.request("GET", "/", Sec_Fetch_Site="cross-site").status == 200
    assert app.request("GET", "/api/sites", Sec_Fetch_Site="same-site").status == 403


def test_routes_take_only_get_or_a_post_of_json(app, tmp_path):
    assert {method for method, _ in every_route(tmp_path)} <= {"GET", "HEAD", "POST"}
    assert app.request("POST", "/api/sites", "{}", Content_Type="text/plain").status == 415


def test_every_answer_has_a_strict_policy(app):
    for path in ("/", "/nothing", "/api/sites/none/summary"):
        policy = app.request("GET", path).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy


@pytest.mark.parametrize(
    "path",
    [
        "/sitecomb-files/../folder.py",
        "/sitecomb-files/%2e%2e/server.py",
        "/api/sites/..%2Fx/summary",
    ],
)
def test_an_address_never_names_a_file(app, path):
    (app.folder.parent / "x.toml").write_text('url = "https://example.com"')
    assert app.request("GET", path).status == 404


def test_it_listens_on_loopback_only(app):
    sockets = psutil.Process(app.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_a_port_in_use_is_named(app):
    result = app.sitecomb("ui", app.folder, "--no-browser", "--port", app.port, code=2)
    assert "Choose another --port" in result.err


def test_the_browser_gets_in_through_the_first_address(app, browser, serve, tmp_path):
    app.sitecomb("crawl", "--config", app.add_site("shop", serve({"/": page(title="Home")})))
    opener = tmp_path / "open.html"
    opener.write_text(f'<meta http-equiv="refresh" content="0; url={app.first_address}&site=shop">')
    tab = browser.new_page()
    tab.goto(opener.as_uri())
    tab.get_by_role("link", name="Overview").wait_for()
    assert "token" not in tab.url
