"""Writes down the errors and warnings that the server logs, as lines of JSON."""

from __future__ import annotations

import json
import logging
import os
import threading
import time
from pathlib import Path

from odoo.tools import config

JOB_VARIABLE = "SDD_COMPANION_JOB"
# The folder of the job, if this process is its child.
JOB = os.environ.get(JOB_VARIABLE, "")
MAX_TEXT = 20_000
MAX_LOG_BYTES = 1 << 20


def home(db: str) -> Path:
    return Path(config["data_dir"], "sdd_companion", db)


def read_lines(path: Path) -> list[dict]:
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    return [json.loads(line) for line in lines if line.endswith("}\n")]


def append(lines_file: Path, **entry: object) -> None:
    with open(lines_file, "a") as file:
        file.write(json.dumps(entry) + "\n")


class _Problems(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            db = getattr(threading.current_thread(), "dbname", None)
            if db:
                name = "errors" if record.levelno >= logging.ERROR else "warnings"
                self._keep(home(db) / f"{name}.jsonl", record)
        except Exception:
            self.handleError(record)

    def _keep(self, path: Path, record: logging.LogRecord) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > MAX_LOG_BYTES:
            path.replace(path.with_suffix(".old"))
        where = {"name": record.name, "path": record.pathname, "line": str(record.lineno), "func": record.funcName}
        append(path, at=record.created, level=record.levelname, message=self.format(record)[-MAX_TEXT:], **where)


def _since(db: str, name: str, seconds: float) -> list[dict]:
    rows = read_lines(home(db) / f"{name}.old") + read_lines(home(db) / f"{name}.jsonl")
    return [row for row in rows if row["at"] >= time.time() - seconds]


def recent_errors(db: str, minutes: int, limit: int) -> list[dict]:
    """As rows of ir.logging, newest first."""
    rows = _since(db, "errors", 60 * minutes)[::-1][:limit]
    return [{"create_date": time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(row.pop("at"))), **row} for row in rows]


def recent_warnings(db: str, seconds: float) -> list[str]:
    return [row["message"] for row in _since(db, "warnings", seconds)]


def listen() -> None:
    logging.getLogger().addHandler(_Problems(logging.WARNING))
