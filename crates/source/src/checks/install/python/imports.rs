//! The names that the module takes from Odoo, from other addons and from its own files.

use odoo_facts::changes::{self, Subject};
use sdd_base::text::{did_you_mean, regex};

use super::undeclared_imports;
use crate::addons::python::Import;
use crate::addons::{Library, Lookup, Script};
use crate::checks::install::check::{At, Check};
use crate::checks::install::queries::{before_dot, has_unread_modules, is_in_any_script};
use crate::checks::rules;

rules! {
    /// Python raises an error at an import or an attribute that does not exist, and Odoo moves and
    /// removes names from one version to the next. This rule reports:
    ///
    /// - a file or a name that Odoo, an addon or the module itself does not have;
    /// - an import from `openerp`;
    /// - an `__init__.py` that imports a file beside it without `from .`;
    /// - a helper such as `fields.Date.context_today()` that is called without a record.
    ///
    /// Inside a function it is a warning, because the install may never run that code.
    ///
    /// # Example
    ///
    /// ```python
    /// from odoo.exceptions import UserErorr
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the name, or import it from where this version keeps it:
    ///
    /// ```python
    /// from odoo.exceptions import UserError
    /// ```
    IMPORT = Error "import":
        "An import or an attribute that Odoo, an addon or the module itself does not have.";
}

pub fn check_imports(check: &Check, script: &Script) {
    for import in &script.file.imports {
        check_import(check, script, import, At::new(&script.path, import.line));
    }
    for import in &script.file.uses.late_imports {
        let at = At::new(&script.path, import.line).tolerated();
        check_import(check, script, import, at);
    }
}

fn check_import(check: &Check, script: &Script, import: &Import, at: At) {
    if import.is_guarded {
        return;
    }
    match before_dot(&import.module) {
        "odoo" => check_import_from_odoo(check, import, at),
        "openerp" => {
            let message = "There is no package openerp.";
            check.report(IMPORT, at, message, "Import from odoo.");
        }
        package => check_not_own_file(check, script, package, at),
    }
}

/// In an `__init__.py`, `import models` is a mistake for `from . import models`.
fn check_not_own_file(check: &Check, script: &Script, package: &str, at: At) {
    if !script.path.ends_with("__init__.py") {
        return;
    }
    let sibling = check.module.dir.join(&script.path).with_file_name(package);
    if sibling.join("__init__.py").exists() || sibling.with_extension("py").exists() {
        let message = format!("`{package}` is imported as if it were a package of Python's.");
        let hint = format!("Import it relatively: from . import {package}.");
        check.report(IMPORT, at, message, hint);
    }
}

fn check_import_from_odoo(check: &Check, import: &Import, at: At) {
    let library = check.library();
    let module = import.module.as_str();
    let name = import.name.as_deref().filter(|name| *name != "*");
    let path = match name {
        Some(name) => format!("{module}.{name}"),
        None => module.to_owned(),
    };
    if let Some(addon) = path.strip_prefix("odoo.addons.").map(before_dot) {
        if let Some(advice) = check.advice(Subject::Module, addon)
            && library.folder_of(addon).is_none()
        {
            let message = format!("Odoo {} has no addon {addon}.", check.version);
            check.report(IMPORT, at, message, advice);
            return;
        }
        undeclared_imports::check_declared(check, addon, at);
    }
    let imported = match name {
        Some(name) => library.exports(module, name),
        None => library.python_module(module).map(|_| ()),
    };
    match imported {
        Lookup::Missing if !is_alias(library, module) => report_missing_name(check, &path, at),
        Lookup::Unknown => check_name_without_source(check, &path, at),
        _ => {}
    }
}

/// `from odoo.a.b import c` also works where `odoo.a` has put `b` into `sys.modules`.
fn is_alias(library: &Library, module: &str) -> bool {
    let Some((parent, name)) = module.rsplit_once('.') else {
        return false;
    };
    !parent.starts_with("odoo.addons")
        && library.python_module(module).is_missing()
        && library.exports(parent, name).is_found()
}

