"""Starting the command by a fork, which saves the imports that are most of a short run's time."""

import atexit
import io
import itertools
import os
import select
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from multiprocessing import Pipe
from multiprocessing.reduction import send_handle
from pathlib import Path

# What an interpreter reads as it starts, and a fork can therefore not be given.
_READ_AT_START = "PYTHON", "LC_", "LANG", "LD_"


def _at_start(environment):
    return {name: text for name, text in environment.items() if name.startswith(_READ_AT_START)}


class Forks:
    """Two servers take turns, so that one night and the next hash their strings differently."""

    def __init__(self, environment):
        self._at_start = _at_start(environment)
        self._servers = itertools.cycle(_Server(environment) for _ in range(2))
        self._lock = threading.Lock()

    def can_start(self, environment, options):
        return (
            sys.platform == "linux"
            and _at_start(environment) == self._at_start
            and options.keys() == {"cwd", "stdin", "stdout", "stderr"}
        )

    def start(self, arguments, environment, seconds_later, cwd, **streams):
        with self._lock:
            server = next(self._servers)
        return Fork(server, (arguments, environment, Path(cwd).absolute(), seconds_later), streams)


class _Server:
    def __init__(self, environment):
        self._pipe, theirs = Pipe()
        self._lock = threading.Lock()
        script = Path(__file__).with_name("fork_server.py")
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", script, str(theirs.fileno())],
                env=environment,
                cwd=script.parent,
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )
        atexit.register(lambda: (self._pipe.close(), process.wait()))

    def ask(self, order, handles=()):
        with self._lock:
            self._pipe.send(order)
            for handle in handles:
                send_handle(self._pipe, handle, None)
            return self._pipe.recv()


class Fork:
    """A real process, with what the tests use of a `subprocess.Popen(encoding="utf-8")`."""

    stdin = stdout = stderr = returncode = None

    def __init__(self, server, order, streams):
        self._server, self.args, self._received = server, order[0], {}
        with ExitStack() as theirs:
            names = "stdin", "stdout", "stderr"
            self.pid = server.ask(order, [self._handle(n, streams[n], theirs) for n in names])

    def _handle(self, name, given, theirs):
        if given != subprocess.PIPE:
            return given if isinstance(given, int) else given.fileno()
        reading, writing = os.pipe()
        ours, handle, mode = (writing, reading, "w") if name == "stdin" else (reading, writing, "r")
        setattr(self, name, os.fdopen(ours, mode, encoding="utf-8"))
        theirs.callback(os.close, handle)
        return handle

    def poll(self):
        if self.returncode is None:
            self.returncode = self._server.ask(self.pid)
        return self.returncode

    def wait(self, timeout=None):
        began = time.monotonic()
        while self.poll() is None:
            waited = time.monotonic() - began
            if timeout is not None and waited > timeout:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(min(0.001 + waited / 4, 0.05))
        return self.returncode

    def communicate(self, input=None, timeout=None):
        deadline = None if timeout is None else time.monotonic() + timeout
        unsent, left = (input or "").encode(), timeout
        while True:
            if self.stdin and not unsent:
                self.stdin.close()
            readers = [each for each in (self.stdout, self.stderr) if each and not each.closed]
            if not readers and not unsent:
                break
            if deadline is not None and (left := deadline - time.monotonic()) < 0:
                raise subprocess.TimeoutExpired(self.args, timeout)
            readable, writable, _ = select.select(readers, [self.stdin] * bool(unsent), [], left)
            for stream in readable:
                chunk = os.read(stream.fileno(), 65_536)
                self._received.setdefault(stream, io.BytesIO()).write(chunk)
                if not chunk:
                    stream.close()
            if writable:
                unsent = self._send(unsent)
        self.wait(left)
        return self._text(self.stdout), self._text(self.stderr)

    def _send(self, data):
        try:
            return data[os.write(self.stdin.fileno(), data[: select.PIPE_BUF]) :]
        except BrokenPipeError:
            return b""

    def _text(self, stream):
        data = self._received.get(stream, io.BytesIO()).getvalue()
        return stream and io.TextIOWrapper(io.BytesIO(data), "utf-8").read()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for stream in filter(None, (self.stdin, self.stdout, self.stderr)):
            with suppress(BrokenPipeError):
                stream.close()
        self.wait()
