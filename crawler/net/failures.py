"""Turning aiohttp's exceptions into failures that a site owner can read."""

import errno
import os
import ssl

import aiohttp

from crawler.model import Failure, Rule
from crawler.net.private import PrivateAddressError


def describe(error: Exception, timeout: float) -> Failure:
    match error:
        case PrivateAddressError():
            return Failure(Rule.PRIVATE, str(error))
        case TimeoutError():
            return Failure(Rule.TIMEOUT, f"no complete answer within {timeout:g} s")
        case aiohttp.ClientHttpProxyError():
            return Failure(Rule.PROXY, f"the proxy answered {error.status}")
        case aiohttp.ClientProxyConnectionError() | aiohttp.InvalidURL():
            return Failure(Rule.PROXY, "the proxy named in the environment cannot be reached")
        case aiohttp.ClientConnectorError():
            return _connection_failure(error)
        case UnicodeError():
            return Failure(Rule.DNS, "DNS lookup failed: the hostname is not valid")
        case aiohttp.ClientResponseError() | ValueError():
            # aiohttp reports its own parse errors as a 400, which the server never sent.
            return Failure(Rule.MALFORMED, "the answer is not valid HTTP")
        case aiohttp.ClientPayloadError():
            return Failure(Rule.DROPPED, "the body is cut short")
        case _:
            return Failure(Rule.DROPPED, "the connection closed without an answer")


def _connection_failure(error: aiohttp.ClientConnectorError) -> Failure:
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return Failure(Rule.DNS, f"DNS lookup failed for {error.host}")
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        reason = getattr(error.certificate_error, "verify_message", "") or "not trusted"
        return Failure(Rule.TLS, f"the TLS certificate was rejected: {reason}")
    cause = error.os_error
    if isinstance(cause, ssl.SSLError):
        return Failure(Rule.TLS, f"the TLS handshake failed: {cause.reason or 'no reason given'}")
    if cause.errno in (None, errno.ECONNREFUSED) and not isinstance(cause, ConnectionResetError):
        return Failure(Rule.REFUSED, f"connection refused by {error.host}:{error.port}")
    return Failure(Rule.DROPPED, f"cannot connect: {os.strerror(cause.errno or errno.ECONNRESET)}")
