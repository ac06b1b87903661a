"""Recognise the page that a firewall serves in place of the one that was asked for."""

import re
from collections.abc import Mapping

_UNKNOWN_VENDOR = "a firewall"

# Served as 200, a challenge is a small page; the largest ones inline their scripts and say 403.
_MAX_SUCCESS_BYTES = 64_000
_MAX_EXAMINED_BYTES = 200_000
_MAX_VISIBLE_BYTES = 1_500
_MAX_LINKS = 6

# What only the challenge itself holds, unlike the scripts these vendors add to every page.
_MARKUP = (
    (b"_cf_chl_opt", "Cloudflare"),
    (b"cf-browser-verification", "Cloudflare"),
    (b'id="cf-error-details"', "Cloudflare"),
    (b"/_incapsula_resource?cwudnsai", "Imperva"),
    (b"/_incapsula_resource?swudnsai", "Imperva"),
    (b"sucuri_cloudproxy_js", "Sucuri"),
    (b"captcha-delivery.com", "DataDome"),
    (b"px-captcha", "PerimeterX"),
    (b"window.gokuprops", "AWS WAF"),
    (b'id="anubis_challenge"', "Anubis"),
    (b"/.well-known/sgcaptcha/", "SiteGround"),
    (b"/.well-known/ddos-guard/", "DDoS-Guard"),
    (b"/_sec/cp_challenge/", "Akamai"),
    (b"sec-if-cpt-container", "Akamai"),
    (b"bm-verify=", "Akamai"),
)
# Scripts that real pages carry too: they tell only on a page that shows nothing at all.
_MARKUP_OF_BLANK_PAGES = ((b"/_incapsula_resource", "Imperva"),)
_WORDS = (
    (b"incapsula incident id", "Imperva"),
    (b"sucuri website firewall - access denied", "Sucuri"),
    (b"errors.edgesuite.net", "Akamai"),
    (b"errors&#46;edgesuite&#46;net", "Akamai"),
)
_TITLES = {
    b"just a moment": "Cloudflare",
    b"attention required! | cloudflare": "Cloudflare",
    b"pardon our interruption": "Imperva",
    b"access to this page has been denied": "PerimeterX",
    b"making sure you&#39;re not a bot": "Anubis",
    b"making sure you're not a bot": "Anubis",
    b"robot challenge screen": "SiteGround",
    b"vercel security checkpoint": "Vercel",
    b"ddos-guard": "DDoS-Guard",
    b"client challenge": "Fastly",
    b"one moment, please": _UNKNOWN_VENDOR,
    b"checking your browser": _UNKNOWN_VENDOR,
    b"human verification": _UNKNOWN_VENDOR,
    b"bot verification": _UNKNOWN_VENDOR,
}
_PLEA = re.compile(
    rb"checking your browser(?: before (?:accessing|you|proceeding|continuing)|\.\.\.|\xe2\x80\xa6)"
    rb"|checking if the site connection is secure|enable javascript and cookies to continue"
    rb"|please wait while (?:your request is being verified|we verify (?:that )?you)"
    rb"|verifying (?:that )?you are (?:a )?human"
)
_MAX_PLEA_BYTES = 400
_TITLE = re.compile(rb"<title[^<>]*>([^<]*)")
_INVISIBLE = re.compile(rb"<(script|style)\b.*?(?:</\1\s*>|\Z)|<[^<>]*>", re.DOTALL)


def challenge_vendor(status: int, headers: Mapping[str, str], body: bytes) -> str | None:
    """Name the firewall whose challenge this response is; "a firewall" if it does not say."""
    if headers.get("cf-mitigated") == "challenge":
        return "Cloudflare"
    if status != 200:
        if headers.get("x-amzn-waf-action") in ("challenge", "captcha"):
            return "AWS WAF"
        if headers.get("x-vercel-mitigated") == "challenge":
            return "Vercel"
        if headers.get("sg-captcha") == "challenge":
            return "SiteGround"
    elif len(body) > _MAX_SUCCESS_BYTES:
        return None
    body = body[:_MAX_EXAMINED_BYTES]
    return None if _has_navigation(body) else _vendor_of_page(body.lower())


def _has_navigation(body: bytes) -> bool:
    end = len(body)
    for _ in range(_MAX_LINKS + 1):
        end = body.rfind(b"<a ", 0, end)
        if end < 0:
            return False
    return True


def _vendor_of_page(page: bytes) -> str | None:
    visible = b" ".join(_INVISIBLE.sub(b" ", page).split(None, _MAX_VISIBLE_BYTES))
    if len(visible) > _MAX_VISIBLE_BYTES:
        return None
    for mark, vendor in _MARKUP:
        # A page that shows the mark to its readers is writing about it.
        if mark in page and mark not in visible:
            return vendor
    for mark, vendor in _MARKUP_OF_BLANK_PAGES:
        if mark in page and not visible:
            return vendor
    title = _TITLE.search(page)
    if title and (named := _TITLES.get(title[1].replace("…".encode(), b"").strip(b" \t\r\n.!"))):
        return named
    if b"<article" in page or b"<nav" in page:
        return None
    for words, vendor in _WORDS:
        if words in visible:
            return vendor
    return _UNKNOWN_VENDOR if len(visible) <= _MAX_PLEA_BYTES and _PLEA.search(visible) else None
