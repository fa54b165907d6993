"""The people as whom a module is tried: an administrator, and a plain member of each group that reaches a menu."""

from __future__ import annotations

import contextlib
from typing import Any

from odoo.exceptions import UserError

from .outcome import Outcome
from .stage import Stage, flush, groups_field

MAX_MEMBERS = 6
# The administrator stands for the first three. The others never see the backend.
NOT_PLAIN = ("group_system", "group_erp_manager", "group_no_one", "group_portal", "group_public")


def prepare(stage: Stage, administrator: int, module: str, menus: list[int]) -> dict:
    with stage.env() as env:
        shown = env["ir.ui.menu"].browse(menus)
        groups = _groups_that_matter(env, module, shown)
        users = [_describe(_promote(env["res.users"].browse(administrator), groups), "an administrator", shown)]
        left_out = []
        outcome = Outcome(stage.isolation)
        seen = set()
        for group in env.ref("base.group_user") | groups:
            own = _with_way_to_a_menu(group, shown)
            rights = frozenset(_implied(own).ids)
            if rights in seen:
                continue
            seen.add(rights)
            if len(users) > MAX_MEMBERS:
                left_out.append(group.display_name)
                continue
            with outcome.attempt(["create a user"], is_own=False, may_refuse=False), env.cr.savepoint():
                member = _describe(_new_member(env, own), f"a member of {group.display_name}", shown)
                if member["menus"]:
                    users.append(member)
            env.clear()
        return {"users": users, "left_out": left_out, "making": outcome.as_json()}


def _implied(groups: Any) -> Any:
    return groups | groups.mapped("all_implied_ids" if "all_implied_ids" in groups._fields else "trans_implied_ids")


def _plain(groups: Any) -> Any:
    special = groups.browse([groups.env.ref(f"base.{name}").id for name in NOT_PLAIN])
    # Each internal user has the group for technical features, which counts only in debug mode.
    telling = special - groups.env.ref("base.group_no_one")
    return (groups - special).filtered(lambda group: not _implied(group) & telling)


def _way_to(menu: Any) -> Any:
    return menu.browse([int(part) for part in menu.parent_path.split("/") if part])


def _groups_that_matter(env: Any, module: str, menus: Any) -> Any:
    own = env["ir.model.data"].search([("module", "=", module), ("model", "=", "res.groups")])
    groups = env["res.groups"].browse(own.mapped("res_id"))
    for menu in menus:
        groups |= _way_to(menu).mapped(groups_field(menu))
        if menu.action and menu.action.type == "ir.actions.act_window":
            rights, reads = ("ir.access", "for_read") if "ir.access" in env else ("ir.model.access", "perm_read")
            readers = [("model_id.model", "=", menu.action.res_model), (reads, "=", True)]
            allowed = env[rights].search(readers).mapped("group_id")
            # Where every user may read, no group is what leads to the menu.
            if env.ref("base.group_user") not in allowed:
                groups |= allowed
    return _plain(groups)


def _with_way_to_a_menu(group: Any, menus: Any) -> Any:
    """A group for a menu is of no use without one for the menus above it."""
    groups = group | group.env.ref("base.group_user")
    for menu in menus:
        steps = _way_to(menu)
        if group not in steps.mapped(groups_field(menu)):
            continue
        for step in steps:
            needed = step[groups_field(menu)]
            if needed and not needed & _implied(groups):
                groups |= _plain(needed)[:1]
        break
    return groups


def _promote(user: Any, groups: Any) -> Any:
    for group in groups - _implied(user[groups_field(user)]):
        # Some groups exclude each other.
        with contextlib.suppress(UserError), user.env.cr.savepoint():
            user.write({groups_field(user): [(4, group.id)]})
    return user


def _new_member(env: Any, groups: Any) -> Any:
    users = env["res.users"].with_context(no_reset_password=True, tracking_disable=True)
    login = "smoke-" + "-".join(map(str, groups.ids))
    values = {"name": "Smoke Member", "login": login, "email": f"{login}@example.com"}
    return users.create({**values, groups_field(users): [(6, 0, groups.ids)]})


def has_menu_to(model: Any) -> bool:
    windows = model.env["ir.actions.act_window"].sudo().search([("res_model", "=", model._name)])
    menus = model.env["ir.ui.menu"].sudo().with_context(**{"ir.ui.menu.full_list": True})
    leading = menus.search([("action", "in", [f"{windows._name},{window}" for window in windows.ids])])
    return bool(_reached(model.env.user, leading))


def _reached(user: Any, menus: Any) -> list[int]:
    visible = set(menus.with_user(user)._visible_menu_ids())
    return [menu.id for menu in menus if visible.issuperset(_way_to(menu).ids)]


def _describe(user: Any, label: str, menus: Any) -> dict:
    flush(user.env)
    return {"id": user.id, "label": label, "menus": _reached(user, menus)}
