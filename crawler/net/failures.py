"""Turning aiohttp's exceptions into failures that a site owner can read."""

import errno
import os
import re
import ssl

import aiohttp

from crawler.model import Failure, Rule
from crawler.net.private import PrivateAddressError

_REFUSED_ON_WINDOWS = (1225, 10061)
# aiohttp's parsers give their reason, and then quote the line.
_BAD_HEADER = re.compile(r"""(?:header|Content-Length)[^'"]*b['"]([^:'"]{1,60}):""")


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
        case aiohttp.ClientResponseError() if fault := _header_fault(error.message):
            return Failure(Rule.MALFORMED, f"the answer is not valid HTTP: {fault}")
        case aiohttp.ClientResponseError() | ValueError():
            # aiohttp reports its own parse errors as a 400, which the server never sent.
            return Failure(Rule.MALFORMED, "the answer is not valid HTTP")
        case aiohttp.ClientPayloadError():
            return Failure(Rule.DROPPED, "the body is cut short")
        case _:
            return Failure(Rule.DROPPED, "the connection closed without an answer")


def _header_fault(message: str) -> str:
    """aiohttp has no setting that accepts these. A value may be secret, so it is not told."""
    if "Transfer-Encoding" in message and "Content-Length" in message:
        return "it has both a Content-Length and a Transfer-Encoding header"
    if not (found := _BAD_HEADER.search(message)):
        return "one of its headers is malformed" if "header" in message else ""
    name = found[1]
    if message.startswith("Duplicate"):
        return f'the header "{name}" is sent more than once'
    if name.endswith(" "):
        return f'the header "{name.rstrip()}" has a space before its colon'
    return f'the header "{name}" is malformed'


def _connection_failure(error: aiohttp.ClientConnectorError) -> Failure:
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return Failure(Rule.DNS, f"DNS lookup failed for {error.host}")
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        reason = getattr(error.certificate_error, "verify_message", "") or "not trusted"
        return Failure(Rule.TLS, f"the TLS certificate was rejected: {reason}")
    cause = error.os_error
    if isinstance(cause, ssl.SSLError):
        return Failure(Rule.TLS, f"the TLS handshake failed: {cause.reason or 'no reason given'}")
    windows_code = getattr(cause, "winerror", None)  # its errno is then often a mere EINVAL
    code = cause.errno or (errno.ECONNRESET if isinstance(cause, ConnectionResetError) else None)
    if windows_code in _REFUSED_ON_WINDOWS or code is None or code == errno.ECONNREFUSED:
        return Failure(Rule.REFUSED, f"connection refused by {error.host}:{error.port}")
    reason = (cause.strerror or "").rstrip(".") if windows_code else os.strerror(code)
    return Failure(Rule.DROPPED, f"cannot connect: {reason}")
