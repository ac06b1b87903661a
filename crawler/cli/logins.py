"""Settings for a command whose arguments may name another site than its config does."""

import argparse
from dataclasses import asdict, replace

from crawler.cli.flags import settings_from
from crawler.errors import UsageError
from crawler.net.logins import Login, NetworkWithLogins, user_info
from crawler.settings.address import first_address, web_address
from crawler.settings.all import Settings
from crawler.settings.crawl import Network, Start
from crawler.urls.site import site_of


def settings_with_logins(arguments: argparse.Namespace, *sources: str | None) -> Settings:
    """A config's credentials are kept for its site, and those in an address for that address's."""
    settings = settings_from(arguments)
    common, logins = settings.network, []
    if own := _config_login(settings.start, common):
        given = settings_from(argparse.Namespace(**vars(arguments) | {"config": None})).network
        common = replace(common, auth=given.auth, header=given.header)
        logins.append(own)
    for source in filter(None, sources):
        if auth := user_info(source):
            try:
                site = site_of(web_address(source, "The address"))
            except UsageError:
                continue  # a file's name
            network = own.network if own and own.covers(site.base) else common
            logins.insert(0, Login(site, replace(network, auth=common.auth or auth)))
    return replace(settings, network=NetworkWithLogins(**asdict(common), logins=tuple(logins)))


def _config_login(start: Start, network: Network) -> Login | None:
    if not start.url:
        return None
    network = replace(network, auth=network.auth or user_info(start.url[0]))
    if not network.auth and not network.header:
        return None
    site = first_address(start.url[0], start.public_url)[0]
    return Login(site_of(site.copy or site.base), network)
