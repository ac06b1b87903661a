import argparse

import pytest

from crawler.cli.logins import settings_with_logins
from crawler.net.logins import network_for
from crawler.urls.site import Site
from tests.support.site import Reply, page, typed

CONFIG = 'url = "https://own.example"\nauth = "own:1"\nheader = ["X-Token: t"]\n'
STAGING = CONFIG + 'public-url = "https://other.example"'
OWN, NONE = ("own:1", ("X-Token: t",)), (None, ())


@pytest.mark.parametrize(
    ("config", "flag", "source", "asked", "sent"),
    [
        (CONFIG, None, "own.example", "https://www.own.example/", OWN),
        (CONFIG, None, "own.example", "http://own.example/", NONE),
        (CONFIG, None, "other.example", "https://other.example/", NONE),
        (STAGING, None, "list.xml", "https://other.example/", NONE),
        (STAGING, None, "list.xml", "https://own.example/", OWN),
        (CONFIG, "me:2", "other.example", "https://other.example/", ("me:2", ())),
        (CONFIG, None, "u:p%40@other.example/a.xml", "https://other.example/", ("u:p@", ())),
        ("", None, "https://u:p@cdn.example/a.xml", "https://other.example/", NONE),
        ('url = "https://u:p@own.example"', None, "a.xml", "https://own.example/", ("u:p", ())),
        ('auth = "any:3"', None, "other.example", "https://other.example/", ("any:3", ())),
    ],
)
def test_credentials_go_to_their_own_site(tmp_path, config, flag, source, asked, sent):
    (tmp_path / "c.toml").write_text(config)
    flags = {"setting:auth": flag} if flag else {}
    settings = settings_with_logins(argparse.Namespace(config=tmp_path / "c.toml", **flags), source)
    network = network_for(settings.network, Site(asked))
    assert (network.auth, network.header) == sent


def test_a_login_in_the_address_opens_the_site_and_is_never_shown(serve, sitecomb, tmp_path):
    def guarded(reply):
        right = "Basic dTpzM2NyZXQ="
        return lambda asked: reply if asked.headers["Authorization"] == right else Reply(status=401)

    routes = {
        "/robots.txt": typed("Sitemap: {origin}/s.txt", "text/plain"),
        "/s.txt": typed("{origin}/", "text/plain"),
        "/": page(),
    }
    site = serve({path: guarded(reply) for path, reply in routes.items()})
    (tmp_path / "c.toml").write_text(CONFIG)
    address = site.url.replace("//", "//u:s3cret@")
    result = sitecomb("check", address, "--live", "--config", "c.toml", "--json")
    assert result.json["live"]["good"]["count"] == 1
    assert "s3cret" not in result.out + result.err
    assert not any("X-Token" in request.headers for request in site.requests)
