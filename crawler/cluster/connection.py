"""Connecting to a scheduler. Certificates and time limits come from Dask's own settings."""

import logging
import ssl
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import distributed
from distributed.versions import VersionMismatchWarning

from crawler.errors import SitecombError, UsageError

_dask: Any = distributed  # it is only partly annotated
_IGNORE_VERSIONS = ("ignore", None, VersionMismatchWarning, None, 0)
_TLS_SETTINGS = "Dask's settings distributed.comm.tls.ca-file, .client.cert and .client.key"


@contextmanager
def quiet_dask() -> Iterator[None]:
    """Dask prints tracebacks and warnings for events that the runner explains in a line.

    Its log goes on for the program's other threads, and all is as before once the block ends.
    """
    ours = threading.get_ident()

    def is_foreign(record: logging.LogRecord) -> bool:
        return record.thread != ours

    with ExitStack() as undo:
        for handler in logging.getLogger("distributed").handlers:
            handler.addFilter(is_foreign)
            undo.callback(handler.removeFilter, is_foreign)
        # `catch_warnings` would also undo what other threads set meanwhile.
        filters: Any = warnings.filters
        filters.insert(0, _IGNORE_VERSIONS)
        try:
            yield
        finally:
            with suppress(ValueError):  # the program has reset its filters
                filters.remove(_IGNORE_VERSIONS)


async def connect(address: str) -> Any:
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
