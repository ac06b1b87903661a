"""TLS settings. Reading the system's certificates takes a fifth of a start, so it is put off."""

import importlib
import os
import ssl
from typing import Any

from crawler.errors import UsageError
from crawler.settings.crawl import Network


class _Verifying(ssl.SSLContext):
    """Reads the system's certificates at the first handshake."""

    has_system_certificates = False

    def wrap_bio(self, *arguments: Any, **options: Any) -> ssl.SSLObject:
        if not self.has_system_certificates:
            self.load_default_certs()
            self.has_system_certificates = True
        return super().wrap_bio(*arguments, **options)


def tls_context(network: Network) -> ssl.SSLContext | bool:
    """The value for aiohttp's `ssl` argument."""
    if network.insecure:
        return False
    context = _Verifying(ssl.PROTOCOL_TLS_CLIENT)  # checks the certificate and the hostname
    try:
        if network.ca_file:
            context.load_verify_locations(network.ca_file)
    except OSError as error:
        is_not_pem = isinstance(error, ssl.SSLError)
        reason = "it holds no PEM certificate" if is_not_pem else error.strerror
        raise UsageError(f"--ca-file: cannot use {network.ca_file}: {reason}.") from None
    return context


def import_aiohttp_quickly() -> None:
    """On import, aiohttp reads those certificates twice, for default contexts that we never use.

    This leaves its defaults trusting nobody, so it is only for a process that is all ours.
    """
    before = os.environ.get("SSL_CERT_FILE")
    os.environ["SSL_CERT_FILE"] = os.devnull
    try:
        importlib.import_module("aiohttp")
    finally:
        if before is None:
            del os.environ["SSL_CERT_FILE"]
        else:
            os.environ["SSL_CERT_FILE"] = before
