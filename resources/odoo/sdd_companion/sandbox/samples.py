"""Made-up records: filled in through a form as a person would, or else created directly."""

from __future__ import annotations

import contextlib
import datetime
import itertools
from typing import Any, Iterable

from . import arch
from .stage import flush, may

TEXT = "Smoke"
# One pixel, as PNG.
PICTURE = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
TEXT_BY_NAME = {"mail": "smoke{}@example.com", "url": "https://example.com", "website": "https://example.com"}
MAX_DEPTH = 3

_numbers = itertools.count(1)


class NoSample(Exception):
    """No value was found for a field that needs one."""


class CannotBeSaved(Exception):
    """Whatever a person enters, Odoo refuses the form."""


def value_for(field: Any, model: Any, domain: Any = (), depth: int = 0) -> Any:
    """`None` for a kind of field that is left alone."""
    if field.type in ("char", "text", "html"):
        text = next((text for part, text in TEXT_BY_NAME.items() if part in field.name), TEXT + " {}")
        size = getattr(field, "size", None)
        # The number keeps it unique, so it is what a short field gets.
        return text.format(next(_numbers))[-size if size else 0 :].strip()
    if field.type == "selection":
        return next(iter(field.get_values(model.env)), None)
    if field.type in ("many2one", "many2many"):
        return _record_of(model.env[field.comodel_name], domain, field.required or depth == 0, depth)
    now = datetime.datetime.now().replace(microsecond=0)
    if any(part in field.name for part in ("end", "stop", "_to", "deadline", "due")):
        now += datetime.timedelta(days=1)
    numbers = {"integer": 2, "float": 2.0, "monetary": 2.0}
    return {**numbers, "boolean": True, "date": now.date(), "datetime": now, "binary": PICTURE}.get(field.type)


def _record_of(model: Any, domain: Any, may_create: bool, depth: int) -> Any:
    found = model.search(list(domain), limit=1) if may(model, "read") else model
    if found or not may_create or depth >= MAX_DEPTH or domain:
        return found or None
    with contextlib.suppress(Exception), model.env.cr.savepoint():
        created = create(model.sudo(), depth + 1)
        return model.search([("id", "=", created.id)]) or None
    return None


def create(model: Any, depth: int = 0, shown: Iterable[str] = ()) -> Any:
    """A record with just its required fields. Like a browser, it also sends the empty ones that are `shown`."""
    parents = set(model._inherits.values())
    required = [field for field in model._fields.values() if field.required and field.name not in parents]
    required = [field for field in required if not field.compute or field.inherited]
    fields = [model._fields[name] for name in shown]
    entered = [field for field in fields if not (field.compute or field.readonly or field.type.endswith("2many"))]
    values = dict.fromkeys((field.name for field in entered), False)
    values.update(model.default_get([field.name for field in required + entered]))
    for field in required:
        if not values.get(field.name):
            value = value_for(field, model, depth=depth + 1)
            values[field.name] = value.id if field.type == "many2one" and value else value
    record = model.create({name: value for name, value in values.items() if value is not None})
    flush(model.env)
    return record


class Filling:
    """An open form. Each value that is entered runs its onchange."""

    def __init__(self, form: Any, model: Any) -> None:
        self.form = form
        self.model = model
        self.has_made_up_file = False

    @classmethod
    def start(cls, model: Any, view: int | None) -> Filling:
        """On a record, or New."""
        from odoo.tests import Form

        return cls(Form(model, view or None), model.browse())

    def fill(self, *, is_thorough: bool, has_lines: bool = True) -> None:
        """Enters what is required, or all that can be entered. One value may make another required."""
        names = [name for name in self.form._view["fields"] if name in self.model._fields and name != "id"]
        for _ in range(2):
            for name in names:
                is_wanted = self._is(name, "required") or (is_thorough and self._is_plain(name))
                if is_wanted and not self.form._values.get(name) and self._is_editable(name):
                    self._enter(name, is_thorough and has_lines)
            is_thorough = False

    def change_a_text(self) -> None:
        for name in self.form._view["fields"]:
            field = self.model._fields.get(name)
            if field and field.type == "char" and self._is_plain(name) and self._is_editable(name):
                setattr(self.form, name, value_for(field, self.model))
                return

    def _is(self, name: str, modifier: str) -> bool:
        try:
            return bool(self.form._get_modifier(name, modifier))
        except (ValueError, KeyError):
            return modifier != "required"

    def _is_editable(self, name: str) -> bool:
        # The styles hide such a field while the form is edited.
        if "oe_read_only" in self._node(name).get("class", ""):
            return False
        return not any(self._is(name, modifier) for modifier in ("readonly", "invisible", "column_invisible"))

    def _node(self, name: str) -> Any:
        nodes = arch.own_nodes(self.form._view["tree"], f".//field[@name='{name}']")
        return nodes[0] if nodes else {}

    def _is_plain(self, name: str) -> bool:
        """A widget may hold code, a domain or a state, and a record cannot be its own parent."""
        field = self.model._fields[name]
        widget = self._node(name).get("widget", "")
        if field.type in ("char", "text", "selection"):
            return widget in ("", "email", "url", "radio", "text")
        return field.type != "binary" and field.comodel_name != self.model._name and not name.startswith("message_")

    def _enter(self, name: str, adds_lines: bool) -> None:
        field = self.model._fields[name]
        if field.type == "one2many":
            if adds_lines:
                self._add_lines(name)
            return
        value = value_for(field, self.model, self._domain(name) if field.relational else ())
        if value is None:
            return
        self.has_made_up_file |= field.type == "binary"
        if field.type == "many2many":
            getattr(self.form, name).add(value)
        else:
            setattr(self.form, name, value)

    def _domain(self, name: str) -> Any:
        domain = self._node(name).get("domain") or self.model.fields_get([name])[name].get("domain") or []
        if not isinstance(domain, str):
            return domain
        values = {key: value for key, value in self.form._values.items() if not isinstance(value, (list, dict))}
        try:
            return arch.evaluate(domain, self.model.new(values))
        except Exception:
            # Whether the domain works is for the browser to show.
            return [("id", "=", 0)]

    def _add_lines(self, name: str) -> None:
        info = self.form._view["fields"][name]
        view = info.get("edition_view") or info.get("views", {}).get("edition")
        lines = self.model.env[self.model._fields[name].comodel_name]
        if info["type"] != "one2many" or not view or not arch.allows(view["tree"], "create"):
            return
        if may(lines, "create") and not self._node(name).get("widget", "").startswith("many2many"):
            for _ in range(2):
                with getattr(self.form, name).new() as line:
                    Filling(line, lines).fill(is_thorough=True, has_lines=False)

    def save(self) -> Any:
        try:
            record = self.form.save()
            flush(record.env)
        except Exception as error:
            column = getattr(getattr(error, "diag", None), "column_name", "")
            is_own_column = column and error.diag.table_name == self.model._table  # type: ignore[attr-defined]
            if is_own_column and not self._can_lead_to(column):
                raise CannotBeSaved(f"'{column}' is required, has no default, and cannot be entered.") from error
            raise
        return record

    def _can_lead_to(self, name: str) -> bool:
        """A field that is computed, or that is on the form, may get a value from what a person enters."""
        field = self.model._fields.get(name)
        return not field or bool(field.compute) or name in self.form._view["fields"]
