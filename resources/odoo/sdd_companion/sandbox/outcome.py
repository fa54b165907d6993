"""What the trials have seen, and what an exception says about the module."""

from __future__ import annotations

import contextlib
import re
import traceback
from typing import Iterator

import psycopg2
from odoo.exceptions import AccessError, MissingError, UserError
from psycopg2.errorcodes import NOT_NULL_VIOLATION

from .arch import NeedsBrowser
from .isolation import Isolation
from .samples import TEXT, NoSample

MAX_TEXT = 8000
# The Python modules that check access rights. Any other that raises an AccessError has its own reason.
ODOOS_OWN_CHECKS = re.compile(r"odoo\.(?!addons\.)|odoo\.addons\.(base|web|mail)\.")
FROM_A_RECORD_RULE = re.compile(r"top-secret records|[Dd]ue to security restrictions")
THOROUGH_SAVE = ["enter a value in each field", "Save"]


class Outcome:
    def __init__(self, isolation: Isolation) -> None:
        self.isolation = isolation
        self.tried = 0
        self.faults: list[dict] = []
        self.not_tried: list[str] = []

    def as_json(self) -> dict:
        return {"tried": self.tried, "faults": self.faults, "not_tried": self.not_tried}

    @contextlib.contextmanager
    def attempt(self, steps: list[str], *, clue: str = "", is_own: bool, may_refuse: bool = True) -> Iterator[None]:
        """Runs the steps of a user, and notes what ends them.

        `clue` is a name by which the source of the last step can be found. `is_own` says that the module has added it.
        Unless the step `may_refuse`, a refusal keeps more from being tried, and so is noted.
        """
        self.tried += 1
        blocked = len(self.isolation.blocked)
        try:
            yield
        except Exception as error:
            why = self.isolation.blocked[-1] if len(self.isolation.blocked) > blocked else ""
            if why:
                self.skip(steps, f"it {why}")
            elif isinstance(error, NeedsBrowser):
                self.skip(steps, "only a browser can evaluate its context or domain")
            elif isinstance(error, NoSample) or _is_from_made_up_input(error):
                self.skip(steps, f"no values were found that it takes ({_cause(error)})")
            elif steps[-2:] == THOROUGH_SAVE and FROM_A_RECORD_RULE.search(str(error)):
                self.skip(steps, "a record rule forbids the values that were made up")
            elif not _is_on_purpose(error):
                self._add_fault(error, steps, clue, is_own)
            elif not may_refuse or getattr(_cause(error), "pgcode", "") == NOT_NULL_VIOLATION:
                self.skip(steps, f"Odoo refused the values that were made up ({_cause(error)})")

    def skip(self, steps: list[str], why: str) -> None:
        self.not_tried.append(f"{', '.join(steps)}: {' '.join(why.split())[:200]}")

    def _add_fault(self, error: Exception, steps: list[str], clue: str, is_own: bool) -> None:
        cause = _cause(error)
        exception = {
            "name": f"{type(cause).__module__}.{type(cause).__name__}",
            "message": str(cause)[:MAX_TEXT],
            "traceback": "".join(traceback.format_exception(type(error), error, error.__traceback__))[-3 * MAX_TEXT :],
        }
        self.faults.append({"steps": steps, "clue": clue, "is_own": is_own, "exception": exception})


def _cause(error: BaseException) -> BaseException:
    """Templates and server actions wrap what was raised in them."""
    inner = error.__cause__ or error.__context__
    is_wrapper = type(error).__name__.startswith("QWeb") or (type(error) is ValueError and "evaluating" in str(error))
    return _cause(inner) if inner and is_wrapper else error


def _is_on_purpose(error: Exception) -> bool:
    """Odoo shows these as a message, and not as a crash."""
    cause = _cause(error)
    if isinstance(cause, (AccessError, MissingError)):
        frames = list(traceback.walk_tb(cause.__traceback__))
        return bool(frames) and not ODOOS_OWN_CHECKS.match(frames[-1][0].f_globals.get("__name__", ""))
    return isinstance(cause, (UserError, psycopg2.IntegrityError)) or type(cause).__name__ == "RedirectWarning"


def _is_from_made_up_input(error: Exception) -> bool:
    """Odoo's form emulation cannot do all that a browser can, and a field may need more than any text."""
    if _is_on_purpose(error) or isinstance(error, AccessError):
        return False
    files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
    ending = [file for file in files if "safe_eval" not in file and file.endswith(".py")][-1]
    return "/odoo/tests/" in ending or f"'{TEXT}" in str(_cause(error))
