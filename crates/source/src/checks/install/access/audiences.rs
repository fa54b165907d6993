//! Whether those who are shown a screen may read what is on it.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use odoo_facts::changes;

use super::entrances::{Entrance, entrances_of};
use crate::addons::registry::{Field, Model};
use crate::addons::{INTERNAL_USER, ModelKind, Permission, Rights};
use crate::checks::install::check::{At, Check};
use crate::checks::install::runtime::needs::{Need, Needs, Right};
use crate::checks::install::views::shown::{Part, Shown};
use crate::checks::rules;

rules! {
    /// An administrator may read nearly everything, so a screen works for its author and gives an
    /// access error to others. This rule takes a plain member of each group that is shown a menu
    /// or a report. It reports:
    ///
    /// - a menu or a report that names a group which may not read its model;
    /// - a list of lines in a view, whose model that user may not read;
    /// - a button or a computed field in a view, whose method searches such a model, creates a
    ///   record that the user may not, or reads a field of another group, without `sudo()`.
    ///
    /// It does not follow record rules.
    ///
    /// # Example
    ///
    /// Every employee is shown the button that calls this:
    ///
    /// ```python
    /// def action_apply_rate(self):
    ///     self.rate = self.env["ir.config_parameter"].get_param("library.rate")
    /// ```
    ///
    /// # Fix
    ///
    /// Grant the right, hide that part with `groups`, or use `sudo()` where the user need not be
    /// able to read the records.
    HIDDEN = Warn "shown-without-rights":
        "A group is shown a menu, a view or a report, and may not read what it needs.";
}

const DEVELOPER_MODE: &str = "base.group_no_one";

/// One who has the groups that a screen asks for, and no others.
struct User<'u> {
    /// The group that the findings name.
    title: &'u str,
    groups: BTreeSet<&'u str>,
}

pub fn check_audiences<'a>(check: &Check<'a>, shown: &[Shown<'a>], needs: &Needs<'a>) {
    let entrances = entrances_of(check, check.module);
    if shown.is_empty() && !entrances.iter().any(|one| one.names_own_groups) {
        return;
    }
    if changes::IR_ACCESS.has(check.version) {
        return check.leave_open("who may read what the screens show".to_owned());
    }
    let rights = check.rights();
    for entrance in &entrances {
        check_entrance(check, &rights, entrance);
    }
    // The menus of other modules lead here too. They are looked for only if it matters.
    let all_entrances = OnceCell::new();
    for part in shown
        .iter()
        .filter(|part| needs_more_than_employee(check, &rights, part, needs))
    {
        let find_all = || {
            check
                .modules()
                .flat_map(|module| entrances_of(check, module))
                .collect()
        };
        let all: &Vec<_> = all_entrances.get_or_init(find_all);
        check_part(check, &rights, &users_of(&rights, all, part), part, needs);
    }
}

fn needs_more_than_employee<'a>(
    check: &Check<'a>,
    rights: &Rights,
    part: &Shown<'a>,
    needs: &Needs<'a>,
) -> bool {
    let (method, comodel) = match &part.part {
        Part::Button => (Some(part.name), None),
        Part::Field(field) => (compute_as_user(field), check.comodel(&part.model, field)),
    };
    let groups = rights.groups_of(&[]).unwrap_or_default();
    let mut own = method
        .into_iter()
        .flat_map(|method| needs.of(&part.model.name, method));
    own.any(|need| lacks(rights, &groups, need))
        || comodel.is_some_and(|lines| is_denied(rights, &groups, &lines))
}

fn is_denied(rights: &Rights, groups: &BTreeSet<&str>, model: &Model) -> bool {
    forbids(rights, groups, Permission::Read, model)
}

/// The access rights of a model that is not made in source cannot be seen.
fn forbids(
    rights: &Rights,
    groups: &BTreeSet<&str>,
    permission: Permission,
    model: &Model,
) -> bool {
    let is_judged = model.origin.is_some() && model.kind != Some(ModelKind::Abstract);
    // Such as employees, of whom everybody may read a public part.
    let has_own_rules = || {
        ["search_fetch", "check_access_rights"]
            .iter()
            .any(|hook| model.methods(hook).next().is_some())
            || model
                .methods("_search")
                .any(|(class, method)| class.source_of(method).contains("_access"))
    };
    is_judged && !rights.allows(groups, permission, &model.name) && !has_own_rules()
}

