"""The database as the sandbox's parts work with it."""

from __future__ import annotations

import contextlib
from typing import Any, Iterator

from odoo import SUPERUSER_ID, api, release

from .isolation import Isolation

VERSION = release.version_info[0] if isinstance(release.version_info[0], int) else int(release.version_info[0][-2:])


def flush(env: Any) -> None:
    if VERSION >= 16:
        env.flush_all()
    else:
        env["base"].flush()


def may(records: Any, operation: str) -> bool:
    """Whether the access rights allow it for the model."""
    if VERSION >= 18:
        return records.browse().has_access(operation)
    return records.check_access_rights(operation, raise_exception=False)


def groups_field(records: Any) -> str:
    return "group_ids" if "group_ids" in records._fields else "groups_id"


class Stage:
    def __init__(self, registry: Any, isolation: Isolation) -> None:
        self.registry = registry
        self.isolation = isolation

    @contextlib.contextmanager
    def env(self, user: int = SUPERUSER_ID) -> Iterator[Any]:
        """What is done with it stays, for as long as the sandbox does."""
        managed = api.Environment.manage() if VERSION < 15 else contextlib.nullcontext()
        with managed, self.registry.cursor() as cursor:
            env = api.Environment(cursor, user, {})
            yield env(context=dict(env["res.users"].context_get()))

    @contextlib.contextmanager
    def taken_back(self, env: Any) -> Iterator[None]:
        """Nothing that is done meanwhile stays, even if it commits."""
        flush(env)
        try:
            with self.isolation.taken_back():
                try:
                    yield
                finally:
                    env.clear()
                    env.cr.rollback()
        finally:
            self.registry.reset_changes()
