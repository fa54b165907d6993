"""The sandbox's end of the line: it answers one message at a time, until it is ended or nobody asks."""

from __future__ import annotations

import json
import select
import socket
import tempfile
import threading
import traceback
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Callable

from odoo.modules.registry import Registry

from . import users
from .isolation import Isolation
from .stage import Stage
from .trials import Trials
from .web import Web

# The caller is taken to be gone after this long.
IDLE_SECONDS = 90


class Service:
    def __init__(self, db: str, scratch: str) -> None:
        self.stage = Stage(Registry(db), Isolation(db))
        self.web = Web(self.stage, scratch)

    def answer(self, message: dict) -> object:
        task = message.pop("do")
        if task == "http":
            return self.web.answer(**message)
        if task == "users":
            return users.prepare(self.stage, **message)
        trials = Trials(self.stage, message.pop("module"), message.pop("user"))
        tasks: dict[str, Callable[..., None]] = {
            "samples": trials.keep_samples,
            "screen": trials.screen,
            "report": trials.report,
            "action": trials.bound_action,
            "cron": trials.cron,
        }
        tasks[task](**message)
        return trials.outcome.as_json()


def serve(db: str, job: Path) -> None:
    # A socket's path must be short, and only the server's own user may reach it.
    with tempfile.TemporaryDirectory() as scratch, socket.socket(socket.AF_UNIX) as listener:
        # Code that a trial runs may clean up in this folder, and in no other.
        tempfile.tempdir = str(Path(scratch, "tmp"))
        Path(tempfile.tempdir).mkdir()
        threading.current_thread().dbname = db  # type: ignore[attr-defined]
        service = Service(db, scratch)
        listener.bind(f"{scratch}/line")
        listener.listen()
        (job / "line").symlink_to(f"{scratch}/line")
        while select.select([listener], [], [], IDLE_SECONDS)[0]:
            with Connection(listener.accept()[0].detach()) as line:
                message = json.loads(line.recv_bytes())
                try:
                    reply = {"answer": service.answer(message)}
                except Exception:
                    reply = {"error": traceback.format_exc()}
                line.send_bytes(json.dumps(reply).encode())
