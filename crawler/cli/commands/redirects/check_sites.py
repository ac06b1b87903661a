"""The sites that the flags of `redirects check` name, and whose the credentials are."""

import argparse
from dataclasses import dataclass, replace
from typing import cast

from crawler.cli.logins import settings_with_logins
from crawler.errors import UsageError
from crawler.net.lists import is_url, locate
from crawler.net.logins import Login, NetworkWithLogins, user_info
from crawler.redirects.check.addresses import Staging
from crawler.settings.address import first_address, folder_address, web_address
from crawler.settings.all import Settings
from crawler.urls.site import site_of


@dataclass(frozen=True)
class NamedSites:
    settings: Settings
    old: str | None
    new: str | None
    stagings: list[Staging]
    owners: list[str]  # of --auth and --header, as far as the flags tell
    passwords: dict[str, str]  # those that were typed into an address, by site

    def with_logins(self, owners: list[str]) -> Settings:
        """Settings in which all credentials are bound to a site, so that no other gets any."""
        given = cast(NetworkWithLogins, self.settings.network)
        bare = replace(given, auth=None, header=(), logins=())
        flagged = replace(given, logins=())
        logins = [
            Login(site_of(site), replace(flagged if site in owners else bare, auth=auth))
            for site, auth in self.passwords.items()
        ]
        if given.auth or given.header:
            logins += [Login(site_of(site), flagged) for site in owners]
        return replace(self.settings, network=replace(bare, logins=(*logins, *given.logins)))


def named_sites(arguments: argparse.Namespace) -> NamedSites:
    settings, passwords = settings_with_logins(arguments), {}

    def address(text: str, flag: str) -> str:
        url = folder_address(text, flag)
        if auth := user_info(text):
            passwords[url] = auth
        return url

    stagings = []
    for given in arguments.via:
        site, _, base = given.partition("=")
        if not base or user_info(given):  # a password may hold the sign
            site, base = "", given
        public = site_of(web_address(site, "--via")).base if site else None
        stagings.append(Staging(address(base, "--via"), public))
    if len({each.site for each in stagings}) < len(stagings):
        raise UsageError("--via: give each host one staging server, as in --via old.example=URL.")
    old = arguments.site and address(arguments.site, "--site")
    new = arguments.new_site and address(arguments.new_site, "--new-site")
    host_of_list = [address(arguments.list, "LIST")] if is_url(locate(arguments.list)) else []
    owners = [each.base for each in stagings] or ([old] if old else host_of_list)
    if not old and settings.start.url:
        old = first_address(settings.start.url[0], settings.start.public_url)[0].base
    return NamedSites(settings, old, new, stagings, owners, passwords)
