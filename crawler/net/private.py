"""Keeping requests that a site suggests away from private networks."""

import asyncio
import ipaddress
import socket
from collections.abc import Sequence

import aiohttp
from aiohttp.abc import ResolveResult
from aiohttp.tracing import Trace
from yarl import URL

from crawler.urls.site import Site


class PrivateAddressError(aiohttp.ClientError):
    def __init__(self, host: str) -> None:
        super().__init__(f"{host} is a private or loopback address")


def is_private_address(address: str) -> bool:
    parsed = ipaddress.ip_address(address.partition("%")[0])
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return parsed.is_multicast or not parsed.is_global


async def is_private_host(host: str) -> bool | None:
    """Whether any of the host's addresses is private. None if the name does not resolve."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return None
    return any(is_private_address(str(entry[4][0])) for entry in found)


async def is_public_site(site: Site) -> bool:
    """Only a site that is itself on a private address may lead to others."""
    host = URL(site.copy or site.base, encoded=True).raw_host or ""
    return bool(site.folder) or not await is_private_host(host)


class PublicOnlyConnector(aiohttp.TCPConnector):
    """Checks the very addresses that it connects to, so a second DNS answer cannot slip past."""

    async def _resolve_host(
        self, host: str, port: int, traces: Sequence[Trace] | None = None
    ) -> list[ResolveResult]:
        found = await super()._resolve_host(host, port, traces)
        if any(is_private_address(entry["host"]) for entry in found):
            raise PrivateAddressError(host)
        return found
