"""A process that imports the crawler once, and forks a command for each order. See `forks.py`."""

import atexit
import gc
import importlib
import io
import os
import pkgutil
import runpy
import sys
import threading
import time
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle

# Their libraries are optional, and read the environment as they are imported.
_NOT_PRELOADED = "crawler.__main__", "crawler.cluster", "crawler.render", "crawler.notices"
_seconds_later = 0


def preload(package):
    for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        if found.name not in _NOT_PRELOADED:
            module = importlib.import_module(found.name)
            if found.ispkg:
                preload(module)


def serve(tests):
    """Returns only in a fork, with its order. A fork stays a zombie until its code is asked for."""
    while True:
        try:
            order = tests.recv()
        except EOFError:
            sys.exit()
        if isinstance(order, int):
            ended, status = os.waitpid(order, os.WNOHANG)
            tests.send(os.waitstatus_to_exitcode(status) if ended else None)
            continue
        streams = [recv_handle(tests) for _ in range(3)]
        pid = os.fork()
        for number, stream in enumerate(streams):
            if not pid:
                os.dup2(stream, number)
            os.close(stream)
        if not pid:
            return order
        tests.send(pid)


def reopen_streams():
    """As the interpreter does at its start, when it looks whether each is a terminal or a file."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        old = getattr(sys, name)
        is_buffered = not (number and old.write_through)
        binary = open(number, "wb" if number else "rb", -is_buffered, closefd=False)  # noqa: SIM115
        by_line = is_buffered and (name == "stderr" or binary.isatty())
        new = io.TextIOWrapper(binary, old.encoding, old.errors, "\n", by_line, old.write_through)
        setattr(sys, name, new)
        setattr(sys, f"__{name}__", new)


if __name__ == "__main__":
    real_time = time.time
    time.time = lambda: real_time() + _seconds_later  # before any module keeps the function
    importlib.import_module("crawler.net.tls").import_aiohttp_quickly()
    for library in ("uvloop", "chardet", "encodings.idna", "concurrent.futures.thread"):
        importlib.import_module(library)
    preload(importlib.import_module("sitemap_writer"))
    preload(importlib.import_module("crawler"))
    gc.freeze()  # or each fork would copy every page to collect it

    with Connection(int(sys.argv[1])) as connection:
        sys.argv[1:], environment, folder, _seconds_later = serve(connection)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    reopen_streams()
    try:
        runpy.run_module("crawler", run_name="__main__", alter_sys=True)
    except SystemExit as ending:
        if not isinstance(ending.code, int) or threading.active_count() > 1:
            raise
        # Taking all the preloaded modules apart would cost more than most commands do.
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(ending.code)
