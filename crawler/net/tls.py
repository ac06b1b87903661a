"""TLS settings. Each reading of the system's certificates adds some 35 ms to a start."""

import importlib
import os
import ssl

from crawler.errors import UsageError
from crawler.settings.crawl import Network


def tls_context(network: Network) -> ssl.SSLContext | bool:
    """The value for aiohttp's `ssl` argument."""
    if network.insecure:
        return False
    context = ssl.create_default_context()
    # As browsers do, on every Python: trust a given intermediate CA without its root, and accept
    # the home-made CAs that lack an extension which RFC 5280 asks for.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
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

    This leaves its defaults trusting nobody, so it is only for a process that is all ours: the
    command and its workers, never a program that calls the library.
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
