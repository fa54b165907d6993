//! The tags of client actions.

use sdd_base::text::{quote, regex};

use super::registries::hint_for;
use crate::addons::client::Client;
use crate::checks::install::check::{At, Check};
use crate::checks::install::queries::text_of;
use crate::checks::rules;

rules! {
    /// The `tag` of a client action is a key of the web client's registry `actions`. If no script
    /// adds it, the menu or button that starts the action shows an error. This rule reads the
    /// module's records of `ir.actions.client`, and the dictionaries of that type in its Python.
    ///
    /// # Example
    ///
    /// ```xml
    /// <record id="action_board" model="ir.actions.client">
    ///     <field name="name">Board</field>
    ///     <field name="tag">library.board</field>
    /// </record>
    /// ```
    ///
    /// # Fix
    ///
    /// Register the component under that tag, in a script that `assets` lists:
    /// `registry.category("actions").add("library.board", Board)`.
    TAG = Warn "client-action": "A client action whose tag no script registers.";
}

const MODEL: &str = "ir.actions.client";

pub fn tags<'a>(check: &Check<'a>) -> Vec<(&'a str, At<'a>)> {
    let mut tags = Vec::new();
    for (_, record) in check.module.records() {
        if record.model() == MODEL
            && let Some(tag) = text_of(record, "tag", At::of(record))
        {
            tags.push((tag.value, tag.at));
        }
    }
    for script in &check.module.scripts {
        let source = script.source();
        for offset in memchr::memmem::find_iter(source.as_bytes(), MODEL) {
            if let Some((tag, offset)) = tag_beside(source, offset) {
                tags.push((tag, At::new(&script.path, script.file.text.line(offset))));
            }
        }
    }
    tags
}

/// The tag of the dictionary whose type stands at this offset, with the offset of that tag.
fn tag_beside(source: &str, offset: usize) -> Option<(&str, usize)> {
    let start = source[..offset].rfind(['{', '}'])?;
    let end = offset + source[offset..].find(['{', '}'])?;
    let pair = regex!(r#"(?m)^[^#\n]*["']tag["']\s*:\s*["']([\w.-]+)["']\s*[,}]"#);
    let tag = pair.captures(&source[start..=end])?.get(1)?;
    Some((tag.as_str(), start + tag.start()))
}

pub fn check_tag(check: &Check, client: &Client, tag: &str, at: At) {
    if client.lacks(|server| server.registries().entry("actions", tag)) {
        let message = format!("No script registers the client action {}.", quote(tag, 80));
        check.report(TAG, at, message, hint_for(client, "actions", tag));
    }
}
