//! The elements of a view, each against the model that it shows.

use std::rc::Rc;

use odoo_facts::changes::{
    Subject, {self},
};
use sdd_base::text::{did_you_mean, regex};

use super::super::{At, Check};
use crate::addons::Lookup;
use crate::addons::python::Literal;
use crate::addons::registry::{Field, Model};
use crate::addons::views::tree::{Id, Tree};
use crate::checks::rules;

rules! {
    pub(super) ELEMENT = Error "view-element": "An element that lacks a name or stands in the wrong place, or a label for nothing.";
    BUTTON = Error "view-button": "A button whose method or action does not exist, or is private.";
    NOT_IN_VIEW = Error "field-not-in-view": "Up to Odoo 17, a condition, domain or context uses a field that the view does not hold.";
    CLIENT = Warn "view-client": "Markup that installs, and that this version's web client cannot show.";
}

const SUBVIEWS: [&str; 6] = ["form", "list", "tree", "graph", "kanban", "calendar"];

pub struct Walk<'w, 'a> {
    pub check: &'w Check<'a>,
    pub tree: &'w Tree<'a>,
    /// The record of the view.
    pub step: usize,
    pub at: At<'a>,
    /// The view puts another model's elements on its own, so none of them was validated for it before.
    pub checks_all: bool,
    /// The view may have taken away what other modules' elements need.
    pub has_replaced: bool,
}

/// A name that must be a field or an element of the view.
pub struct Use<'a> {
    pub name: String,
    pub role: String,
    pub at: At<'a>,
}

