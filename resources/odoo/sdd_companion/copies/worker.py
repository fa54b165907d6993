"""Copies, swaps and drops databases. Wherever it is killed, the server's database is whole and has all its files.

A copy allows no connections, so Odoo does not list it, runs none of its scheduled actions, and sends none of its mail.
One that a child process is to load is marked as a template instead, which Odoo does not list either.
"""

from __future__ import annotations

import contextlib
import json
import os
import threading
import time
from pathlib import Path
from typing import Any, Iterator

import census
import filestore
import psycopg2
from psycopg2 import sql

# A request that is under way gets this long to end. PostgreSQL itself waits for five seconds.
GRACE_SECONDS = 3


class Worker:
    def __init__(self, order: dict, job: Path) -> None:
        self.db = order["db"]
        self.settings = order["connection"]
        self.filestores = Path(order["filestores"])
        self.job = job
        self.cursor = self._connect("postgres")

    def copy(self, name: str) -> None:
        self._create(name, self.db, "ALLOW_CONNECTIONS false")

    def scratch(self, name: str) -> None:
        self._create(name, self.db, "IS_TEMPLATE true")

    def stage(self, name: str, source: str) -> None:
        self._create(name, source, "IS_TEMPLATE true")

    def swap(self, staged: str, replaced: str) -> None:
        """For a moment the server's filestore has the files of both databases, so that either name is right."""
        live = self.filestores / self.db
        filestore.add(live, self.filestores / replaced)
        filestore.add(self.filestores / staged, live)
        # From here on the supervisor restarts the server, however this process ends.
        (self.job / "server-unfit").touch()
        (self.job / "loaded").touch()
        # The four statements are one transaction.
        query = """ALTER DATABASE {0} RENAME TO {2}; ALTER DATABASE {2} ALLOW_CONNECTIONS false;
                   ALTER DATABASE {1} RENAME TO {0}; ALTER DATABASE {0} IS_TEMPLATE false"""
        with self._without_connections(self.db, staged):
            self._run(query, self.db, staged, replaced)
        filestore.add(live, self.filestores / replaced)
        filestore.add(self.filestores / staged, live)
        filestore.give_up_others(live, self.filestores / staged)

    def drop(self, name: str) -> None:
        self.cursor.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name])
        if self.cursor.fetchone():
            self._run("ALTER DATABASE {0} IS_TEMPLATE false ALLOW_CONNECTIONS false", name)
            with self._without_connections(name):
                self._run("DROP DATABASE {0}", name)
        filestore.remove(self.filestores / name)

    def census(self, name: str) -> None:
        self.report(event="census", census=census.take(self._connect(name)))

    def report(self, **event: object) -> None:
        with open(self.job / "events.jsonl", "a") as file:
            file.write(json.dumps(event) + "\n")

    def _create(self, name: str, source: str, option: str) -> None:
        with self._without_connections(source):
            self._run("CREATE DATABASE {0} TEMPLATE {1} " + option, name, source)
        filestore.add(self.filestores / source, self.filestores / name)

    def _connect(self, name: str) -> Any:
        connection = psycopg2.connect(**{**self.settings, "database": name})
        connection.autocommit = True
        return connection.cursor()

    def _run(self, query: str, *names: str) -> None:
        self.cursor.execute(sql.SQL(query).format(*map(sql.Identifier, names)))

    @contextlib.contextmanager
    def _without_connections(self, *names: str) -> Iterator[None]:
        """PostgreSQL makes new connections wait, and Odoo replaces those that it has lost."""
        cursor, started, is_over = self._connect("postgres"), time.monotonic(), threading.Event()
        query = """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                   WHERE datname IN %s AND usename = current_user AND (state = 'idle' OR %s)"""

        def keep_closing() -> None:
            while not is_over.wait(0.02):
                cursor.execute(query, [names, time.monotonic() - started > GRACE_SECONDS])

        cursor.execute(query, [names, False])
        closer = threading.Thread(target=keep_closing)
        closer.start()
        try:
            yield
        finally:
            is_over.set()
            closer.join()


def main() -> None:
    order = json.loads(os.environ["SDD_COMPANION_ORDER"])
    worker = Worker(order, Path(os.environ["SDD_COMPANION_JOB"]))
    try:
        getattr(worker, order["task"])(*order["names"])
    except (psycopg2.Error, OSError) as error:
        worker.report(event="crash", name=type(error).__name__, message=str(error))
        raise


if __name__ == "__main__":
    main()
