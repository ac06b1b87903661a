"""What to do about a verdict that leaves a whole crawl with nothing to list."""

from crawler.model import VERDICT_LABELS, Rule, Ruling, Verdict
from crawler.urls.identity import split_origin

_BY_RULE = {
    Rule.DNS: "Check the spelling of the hostname, and this machine's DNS.",
    Rule.TLS: "Fix the certificate, or pass --insecure. For a private CA, the file given with"
    " --ca-file must hold the certificate that signed the site's, which may be an intermediate one."
    " If the site has no TLS, write its address with http://.",
    Rule.MALFORMED: "Correct that in the web server, application or CDN that sends it. Browsers"
    " overlook some such faults, but sitecomb cannot.",
    Rule.REFUSED: "Check that the server is running, and the address's scheme and port.",
    Rule.PROXY: "Check HTTP_PROXY and HTTPS_PROXY, or name the site in NO_PROXY.",
    Rule.BUDGET: "Raise --budget.",
    Rule.TIMEOUT: "Check that the site is up, or raise --timeout.",
    Rule.CHALLENGE: "Let sitecomb through the firewall, by IP address or a secret --header.",
    Rule.ERROR_PAGE: "Look the request up in the server's error log.",
    Rule.TOO_LARGE: "See the limits in the manual; --max-page-bytes raises the size limit.",
    Rule.CRASH: "The fault is in sitecomb, not in the site.",
    Rule.RENDER: "Open the page in a browser to see what fails, or raise --render-timeout.",
    Rule.HEADER: "If this is a staging copy, pass --ignore-noindex-header; else remove the header.",
    Rule.TAG: "Remove the tag (in WordPress, untick 'Discourage search engines').",
    Rule.PATTERN: "Check --exclude and --exclude-from.",
    Rule.NOT_INCLUDED: "Check --include: a pattern matches the start of the path, such as /blog/.",
    Rule.OMITTED: "Check --omit.",
    Rule.TYPES: "Check --types.",
}
_BY_STATUS = {
    401: "Give the login with --auth USER:PASSWORD, or a token with --header.",
    403: "Let sitecomb through the firewall, or try --auth, --header or another --user-agent.",
    404: "Check the address, or start from a page that exists.",
    429: "Try again later, with a lower --rate.",
}
_BY_VERDICT = {
    Verdict.BLOCKED: "Change that rule, or for a staging copy pass the real file with --robots.",
    Verdict.NOT_A_PAGE: "Start from an HTML page.",
    Verdict.SERVER_ERROR: "Try again when the site is healthy.",
    Verdict.NO_RESPONSE: "Try again when the site is healthy.",
    Verdict.REDIRECTED: "The redirects never reach a page; start from one that answers.",
    Verdict.CANONICALISED: "No canonical leads to a page that can be listed; correct them.",
}


def describe(ruling: Ruling) -> str:
    if ruling.verdict is Verdict.DUPLICATE:
        return f"Duplicate of {ruling.target} ({ruling.evidence})"
    target = f" to {ruling.target}" if ruling.target else ""
    evidence = f" ({ruling.evidence}{target})" if ruling.evidence else ""
    return VERDICT_LABELS[ruling.verdict] + evidence


def advice(ruling: Ruling, status: int | None, site_base: str) -> str:
    if ruling.target and not ruling.target.startswith(site_base):
        other = split_origin(ruling.target)[0]
        if ruling.verdict is Verdict.CANONICALISED:
            return (
                f"The canonicals name another host. If this is a copy of it, pass --public-url"
                f" {other}; else crawl {other}, or correct them."
            )
        return f"That is another site. Crawl {other} instead."
    return (
        _BY_RULE.get(ruling.rule)
        or _BY_STATUS.get(status or 0)
        or _BY_VERDICT.get(ruling.verdict, "Start from another page.")
    )
