//! A `<field>` or a `<groupby>` in a view, with its domain and the views inside it.

use std::ops::ControlFlow;
use std::rc::Rc;

use odoo_facts::FieldKind;
use odoo_facts::changes::Subject;
use sdd_base::text::regex;

use super::elements::ELEMENT;
use super::expressions::check_view_domain;
use super::level::{Editing, Level};
use super::whole_view::WholeView;
use crate::addons::python::Literal;
use crate::addons::registry::{Field, Model};
use crate::addons::views::tree::Id;
use crate::checks::install::check::{At, Hint};
use crate::checks::install::names::require_field;
use crate::checks::install::queries::is_no_relation;

/// An element of a view that names a field, and what is known of that field.
pub struct FieldElement<'w, 'a> {
    view: &'w WholeView<'w, 'a>,
    node: Id,
    pub name: &'w str,
    model: Option<Rc<Model<'a>>>,
    field: Option<Field<'a>>,
    /// `None` for another module's element, which is walked only for what it holds.
    at: Option<At<'a>>,
}

impl<'w, 'a> FieldElement<'w, 'a> {
    /// Reports a field that the level's model lacks, if there is a place to report it.
    pub fn look_up(
        view: &'w WholeView<'w, 'a>,
        node: Id,
        level: &Level<'w, 'a>,
        at: Option<At<'a>>,
    ) -> Self {
        let name = view.tree.get(node, "name").unwrap_or_default();
        let model = level.model.clone();
        let field = match (&model, at) {
            _ if name.is_empty() => None,
            (Some(model), Some(at)) if !is_virtual(model, name) => {
                let tag = view.tree.tag(node);
                require_field(view.check, model, name, at, format_args!("<{tag}>"))
            }
            (Some(model), _) => view.check.optional_field(model, name),
            (None, _) => None,
        };
        Self {
            view,
            node,
            name,
            model,
            field,
            at,
        }
    }

    pub fn comodel(&self) -> Option<Rc<Model<'a>>> {
        let model = self.model.as_ref()?;
        self.view.check.comodel(model, self.field.as_ref()?)
    }

    pub fn editing_inside(&self, around: Editing) -> Editing {
        match &self.field {
            Some(field) if is_writable(field) => around,
            _ => Editing::ReadOnly,
        }
    }

    /// Checks the domain of the element, and that a `<groupby>` names a Many2one.
    pub fn check_relation(&self, level: &mut Level<'w, 'a>, editing: Editing) {
        let (Some(field), Some(at)) = (&self.field, self.at) else {
            return;
        };
        self.check_domain(field, level, at, editing);
        if self.view.tree.tag(self.node) == "groupby"
            && field.kind().is_some_and(|kind| kind != FieldKind::Many2one)
        {
            let message = format!("<groupby> names `{}`, which is no Many2one.", self.name);
            self.view
                .check
                .report(ELEMENT, at, message, "Name a Many2one.");
        }
    }

    fn check_domain(
        &self,
        field: &Field<'a>,
        level: &mut Level<'w, 'a>,
        at: At<'a>,
        editing: Editing,
    ) {
        let &Self { view, name, .. } = self;
        let comodel = self.comodel();
        match view.tree.given(self.node, "domain") {
            Some(_) if is_no_relation(field) => {
                let message = format!("`{name}` is no relation, so it can have no `domain`.");
                let hint = "Remove it. In a search view, write `filter_domain`.";
                view.check.report(ELEMENT, at, message, hint);
            }
            Some(domain) => {
                let role = format_args!("The domain of `{name}`");
                check_view_domain(view.check, domain, comodel, level, at, &role);
            }
            None => {
                if self.editing_inside(editing) == Editing::Editable
                    && let Some(domain) = domain_in_python(field)
                {
                    let role = format_args!("The domain that Python gives `{name}`");
                    check_view_domain(view.check, domain, comodel, level, at, &role);
                }
            }
        }
    }

    /// Checks that the field can hold the view `inner`. It breaks if Odoo does not take that for a
    /// view at all.
    pub fn check_inner_view(&self, inner: Id) -> ControlFlow<()> {
        let WholeView { check, tree, .. } = self.view;
        let tag = tree.tag(inner);
        if matches!(tag, "tree" | "list")
            && let Some(advice) = check.advice(Subject::Markup, &format!("<{tag}>"))
        {
            self.report_list_of_other_version(inner, advice);
            return ControlFlow::Break(());
        }
        if let Some(at) = self.at
            && self.field.as_ref().is_some_and(is_no_relation)
        {
            let message = format!(
                "`{}` is no relation, so it cannot hold a <{tag}>.",
                self.name
            );
            check.report(ELEMENT, at, message, "Remove the inner view.");
        }
        ControlFlow::Continue(())
    }

    fn report_list_of_other_version(&self, list: Id, advice: Hint) {
        let WholeView { check, tree, .. } = self.view;
        let Some(at) = self.view.touched_at(list) else {
            return;
        };
        // Odoo does not take it for a view, so it looks for the fields inside on the outer model.
        let is_refused = tree.subtree(list).any(|node| self.is_missing_field(node));
        let at = if is_refused { at } else { at.tolerated() };
        let message = format!(
            "Odoo {} has no <{}> view inside `{}`.",
            check.version,
            tree.tag(list),
            self.name
        );
        check.report(ELEMENT, at, message, advice);
    }

    /// Whether the node is a `<field>` that the model of this element does not have.
    fn is_missing_field(&self, node: Id) -> bool {
        let WholeView { check, tree, .. } = self.view;
        if tree.tag(node) == "field"
            && let Some(model) = &self.model
            && let Some(name) = tree.get(node, "name")
        {
            return check.field(model, name).is_missing();
        }
        false
    }
}

/// A model's `fields_get` may describe fields that it does not have.
fn is_virtual(model: &Model, name: &str) -> bool {
    model.name == "res.users" && regex!(r"^(in_group|sel_groups)_\d").is_match(name)
}

fn is_writable(field: &Field) -> bool {
    match field.get("readonly") {
        Some(readonly) => readonly.truth() == Some(false),
        None => !field.is_open() && (!field.is_computed() || field.get("inverse").is_some()),
    }
}

/// A domain that the field's definition gives as a string, which the web client evaluates.
fn domain_in_python<'a>(field: &Field<'a>) -> Option<&'a str> {
    match field.get("domain")? {
        Literal::Text(domain) if !domain.is_empty() && field.delegated_to.is_none() => Some(domain),
        _ => None,
    }
}
