"""Which proxy the environment names for a URL.

aiohttp's own `trust_env` would also send .netrc credentials, from a thread for each request.
"""

import ipaddress
import urllib.request
from collections.abc import Mapping

from yarl import URL

from crawler.errors import UsageError


class UnusableProxyError(UsageError):
    """Names the variable but never its value, which may hold a password."""

    def __init__(self, key: str, problem: str) -> None:
        self.detail = f"{key.upper()}_PROXY {problem}"
        super().__init__(
            f"{self.detail}. Set it to an HTTP proxy, such as http://proxy:3128, or unset it (in"
            " lower case too), or name the site in NO_PROXY."
        )


def proxy_for(origin: str, proxies: Mapping[str, str]) -> URL | None:
    """`proxies` is what `urllib.request.getproxies` gives. Raises UnusableProxyError."""
    scheme, _, host = origin.partition("://")
    key = scheme if scheme in proxies else "all"
    address = proxies.get(key)
    if not address or urllib.request.proxy_bypass(host) or _in_range(host, proxies.get("no", "")):
        return None
    try:
        proxy = URL(address if "://" in address else f"http://{address}")
    except ValueError:
        proxy = URL()
    if not proxy.raw_host:
        raise UnusableProxyError(key, "is not a valid address")
    if proxy.scheme not in ("http", "https"):  # aiohttp would speak HTTP to it all the same
        raise UnusableProxyError(key, f"names a {proxy.scheme} proxy, which sitecomb cannot use")
    return proxy


def _in_range(host: str, no_proxy: str) -> bool:
    """As with curl, a range such as 10.0.0.0/8 covers addresses, not names that resolve to them."""
    for entry in no_proxy.replace(",", " ").split():
        try:
            addresses = ipaddress.ip_network(entry, strict=False)
            if ipaddress.ip_address(URL(f"//{host}").raw_host or "") in addresses:
                return True
        except ValueError:
            continue  # one of the two is a name
    return False
