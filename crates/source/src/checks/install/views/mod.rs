//! What happens when a view is saved: Odoo applies it to its parents, then validates the whole.

pub(super) mod arch;
pub(super) mod attributes;
pub(super) mod qweb;
pub(super) mod schema;

use odoo_facts::changes::{
    Subject, {self},
};
use sdd_base::text::{did_you_mean, quote, regex};

use super::{At, Check};
use crate::addons::Lookup;
use crate::addons::data::Record;
use crate::addons::views::tree::{Origin, TOP};
use crate::addons::views::{Arch, Combined, Failure, Problem, View, ViewRecord};
use crate::addons::xml::Element;
use crate::checks::rules;

rules! {
    TYPE = Error "view-type": "A view without a model or an arch, or whose root is no type of view in this version.";
    TARGET = Error "inherit-target": "An xpath or an element that matches nothing in the parent view, or that takes away what another view needs.";
    SPEC = Error "inherit-spec": "An invalid xpath, `position` or `<attribute>`, a selector on translated text, or an extension with groups.";
}

/// The attributes whose text is translated, so that no selector may rest on them.
const TRANSLATED: &str = "string add-label help sum avg confirm placeholder alt title aria-label aria-keyshortcuts \
    aria-placeholder aria-roledescription aria-valuetext value_label data-tooltip label confirm-label confirm-title cancel-label";

fn is_translated(attribute: &str, version: u32) -> bool {
    let is_recent = attribute.contains("-label") && attribute != "aria-label"
        || matches!(attribute, "label" | "data-tooltip" | "confirm-title");
    TRANSLATED
        .split_ascii_whitespace()
        .any(|known| known == attribute)
        && (!is_recent || version >= 19)
}

fn shown(spec: Element) -> String {
    match spec.get("expr") {
        Some(expr) => format!("The xpath {}", quote(expr, 160)),
        None => {
            let attributes = spec
                .attributes()
                .filter(|(name, ..)| *name != "position")
                .map(|(name, value, _)| format!(" {name}=\"{value}\""));
            format!("<{}{}>", spec.tag(), attributes.collect::<String>())
        }
    }
}

