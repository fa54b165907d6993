"""Real Odoo's verdict on each of many modules: odoo-lab run 19|14 verdicts.py JOBS.json [--workers N]

JOBS.json holds [{"addons": folder, "module": name}]. Each answer is one line of JSON on stdout, in any order:
{"job": index, "installs": bool, "error": text}.

A worker loads Odoo once, like a server that waits for someone to open Apps. For each job it clones the template
database and forks, so no job sees another's records or Python.
"""

from __future__ import annotations

import argparse
import contextlib
import gc
import json
import logging
import multiprocessing
import os
import shutil
import signal
import sys
import traceback
from multiprocessing.connection import Connection
from typing import Iterator

import odoo.api
import odoo.modules
import odoo.release
import odoo.sql_db
import odoo.tools
from odoo.modules.registry import Registry

SERIES = odoo.release.version_info[0]
SUPERUSER = 1
JOB_SECONDS = 600
ERROR_LINES = 12
FORK = multiprocessing.get_context("fork")


def administer(statement: str) -> None:
    connection = odoo.sql_db.db_connect("postgres")
    with contextlib.closing(connection.cursor()) as cursor:
        cursor._cnx.autocommit = True
        cursor.execute(statement)
    odoo.sql_db.close_all()  # A connection must not be shared with a fork.


def drop_database(name: str) -> None:
    odoo.sql_db.close_all()
    # Not WITH (FORCE): this role may not end an autovacuum worker, which a plain drop stops by itself.
    administer(f'DROP DATABASE IF EXISTS "{name}"')
    shutil.rmtree(odoo.tools.config.filestore(name), ignore_errors=True)


def clone_database(template: str, name: str) -> None:
    drop_database(name)
    administer(f'CREATE DATABASE "{name}" TEMPLATE "{template}"')
    # Odoo never changes a stored file, so links are as good as copies.
    shutil.copytree(odoo.tools.config.filestore(template), odoo.tools.config.filestore(name), copy_function=os.link)


@contextlib.contextmanager
def environment(database: str) -> Iterator[odoo.api.Environment]:
    """One request by the administrator."""
    with odoo.api.Environment.manage() if SERIES < 15 else contextlib.nullcontext():
        with Registry(database).cursor() as cursor:
            admin = odoo.api.Environment(cursor, SUPERUSER, {}).ref("base.user_admin")
            yield odoo.api.Environment(cursor, admin.id, {})


def add_addons(folder: str) -> None:
    """Puts a folder on the addons path, and makes it the only one that "Update Apps List" scans.

    The template lists Odoo's own modules already. Reading their manifests again takes longer than an install.
    """
    odoo.addons.__path__.append(folder)
    names = sorted(os.listdir(folder))
    if SERIES < 19:
        scan = odoo.modules.get_modules
        odoo.modules.get_modules = lambda: [name for name in scan() if name in names]
    else:
        manifest = odoo.modules.Manifest
        manifest.all_addon_manifests = lambda: [
            found for name in names if (found := manifest._from_path(os.path.join(folder, name)))
        ]


def install(database: str, module: str) -> str:
    """Does what a person does in Apps. Gives the module's state afterwards."""
    named = [("name", "=", module)]
    with environment(database) as env:
        env["ir.module.module"].update_list()
    with environment(database) as env:
        env["ir.module.module"].search(named).button_immediate_install()
    with environment(database) as env:
        return env["ir.module.module"].search(named).state or "not in the list of apps"


def describe(error: BaseException) -> str:
    """An exception's causes, the first one first, without their stacks."""
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    lines = "".join(traceback.format_exception_only(type(error), error)).strip().splitlines()
    own = "\n".join(line[:400] for line in lines[:ERROR_LINES])
    return f"{describe(cause)}\n{own}" if cause else own


class Warnings(logging.Handler):
    """Keeps the log, which holds the only reason when Odoo skips a module without raising."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(record.getMessage())


def try_job(database: str, job: dict[str, str], answer: Connection) -> None:
    """Runs in a fork. Sends why the module did not install, or an empty text."""
    signal.alarm(JOB_SECONDS)
    gc.disable()
    sys.dont_write_bytecode = True  # The job's folder stays as it was.
    os.dup2(2, 1)  # A module may print.
    warnings = Warnings()
    logging.getLogger().handlers = [warnings]
    add_addons(job["addons"])
    try:
        state = install(database, job["module"])
    except Exception as error:
        answer.send(describe(error))
    else:
        reason = [*warnings.lines[-ERROR_LINES:], f"{job['module']} is {state}"]
        answer.send("" if state == "installed" else "\n".join(reason))


def verdict(database: str, job: dict[str, str]) -> str:
    receiver, sender = FORK.Pipe(duplex=False)
    child = FORK.Process(target=try_job, args=(database, job, sender))
    child.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        raise RuntimeError(f"Odoo hung or died on {job}") from None
    finally:
        receiver.close()
        child.join()


def work(template: str, jobs: list[tuple[int, dict[str, str]]], output: contextlib.AbstractContextManager) -> None:
    database = f"verdicts_{os.getpid()}"
    try:
        clone_database(template, database)
        with environment(database):
            gc.freeze()
        for index, job in jobs:
            clone_database(template, database)
            error = verdict(database, job)
            with output:
                print(json.dumps({"job": index, "installs": not error, "error": error}), flush=True)
    finally:
        drop_database(database)


def configure() -> None:
    odoo.tools.config.parse_config(["--config", os.environ["ODOO_RC"]])
    odoo.modules.initialize_sys_path()
    logging.getLogger().handlers = [logging.NullHandler()]
    logging.captureWarnings(True)
    if SERIES < 19:
        odoo.tools.config["without_demo"] = "all"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--template", default=f"lab{SERIES}_template_base")
    options = parser.parse_args()
    with open(options.jobs, encoding="utf-8") as file:
        jobs = list(enumerate(json.load(file)))

    configure()
    count, output = min(options.workers, len(jobs)), FORK.Lock()
    workers = [FORK.Process(target=work, args=(options.template, jobs[n::count], output)) for n in range(count)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    sys.exit(any(worker.exitcode for worker in workers))


if __name__ == "__main__":
    main()
