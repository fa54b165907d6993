"""Does on the server what one user could do with a module's screens, buttons, reports and scheduled actions."""

from __future__ import annotations

import contextlib
import re
from typing import Any, Callable, Iterator

from . import arch, samples, users
from .outcome import Outcome
from .samples import Filling, NoSample
from .stage import VERSION, Stage, flush, may

# How many buttons are pressed after each other, as from a draft to its end.
MAX_PRESSES = 5
# Their buttons install modules, or load a language.
ADMINISTRATION = ("res.config", "ir.module", "base.module", "base.language")
WINDOW = "ir.actions.act_window"
# The browser does not pass these keys of the context on to the next screen.
FOR_ONE_SCREEN = re.compile(r"^(default_|search_default_|show_|group_by$)|_view_ref$")

Steps = list
# It is given a record, and the steps that have led to it.
OnRecord = Callable[[Any, Steps], None]


class Trials:
    def __init__(self, stage: Stage, module: str, user: int) -> None:
        self.stage = stage
        self.module = module
        self.user = user
        self.outcome = Outcome(stage.isolation)
        # The names in the module's own parts of the view, or `None` if all of the screen is the module's.
        self.own_names: list[str] | None = None

    @contextlib.contextmanager
    def _env(self) -> Iterator[Any]:
        self.stage.isolation.is_strict = True
        try:
            with self.stage.env(self.user) as env:
                yield env
        finally:
            self.stage.isolation.is_strict = False

    @contextlib.contextmanager
    def _attempt(self, env: Any, steps: Steps, clue: str = "", *, may_refuse: bool = True) -> Iterator[None]:
        is_own = self.own_names is None or clue in self.own_names
        with self.outcome.attempt(steps, clue=clue, is_own=is_own, may_refuse=may_refuse), self.stage.taken_back(env):
            yield
            flush(env)

    def keep_samples(self, models: list[str]) -> None:
        """Sees to it that each model has two records, since code that works on one often fails on a list.

        Why that fails shows in the trials.
        """
        for name in models:
            for make in (self._save_thoroughly, samples.create, samples.create):
                with contextlib.suppress(Exception), self._env() as env:
                    model = env[name]
                    if model._auto and not model._transient and len(model.sudo().search([], limit=2)) < 2:
                        make(model)

    def _save_thoroughly(self, model: Any) -> None:
        filling = Filling.start(model, None)
        filling.fill(is_thorough=True)
        filling.save()

    def screen(self, steps: Steps, model: str, views: list, context: str, domain: str, own_names: list | None) -> None:
        self.own_names = own_names
        if model.startswith(ADMINISTRATION):
            return
        with self._env() as env:
            try:
                records = env[model].with_context(**arch.evaluate(context or "{}", env[model]))
                wanted = arch.evaluate(domain or "[]", records)
            except (ValueError, TypeError, SyntaxError):
                self.outcome.skip(steps, "only a browser can evaluate the action's context or domain")
                return
            archs = {}
            with self._attempt(env, steps):
                archs = {kind: arch.load(records, view, kind) for view, kind in views}
            pressable = [archs[kind] for kind in ("form", "list", "kanban") if kind in archs]

            def press_all(record: Any, steps: Steps) -> None:
                self._press_buttons(record, pressable, steps, set())

            is_allowed = all(arch.allows(one, "create") for one in pressable)
            can_create = is_allowed and records.env.context.get("create", True)
            if can_create and "form" not in archs and "list" in archs:
                self._add_row(records, archs["list"], steps)
            elif can_create and "form" in archs:
                form_view = next(view for view, kind in views if kind == "form")

                def use_new(record: Any, steps: Steps) -> None:
                    press_all(record, steps)
                    self._edit_copy_and_delete(record, form_view, archs["form"], steps)

                self._with_new_records(records, form_view, steps, use_new)
            self._with_existing_record(records, wanted, steps, press_all)

    def _with_new_records(self, model: Any, view: int | None, steps: Steps, then: OnRecord) -> None:
        if not model._auto or not may(model, "create"):
            return
        for is_thorough, words in ((False, "enter only what is required"), (True, "enter a value in each field")):
            own_steps = [*steps, "New"]
            with self._attempt(model.env, own_steps, may_refuse=is_thorough):
                filling = Filling.start(model, view)
                own_steps.append(words)
                filling.fill(is_thorough=is_thorough)
                own_steps.append("Save")
                if model._transient and filling.has_made_up_file:
                    raise NoSample("it needs a real file")
                then(filling.save(), own_steps)

    def _add_row(self, model: Any, view: Any, steps: Steps) -> None:
        if view.get("editable") and model._auto and may(model, "create"):
            with self._attempt(model.env, [*steps, "New", "enter only what is required", "Save"], may_refuse=False):
                samples.create(model, shown=[node.get("name") for node in arch.own_nodes(view, ".//field")])

    def _edit_copy_and_delete(self, record: Any, view: int | None, form: Any, steps: Steps) -> None:
        if arch.allows(form, "edit") and may(record, "write"):
            with self._attempt(record.env, [*steps, "change a value", "Save"]):
                filling = Filling.start(record, view)
                filling.change_a_text()
                filling.save()
        if arch.allows(form, "duplicate"):
            with self._attempt(record.env, [*steps, "Duplicate"]):
                record.copy()
        if arch.allows(form, "delete") and may(record, "unlink"):
            with self._attempt(record.env, [*steps, "Delete"]):
                record.unlink()

    def _with_existing_record(self, model: Any, domain: list, steps: Steps, then: OnRecord) -> None:
        if model._transient:
            return
        with self._attempt(model.env, steps):
            for record in model.search(domain, limit=1):
                own_steps = [*steps, f"open the record with id {record.id}"]
                then(record, own_steps)

    def _press_buttons(self, record: Any, archs: list, steps: Steps, pressed: set) -> None:
        """Each button that is shown, and after it each that has appeared."""
        shown = [pair for view in archs for pair in _shown_buttons(view, record)]
        shown = list({(on._name, node.get("name")): (node, on) for node, on in shown}.items())
        shown = [(key, pair) for key, pair in shown if key not in pressed]
        pressed.update(key for key, _ in shown)
        for _, (node, on) in shown:
            own_steps = [*steps, f'press "{arch.label(node)}"']
            with self._attempt(record.env, own_steps, node.get("name")):
                self._press(node, on, own_steps)
                flush(record.env)
                if sum(step.startswith("press") for step in own_steps) < MAX_PRESSES and _is_visible(record):
                    self._press_buttons(record, archs, own_steps, pressed)

    def _press(self, node: Any, record: Any, steps: Steps) -> None:
        added = arch.evaluate_or_give_up(node.get("context", "{}"), _as_active(record))
        name = node.get("name")
        if node.get("type") == "object":
            action = getattr(record.with_context(**added), name)()
        else:
            action = _load_action(record.env, int(name) if name.isdigit() else record.env.ref(name).id)
        kept = {key: value for key, value in record.env.context.items() if not FOR_ONE_SCREEN.search(key)}
        self._follow(action, record.with_context({**kept, **added}), steps)

    def _follow(self, action: Any, origin: Any, steps: Steps) -> None:
        """Does what the browser would do with an action that it was given."""
        if not isinstance(action, dict):
            return
        env = _as_active(origin).env
        added = arch.evaluate_or_give_up(action.get("context") or {}, env[origin._name])
        env = env(context={**env.context, **added})
        domain = arch.evaluate_or_give_up(action.get("domain") or [], env[origin._name])
        if action.get("type") == "ir.actions.server":
            self._follow(env["ir.actions.server"].browse(action["id"]).run(), origin, steps)
        elif action.get("type") == "ir.actions.report":
            report = env["ir.actions.report"].sudo()._get_report_from_name(action["report_name"])
            _render(report.with_env(env), env.context["active_ids"], action.get("data"))
        elif action.get("type") == WINDOW:
            self._open_window(env[action["res_model"]], action, domain, steps)

    def _open_window(self, model: Any, action: dict, domain: list, steps: Steps) -> None:
        views = action.get("views") or _views_by_mode(action)
        archs = [arch.load(model, view, kind) for view, kind in views]
        view, kind = views[0]
        if kind != "form":
            model.search(domain, limit=1)
            return
        filling = Filling.start(model.browse(action.get("res_id") or []), view)
        is_dialog = model._transient and not model._name.startswith(ADMINISTRATION)
        if not is_dialog or steps.count("confirm the dialog") >= 2:
            return
        filling.fill(is_thorough=False)
        if filling.has_made_up_file:
            raise NoSample("it needs a real file")
        self._press_buttons(filling.save(), archs[:1], [*steps, "confirm the dialog"], set())

    def report(self, steps: Steps, action: int) -> None:
        with self._env() as env:
            report = env["ir.actions.report"].sudo().browse(action)
            model = env[report.model]
            if report.binding_model_id:
                if not _is_offered(report, model):
                    return
            elif not env.user.has_group("base.group_system"):
                return
            elif model._transient or model._abstract or f"report.{report.report_name}" in env:
                self.outcome.skip(steps, "it is in no Print menu, and may need what a button gives it")
                return

            def render(record: Any, record_steps: Steps) -> None:
                with self._attempt(env, [*record_steps, *steps]):
                    _render(report.with_env(env), record.ids, None)

            self._with_some_records(model, render)

    def bound_action(self, steps: Steps, action: int) -> None:
        """One in a model's menu Actions."""
        with self._env() as env:
            bound = env["ir.actions.actions"].sudo().browse(action)
            model = env[bound.binding_model_id.model]

            def run(record: Any, record_steps: Steps) -> None:
                with self._attempt(env, [*record_steps, *steps]):
                    self._follow(_load_action(env, action), record, [*record_steps, *steps])

            is_reached = env.user.has_group("base.group_system") or users.has_menu_to(model)
            if is_reached and _is_offered(bound, model):
                self._with_some_records(model, run)

    def _with_some_records(self, model: Any, then: OnRecord) -> None:
        """What goes wrong on the way to a record is for the trial of its screen to report."""
        outcome = self.outcome
        tried_before = outcome.tried

        def with_own_outcome(record: Any, steps: Steps) -> None:
            quiet, self.outcome = self.outcome, outcome
            then(record, steps)
            self.outcome = quiet

        self.outcome = Outcome(self.stage.isolation)
        steps = [f"go to {model._description}"]
        self._with_new_records(model, None, steps, with_own_outcome)
        self._with_existing_record(model, [], steps, with_own_outcome)
        self.outcome = outcome
        if outcome.tried == tried_before:
            outcome.skip(steps, "it has no record that this user sees, and none could be made")

    def cron(self, steps: Steps, cron: int) -> None:
        with self._env() as env, self._attempt(env, steps):
            job = env["ir.cron"].sudo().with_context(active_test=False).browse(cron)
            job.ir_actions_server_id.with_user(job.user_id).with_context(lastcall=job.lastcall).run()


