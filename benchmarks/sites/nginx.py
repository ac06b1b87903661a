"""The configuration and command line of an nginx that serves one folder on loopback."""

import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.harness.options import UnavailableError

MEDIA_TYPES = {
    "text/html": "html htm",
    "text/css": "css",
    "text/plain": "txt",
    "text/javascript": "js",
    "image/gif": "gif",
    "image/jpeg": "jpg jpeg",
    "image/png": "png",
    "image/svg+xml": "svg",
    "application/pdf": "pdf",
}
BUFFERS = ("client_body", "fastcgi", "proxy", "scgi", "uwsgi")


@dataclass(frozen=True)
class Serving:
    """What the server adds to the files. Paths are matched by regular expressions."""

    redirects: Mapping[str, str] = field(default_factory=dict)
    noindex_paths: str | None = None
    validators: bool = True
    """Without them there is no ETag, no Last-Modified and no 304, as on most dynamic sites."""


def program() -> str:
    # Debian keeps nginx off the PATH of ordinary users.
    found = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if found is None:
        raise UnavailableError("nginx is not installed (Debian: apt install nginx-light)")
    return found


def command(root: Path, port: int, serving: Serving, folder: Path) -> list[str]:
    """Write the configuration into a folder, which also takes all that nginx writes."""
    file = folder / "nginx.conf"
    file.write_text(configuration(root, port, serving), encoding="utf-8")
    return [program(), "-p", str(folder), "-c", str(file), "-e", "stderr"]


def configuration(root: Path, port: int, serving: Serving) -> str:
    # A location that adds a header inherits none, so each one repeats this.
    dates = "" if serving.validators else 'add_header Last-Modified "";'
    site = [f"listen 127.0.0.1:{port} backlog=1024;", f'root "{root}";', dates]
    site += [f'rewrite "{old}" {new} permanent;' for old, new in serving.redirects.items()]
    if serving.noindex_paths:
        noindex = f"add_header X-Robots-Tag noindex; {dates}"
        site.append(block(f'location ~ "{serving.noindex_paths}"', noindex))
    if not serving.validators:
        site.append("etag off; if_modified_since off;")
    http = block(
        "http",
        block("types", *(f"{kind} {endings};" for kind, endings in MEDIA_TYPES.items())),
        "default_type application/octet-stream;",
        "access_log off; sendfile on; tcp_nopush on; keepalive_requests 1000000;",
        *(f"{buffer}_temp_path {buffer};" for buffer in BUFFERS),
        block("server", *site),
    )
    # Started by root, the worker would become nobody, who cannot read a temporary folder.
    user = "user root;" if os.geteuid() == 0 else ""
    process = f"{user} daemon off; pid nginx.pid; error_log stderr crit;"
    return "\n".join([process, block("events", "worker_connections 1024;"), http])


def block(name: str, *lines: str) -> str:
    return "\n".join([f"{name} {{", *lines, "}"])
