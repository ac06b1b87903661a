"""`sitecomb ui` on a folder of sites, and requests to it as its own page makes them."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

from tests.support.command import Sitecomb


class App:
    """Close it, to stop the server. `sitecomb` runs commands in the folder of sites."""

    def __init__(self, folder, **options):
        self.folder, self.sitecomb = folder, Sitecomb(folder)
        self.process = self.sitecomb.start("ui", folder, "--no-browser", **options)
        self.first_address = self.process.stdout.readline().strip()
        assert self.first_address, self.process.stderr.read()
        parts = urlsplit(self.first_address)
        self.origin, self.port = f"http://{parts.netloc}", parts.port
        self.cookie = ""
        self.cookie = self.request("GET", f"/?{parts.query}").headers["Set-Cookie"].split(";")[0]

    def add_site(self, name, site, *lines):
        """Writes a config as a user would. Its files go to a folder of the same name."""
        config = self.folder / f"{name}.toml"
        own = f'url = "{site.url}"', f'out = "{name}/public"', f'state = "{name}/state.db"'
        config.write_text("\n".join([*own, *lines, ""]), encoding="utf-8")
        return config

    def request(self, method, path, body=None, **headers):
        """A header that is None is not sent."""
        headers = {"Cookie": self.cookie} | {k.replace("_", "-"): v for k, v in headers.items()}
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, path, body, {k: v for k, v in headers.items() if v})
            answer = connection.getresponse()
            return SimpleNamespace(status=answer.status, headers=answer.headers, body=answer.read())

    def get(self, path, status=200, **params):
        return _content(self.request("GET", f"/api{path}?{urlencode(params)}"), status)

    def post(self, path, status=200, **content):
        headers = {"Content_Type": "application/json", "Origin": self.origin}
        return _content(self.request("POST", f"/api{path}", json.dumps(content), **headers), status)

    @contextmanager
    def tab(self, browser, address=""):
        """A page such as "?site=shop#urls". It may ask no other server, and raise no error."""
        context, requested, errors = browser.new_context(), [], []
        context.on("request", lambda request: requested.append(request.url))
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", lambda message: errors.append(message.text))
        name, _, value = self.cookie.partition("=")
        context.add_cookies([{"name": name, "value": value, "url": self.origin}])
        with closing(context):
            tab = context.new_page()
            tab.goto(f"{self.origin}/{address}")
            yield tab
        assert [url for url in requested if not url.startswith((self.origin, "blob:"))] == []
        assert [each for each in errors if "Failed to load resource" not in str(each)] == []

    def close(self):
        self.process.terminate()
        _, errors = self.process.communicate(timeout=60)
        self.sitecomb.close()
        assert "Traceback" not in errors, errors


def _content(answer, status):
    assert answer.status == status, answer.body
    return json.loads(answer.body)
