"""All that can be called from outside. It takes no code and no command."""

from __future__ import annotations

import dataclasses
import inspect
import re
import sys
from pathlib import Path
from typing import Iterable

from odoo import api, models
from odoo.exceptions import AccessError, UserError
from odoo.modules.loading import reset_modules_state

from . import child, code, jobs, recorder
from .copies import service as copies

PROTOCOL = 1
# What has been added to that protocol.
EXTRAS = ["copies", "measure", "sandbox", "warnings"]
# The sandbox stops what code does beyond the database with a hook that came with Python 3.8.
CAN_ISOLATE = hasattr(sys, "addaudithook")
TAG = r"[+-]?[\w*]*/\w+(:\w+)?(\.\w+)?"
MAX_SECONDS = 7200
# Odoo ends a request after 120 seconds.
ANSWER_SECONDS = 100
LOGIN_MODELS = ("res.users", "res.partner", "res.company", "res.groups")


class Companion(models.AbstractModel):
    _name = "sdd.companion"
    _description = "SDD Companion"

    @api.model
    def status(self, modules: list[str]) -> dict:
        self._admit(modules)
        return {
            "protocol": PROTOCOL,
            "extras": EXTRAS,
            "can_isolate": CAN_ISOLATE,
            "started": code.STARTED,
            "modules": {name: code.describe(name) for name in modules},
        }

    @api.model
    def start(
        self,
        modules: list[str],
        tags: str = "",
        restart: bool = False,
        seconds: int = 900,
        measure: bool = False,
        copy: str = "",
    ) -> str:
        """Install or upgrade the modules in a child process, and run the tests of `tags`. Restart if all went well."""
        self._admit(modules)
        if not re.fullmatch(rf"({TAG}(,{TAG})*)?", tags, re.ASCII) or not 0 < seconds <= MAX_SECONDS:
            raise UserError(f"Each tag must be [-][tag]/module[:Class][.method], and seconds from 1 to {MAX_SECONDS}.")
        installed = self.env["ir.module.module"].search([("state", "in", ["installed", "to upgrade"])]).mapped("name")
        code.compile_changed(sorted({*modules, *(installed if restart else [])}))
        install, upgrade = ([name for name in modules if (name in installed) == wanted] for wanted in (False, True))
        order = jobs.Order(seconds, install, upgrade, tags, bool(restart), measured=modules if measure else [])
        return self._start(order, copy)

    @api.model
    def start_sandbox(self, seconds: int, copy: str = "") -> str:
        """Start a child process in which nothing lasts. It is a job, so `poll` stops it."""
        self._admit([])
        if not CAN_ISOLATE:
            raise UserError("The sandbox needs Python 3.8 or later on the server.")
        return self._start(jobs.Order(min(int(seconds), MAX_SECONDS), sandbox=True), copy)

    @api.model
    def describe_database(self) -> dict:
        self._admit([])
        return copies.describe(self.env.cr)

    @api.model
    def start_on_copies(self, task: str, names: list[str]) -> str:
        """Make, drop or count a copy of this database, or put one in its place. It is a job."""
        self._admit([])
        return copies.start(self.env.cr.dbname, task, names)

    @api.model
    def ask_sandbox(self, job: str, message: dict) -> dict:
        self._admit([])
        # The sandbox may wait for a lock that this transaction holds.
        self.env.cr.rollback()
        return jobs.ask(self.env.cr.dbname, job, message, ANSWER_SECONDS)

    @api.model
    def poll(self, job: str, after: int = 0, wait: float = 0, stop: bool = False) -> dict:
        """The job's events from number `after` on, and its end if that comes within `wait` seconds."""
        self._admit([])
        # The child may need to alter the tables that logging in has just read.
        self.env.cr.rollback()
        answer = jobs.wait(self.env.cr.dbname, job, after, min(wait, 20), stop)
        end = answer["end"]
        if end:
            if end["outcome"] != "exited" and not end["leaves_modules_alone"]:
                self._reset_pending_modules()
            # Of the jobs that leave the modules alone, only a swap of databases counts as loaded.
            is_unfit = end["loaded"] and (end["leaves_modules_alone"] or self._missing_columns(self.env.registry))
            end["restarts"] = end["restarts"] or bool(is_unfit)
            jobs.report_server(self.env.cr.dbname, job, not end["restarts"])
        return answer

    @api.model
    def errors(self, minutes: int, limit: int) -> list[dict]:
        self._admit([])
        return recorder.recent_errors(self.env.cr.dbname, minutes, limit)

    @api.model
    def warnings(self, seconds: float) -> list[str]:
        self._admit([])
        return recorder.recent_warnings(self.env.cr.dbname, seconds)

    def _reset_pending_modules(self) -> None:
        """Odoo 20 takes a cursor, where earlier versions take the name of the database."""
        takes_cursor = "cr" in inspect.signature(reset_modules_state).parameters
        reset_modules_state(self.env.cr if takes_cursor else self.env.cr.dbname)

    def _start(self, order: jobs.Order, copy: str) -> str:
        if copy:
            copies.require_copy(self.env.cr.dbname, copy)
            order = dataclasses.replace(order, copy=copy, is_of_copies=True, restart=False)
        return jobs.start(self.env.cr.dbname, order)

    def _admit(self, modules: list[str]) -> None:
        if not self.env.user.has_group("base.group_system"):
            raise AccessError("Only an administrator may use the SDD Companion.")
        if not isinstance(modules, list) or not all(re.fullmatch(r"\w+", name, re.ASCII) for name in modules):
            raise UserError("modules must be a list of technical names.")

    def _missing_columns(self, names: Iterable[str]) -> list[str]:
        """Fields of these models that this process would read, and that the database lacks."""
        stored = [self.env[name] for name in names if self.env[name]._auto]
        query = """SELECT relname, attname FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
                   WHERE relname IN %s AND NOT attisdropped"""
        self.env.cr.execute(query, [tuple(model._table for model in stored)])
        columns = set(self.env.cr.fetchall())
        return [
            f"{field} of {field._module}"
            for model in stored
            for field in model._fields.values()
            if field.store and field.column_type and (model._table, field.name) not in columns
        ]

    def _register_hook(self) -> None:
        super()._register_hook()
        code.note_imported()
        # A child that fails here keeps the server from restarting into code with which nobody could log in.
        if recorder.JOB and not child.is_sandbox():
            missing = self._missing_columns(LOGIN_MODELS)
            if missing:
                raise UserError(f"The database has no column for {', '.join(missing)}. Upgrade that module.")
            if not child.is_on_copy():
                Path(recorder.JOB, "loaded").touch()
