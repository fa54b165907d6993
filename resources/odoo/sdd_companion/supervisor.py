"""Runs as a process of its own: starts the child, ends it at its limit, and restarts the server.

It imports nothing of Odoo, and holds the limit even if the server or the caller goes away.
"""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import IO, Callable

# For the answer to a waiting caller to leave the server.
ANSWER_SECONDS = 0.3
# An upgrade may have dropped a column that the server's old code needs to log anyone in.
RESCUE_SECONDS = 15


def take(lock: IO) -> bool:
    import fcntl

    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _wait_until(is_over: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not is_over():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def _kill_all(child: subprocess.Popen) -> None:
    """The child with its browser, and whatever else a test started."""
    if child.poll() is None:
        import psutil

        with contextlib.suppress(psutil.Error):
            for process in psutil.Process(child.pid).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    process.kill()
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def main(folder: Path, server: int, lock: int) -> None:
    order = json.load(sys.stdin)
    child = subprocess.Popen(order["command"], stdin=subprocess.DEVNULL, start_new_session=True)
    is_in_time = _wait_until(lambda: child.poll() is not None or (folder / "stop").exists(), order["seconds"])
    code = child.poll()
    _kill_all(child)
    if (folder / "line").is_symlink():
        # A sandbox's scratch folder.
        shutil.rmtree(os.path.dirname(os.readlink(folder / "line")), ignore_errors=True)
    outcome = "exited" if code is not None else "stopped" if is_in_time else "timeout"
    end = {"outcome": outcome, "code": code, "restarts": order["restart"] and code == 0}
    (folder / "end.tmp").write_text(json.dumps(end))
    (folder / "end.tmp").rename(folder / "end.json")
    os.close(lock)

    if not end["restarts"]:
        # Only code that the child could load is fit to restart into.
        if not (folder / "loaded").exists():
            return
        _wait_until(lambda: any(folder.glob("server-*")), RESCUE_SECONDS)
        if (folder / "server-fit").exists():
            return
    time.sleep(ANSWER_SECONDS)
    os.kill(server, signal.SIGHUP)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
