//! The elements of extensions that could not be applied.

use std::cell::LazyCell;

use odoo_facts::changes::Subject;
use sdd_base::text::{did_you_mean, regex};

use super::inherit_specs::{describe, report_invalid};
use crate::addons::views::tree::{TOP, Tree};
use crate::addons::views::{Combined, Failure, Problem, View};
use crate::addons::xml::Element;
use crate::checks::install::check::{At, Check, Hint};
use crate::checks::rules;

rules! {
    /// Each element of an extension must find its target in the parent view, or Odoo stops with
    /// "cannot be located in parent view". The target may have been renamed in this version, or it
    /// may come from a module that is not a dependency. Odoo applies all the extensions of a view
    /// together, so it also stops if this one removes the target of another.
    ///
    /// # Example
    ///
    /// In an extension of `base.view_partner_form`:
    ///
    /// ```xml
    /// <field name="telephone" position="after">
    ///     <field name="card_number"/>
    /// </field>
    /// ```
    ///
    /// # Fix
    ///
    /// Select an element that the parent has, or depend on the module that adds it. Hide an element
    /// instead of replacing it, so that other views still find it.
    TARGET = Error "inherit-target":
        "An xpath or an element that matches nothing in the parent view, or that takes away what \
         another view needs.";
}

/// `combined` is what Odoo makes of `view` after the module's step `step`.
pub fn check_failures<'a>(
    check: &Check<'a>,
    view: &View<'a>,
    combined: &Combined<'a>,
    step: usize,
    at: At,
) {
    let before = LazyCell::new(|| combined_before(check, view, step));
    for failed in &combined.failures {
        let Failure { spec, problem } = &failed.failure;
        let is_own = failed.view.id == view.id;
        let at_spec = at.line(spec.line());
        match problem {
            Problem::Invalid(why) if is_own => report_invalid(check, *spec, why, at_spec),
            Problem::NotLocated if check.may_hide_views() => {
                check.leave_open(format!("the target at {}:{}", at.file, spec.line()));
            }
            Problem::NotLocated if is_own => {
                let parent = view.parent.unwrap_or_default();
                let message = format!("{} matches nothing in {parent}.", describe(*spec));
                let hint = hint_for(check, *spec, &combined.tree);
                check.report(TARGET, at_spec, message, hint);
            }
            Problem::NotLocated => {
                let applied_before = before
                    .as_ref()
                    .is_some_and(|before| applies(before, &failed.view));
                // A primary view with a parent changes only its own copy.
                let changes_parent = !view.is_primary || view.parent.is_none();
                if applied_before && changes_parent {
                    report_broken_view(check, &failed.view, *spec, at);
                }
            }
            Problem::Invalid(_) | Problem::Unsupported => {}
        }
    }
}

/// The view's parent, or else the view itself, as it was before this step.
fn combined_before<'a>(check: &Check<'a>, view: &View<'a>, step: usize) -> Option<Combined<'a>> {
    let earlier = check.view(view.parent.unwrap_or(view.id), step)?;
    check.combine(&earlier, step).found()
}

fn applies(combined: &Combined, view: &View) -> bool {
    let mut failures = combined.failures.iter();
    failures.all(|failed| failed.view.id != view.id)
}

fn report_broken_view(check: &Check, broken: &View, spec: Element, at: At) {
    let message = format!(
        "After this view, {} no longer applies. {} matches nothing.",
        broken.id,
        describe(spec)
    );
    let hint = "Hide the element instead of replacing it, or give this view a higher `priority`.";
    check.report(TARGET, at, message, hint);
}

fn hint_for(check: &Check, spec: Element, tree: &Tree) -> Hint {
    let expr = spec.get("expr").unwrap_or_default();
    let list_in_xpath = regex!(r"(?:^|/)(tree|list)\b").captures(expr);
    let tag = list_in_xpath.as_ref().map_or(spec.tag(), |found| &found[1]);
    if let Some(advice) = check.advice(Subject::Markup, &format!("<{tag}>")) {
        return advice;
    }
    let near = similar_name(spec, expr, tree).unwrap_or_default();
    format!(
        "Select an element that the parent has in Odoo {}, or depend on the module that adds this \
         one.{near}",
        check.version
    )
    .into()
}

/// A suggestion for the first name or id that the element selects by and the tree lacks.
fn similar_name(spec: Element, expr: &str, tree: &Tree) -> Option<String> {
    let present: Vec<_> = tree
        .subtree(TOP)
        .flat_map(|node| [tree.get(node, "name"), tree.get(node, "id")])
        .flatten()
        .collect();
    let tests = regex!(r#"@(?:name|id)\s*=\s*['"]([^'"]+)"#).captures_iter(expr);
    let in_xpath = tests.filter_map(|found| Some(found.get(1)?.as_str()));
    let mut wanted = in_xpath.chain(spec.get("name"));
    let missing = wanted.find(|name| !present.contains(name))?;
    Some(did_you_mean(missing, &present))
}
