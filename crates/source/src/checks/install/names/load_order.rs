//! XML ids and models that the module has, but uses before it makes them.

use crate::addons::data::Record;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Odoo loads the data files in the order of the manifest, each from top to bottom, and the
    /// demo files last. It builds the models in the order of the imports. What comes later does not
    /// exist yet. The fault often stays hidden on a database that already has the record, and shows
    /// on the first new install.
    ///
    /// # Example
    ///
    /// ```xml
    /// <menuitem id="menu_books" name="Books" parent="menu_library"/>
    /// <menuitem id="menu_library" name="Library"/>
    /// ```
    ///
    /// # Fix
    ///
    /// Move the record up, or list its file earlier in the manifest. For a model, import its file
    /// first.
    LOAD_ORDER = Error "load-order":
        "An XML id or a model that the module uses before it makes it.";
}

/// The record `user` refers to the id `written`, which only the record `later` makes.
pub fn report_early_id(check: &Check, written: &str, user: Record, later: Record, at: At) {
    let path = &later.file.path;
    let line = later.line();
    let message = format!("{written} is used here, but is only made later, at {path}:{line}.");
    let hint = if later.file.is_demo && !user.file.is_demo {
        "Move the record from `demo` to `data`.".to_owned()
    } else if *path == user.file.path {
        "Move that record above this one.".to_owned()
    } else {
        format!("List {path} before {} in the manifest.", user.file.path)
    };
    check.report(LOAD_ORDER, at, message, hint);
}

/// A class inherits the model `parent`, which a later class in `file` makes.
pub fn report_early_model(check: &Check, parent: &str, file: &str, at: At) {
    let message = format!("This class inherits {parent}, which is only defined later, in {file}.");
    let hint = "Import that file first in __init__.py, or move its class above this one.";
    check.report(LOAD_ORDER, at, message, hint);
}
