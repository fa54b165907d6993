"""What a job's child process writes down: each test's outcome, and what its order asks for beyond that."""

from __future__ import annotations

import base64
import functools
import importlib
import importlib.util
import json
import logging
import smtplib
import sys
import traceback
from pathlib import Path
from typing import Any, Callable

from odoo import release
from odoo.service import server
from odoo.tools import config

from . import lines
from .recorder import JOB, MAX_TEXT, append

MAX_OUTPUT = 4000
# A test's own messages would be lost among these.
NOISY_LOGGERS = ("werkzeug", "odoo.models.unlink", "odoo.addons.base.models.ir_attachment", "odoo.tests")


def _order() -> dict:
    """A server that still runs an earlier release of this addon writes none."""
    path = Path(JOB, "order.json")
    return json.loads(path.read_text()) if path.exists() else {"measured": [], "sandbox": False}


def is_sandbox() -> bool:
    return bool(JOB) and _order()["sandbox"]


def is_on_copy() -> bool:
    return bool(_order().get("copy"))


def _refuse_mail(*_args: object, **_options: object) -> None:
    raise ConnectionRefusedError("A copy of the database sends no mail.")


def _event(event: str, **details: object) -> None:
    append(Path(JOB, "events.jsonl"), event=event, **details)


def _failure(error: tuple) -> dict:
    text = "".join(traceback.format_exception(*error))
    return {"name": error[0].__name__, "message": str(error[1])[:MAX_TEXT], "traceback": text[-MAX_TEXT:]}


class Recording(logging.Handler):
    """It also stands in for the standard output, so that it has what a test prints."""

    def __init__(self, measured: list[str]) -> None:
        super().__init__(logging.INFO)
        # A caller of an earlier release measures nothing, and knows only the events of a test's outcome.
        self.measured = measured
        self.output = ""
        self.is_in_test = False
        self.stdout = sys.stdout

    def write(self, text: str) -> int:
        self.output = (self.output + text)[-MAX_OUTPUT:]
        return self.stdout.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stdout, name)

    def emit(self, record: logging.LogRecord) -> None:
        try:
            message = record.getMessage()
            if record.levelno >= logging.CRITICAL and record.exc_info:
                _event("crash", **_failure(record.exc_info))
            elif self.is_in_test:
                if not record.name.startswith(NOISY_LOGGERS) and not message.startswith("Starting "):
                    self.output = f"{self.output}{record.levelname} {record.name}: {message}\n"[-MAX_OUTPUT:]
            elif record.levelno == logging.WARNING and self.measured:
                _event("warning", name=record.name, message=message[:MAX_TEXT])
        except Exception:
            self.handleError(record)

    def on_result(self, method: str, result: object, test: Any, *details: Any) -> None:
        # Odoo is about to try the test again.
        if getattr(result, "_soft_fail", False) or (method == "addSubTest" and not details[1]):
            return
        name = getattr(test, "test_case", test).id()
        if method == "startTest":
            # What has run since the last test is the set-up of this one's class.
            _event("start", test=name, lines=lines.take_executed())
            self.is_in_test = True
            self.output = ""
        elif method == "stopTest":
            _event("stop", test=name, lines=lines.take_executed())
            self.is_in_test = False
        elif method == "addSkip":
            _event("skip", test=name, message=str(details[0]))
        else:
            _event("fail", test=name, output=self.output, picture=_take_picture(), **_failure(details[-1]))

    def on_suite(self, *_details: object) -> None:
        """What has run before was the loading of the modules, and no test."""
        lines.take_executed()

    def on_end(self) -> None:
        if self.measured:
            _event("statements", statements=lines.statements)


def _take_picture() -> str:
    """Of the page on which a tour has failed."""
    pictures = sorted(Path(JOB, "screenshots").rglob("*.png"))
    content = pictures[-1].read_bytes() if pictures else b""
    for picture in pictures:
        picture.unlink()
    return base64.b64encode(content).decode()


def _watch(cls: type, method: str, on_call: Callable[..., None]) -> None:
    original = getattr(cls, method)

    @functools.wraps(original)
    def watched(*args: object, **options: object) -> object:
        on_call(method, *args)
        return original(*args, **options)

    setattr(cls, method, watched)


def _after_loading(then: Callable[[str], None]) -> None:
    """Odoo runs the tests while it loads."""
    preload = server.preload_registries

    def preload_and_go_on(databases: list[str]) -> int:
        code = preload(databases)
        then(databases[0])
        return code

    server.preload_registries = preload_and_go_on


def _serve_sandbox(db: str) -> None:
    from .sandbox import service

    if not any('"crash"' in path.read_text() for path in Path(JOB).glob("events.jsonl")):
        service.serve(db, Path(JOB))


def start() -> None:
    order = _order()
    recording = Recording(order["measured"])
    logging.getLogger().addHandler(recording)
    if is_on_copy():
        smtplib.SMTP.connect = _refuse_mail  # type: ignore[assignment,method-assign]
        # Odoo lists no copy, and a request without a session would find no database.
        home = "odoo.service.db" if importlib.util.find_spec("odoo.service.db") else "odoo.modules.db"
        databases: Any = importlib.import_module(home)
        databases.list_dbs = lambda force=False: [order["copy"]]
    if order["sandbox"]:
        _after_loading(_serve_sandbox)
    if not config["test_enable"]:
        return
    if order["measured"]:
        lines.measure(order["measured"])
    sys.stdout = recording
    name = "odoo.tests.result" if release.version_info[0] not in (14, 15) else "odoo.tests.runner"
    result_class = importlib.import_module(name).OdooTestResult
    for method in ("startTest", "stopTest", "addSkip", "addFailure", "addError", "addSubTest"):
        _watch(result_class, method, recording.on_result)
    _watch(result_class, "__init__", recording.on_suite)
    http_case = importlib.import_module("odoo.tests.common").HttpCase
    _watch(http_case, "browser_js", lambda _method, test, *_details: _event("browser", test=test.id()))
    _after_loading(lambda _db: recording.on_end())
