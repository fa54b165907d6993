"""A job is one run of a child process. It lives in a folder, so that it outlives a restart or a worker."""

from __future__ import annotations

import dataclasses
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
import uuid
from multiprocessing.connection import Client
from pathlib import Path

from odoo.exceptions import UserError
from odoo.service import server
from odoo.tools import config
from odoo.tools.misc import stripped_sys_argv

from . import recorder, supervisor

KEPT_JOBS = 10


@dataclasses.dataclass
class Order:
    seconds: int
    install: list[str] = dataclasses.field(default_factory=list)
    upgrade: list[str] = dataclasses.field(default_factory=list)
    tags: str = ""
    restart: bool = False
    # The modules whose executed lines are noted.
    measured: list[str] = dataclasses.field(default_factory=list)
    sandbox: bool = False
    # The copy of the database that Odoo loads, if it is not to load the server's own.
    copy: str = ""
    # Whether the job leaves the state of the server's modules alone, however it ends.
    is_of_copies: bool = False


@dataclasses.dataclass
class Program:
    """What a job runs in the place of Odoo."""

    command: list[str]
    variables: dict[str, str]


def _command(db: str, order: Order, folder: Path) -> list[str]:
    """The server's own command line. Of two values for one option, the last counts."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    preloaded = config["server_wide_modules"]
    options = {
        "database": db,
        "db-filter": f"^{re.escape(db)}$",
        "init": ",".join(order.install),
        "update": ",".join(order.upgrade),
        "test-tags": order.tags,
        "screenshots": folder / "screenshots",
        "load": (preloaded if isinstance(preloaded, str) else ",".join(preloaded)) + ",sdd_companion",
        "http-interface": "127.0.0.1",
        "http-port": str(port),
        "workers": "0",
        "max-cron-threads": "0",
        "logfile": folder / "odoo.log",
        "pidfile": folder / "odoo.pid",
    }
    flags = [f"--{name}={value}" for name, value in options.items() if value]
    mode = "--test-enable" if order.tags else "--no-http"
    return [sys.executable, *stripped_sys_argv(), *flags, "--stop-after-init", mode]


def _require_way_back() -> None:
    """Odoo restarts under its interpreter's bare name, and dies if that leads out of its virtual environment."""
    folder, name = os.path.split(sys.executable)
    if shutil.which(name) != sys.executable:
        if config["workers"]:
            raise UserError(
                f"This server would not come back from a restart. Start it with {folder} first on its PATH."
            )
        os.environ["PATH"] = folder + os.pathsep + os.environ.get("PATH", "")


def start(db: str, order: Order, program: Program | None = None) -> str:
    if server.server is None or os.name != "posix":
        raise UserError("The SDD Companion needs a server that Odoo's own command started, on Linux or macOS.")
    if order.restart or not (order.sandbox or order.is_of_copies):
        _require_way_back()
    home = recorder.home(db)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(home / "lock", "w") as lock:
        if not supervisor.take(lock):
            raise UserError("Another test run, smoke run, upgrade or copy is under way on this database. Wait for it.")
        for old in sorted(home.glob("job-*"), key=os.path.getmtime)[:-KEPT_JOBS]:
            shutil.rmtree(old, ignore_errors=True)
        folder = home / f"job-{uuid.uuid4().hex}"
        folder.mkdir()
        (folder / "order.json").write_text(json.dumps(dataclasses.asdict(order)))
        program = program or Program(_command(order.copy or db, order, folder), {})
        task = {"command": program.command, "seconds": order.seconds, "restart": order.restart}
        command = [sys.executable, "-I", supervisor.__file__, str(folder), str(server.server.pid), str(lock.fileno())]
        with open(folder / "output.log", "w") as output:
            # The supervisor inherits the lock, and so holds it for as long as it lives.
            process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                env={**os.environ, **program.variables, recorder.JOB_VARIABLE: str(folder)},
                pass_fds=[lock.fileno()],
                start_new_session=True,
            )
    # The command line may hold the database's password, so it goes through no file.
    threading.Thread(target=process.communicate, args=[json.dumps(task).encode()], daemon=True).start()
    return folder.name


def is_busy(db: str) -> bool:
    path = recorder.home(db) / "lock"
    if not path.exists():
        return False
    with open(path) as lock:
        return not supervisor.take(lock)


def _folder(db: str, job: str) -> Path:
    folder = recorder.home(db) / job
    if not re.fullmatch(r"job-[0-9a-f]{32}", job) or not folder.is_dir():
        raise UserError("There is no such job.")
    return folder


def _end(folder: Path) -> dict | None:
    with open(folder.parent / "lock") as lock:
        is_over = supervisor.take(lock)
    if (folder / "end.json").exists():
        return json.loads((folder / "end.json").read_text())
    return {"outcome": "lost", "code": None, "restarts": False} if is_over else None


def wait(db: str, job: str, after: int, seconds: float, stop: bool) -> dict:
    folder, deadline = _folder(db, job), time.monotonic() + seconds
    if stop:
        (folder / "stop").touch()
    end = _end(folder)
    while not end and time.monotonic() < deadline:
        time.sleep(0.02)
        end = _end(folder)
    if end:
        end["loaded"] = (folder / "loaded").exists()
        order = json.loads((folder / "order.json").read_text()) if (folder / "order.json").exists() else {}
        end["leaves_modules_alone"] = order.get("sandbox") or order.get("is_of_copies", False)
    if end and end["code"] != 0:
        logs = (path.read_text("utf-8", "replace") for path in sorted(folder.glob("*.log")))
        end["log"] = "".join(logs)[-4000:]
    return {"events": recorder.read_lines(folder / "events.jsonl")[after:], "end": end}


def ask(db: str, job: str, message: dict, seconds: float) -> dict:
    """Passes a message to a sandbox. The result is empty if the sandbox is still loading, or has ended."""
    folder, deadline = _folder(db, job), time.monotonic() + seconds
    while not (folder / "line").exists():
        if _end(folder) or time.monotonic() > deadline:
            return {}
        time.sleep(0.02)
    with Client(os.readlink(folder / "line")) as line:
        line.send_bytes(json.dumps(message).encode())
        if not line.poll(seconds):
            raise UserError(f"The sandbox has not answered in {seconds} seconds.")
        return json.loads(line.recv_bytes())


def report_server(db: str, job: str, is_fit: bool) -> None:
    """Tells the supervisor whether the server can go on without a restart."""
    (_folder(db, job) / ("server-fit" if is_fit else "server-unfit")).touch()