fn check_entrance(check: &Check, rights: &Rights, entrance: &Entrance) {
    let Entrance {
        model, noun, at, ..
    } = entrance;
    for given in entrance.members().filter(|_| entrance.names_own_groups) {
        if let Some(groups) = rights.groups_of(&given)
            && is_denied(rights, &groups, model)
            && !is_setting(rights, given[0])
        {
            let message = format!(
                "This {noun} is for {}, which may not read {}.",
                given[0], model.name
            );
            let hint = "Grant the right in ir.model.access.csv, or name another group.";
            check.report(HIDDEN, *at, message, hint);
        }
    }
}

/// A group that is granted nothing is a setting, which a user has beside another group.
fn is_setting(rights: &Rights, group: &str) -> bool {
    group == DEVELOPER_MODE || (group != INTERNAL_USER && !rights.is_granted_something(group))
}

/// Those who can open the view, and who see this part of it.
fn users_of<'u>(rights: &'u Rights, entrances: &'u [Entrance], part: &'u Shown) -> Vec<User<'u>> {
    let to_model = entrances
        .iter()
        .filter(|one| one.model.name == part.model.name);
    let mut members: Vec<_> = to_model.flat_map(Entrance::members).collect();
    // Nearly every form has a link to a contact.
    if part.model.name == "res.partner" {
        members.push(vec![INTERNAL_USER]);
    }
    let mut users = Vec::new();
    for given in members {
        if let Some(groups) = rights.groups_of(&given)
            && !is_setting(rights, given[0])
            && rights.allows(&groups, Permission::Read, &part.model.name)
            && part.groups.iter().all(|listed| is_member(&groups, listed))
        {
            let title = given[0];
            users.push(User { title, groups });
        }
    }
    users
}

/// `listed` is as in a `groups` attribute: any of them, and none of those with `!`.
fn is_member(groups: &BTreeSet<&str>, listed: &str) -> bool {
    let listed = listed.split(',').map(str::trim);
    let (barred, wanted): (Vec<_>, Vec<_>) = listed.partition(|id| id.starts_with('!'));
    !barred.iter().any(|id| groups.contains(&id[1..]))
        && (wanted.is_empty() || wanted.iter().any(|id| groups.contains(id)))
}

fn check_part<'a>(
    check: &Check<'a>,
    rights: &Rights,
    users: &[User],
    part: &Shown<'a>,
    needs: &Needs<'a>,
) {
    let sees = |user: &&User| match &part.part {
        Part::Field(field) => field
            .text("groups")
            .is_none_or(|listed| is_member(&user.groups, listed)),
        Part::Button => true,
    };
    let users: Vec<_> = users.iter().filter(sees).collect();
    let (method, what) = match &part.part {
        Part::Button => (Some(part.name), "button"),
        Part::Field(field) => {
            check_lines(check, rights, &users, part, field);
            (compute_as_user(field), "field")
        }
    };
    for need in method
        .into_iter()
        .flat_map(|method| needs.of(&part.model.name, method))
    {
        if let Some(user) = users.iter().find(|user| lacks(rights, &user.groups, need)) {
            let denied = match &need.right {
                Right::Model(permission, model) => format!("{permission} {}", model.name),
                Right::Field { name, .. } => format!("read the field `{name}`"),
            };
            let message = format!(
                "{} is shown the {what} `{}`, and may not {denied}.",
                user.title, part.name
            );
            let hint = format!("Use sudo() here, grant the right, or give the {what} `groups`.");
            if !need.is_reported.replace(true) {
                check.report(HIDDEN, At::new(&need.file, need.line), message, hint);
            }
        }
    }
}

/// Odoo computes a stored field as the superuser.
fn compute_as_user<'a>(field: &Field<'a>) -> Option<&'a str> {
    let is_as_user = field.is_stored() == Some(false) && field.flag("compute_sudo") == Some(false);
    field.text("compute").filter(|_| is_as_user)
}

fn lacks(rights: &Rights, own: &BTreeSet<&str>, need: &Need) -> bool {
    match &need.right {
        Right::Model(permission, model) => forbids(rights, own, *permission, model),
        Right::Field { groups, .. } => !is_member(own, groups),
    }
}

fn check_lines<'a>(
    check: &Check<'a>,
    rights: &Rights,
    users: &[&User],
    part: &Shown<'a>,
    field: &Field<'a>,
) {
    if field.kind().is_some_and(|kind| kind.is_x2many())
        && !part.is_hidden
        && let Some(comodel) = check.comodel(&part.model, field)
        && let Some(user) = users
            .iter()
            .find(|user| is_denied(rights, &user.groups, &comodel))
    {
        let message = format!(
            "{} is shown `{}`, and may not read {}.",
            user.title, part.name, comodel.name
        );
        let hint = "Grant the right in ir.model.access.csv, or give the field `groups`.";
        check.report(HIDDEN, part.at, message, hint);
    }
}
