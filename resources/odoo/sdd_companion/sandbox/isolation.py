"""Keeps what this process does from lasting: in the database, on the disk and on other systems.

All of Odoo's cursors share one connection. For them a commit is a savepoint, and the real transaction ends only with
the process. So PostgreSQL takes everything back, even if the process is killed.
"""

from __future__ import annotations

import contextlib
import itertools
import os
import sys
import tempfile
from collections import Counter
from typing import Any, Iterator

import psycopg2
from odoo import sql_db
from odoo.tools import config
from psycopg2.extensions import TRANSACTION_STATUS_INERROR

NETWORK_EVENTS = ("socket.connect", "socket.getaddrinfo")
PROGRAM_EVENTS = ("subprocess.Popen", "os.system")
FILE_EVENTS = ("os.remove", "os.rename", "os.rmdir", "os.mkdir", "shutil.rmtree")


class Blocked(OSError):
    """Code has tried to do something that no rollback would take back."""


class SharedConnection(sql_db.PsycoConnection):
    """Each cursor that is open has a savepoint. Odoo closes its cursors in the reverse order of opening them."""

    def begin(self) -> None:
        self.savepoints: list[str] = []
        self.numbers = itertools.count()
        # If code ends the transaction in SQL, it can write nothing afterwards.
        self.run("SET default_transaction_read_only = on")
        super().commit()
        self.run("SET TRANSACTION READ WRITE")
        # This constraint is broken, and is checked only at a commit, which therefore fails.
        self.run("CREATE TEMP TABLE sdd_no_commit (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)")
        self.run("INSERT INTO sdd_no_commit VALUES (1), (1)")

    def run(self, query: str) -> None:
        with self.cursor() as cursor:
            cursor.execute(query)

    def enter(self) -> None:
        name = f"sdd_{next(self.numbers)}"
        self.run(f"SAVEPOINT {name}; SAVEPOINT {name}_committed")
        self.savepoints.append(name)

    def leave(self, *, keep: bool) -> None:
        name = self.savepoints.pop()
        if not keep:
            self.run(f"ROLLBACK TO {name}")
        self.run(f"RELEASE {name}")

    def commit(self) -> None:
        if self.get_transaction_status() == TRANSACTION_STATUS_INERROR:
            self.rollback()
        self.run(f"SAVEPOINT {self.savepoints[-1]}_committed")

    def rollback(self) -> None:
        self.run(f"ROLLBACK TO {self.savepoints[-1]}_committed")

    def set_session(self, *args: object, **options: object) -> None:
        """It would end the transaction."""

    def set_isolation_level(self, level: object) -> None:
        """It would end the transaction."""


class Isolation:
    """Once it is made, the process is isolated for good."""

    def __init__(self, db: str) -> None:
        _, settings = sql_db.connection_info_for(db)
        self.connection = psycopg2.connect(connection_factory=SharedConnection, **settings)
        self.connection.begin()
        self.is_suspended = False
        # While a module's own code is tried, it may neither start programs nor write files.
        self.is_strict = False
        # What was blocked, in words.
        self.blocked: list[str] = []
        self._share_connection()
        self._block_other_connections()
        self._spare_sequences()
        sys.addaudithook(self._audit)

    @contextlib.contextmanager
    def suspended(self) -> Iterator[None]:
        """New cursors are real ones meanwhile."""
        self.is_suspended = True
        try:
            yield
        finally:
            self.is_suspended = False

    @contextlib.contextmanager
    def taken_back(self) -> Iterator[None]:
        """What is committed meanwhile is rolled back at the end."""
        self.connection.enter()
        try:
            yield
        finally:
            self.connection.leave(keep=False)

    def _share_connection(self) -> None:
        pool_class = sql_db.ConnectionPool
        borrow, give_back = pool_class.borrow, pool_class.give_back

        def borrow_shared(pool: Any, settings: dict) -> Any:
            # Odoo sends its notifications through the database "postgres".
            if self.is_suspended or "postgres" in (settings.get("dbname"), settings.get("database")):
                return borrow(pool, settings)
            self.connection.enter()
            return self.connection

        def give_back_shared(pool: Any, connection: Any, **options: bool) -> None:
            if connection is self.connection:
                connection.leave(keep=True)
            else:
                give_back(pool, connection, **options)

        pool_class.borrow = borrow_shared
        pool_class.give_back = give_back_shared

    def _block_other_connections(self) -> None:
        """PostgreSQL's own library opens them, where Python's audit does not see it."""
        connect = psycopg2._connect

        def connect_for_odoo(*args: Any, **options: Any) -> Any:
            if options.get("connection_factory") is not sql_db.PsycoConnection:
                self._block("opens a database connection of its own")
            return connect(*args, **options)

        psycopg2._connect = connect_for_odoo

    def _spare_sequences(self) -> None:
        """No rollback gives a number back, so the next order would skip some."""
        from odoo.addons.base.models import ir_sequence

        drawn: Counter[str] = Counter()

        def next_number(cursor: Any, name: str) -> tuple[int]:
            drawn[name] += 1
            cursor.execute(f'SELECT last_value + %s FROM "{name}"', [drawn[name]])
            return cursor.fetchone()

        ir_sequence._select_nextval = next_number

    def _audit(self, event: str, args: tuple) -> None:
        if event in NETWORK_EVENTS:
            self._block("calls another system")
        if not self.is_strict:
            return
        if event in PROGRAM_EVENTS:
            self._block("starts a program")
        is_write = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
        if (is_write or event in FILE_EVENTS) and not _is_scratch(args[0], event):
            self._block("changes files on the server")

    def _block(self, deed: str) -> None:
        self.blocked.append(deed)
        raise Blocked(f"The SDD Companion has stopped this code, because it {deed}.")


def _is_scratch(path: Any, event: str) -> bool:
    """Odoo itself clears the filestore of new files that no attachment uses."""
    if isinstance(path, int):
        return True
    path = os.path.abspath(os.fsdecode(path))
    if path.startswith(os.path.join(config["data_dir"], "filestore", "")):
        return event in ("open", "os.mkdir")
    return path.startswith(os.path.join(tempfile.gettempdir(), "")) or "__pycache__" in path or path == os.devnull
