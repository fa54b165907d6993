"""What a view shows to one user, on every version of Odoo."""

from __future__ import annotations

import datetime
import json
import re
import time
from typing import Any

from dateutil.relativedelta import relativedelta
from lxml import etree
from odoo.exceptions import UserError
from odoo.tools import safe_eval as sandboxed

from .stage import VERSION


class NoSuchView(Exception):
    """Odoo says so in a UserError, but no module means that to happen."""


class NeedsBrowser(Exception):
    """The browser's Python differs a little from the server's."""


def load(model: Any, view: int | None, view_type: str) -> Any:
    if view_type == "list" and VERSION < 16:
        view_type = "tree"
    try:
        if VERSION >= 16:
            arch = model.get_views([(view or False, view_type)])["views"][view_type]["arch"]
        else:
            arch = model.fields_view_get(view, view_type)["arch"]
    except UserError as error:
        if type(error) is UserError:
            raise NoSuchView(str(error)) from None
        raise
    return etree.fromstring(arch)


def allows(arch: Any, operation: str) -> bool:
    return arch.get(operation, "1").lower() not in ("0", "false")


def evaluate(expression: Any, record: Any, parent: Any = None) -> Any:
    """As the browser evaluates an attribute of a view, or an action's context."""
    if not isinstance(expression, str):
        return expression
    env = record.env
    names = {
        **env.context,
        "context": dict(env.context),
        "uid": env.uid,
        "allowed_company_ids": env.companies.ids,
        "current_company_id": env.company.id,
        "context_today": datetime.date.today,
        "current_date": time.strftime("%Y-%m-%d"),
        "today": time.strftime("%Y-%m-%d"),
        "now": time.strftime("%Y-%m-%d %H:%M:%S"),
        "true": True,
        "false": False,
        "null": None,
        "datetime": sandboxed.datetime,
        "time": sandboxed.time,
        "relativedelta": relativedelta,
        "parent": _Values(parent),
    }
    for name in set(re.findall(r"\w+", expression)) & set(record._fields):
        names[name] = getattr(_Values(record), name)
    return sandboxed.safe_eval(expression.strip(), names)


def evaluate_or_give_up(expression: Any, record: Any) -> Any:
    """A name that is unknown here is unknown to the browser too, and so is a fault."""
    try:
        return evaluate(expression, record)
    except (ValueError, TypeError) as error:
        if re.search(r"name \\?'(?!companies\b)\w+\\?' is not defined", str(error)):
            raise
        raise NeedsBrowser from error


class _Values:
    """A record's values, in the form that the browser has them."""

    def __init__(self, record: Any) -> None:
        self._record = record

    def __getattr__(self, name: str) -> Any:
        value = self._record.sudo()[name]
        if isinstance(value, datetime.date):
            return str(value)
        if self._record._fields[name].type == "many2one":
            return value.id
        return value.ids if hasattr(value, "ids") else value


def is_shown(node: Any, record: Any, parent: Any = None) -> bool:
    """What cannot be worked out here counts as hidden."""
    for element in [node, *node.iterancestors()]:
        if element.tag == "field" and element is not node:
            break
        try:
            if _is_hidden(element, record, parent):
                return False
        except (ValueError, KeyError, TypeError):
            return False
    return True


def _is_hidden(element: Any, record: Any, parent: Any) -> bool:
    # These are the conditions of a kanban card, which only the browser can evaluate.
    if any(element.get(name) is not None for name in ("t-if", "t-elif", "t-else")):
        return True
    if VERSION >= 17:
        conditions = [element.get(name, "0") for name in ("invisible", "column_invisible")]
        return any(evaluate(condition, record, parent) for condition in conditions)
    condition = json.loads(element.get("modifiers", "{}")).get("invisible")
    return bool(record.sudo().filtered_domain(condition) if isinstance(condition, list) else condition)


def own_nodes(arch: Any, path: str) -> list:
    """The matching elements that are not in the view of some field's lines."""
    depth = len(arch.xpath("ancestor-or-self::field"))
    return arch.xpath(f"{path}[count(ancestor::field) = {depth}]")


def buttons(arch: Any) -> list:
    pressable = "[@type='object' or @type='action'][@name][not(@special or @args or @disabled or ancestor::groupby)]"
    return own_nodes(arch, f".//*[self::button or self::a]{pressable}")


def label(node: Any) -> str:
    words = node.get("string") or " ".join("".join(node.itertext()).split()) or node.get("title") or node.get("name")
    return words[:60]
