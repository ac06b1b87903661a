"""Connecting to a scheduler. Certificates and time limits come from Dask's own settings."""

import logging
import ssl
import warnings
from typing import Any

import distributed
from distributed.versions import VersionMismatchWarning

from crawler.errors import SitecombError, UsageError

_dask: Any = distributed  # it is only partly annotated
_TLS_SETTINGS = "Dask's settings distributed.comm.tls.ca-file, .client.cert and .client.key"


async def connect(address: str) -> Any:
    # Dask prints tracebacks for events that the runner explains in a line.
    logging.getLogger("distributed").handlers.clear()
    warnings.simplefilter("ignore", VersionMismatchWarning)
    security = _security(address)
    try:
        return await _dask.Client(
            address,
            security=security,
            asynchronous=True,
            name="sitecomb",
            set_as_default=False,
            direct_to_workers=False,
        )
    except Exception as error:
        cause = error.__cause__ or error
        hint = f", and {_TLS_SETTINGS}" if address.startswith("tls:") else ""
        reason = str(cause).rpartition(">: ")[2].partition("\n")[0] or type(cause).__name__
        raise SitecombError(
            f"Cannot connect to the scheduler at {address} ({reason}). Check that it is running"
            f" and that it prints this address{hint}."
        ) from None


def _security(address: str) -> Any:
    try:
        security = _dask.Security()
        context = security.get_connection_args("client")["ssl_context"]
    except (OSError, ValueError) as error:
        reason = "not a PEM certificate and its key" if isinstance(error, ssl.SSLError) else error
        raise UsageError(f"--cluster: cannot use the files in {_TLS_SETTINGS}: {reason}.") from None
    if context is None and address.startswith("tls:"):
        raise UsageError(f"--cluster: a tls:// address needs {_TLS_SETTINGS}.")
    return security
