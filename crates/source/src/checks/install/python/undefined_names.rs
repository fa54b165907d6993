//! Names that a Python file uses and does not define.

use sdd_base::text::did_you_mean;

use crate::addons::Script;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Python raises `NameError` when it reaches a name that nothing defines. At the top of a file,
    /// in a class body or in a decorator, that stops the install. Inside a function it is a
    /// warning: the module installs, and the user meets the error later.
    ///
    /// # Example
    ///
    /// ```python
    /// from odoo import models
    ///
    /// class Book(models.Model):
    ///     _name = "library.book"
    ///     title = fields.Char()
    /// ```
    ///
    /// # Fix
    ///
    /// Import or define the name first: `from odoo import fields, models`.
    pub UNDEFINED = Error "undefined-name":
        "A name that nothing defines. It is an ERROR where the import runs it.";
}

pub fn check_undefined_names(check: &Check, script: &Script) {
    for used in &script.file.uses.undefined {
        let mut at = At::new(&script.path, used.line);
        if !used.is_at_import {
            at = at.tolerated();
        }
        let message = format!("The name `{}` is not defined here.", used.name);
        check.report(UNDEFINED, at, message, hint_for(script, &used.name));
    }
}

fn hint_for(script: &Script, name: &str) -> String {
    match name {
        "api" | "fields" | "models" | "_" | "http" | "tools" | "Command" => {
            format!("Write from odoo import {name}.")
        }
        "UserError" | "ValidationError" | "AccessError" => {
            format!("Write from odoo.exceptions import {name}.")
        }
        _ => {
            let near = did_you_mean(name, script.file.names.keys());
            format!("Import or define it first.{near}")
        }
    }
}