/// The attributes of what the file has imported, such as `fields.Date.today`.
pub fn check_attributes(check: &Check, script: &Script) {
    for used in &script.file.uses.paths {
        let mut at = At::new(&script.path, used.line);
        if !used.is_at_import {
            at = at.tolerated();
        }
        check_date_helper(check, &used.name, at);
        match check.library().first_missing(&used.name) {
            Lookup::Found(missing) => report_missing_name(check, missing, at),
            Lookup::Unknown => check_name_without_source(check, &used.name, at),
            // The source cannot tell what an object such as `request` has.
            Lookup::Missing if used.name.starts_with("odoo.http.request.") => {
                let member: Vec<_> = used.name.split('.').take(4).collect();
                let member = member.join(".");
                if check.advice(Subject::Name, &member).is_some() {
                    report_missing_name(check, &member, at);
                }
            }
            Lookup::Missing => {}
        }
    }
}

/// A helper of `Date` that is asked of `Datetime`, or the other way round.
fn check_date_helper(check: &Check, path: &str, at: At) {
    let mixed_up = regex!(
        r"(?x)^odoo\.fields\.(Date\.(now|context_timestamp|to_datetime)
        |Datetime\.(context_today|to_date))$"
    );
    if let Some(found) = mixed_up.captures(path) {
        let message = format!("There is no fields.{}.", &found[1]);
        let hint = "Date has today, context_today and to_date. Datetime has now, today, \
                    context_timestamp and to_datetime.";
        check.report(IMPORT, at, message, hint);
    }
}

pub fn check_calls_without_record(check: &Check, script: &Script) {
    for used in &script.file.uses.without_record {
        let mut at = At::new(&script.path, used.line);
        if !used.is_at_import {
            at = at.tolerated();
        }
        let hint = "As a default, name the function without calling it. In a method, pass self.";
        check.report(IMPORT, at, format!("{}() needs a record.", used.name), hint);
    }
}

/// Reports a dotted name that the source does not define, unless other code may add it.
fn report_missing_name(check: &Check, path: &str, at: At) {
    let (module, name) = path.rsplit_once('.').unwrap_or_default();
    if is_patched_in(check, module, name) {
        return;
    }
    let advice = check.advice(Subject::Name, path);
    // Odoo adds some names to its package as it starts, so they are there when a function runs.
    if module == "odoo" && at.is_tolerated && advice.is_none() {
        return;
    }
    // A module that cannot be read may add a type of field.
    if module == "odoo.fields" && has_unread_modules(check) && check.library().core().is_some() {
        leave_name_open(check, path);
        return;
    }
    let hint = advice.unwrap_or_else(|| {
        let near = did_you_mean(name, check.library().names_in(module));
        format!("Correct the name, or see where this version keeps it.{near}").into()
    });
    let own_package = format!("odoo.addons.{}.", check.module.name);
    let message = match path.strip_prefix(&own_package) {
        Some(inside) => format!("The module has no file or name `{inside}`."),
        None => format!(
            "There is no `{path}` in Odoo {} and the addons at hand.",
            check.version
        ),
    };
    check.report(IMPORT, at, message, hint);
}

/// An addon may add a name to one of Odoo's modules, as in `fields.Serialized = Serialized`.
fn is_patched_in(check: &Check, module: &str, name: &str) -> bool {
    let last = module.rsplit('.').next().unwrap_or_default();
    is_in_any_script(check, &format!("{last}.{name} = "))
}

/// Without the source, the table of changes still knows some names that this version lacks.
fn check_name_without_source(check: &Check, path: &str, at: At) {
    let parents = path.match_indices('.').map(|(end, _)| &path[..end]);
    let mut prefixes = parents.chain([path]);
    if let Some(gone) = prefixes.find(|prefix| check.advice(Subject::Name, prefix).is_some()) {
        report_missing_name(check, gone, at);
    } else if !changes::is_lasting_name(path) {
        leave_name_open(check, path);
    }
}

fn leave_name_open(check: &Check, path: &str) {
    check.leave_open(format!("the Python name {path}"));
}
