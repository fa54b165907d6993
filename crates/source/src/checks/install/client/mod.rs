//! What the browser makes of a module's scripts, templates and styles.
//!
//! Odoo installs a module without a look at any of them, so each finding here is a warning.

pub mod actions;
pub mod directives;
pub mod imports;
pub mod outdated;
pub mod registries;
pub mod scripts;
pub mod server_calls;
pub mod styles;
pub mod template_files;
pub mod template_names;
pub mod template_specs;
#[cfg(test)]
mod tests;
pub mod widgets;

use std::cell::LazyCell;

use odoo_facts::changes;

use super::check::Check;
use crate::addons::client::templates::Template;
use crate::addons::client::{Client, ClientFile, Kind, OwnFile};
use crate::addons::files_of;

pub fn check_client(check: &Check) {
    if !changes::ASSETS_IN_MANIFEST.has(check.version) {
        return leave_old_bundles_open(check);
    }
    let client = LazyCell::new(|| Client::of(check));
    if check.module.manifest.get("assets").is_some() || !check.module.asset_steps.is_empty() {
        check_own_files(check, &client);
    }
    if changes::ONE_WEB_CLIENT.has(check.version) {
        for (name, at) in widgets::named_in_views(check) {
            widgets::check_widget(check, &client, name, at);
        }
        for (tag, at) in actions::tags(check) {
            actions::check_tag(check, &client, tag, at);
        }
    }
}

fn leave_old_bundles_open(check: &Check) {
    let files = files_of(&check.module.dir.join("static/src"), &|_| true);
    let is_code = |path: &String| {
        [".js", ".xml", ".scss"]
            .iter()
            .any(|end| path.ends_with(end))
    };
    if files.iter().any(is_code) {
        let version = check.version;
        check.leave_open(format!("its client code for Odoo {version}"));
    }
}

fn check_own_files<'a>(check: &Check<'a>, client: &Client<'a>) {
    let knows_client = changes::ONE_WEB_CLIENT.has(check.version);
    if knows_client {
        directives::check_targets(check, client);
    }
    let mut files = client.own_files();
    files.retain(|own| own.file.kind != Kind::OtherStyle);
    for own in &files {
        check_alone(check, client, own.file);
    }
    if files.is_empty() {
        return;
    }
    if !knows_client {
        let version = check.version;
        return check.leave_open(format!("the names in its client code for Odoo {version}"));
    }
    if !client.has_all_source {
        check.leave_open("what its client code takes from other modules".to_owned());
    } else if files.iter().any(|own| own.bundles.is_empty()) {
        check.leave_open("its client code in bundles that no dependency makes".to_owned());
    }
    for own in &files {
        check_in_bundles(check, client, own);
    }
    styles::check_styles(check, client, &files);
}

/// The rules that need no other file.
fn check_alone(check: &Check, client: &Client, file: &ClientFile) {
    match client.disk.broken(file) {
        Some(broken) if broken.is_refused && file.kind == Kind::Templates => {
            template_files::report_malformed(check, file, broken);
        }
        Some(broken) => check.report_not_read(file.path_in_addon(), broken),
        None => {}
    }
    if let Some(script) = client.disk.script(file) {
        scripts::check_script(check, client, file, script);
        outdated::check_idioms(check, file, script);
        server_calls::check_server_calls(check, file, script);
    }
}

fn check_in_bundles<'a>(check: &Check, client: &Client<'a>, own: &OwnFile<'a>) {
    if let Some(script) = client.disk.script(own.file) {
        imports::check_imports(check, client, own, script);
        registries::check_needed_entries(check, client, own, script);
        template_names::check_components(check, client, own, script);
    } else if let Some(document) = client.disk.document(own.file) {
        for template in Template::all_in(document) {
            template_files::check_declaration(check, client, own, template);
            template_files::check_loops(check, own.file, template);
            outdated::check_markup(check, own.file, template);
            template_names::check_template(check, client, own, template);
            template_specs::check_specs(check, client, own, template);
        }
    }
}
