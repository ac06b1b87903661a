"""Real nginx and Apache on loopback, with a file of redirect rules. Some folders have pages."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.support.command import wait_until

_MODULES = Path("/usr/lib/apache2/modules")
# Each is served by an internal rewrite, which must not set off a rule for /index.html.
_PAGES = "^/+(new/|about/|case|double/|far|shop)"
_BUFFERS = ("client_body", "fastcgi", "proxy", "scgi", "uwsgi")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _program(name, package):
    if found := shutil.which(name) or shutil.which(name, path="/usr/sbin"):
        return found
    pytest.skip(f"{name} is not installed (Debian: apt install {package})")


def _nginx(folder, rules, port):
    paths = " ".join(f"{buffer}_temp_path {buffer};" for buffer in _BUFFERS)
    (folder / "server.conf").write_text(
        f"""daemon off; master_process off; pid nginx.pid; events {{}}
        http {{ access_log off; {paths} default_type text/html; include "{rules}";
            server {{ listen 127.0.0.1:{port}; root "{folder}";
                if ($sitecomb_redirect) {{ return 301 $sitecomb_redirect; }}
                location ~ "{_PAGES}" {{ try_files /none /index.html; }} }} }}"""
    )
    return [_program("nginx", "nginx-light"), "-p", folder, "-c", "server.conf", "-e", "stderr"]


def _apache(folder, rules, port, *, as_htaccess=False):
    names = ("mpm_event", "authz_core", "rewrite", "mime")
    modules = "\n".join(f"LoadModule {name}_module {_MODULES}/mod_{name}.so" for name in names)
    fallback = f"RewriteEngine On\nRewriteCond %{{REQUEST_URI}} {_PAGES}\n"
    fallback += "RewriteRule ^ /index.html [L,UnsafeAllow3F]"
    if as_htaccess:
        (folder / ".htaccess").write_text(f"{rules.read_text()}\n{fallback}\n")
    user = "User nobody\nGroup nogroup" if os.geteuid() == 0 else ""
    (folder / "server.conf").write_text(
        f"""{modules}\n{user}
        ServerName 127.0.0.1\nListen 127.0.0.1:{port}\nPidFile apache.pid\nErrorLog error.log
        TypesConfig /dev/null\nAddType text/html .html\nStartServers 1\nDocumentRoot "{folder}"
        <Directory "{folder}">\nAllowOverride All\n</Directory>
        <VirtualHost 127.0.0.1:{port}>\nAllowEncodedSlashes NoDecode
        {"" if as_htaccess else f'Include "{rules}"'}\n{"" if as_htaccess else fallback}
        </VirtualHost>\n"""
    )
    return [_program("apache2", "apache2-bin"), "-d", folder, "-f", "server.conf", "-DFOREGROUND"]


@contextmanager
def serving_rules(server, rules, port):
    """`server` is nginx, apache or htaccess."""
    # Apache will not serve as root, and nobody else may enter pytest's folders.
    with TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "index.html").write_text(f"<title>A page</title><p>{'Some words. ' * 40}</p>")
        if server == "nginx":
            command = _nginx(folder, rules, port)
        else:
            command = _apache(folder, rules, port, as_htaccess=server == "htaccess")
        # In a session of its own, as Apache ends its whole process group.
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, start_new_session=True
        ) as process:

            def listens():
                assert process.poll() is None, process.stderr.read()
                with socket.socket() as probe:
                    return probe.connect_ex(("127.0.0.1", port)) == 0

            try:
                wait_until(listens)
                yield
            finally:
                process.terminate()
            assert "[warn]" not in process.stderr.read()
