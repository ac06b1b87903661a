"""Child processes, started from programs that know nothing of them."""

import os
import subprocess
import sys

import pytest

from tests.support.shared import ROOT

ECHO = """
import queue
def echo(parent):
    messages = queue.SimpleQueue()
    parent.listen(messages.put)
    while True:
        parent.send(messages.get())
"""
UNGUARDED = """
import multiprocessing, signal, threading, psutil
from crawler.engine.workers.child import ChildProcess
from echo import echo

def use():
    child, message = ChildProcess(echo), bytes(5_000_000)
    for _ in range(3):
        child.send(message)
    print([child.receive() == message for _ in range(3)], end=" ")
    child.close()
    print(psutil.Process().children(), flush=True)

print("started", flush=True)
handler = signal.getsignal(signal.SIGINT)
thread = threading.Thread(target=use)
thread.start(), thread.join()
is_same = signal.getsignal(signal.SIGINT) is handler
print(multiprocessing.get_start_method(True), is_same, flush=True)
daemon = multiprocessing.get_context("fork").Process(target=use, daemon=True)
daemon.start(), daemon.join()
"""


@pytest.mark.parametrize("source", ["script.py", "-"])
def test_the_callers_program_runs_once_and_is_left_as_it_was(tmp_path, source):
    (tmp_path / "echo.py").write_text(ECHO)
    (tmp_path / "script.py").write_text(UNGUARDED)
    done = subprocess.run(
        [sys.executable, source],
        input=UNGUARDED,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        timeout=60,
    )
    used = "[True, True, True] []"
    assert (done.stdout.splitlines(), done.stderr) == (["started", used, "None True", used], "")