/// A view, or a view inside one of its fields.
pub struct Level<'w, 'a> {
    pub model: Option<Rc<Model<'a>>>,
    pub kind: &'w str,
    fields: Vec<&'w str>,
    /// What else a label can be for.
    names: Vec<&'w str>,
    labels: Vec<Use<'a>>,
    pub uses: Vec<Use<'a>>,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn run(&self, model: Option<Rc<Model<'a>>>) {
        self.level(self.tree.root(), model, true);
    }

    /// Gives what it needs of the view around it.
    fn level(&self, root: Id, model: Option<Rc<Model<'a>>>, is_editable: bool) -> Vec<Use<'a>> {
        let (fields, names, labels, uses) = Default::default();
        let mut level = Level {
            model,
            kind: self.tree.tag(root),
            fields,
            names,
            labels,
            uses,
        };
        match level.kind {
            "field" | "groupby" => self
                .tree
                .children(root)
                .for_each(|child| self.node(child, &mut level, false)),
            _ => self.node(root, &mut level, is_editable),
        }
        for label in level.labels.iter().filter(|label| {
            !level.fields.contains(&&*label.name) && !level.names.contains(&&*label.name)
        }) {
            let hint = format!(
                "Name a field that is in the view.{}",
                did_you_mean(&label.name, &level.fields)
            );
            self.unless_hidden(|| {
                self.check.report(
                    ELEMENT,
                    label.at,
                    format!(
                        "A <label> is for `{}`, which is not in the view.",
                        label.name
                    ),
                    hint,
                )
            });
        }
        let (outer, own): (Vec<_>, _) = level
            .uses
            .into_iter()
            .partition(|used| used.name.starts_with("parent."));
        for Use { name, role, at } in own
            .into_iter()
            .filter(|used| !level.fields.contains(&&*used.name))
        {
            let Some(model) = &level.model else { break };
            if self.check.need_field(model, &name, at, &role).is_some()
                && changes::USED_FIELDS_IN_VIEW.has(self.check.version)
            {
                let hint = format!("Add <field name=\"{name}\" invisible=\"1\"/>.");
                self.unless_hidden(|| {
                    self.check.report(
                        NOT_IN_VIEW,
                        at,
                        format!("{role} uses `{name}`, which is not in the view."),
                        hint,
                    )
                });
            }
        }
        outer
            .into_iter()
            .map(|used| Use {
                name: used.name["parent.".len()..].to_owned(),
                ..used
            })
            .collect()
    }

    /// For what a view of a module that cannot be read may add.
    fn unless_hidden(&self, report: impl FnOnce()) {
        if !self.check.may_hide_views() || self.tree.origin(self.tree.root()).step.is_some() {
            report();
        }
    }

    fn node(&self, node: Id, level: &mut Level<'w, 'a>, is_editable: bool) {
        let (tree, tag) = (self.tree, self.tree.tag(node));
        let own = tree
            .touched_by(node, self.step)
            .map(|origin| self.check.place(origin, self.at));
        // Another module's element is checked again only for what this view can have broken.
        let at = own.or((self.checks_all
            || (self.has_replaced && changes::USED_FIELDS_IN_VIEW.has(self.check.version)))
        .then_some(self.at));
        let is_editable = is_editable
            && match tag {
                "list" | "tree" => tree
                    .given(node, "editable")
                    .or(tree
                        .given(node, "multi_edit")
                        .filter(|_| !changes::ATTRS.has(self.check.version)))
                    .is_some(),
                "field" => !matches!(tree.get(node, "readonly"), Some("1" | "True")),
                "kanban" | "search" | "graph" | "pivot" | "calendar" | "activity" | "gantt" => {
                    false
                }
                _ => true,
            };
        match (tag, tree.given(node, "name")) {
            ("field", Some(name)) => {
                level.fields.push(name);
                level.names.extend(tree.get(node, "id"));
            }
            ("button", name) => level.names.extend(name),
            ("label", _) if at.is_some() || self.has_replaced => {
                level.labels.extend(tree.given(node, "for").map(|name| Use {
                    name: name.to_owned(),
                    role: String::new(),
                    at: at.unwrap_or(self.at),
                }));
            }
            ("calendar", _) => {
                let named = ["date_start", "date_delay", "date_stop", "color", "all_day"]
                    .into_iter()
                    .filter_map(|key| tree.given(node, key)?.split('.').next());
                for name in named {
                    level.fields.push(name);
                    level.model.as_ref().zip(at).and_then(|(model, at)| {
                        self.check.need_field(model, name, at, "<calendar>")
                    });
                }
            }
            _ => {}
        }
        if let Some(at) = at {
            self.element(node, level, at);
            self.attributes(node, level, at);
        }
        match tag {
            "field" | "groupby" => self.field(node, level, at, is_editable),
            _ => tree
                .children(node)
                .for_each(|child| self.node(child, level, is_editable)),
        }
    }

    fn field(&self, node: Id, level: &mut Level<'w, 'a>, at: Option<At<'a>>, is_editable: bool) {
        let (tree, check, tag) = (self.tree, self.check, self.tree.tag(node));
        if at.is_none() && tree.children(node).next().is_none() {
            return;
        }
        let (name, model) = (
            tree.get(node, "name").unwrap_or_default(),
            level.model.clone(),
        );
        let field = model
            .as_ref()
            .filter(|_| !name.is_empty())
            .and_then(|model| match at {
                Some(at) if !check.is_virtual(model, name) => {
                    check.need_field(model, name, at, &format!("<{tag}>"))
                }
                _ => check.optional_field(model, name),
            });
        let comodel = || check.comodel(model.as_ref()?, field.as_ref()?);
        if let (Some(field), Some(at)) = (&field, at) {
            self.field_domain(node, field, comodel(), level, at, is_editable);
            if tag == "groupby" && field.kind().is_some_and(|kind| kind != "many2one") {
                check.report(
                    ELEMENT,
                    at,
                    format!("<groupby> names `{name}`, which is no Many2one."),
                    "Name a Many2one.",
                );
            }
        }
        if tag == "groupby" {
            level.fields.push(name);
            return level.uses.extend(self.level(node, comodel(), false));
        }
        for child in tree.children(node) {
            let is_gone =
                |tag| changes::instead(Subject::Markup, &format!("<{tag}>"), check.version);
            match tree.tag(child) {
                // Odoo does not take it for a view, so it looks for the fields inside on the outer model.
                inner @ ("tree" | "list") if let Some(advice) = is_gone(inner) => {
                    let Some(origin) = tree.touched_by(child, self.step) else {
                        continue;
                    };
                    let lacks = |field| {
                        model
                            .as_ref()
                            .zip(tree.get(field, "name"))
                            .is_some_and(|(model, name)| check.field(model, name).is_missing())
                    };
                    let at = check.place(origin, self.at).soft_unless(
                        tree.subtree(child)
                            .any(|field| tree.tag(field) == "field" && lacks(field)),
                    );
                    check.report(
                        ELEMENT,
                        at,
                        format!(
                            "Odoo {} has no <{inner}> view inside `{name}`.",
                            check.version
                        ),
                        advice,
                    );
                }
                inner if SUBVIEWS.contains(&inner) => {
                    if let Some(at) = at.filter(|_| {
                        field
                            .as_ref()
                            .is_some_and(|field| field.kind().is_some() && !field.is_relational())
                    }) {
                        check.report(
                            ELEMENT,
                            at,
                            format!("`{name}` is no relation, so it cannot hold a <{inner}>."),
                            "Remove the inner view.",
                        );
                    }
                    let is_editable =
                        is_editable && field.as_ref().is_some_and(|field| is_writable(field));
                    level.uses.extend(self.level(child, comodel(), is_editable));
                }
                _ => self.node(child, level, is_editable),
            }
        }
    }

    fn field_domain(
        &self,
        node: Id,
        field: &Field<'a>,
        comodel: Option<Rc<Model<'a>>>,
        level: &mut Level<'w, 'a>,
        at: At<'a>,
        is_editable: bool,
    ) {
        let name = self.tree.get(node, "name").unwrap_or_default();
        match (self.tree.given(node, "domain"), field.get("domain")) {
            (Some(_), _) if field.kind().is_some() && !field.is_relational() => {
                self.check.report(
                    ELEMENT,
                    at,
                    format!("`{name}` is no relation, so it can have no `domain`."),
                    "Remove it. In a search view, write `filter_domain`.",
                );
            }
            (Some(domain), _) => self.domain(
                domain,
                comodel,
                level,
                at,
                &format!("The domain of `{name}`"),
            ),
            (None, Some(Literal::Text(domain)))
                if is_editable
                    && is_writable(field)
                    && !domain.is_empty()
                    && field.delegated_to.is_none() =>
            {
                self.domain(
                    domain,
                    comodel,
                    level,
                    at,
                    &format!("The domain that Python gives `{name}`"),
                );
            }
            _ => {}
        }
    }

    fn element(&self, node: Id, level: &mut Level<'w, 'a>, at: At<'a>) {
        let (tree, check, tag) = (self.tree, self.check, self.tree.tag(node));
        let refuse = |message: &str, hint: &str| check.report(ELEMENT, at, message, hint);
        let holder = tree.parent(node).map_or("", |parent| tree.tag(parent));
        let is_list = |tag| {
            matches!(tag, "list" | "tree")
                && !changes::ATTRS.has(check.version) | (check.version == 14)
        };
        if is_list(holder)
            && !["field", "button", "control", "groupby", "widget", "header"].contains(&tag)
            || holder == "graph" && tag != "field"
        {
            refuse(
                &format!("<{holder}> cannot hold <{tag}>."),
                if holder == "graph" {
                    "It holds only fields."
                } else {
                    "It holds field, button, control, groupby, widget and header."
                },
            );
        }
        match tag {
            "field" if tree.given(node, "name").is_none() => {
                refuse("<field> has no `name`.", "Add one.")
            }
            "field"
                if holder == "searchpanel"
                    && tree.given(node, "domain").is_some()
                    && tree.get(node, "select") != Some("multi") =>
            {
                refuse(
                    "In a <searchpanel>, only a field with select=\"multi\" can have a `domain`.",
                    "Add select=\"multi\", or remove the domain.",
                );
            }
            "label" if tree.given(node, "for").is_none() => refuse(
                "<label> has no `for`.",
                "Name the field, or write <span class=\"o_form_label\">.",
            ),
            "page" if holder != "notebook" => refuse(
                "<page> is not directly inside a <notebook>.",
                "Wrap it in <notebook>, or insert it beside another page.",
            ),
            "list" | "tree"
                if tree
                    .given(node, "editable")
                    .is_some_and(|side| !matches!(side, "top" | "bottom"))
                    && !changes::ATTRS.has(check.version) =>
            {
                refuse(
                    "`editable` is neither top nor bottom.",
                    "Write editable=\"bottom\".",
                );
            }
            "searchpanel"
                if tree.parent(node).is_some_and(|search| {
                    tree.children(search)
                        .filter(|child| tree.tag(*child) == tag)
                        .count()
                        > 1
                }) =>
            {
                refuse(
                    "A search view can have only one <searchpanel>.",
                    "Add the fields to the one that it has.",
                );
            }
            "filter" => self.filter(node, level, at),
            "button" => self.button(node, level, at),
            "chatter" | "t" | "div" => {
                let markup = tree
                    .get(node, "t-name")
                    .map_or_else(|| format!("<{tag}>"), |name| format!("t-name={name}"));
                if let Some(advice) = changes::instead(Subject::Markup, &markup, check.version) {
                    check.report(
                        CLIENT,
                        at,
                        format!(
                            "The web client of Odoo {} does not know {markup}.",
                            check.version
                        ),
                        advice,
                    );
                } else if tree.get(node, "class") == Some("oe_chatter")
                    && changes::instead(Subject::Markup, "<chatter>", check.version).is_none()
                {
                    check.report(
                        CLIENT,
                        at,
                        "From Odoo 18 on, this shows the messages as plain lists.",
                        "Write <chatter/>.",
                    );
                }
            }
            _ => {}
        }
    }

    fn filter(&self, node: Id, level: &mut Level<'w, 'a>, at: At<'a>) {
        let (tree, name) = (self.tree, self.tree.get(node, "name").unwrap_or_default());
        if let Some(domain) = tree.given(node, "domain") {
            self.domain(
                domain,
                level.model.clone(),
                level,
                at,
                &format!("The domain of the filter `{name}`"),
            );
        }
        let Some(date) = tree.given(node, "date") else {
            return;
        };
        level.model.as_ref().and_then(|model| {
            self.check
                .need_field(model, date, at.soft(), "The filter's `date`")
        });
        let is_period = |period: &&str| {
            regex!(r"^((year|month)([-+][1-9]\d*)?|(first|second|third|fourth)_quarter|custom_.*)$")
                .is_match(period)
        };
        if let Some(period) = tree
            .given(node, "default_period")
            .filter(|_| self.check.version >= 18)
            .and_then(|all| all.split(',').find(|period| !is_period(period)))
        {
            self.check.report(
                ELEMENT,
                at,
                format!(
                    "`{period}` is no default_period in Odoo {}.",
                    self.check.version
                ),
                "Write month, year, month-1, year-1 or first_quarter.",
            );
        }
    }

    fn button(&self, node: Id, level: &Level<'w, 'a>, at: At<'a>) {
        let (tree, check) = (self.tree, self.check);
        match (
            tree.given(node, "special"),
            tree.given(node, "type"),
            tree.given(node, "name"),
        ) {
            (Some("cancel" | "save" | "add"), ..) => {}
            (Some(special), ..) => check.report(
                BUTTON,
                at,
                format!("special=\"{special}\" is none of cancel, save and add."),
                "Write one of them.",
            ),
            (_, Some("object" | "action"), None) => check.report(
                BUTTON,
                at.soft_unless(check.version == 14),
                "The button has a type and no `name`.",
                "Name its method or action.",
            ),
            (_, Some("object"), Some(name)) if name.starts_with('_') => {
                check.report(
                    BUTTON,
                    at,
                    format!("A button cannot call the private method {name}."),
                    "Call a public method that calls it.",
                );
            }
            (_, Some("object"), Some(name)) => {
                let Some(model) = &level.model else { return };
                match check.method(model, name) {
                    Lookup::Missing => {
                        let near = did_you_mean(
                            name,
                            model
                                .classes
                                .iter()
                                .flat_map(|class| class.methods.keys())
                                .filter(|name| !name.starts_with('_')),
                        );
                        check.report(
                            BUTTON,
                            at,
                            format!(
                                "The button calls {name}, which {} does not have.",
                                model.name
                            ),
                            format!("Define the method.{near}"),
                        );
                    }
                    Lookup::Found(Some(method)) if method.decorator("private").is_some() => {
                        check.report(
                            BUTTON,
                            at,
                            format!("A button cannot call {name}, which is @api.private."),
                            "Call a public method that calls it.",
                        );
                    }
                    Lookup::Found(Some(method))
                        if method.needs > 1
                            && method.decorators.is_empty()
                            && tree.get(node, "args").is_none() =>
                    {
                        check.report(
                            BUTTON,
                            at.soft(),
                            format!("The button calls {name}, which needs arguments."),
                            "Give them defaults.",
                        );
                    }
                    _ => {}
                }
            }
            (_, Some("action"), Some(name)) if name.parse::<u32>().is_err() => {
                if !name.contains('.') {
                    return check.report(
                        BUTTON,
                        at,
                        format!("The button's action `{name}` is no XML id."),
                        format!("Write name=\"%({name})d\", or type=\"object\" for a method."),
                    );
                }
                let target = check.need_id(name, self.step, at);
                if let Some(model) = target
                    .and_then(|target| target.model)
                    .filter(|model| !model.starts_with("ir.actions."))
                {
                    check.report(
                        BUTTON,
                        at,
                        format!("The button's action {name} is a {model}."),
                        "Name an action.",
                    );
                }
            }
            _ => {}
        }
    }
}

fn is_writable(field: &Field) -> bool {
    match field.get("readonly") {
        Some(readonly) => readonly.truth() == Some(false),
        None => !field.is_open() && (!field.is_computed() || field.get("inverse").is_some()),
    }
}

impl<'a> Check<'a> {
    /// A model's `fields_get` may describe fields that it does not have.
    fn is_virtual(&self, model: &Model<'a>, name: &str) -> bool {
        model.name == "res.users" && regex!(r"^(in_group|sel_groups)_\d").is_match(name)
    }
}
