"""Writes down errors, and in a child process each test's outcome, as lines of JSON."""

from __future__ import annotations

import functools
import importlib
import json
import logging
import os
import threading
import time
import traceback
from pathlib import Path
from typing import Any, Callable

from odoo import release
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


def _append(path: Path, /, **entry: object) -> None:
    with open(path, "a") as file:
        file.write(json.dumps(entry) + "\n")


def _failure(error: tuple) -> dict:
    text = "".join(traceback.format_exception(*error))
    return {"name": error[0].__name__, "message": str(error[1])[:MAX_TEXT], "traceback": text[-MAX_TEXT:]}


class _Errors(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            if JOB and record.levelno >= logging.CRITICAL and record.exc_info:
                _append(Path(JOB, "events.jsonl"), event="crash", **_failure(record.exc_info))
            elif not JOB and (db := getattr(threading.current_thread(), "dbname", None)):
                self._keep(home(db) / "errors.jsonl", record)
        except Exception:
            self.handleError(record)

    def _keep(self, path: Path, record: logging.LogRecord) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > MAX_LOG_BYTES:
            path.replace(path.with_suffix(".old"))
        where = {"name": record.name, "path": record.pathname, "line": str(record.lineno), "func": record.funcName}
        _append(path, at=record.created, level=record.levelname, message=self.format(record)[-MAX_TEXT:], **where)


def recent_errors(db: str, minutes: int, limit: int) -> list[dict]:
    """As rows of ir.logging, newest first."""
    rows = read_lines(home(db) / "errors.old") + read_lines(home(db) / "errors.jsonl")
    rows = [row for row in reversed(rows) if row["at"] >= time.time() - 60 * minutes][:limit]
    return [{"create_date": time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(row.pop("at"))), **row} for row in rows]


def _on_result(method: str, result: object, test: Any, *details: Any) -> None:
    # Odoo is about to try the test again.
    if getattr(result, "_soft_fail", False) or (method == "addSubTest" and not details[1]):
        return
    event = {"startTest": "start", "stopTest": "stop", "addSkip": "skip"}.get(method, "fail")
    more = _failure(details[-1]) if event == "fail" else {"message": str(details[0])} if event == "skip" else {}
    _append(Path(JOB, "events.jsonl"), event=event, test=getattr(test, "test_case", test).id(), **more)


def _on_browser(_method: str, test: Any, *_details: object) -> None:
    _append(Path(JOB, "events.jsonl"), event="browser", test=test.id())


def _watch(cls: type, method: str, on_call: Callable[..., None]) -> None:
    original = getattr(cls, method)

    @functools.wraps(original)
    def watched(*args: object, **options: object) -> object:
        on_call(method, *args)
        return original(*args, **options)

    setattr(cls, method, watched)


def listen() -> None:
    logging.getLogger().addHandler(_Errors(logging.ERROR))
    if JOB and config["test_enable"]:
        name = "odoo.tests.result" if release.version_info[0] not in (14, 15) else "odoo.tests.runner"
        for method in ("startTest", "stopTest", "addSkip", "addFailure", "addError", "addSubTest"):
            _watch(importlib.import_module(name).OdooTestResult, method, _on_result)
        _watch(importlib.import_module("odoo.tests.common").HttpCase, "browser_js", _on_browser)
