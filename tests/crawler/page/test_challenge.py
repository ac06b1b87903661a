import pytest
from multidict import CIMultiDict

from crawler.page.challenge import challenge_vendor


def vendor(body, status=200, headers=()):
    return challenge_vendor(status, CIMultiDict(headers), body.encode())


@pytest.mark.parametrize("status", [200, 403, 503])
@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("<title>Just a moment...</title>", "Cloudflare"),
        ("<script>window._cf_chl_opt={}</script>", "Cloudflare"),
        ('<script src="/_Incapsula_Resource?SWJIYLWA=1"></script><body></body>', "Imperva"),
        ("<iframe>Request unsuccessful. Incapsula incident ID: 1</iframe>", "Imperva"),
        ("<script>sucuri_cloudproxy_js=''</script>", "Sucuri"),
        ("<h1>Access Denied</h1>https&#58;&#47;&#47;errors&#46;edgesuite&#46;net", "Akamai"),
        ("<script>var dd={'host':'geo.captcha-delivery.com'}</script>", "DataDome"),
        ('<div id="px-captcha"></div>', "PerimeterX"),
        ("<script>window.gokuProps = {}</script>", "AWS WAF"),
        ("<title>Making sure you&#39;re not a bot!</title>", "Anubis"),
        ('<meta http-equiv="refresh" content="0;/.well-known/sgcaptcha/?r=%2F">', "SiteGround"),
        ("<h1>Checking your browser before accessing shop.example</h1>", "a firewall"),
    ],
)
def test_challenge_pages(status, body, name):
    assert vendor(body, status) == name


def test_challenge_headers():
    assert vendor("", 403, {"CF-Mitigated": "challenge"}) == "Cloudflare"
    assert vendor("", 202, {"X-Amzn-Waf-Action": "challenge"}) == "AWS WAF"


@pytest.mark.parametrize("status", [200, 403])
@pytest.mark.parametrize(
    "body",
    [
        "",
        "<h1>Forbidden</h1>",
        '<h1>Contact</h1><div class="g-recaptcha"></div><div class="cf-turnstile"></div>',
        '<p>Hi</p><script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>',
        '<p>Hi</p><script src="/_Incapsula_Resource?SWJIYLWA=1"></script>',
        "<title>Just a moment... and how to pass it</title><code>_cf_chl_opt</code>",
        "<article>It said: checking your browser before accessing the site.</article>",
        "<title>Just a moment...</title>" + "<p>A poem about waiting.</p>" * 100,
        "<title>Just a moment</title>" + '<a href="/x">Poems</a>' * 10,
    ],
    ids=range(9),
)
def test_real_pages(status, body):
    assert vendor(body, status, {"Server": "cloudflare"}) is None
