//! Takes scripts and styles out of the templates of bundles, for the manifest to list.

use odoo_facts::changes::{ASSETS_IN_MANIFEST, Subject};
use roxmltree::Node;

use super::markup::{self, children, tag};
use crate::port::edits::Edits;
use crate::port::job::Job;
use crate::port::names;

pub fn port(job: &Job, root: Node, edits: &mut Edits) {
    if !job.trip.has(ASSETS_IN_MANIFEST) {
        return;
    }
    for template in markup::with_tag(root, "template") {
        let Some(bundle) = template.attribute("inherit_id") else {
            continue;
        };
        let Some(advice) = job
            .advice(Subject::XmlId, bundle)
            .filter(|_| names::is_bundle(bundle))
        else {
            continue;
        };
        match files_of(template).filter(|_| job.can_add_assets()) {
            Some(files) => {
                let entries = files
                    .into_iter()
                    .map(|path| (bundle.to_owned(), path.to_owned()));
                job.assets.borrow_mut().extend(entries);
                let removal = edits.removal(template.range());
                edits.rewrite(
                    vec![removal],
                    format!("the files for {bundle} → the manifest"),
                );
            }
            None => edits.leave(template.range().start, advice),
        }
    }
}

/// `None` unless the template only adds files at the end of the bundle, and always does.
fn files_of<'a>(template: Node<'a, '_>) -> Option<Vec<&'a str>> {
    if template.has_attribute("active") || template.has_attribute("primary") {
        return None;
    }
    let mut files = Vec::new();
    for change in children(template) {
        let path = change.attribute("expr")?;
        let is_at_end = match change.attribute("position").unwrap_or("inside") {
            "inside" => path == ".",
            position => position == "after" && path.ends_with("[last()]"),
        };
        if !is_at_end {
            return None;
        }
        for file in children(change) {
            let address = match tag(file) {
                "script" => file.attribute("src")?,
                "link" => file.attribute("href")?,
                _ => return None,
            };
            let path = address.strip_prefix('/')?;
            files.push(Some(path).filter(|path| !path.contains(['"', '\\', '?']))?);
        }
    }
    Some(files)
}
