"""What the server tells of its database, and how it hands a task to the worker."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from odoo import sql_db
from odoo.exceptions import UserError
from odoo.tools import config

from .. import jobs

TASKS = {"copy": 1, "stage": 2, "scratch": 1, "swap": 2, "drop": 1, "census": 1}
SECONDS = 3600
# PostgreSQL cuts a name at 63 bytes.
NAME_BYTES = 40
POSTGRESQL_FOLDER = "/var/lib/postgresql"


def _pattern(db: str) -> str:
    return re.escape(db.encode()[:NAME_BYTES].decode(errors="ignore")) + "_sdd_[0-9a-f]{12}"


def require_copy(db: str, name: str) -> None:
    """No other database of this PostgreSQL can be read, replaced or dropped through this addon."""
    if not re.fullmatch(_pattern(db), name):
        raise UserError("That is not the name of a copy of this database.")


def describe(cursor: Any) -> dict:
    db = cursor.dbname
    # This comes first. Once no job runs, what follows cannot change.
    is_busy = jobs.is_busy(db)
    cursor.rollback()
    # PostgreSQL goes on with a statement whose worker was killed.
    cursor.execute("SELECT FROM pg_stat_activity WHERE state = 'active' AND query ~ '^[A-Z]+ DATABASE .*_sdd_'")
    is_busy = is_busy or bool(cursor.fetchall())
    cursor.rollback()
    cursor.execute(
        """SELECT pg_database_size(datname), (SELECT coalesce(sum(file_size), 0)::bigint FROM ir_attachment),
                  (rolcreatedb OR rolsuper) AND pg_has_role(datdba, 'member'), (now() AT TIME ZONE 'UTC')::text,
                  ARRAY(SELECT datname::text FROM pg_database)
           FROM pg_database, pg_roles WHERE datname = current_database() AND rolname = current_user"""
    )
    facts = dict(zip(["database_bytes", "filestore_bytes", "may_create", "now", "copies"], cursor.fetchone()))
    facts["copies"] = [name for name in facts["copies"] if re.fullmatch(_pattern(db), name)]
    return {**facts, "free_bytes": _free_bytes(), "is_busy": is_busy}


def _free_bytes() -> int | None:
    """Only a superuser may ask PostgreSQL where its files are, and another machine's disk cannot be seen."""
    host = config["db_host"] or "localhost"
    if host not in ("localhost", "127.0.0.1", "::1") and not host.startswith("/"):
        return None
    folders = filter(os.path.isdir, [config["data_dir"], POSTGRESQL_FOLDER])
    return min((shutil.disk_usage(folder).free for folder in folders), default=None)


def start(db: str, task: str, names: list[str]) -> str:
    if TASKS.get(task) != len(names):
        raise UserError(f"The task must be one of {', '.join(TASKS)}, with the names that it takes.")
    for name in names:
        require_copy(db, name)
    order = {
        "task": task,
        "names": names,
        "db": db,
        "connection": sql_db.connection_info_for("postgres")[1],
        "filestores": str(Path(config.filestore(db)).parent),
    }
    worker = jobs.Program(
        [sys.executable, "-s", str(Path(__file__).with_name("worker.py"))],
        {"SDD_COMPANION_ORDER": json.dumps(order), "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )
    return jobs.start(db, jobs.Order(SECONDS, restart=task == "swap", is_of_copies=True), worker)
