"""Credentials that belong to one site, for the commands that may be pointed at any."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from crawler.settings.crawl import Network
from crawler.urls.site import Site, is_same_site

_USER_INFO = re.compile(r"(?i)(?:https?://)?(?!https?://)([^/?#:]*:[^/?#]*)@")


@dataclass(frozen=True)
class Login:
    site: Site
    network: Network = field(repr=False)

    def covers(self, url: str) -> bool:
        """The site with or without `www.`, but never in the clear if it was named with https."""
        base = self.site.base
        is_downgrade = base.startswith("https:") and not url.startswith("https:")
        return is_same_site(url, base) and not is_downgrade


@dataclass(frozen=True)
class NetworkWithLogins(Network):
    """Its own `auth` and `header` go to whichever site the user names. The first login wins."""

    logins: tuple[Login, ...] = ()


def user_info(address: str) -> str | None:
    """The user:password in an address as it was typed."""
    found = _USER_INFO.match(address.strip())
    return unquote(found[1]) if found else None


def login_for(network: Network, url: str) -> Login | None:
    logins = network.logins if isinstance(network, NetworkWithLogins) else ()
    return next((login for login in logins if login.covers(url)), None)


def network_for(network: Network, site: Site) -> Network:
    """The settings for requests to this site."""
    login = login_for(network, site.base)
    return login.network if login else network