impl<'a> Check<'a> {
    pub(super) fn view_types(&self) -> Option<Vec<&'a str>> {
        self.optional_field(
            &*self
                .model("ir.ui.view")
                .found()
                .filter(|model| !model.is_open)?,
            "type",
        )?
        .selection()
    }

    /// The place of a node or an attribute, or `otherwise` if another module wrote it.
    fn place(&self, origin: Origin, otherwise: At<'a>) -> At<'a> {
        origin.step.map_or(otherwise, |step| At {
            is_soft: otherwise.is_soft,
            ..At::of(self.module.record(step)).line(origin.line)
        })
    }

    pub(super) fn views(&self) {
        for said in &self.module.views {
            let record = self.module.record(said.step);
            if let Some(view) = self
                .view(&said.id, said.step + 1)
                .filter(|_| record.tag() != "delete")
            {
                self.one_view(said, &view, record, At::of(record));
            }
        }
    }

    fn one_view(&self, said: &'a ViewRecord, view: &View<'a>, record: Record<'a>, at: At<'a>) {
        if let Some(parent) = record
            .element()
            .filter(|element| element.tag() == "template")
            .and_then(|template| template.given("inherit_id"))
        {
            self.need_id(parent, said.step, at);
        }
        let groups = ["groups_id", "group_ids"]
            .iter()
            .any(|field| !record.references(field).is_empty())
            || record
                .element()
                .is_some_and(|element| element.given("groups").is_some());
        if groups
            && view.parent.is_some()
            && !view.is_primary
            && changes::NO_GROUPS_ON_EXTENSIONS.has(self.version)
        {
            self.report(
                SPEC,
                at,
                "A view that extends another cannot have groups (`group_ids`, `groups_id`).",
                "Put groups=\"…\" on the elements that it adds.",
            );
        }
        if !view.is_primary && view.parent.is_none() {
            self.report(
                SPEC,
                at,
                "The view's mode is extension, and it has no `inherit_id`.",
                "Add `inherit_id`, or remove `mode`.",
            );
        }
        let (Arch::Field(arch) | Arch::Template(arch), true) =
            (view.arch, view.author.step == Some(said.step))
        else {
            if view.author.step == Some(said.step) {
                self.leave_open(format!("the arch of {}", view.id));
            }
            return;
        };
        if view.parent.is_some() {
            self.selectors(arch, at);
        }
        let whole = match self.combine(view, said.step + 1) {
            Lookup::Found(whole) => whole,
            Lookup::Missing => {
                return self.report(
                    SPEC,
                    at,
                    "The view inherits from itself.",
                    "Give it an id other than its parent's.",
                );
            }
            Lookup::Unknown => {
                if view
                    .parent
                    .is_none_or(|parent| !self.xml_id(parent, said.step, true).is_missing())
                {
                    self.leave_open(format!("the view {}", view.id));
                }
                return self.loose_markup(arch, at);
            }
        };
        self.failures(view, &whole, said.step, at);
        match whole.kind {
            _ if !whole.is_applied => {}
            "qweb" => self.template(arch, at),
            _ => self.whole_view(view, &whole, said.step, at),
        }
    }

    fn selectors(&self, arch: Element, at: At) {
        for spec in arch.subtree().filter(|spec| spec.get("position").is_some()) {
            let used = match spec.get("expr").filter(|_| spec.tag() == "xpath") {
                Some(expr) => regex!(r"@([\w-]+)")
                    .captures_iter(expr)
                    .filter_map(|found| found.get(1))
                    .map(|name| name.as_str())
                    .find(|name| is_translated(name, self.version)),
                None => spec
                    .attributes()
                    .find(|(name, value, _)| !value.is_empty() && is_translated(name, self.version))
                    .map(|(name, ..)| name),
            };
            if let Some(name) = used {
                self.report(
                    SPEC,
                    at.line(spec.line()),
                    format!("{} selects by `{name}`, which is translated.", shown(spec)),
                    "Select by name, id or hasclass().",
                );
            }
        }
    }

    /// What is wrong on this version whatever the parent view holds.
    fn loose_markup(&self, arch: Element, at: At) {
        for node in arch.subtree() {
            let set = node
                .get("name")
                .filter(|_| node.tag() == "attribute" && !node.text().trim().is_empty());
            for name in node
                .attributes()
                .map(|(name, ..)| name)
                .chain(set)
                .filter(|name| matches!(*name, "attrs" | "states") && arch.tag() != "template")
            {
                self.old_attribute(name, at.line(node.line()));
            }
        }
    }

    fn failures(&self, view: &View<'a>, whole: &Combined<'a>, step: usize, at: At<'a>) {
        let mut before = None;
        for (culprit, Failure { spec, problem }) in &whole.failures {
            let at_spec = at.line(spec.line());
            match problem {
                Problem::Invalid(why) if culprit.id == view.id => self.report(
                    SPEC,
                    at_spec,
                    format!("Odoo refuses this <{}>: {why}.", spec.tag()),
                    "Correct it.",
                ),
                Problem::NotLocated if self.may_hide_views() => {
                    self.leave_open(format!("the target at {}:{}", at.file, spec.line()))
                }
                Problem::NotLocated if culprit.id == view.id => {
                    let message = format!(
                        "{} matches nothing in {}.",
                        shown(*spec),
                        view.parent.unwrap_or_default()
                    );
                    self.report(TARGET, at_spec, message, self.other_target(*spec, whole));
                }
                Problem::NotLocated => {
                    let before = before.get_or_insert_with(|| {
                        self.view(view.parent.unwrap_or(view.id), step)
                            .and_then(|parent| self.combine(&parent, step).found())
                    });
                    if before.as_ref().is_some_and(|before| {
                        before
                            .failures
                            .iter()
                            .all(|(other, _)| other.id != culprit.id)
                    }) && (!view.is_primary || view.parent.is_none())
                    {
                        let message = format!(
                            "After this view, {} no longer applies. {} matches nothing.",
                            culprit.id,
                            shown(*spec)
                        );
                        self.report(
                            TARGET,
                            at,
                            message,
                            "Hide the element instead of replacing it, or give this view a higher `priority`.",
                        );
                    }
                }
                _ => {}
            }
        }
    }

    fn other_target(&self, spec: Element, whole: &Combined) -> String {
        let (tree, expr) = (&whole.tree, spec.get("expr").unwrap_or_default());
        let tags = regex!(r"(?:^|/)(tree|list)\b")
            .captures(expr)
            .map_or(spec.tag(), |found| {
                found.get(1).map_or("", |tag| tag.as_str())
            });
        self.advice(Subject::Markup, &format!("<{tags}>"), || {
            let names: Vec<_> =
                tree.subtree(TOP).flat_map(|node| [tree.get(node, "name"), tree.get(node, "id")]).flatten().collect();
            let wanted = regex!(r#"@(?:name|id)\s*=\s*['"]([^'"]+)"#)
                .captures_iter(expr)
                .filter_map(|found| found.get(1))
                .map(|name| name.as_str());
            let near = wanted
                .chain(spec.get("name"))
                .find(|name| !names.contains(name))
                .map(|name| did_you_mean(name, &names));
            format!(
                "Select an element that the parent has in Odoo {}, or depend on the module that adds this one.{}",
                self.version,
                near.unwrap_or_default()
            )
        })
    }

    fn whole_view(&self, view: &View<'a>, whole: &Combined<'a>, step: usize, at: At<'a>) {
        let (tree, kind) = (&whole.tree, view.kind.unwrap_or(whole.kind));
        let at_root = self.place(
            Some(tree.origin(tree.root()))
                .filter(|origin| origin.step == Some(step))
                .unwrap_or_default(),
            at,
        );
        let advice = changes::instead(
            Subject::Value,
            &format!("ir.ui.view.type={kind}"),
            self.version,
        );
        if advice.is_some()
            || self
                .view_types()
                .is_some_and(|known| !known.contains(&kind))
        {
            let hint = advice.unwrap_or_else(|| "Give the arch one root, such as <form> or <search>. A view that extends another needs `inherit_id`.".to_owned());
            return self.report(
                TYPE,
                at_root,
                format!(
                    "Odoo {} has no view of type <{kind}> among this module's dependencies.",
                    self.version
                ),
                hint,
            );
        }
        if tree.tag(tree.root()) != kind {
            return self.report(
                TYPE,
                at_root,
                format!(
                    "The root of this {kind} view is <{}>.",
                    tree.tag(tree.root())
                ),
                format!("Make the root <{kind}>, or remove `type`."),
            );
        }
        let Some(name) = view.model.filter(|name| !name.is_empty()) else {
            if self.module.record(step).value("model").is_none() {
                self.report(
                    TYPE,
                    at,
                    "The view has no `model`.",
                    "Add <field name=\"model\">, also in a view that inherits.",
                );
            }
            return;
        };
        self.view_schema(tree, step, at);
        let model = self.need_model(name, at, "The view");
        let is_foreign = view
            .parent
            .and_then(|parent| self.view(parent, step))
            .is_some_and(|parent| parent.model != view.model);
        arch::Walk {
            check: self,
            tree,
            step,
            at,
            checks_all: is_foreign,
            has_replaced: whole.has_replaced,
        }
        .run(model);
    }
}