def _as_active(record: Any) -> Any:
    return record.with_context(active_model=record._name, active_id=record.id, active_ids=record.ids)


def _is_visible(record: Any) -> bool:
    return bool(record.with_context(active_test=False).search([("id", "=", record.id)]))


def _is_offered(action: Any, model: Any) -> bool:
    if not may(model, "read"):
        return False
    bindings = model.env["ir.actions.actions"].get_bindings(model._name)
    return any(offered["id"] == action.id for group in bindings.values() for offered in group)


def _shown_buttons(view: Any, record: Any) -> list[tuple]:
    """Each with the record that it acts on: this one, or the first of some lines."""
    shown = [(node, record) for node in arch.buttons(view) if arch.is_shown(node, record)]
    for field in arch.own_nodes(view, ".//field[list or tree]"):
        if not arch.is_shown(field, record):
            continue
        for line in record[field.get("name")][:1]:
            nodes = [node for node in arch.buttons(field) if node.getparent().tag in ("list", "tree")]
            shown += [(node, line) for node in nodes if arch.is_shown(node, line, record)]
    return shown


def _load_action(env: Any, action: int) -> dict:
    kind = env["ir.actions.actions"].sudo().browse(action).type
    record = env[kind].sudo().browse(action)
    names = ("type", "res_model", "res_id", "views", "context", "domain", "report_name")
    return record.read([name for name in names if name in record._fields])[0]


def _views_by_mode(action: dict) -> list:
    view = action.get("view_id") or False
    view = view[0] if isinstance(view, (list, tuple)) else view
    kinds = action.get("view_mode", "list,form").split(",")
    return [(view if len(kinds) == 1 else False, kind) for kind in kinds]


def _render(report: Any, ids: list[int], data: dict | None) -> None:
    """A PDF is made from this HTML, by a program that the server may not have."""
    kind = report.sudo().report_type
    name = {"qweb-pdf": "_render_qweb_html", "qweb-html": "_render_qweb_html"}.get(kind, "_render")
    reference = [report.sudo().report_name] if VERSION >= 16 else []
    getattr(report, name)(*reference, ids, data=dict(data or {}))
