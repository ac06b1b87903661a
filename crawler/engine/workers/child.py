"""Running a function in a fresh interpreter, with a `multiprocessing` pipe to it.

The process is not a `multiprocessing.Process`, which would run the caller's script again, fix
the global start method, leave its resource tracker running, and refuse a daemonic parent.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from multiprocessing import Pipe
from typing import Any

from crawler.engine.workers.crashes import ChildError, ChildGoneError, describe_crash

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

_PR_SET_PDEATHSIG = 1


class ChildProcess:
    """Calls `main` with its `Parent`, in a new process. `prepare` runs ahead of its imports.

    It prints nothing, never sees Ctrl-C, and ends with the thread that made it, however that ends.
    `send` and `receive` block, each in at most one thread, until the process is killed.
    """

    def __init__(
        self, main: Callable[["Parent"], None], prepare: Callable[[], None] | None = None
    ) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                # So it finds this code exactly where we did.
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                **_detached_with(theirs.fileno()),
            )
        self.send(prepare)
        self.send(main)

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # `receive` tells why
            self._pipe.send(message)

    def poll(self, seconds: float) -> bool:
        """Whether `receive` has something to say."""
        try:
            return self._pipe.poll(seconds)
        except OSError:
            return True

    def receive(self) -> Any:
        """Raises ChildError if the process has failed or is gone."""
        try:
            message = self._pipe.recv()
        except (EOFError, OSError):
            raise ChildGoneError(f"its process ended with code {self._process.wait()}") from None
        if isinstance(message, ChildError):
            raise message
        return message

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        """Only once no other thread uses the pipe."""
        self._process.kill()
        self._process.wait()
        self._pipe.close()


def _detached_with(handle: int) -> dict[str, Any]:
    """Options by which a process inherits `handle` alone, and none of the terminal's signals."""
    if sys.platform == "win32":
        os.set_handle_inheritable(handle, True)
        return {
            "startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]}),
            "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW,
        }
    return {"pass_fds": [handle], "start_new_session": True}


class Parent:
    """A child's end of the pipe. Once the pipe ends, so does the child."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe

    def send(self, message: object) -> None:
        self._pipe.send(message)

    def receive(self) -> Any:
        return self._pipe.recv()

    def listen(self, deliver: Callable[[Any], object]) -> None:
        """Receives in a thread from now on, so a busy child still notices a parent that is gone."""

        def receive_all() -> None:
            with self.told_of_errors():
                while True:
                    deliver(self.receive())

        threading.Thread(target=receive_all, daemon=True).start()

    @contextlib.contextmanager
    def told_of_errors(self) -> Iterator[None]:
        """An error in here goes to the parent, if there still is one, and ends this process."""
        try:
            yield
        except Exception as error:
            with contextlib.suppress(OSError):
                self.send(ChildError(describe_crash(error)))
            os._exit(1)


def _main() -> None:
    if sys.platform == "linux":  # reaches even a child that is stuck in C code
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    parent = Parent(Connection(int(sys.argv[1])))
    with parent.told_of_errors():
        if prepare := parent.receive():
            prepare()
        parent.receive()(parent)


if __name__ == "__main__":
    _main()
