//! Ports the manifest: its version, its dependencies and its assets.

use std::collections::BTreeMap;

use odoo_facts::changes::{OLDEST, Subject};
use odoo_facts::renames::DEFAULT_MODULE_VERSION;
use ruff_python_ast::{ExprDict, Stmt};

use super::draft::Draft;
use super::edits::{Edit, Edits, insertion};
use super::job::Job;
use super::python::syntax::{content, entry, items, span, text_of};
use crate::addons::python;

/// The series of Odoo with which a module's version starts. A short version such as `2.0.1` is
/// the module's own.
pub fn series(version: &str) -> Option<u32> {
    let parts: Vec<_> = version.split('.').collect();
    let major = parts[0].parse().ok()?;
    let is_series = parts.get(1) == Some(&"0") && (major >= OLDEST || parts.len() > 4);
    // The oldest series with a version of this form is 6.0.
    (is_series && major >= 6).then_some(major)
}

pub fn port(job: &Job, draft: &mut Draft) {
    for pass in [port_version, port_dependencies, port_assets] {
        draft.pass(|text, edits| {
            if let Ok(parsed) = python::tree(text)
                && let [Stmt::Expr(only)] = parsed.suite().as_slice()
                && let Some(manifest) = only.value.as_dict_expr()
            {
                pass(job, manifest, edits);
            }
        });
    }
}

/// The version always gets the series, so that a second port knows that it has nothing to do.
fn port_version(job: &Job, manifest: &ExprDict, edits: &mut Edits) {
    let to = job.trip.to;
    let Some((_, value)) = entry(manifest, "version") else {
        let version = format!("{to}.0.{DEFAULT_MODULE_VERSION}");
        let added = new_entry(manifest, &format!("\"version\": \"{version}\""), edits);
        edits.rewrite(vec![added], format!("version {version} added"));
        return;
    };
    let Some(at) = content(value, edits.source) else {
        let advice = format!("Write the version as a string that starts with {to}.0.");
        edits.leave(span(value).start, advice);
        return;
    };
    let old = &edits.source[at.clone()];
    let new = match (series(old), old.split_once('.')) {
        (Some(_), Some((_, rest))) => format!("{to}.{rest}"),
        _ if old.is_empty() => format!("{to}.0.{DEFAULT_MODULE_VERSION}"),
        (_, None) => format!("{to}.0.{old}.0"),
        _ => format!("{to}.0.{old}"),
    };
    if new != old {
        edits.rename(at, &new);
    }
}

fn port_dependencies(job: &Job, manifest: &ExprDict, edits: &mut Edits) {
    let Some((_, depends)) = entry(manifest, "depends") else {
        return;
    };
    let mut listed: Vec<_> = items(depends).iter().filter_map(text_of).collect();
    for item in items(depends) {
        let Some(at) = content(item, edits.source) else {
            continue;
        };
        let name = &edits.source[at.clone()];
        if let Some(new) = job.trip.new_name(Subject::Module, name) {
            if listed.contains(&new) {
                let removal = edits.item_removal(span(item));
                edits.rewrite(
                    vec![removal],
                    format!("{name} removed: it is part of {new}"),
                );
            } else {
                edits.rename(at, new);
                listed.push(new);
            }
        } else if let Some(advice) = job.advice(Subject::Module, name) {
            edits.leave(at.start, advice);
        }
    }
}

fn port_assets(job: &Job, manifest: &ExprDict, edits: &mut Edits) {
    if let Some((key, templates)) = entry(manifest, "qweb")
        && !items(templates).is_empty()
        && let Some(advice) = job.advice(Subject::ManifestKey, "qweb")
    {
        edits.leave(span(key).start, advice);
    }
    let mut bundles: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (bundle, path) in job.assets.take() {
        bundles.entry(bundle).or_default().push(path);
    }
    if bundles.is_empty() {
        return;
    }
    let step = step_of(manifest, edits);
    let mut lines = vec!["\"assets\": {".to_owned()];
    for (bundle, paths) in bundles {
        lines.push(format!("{step}\"{bundle}\": ["));
        for path in paths {
            lines.push(format!("{step}{step}\"{path}\","));
        }
        lines.push(format!("{step}],"));
    }
    lines.push("}".to_owned());
    let added = new_entry(manifest, &lines.join(&format!("\n{step}")), edits);
    edits.rewrite(vec![added], "assets added, from the templates of bundles");
}

/// How far the keys are indented.
fn step_of<'s>(manifest: &ExprDict, edits: &Edits<'s>) -> &'s str {
    let last = manifest.items.last().and_then(|item| item.key.as_ref());
    let indent = last.map(|key| edits.indent(span(key).start));
    indent.filter(|indent| !indent.is_empty()).unwrap_or("    ")
}

/// Adds an entry before the last one, which is the one place where no comma can be missing.
fn new_entry(manifest: &ExprDict, entry: &str, edits: &Edits) -> Edit {
    let Some(last) = manifest.items.last().and_then(|item| item.key.as_ref()) else {
        return insertion(span(manifest).start + 1, entry);
    };
    let at = span(last).start;
    if edits.starts_line(at) {
        insertion(at, format!("{entry},\n{}", edits.indent(at)))
    } else {
        insertion(at, format!("{entry}, "))
    }
}
