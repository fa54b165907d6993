//! The `.po` files, which Odoo loads for each language that the database has.

use std::path::Path;

use rayon::prelude::*;

use crate::addons::files_of;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;
use crate::translations::po::{Loadable, loadable};

rules! {
    /// No manifest lists a translation. Odoo loads the file of each active language during the
    /// install, so the module installs on an English database and fails on your customer's, with an
    /// error that names no file. This rule reports a file that is not UTF-8 or cannot be parsed,
    /// and an entry without the comment that names its module. Where there is a `.pot` file, Odoo
    /// takes the comments from there. The translations of Odoo's own modules are not read.
    ///
    /// # Example
    ///
    /// ```po
    /// #: model:ir.model,name:library.model_library_book
    /// msgid "Book"
    /// msgstr "Buch"
    /// ```
    ///
    /// # Fix
    ///
    /// Add `#. module: library` as the entry's first line, and save the file as UTF-8.
    CATALOG = Warn "po-unreadable":
        "A `.po` file that stops the install where its language is active.";
}

pub fn check_catalogs(check: &Check) {
    let module = check.module;
    if module
        .dir
        .parent()
        .is_some_and(|addons| check.library().is_odoos(addons))
    {
        return;
    }
    for folder in ["i18n", "i18n_extra"] {
        let dir = module.dir.join(folder);
        let template = format!("{}.pot", module.name);
        let mut names = files_of(&dir, &|_| false);
        let has_template = names.contains(&template);
        names.retain(|name| Path::new(name).extension().is_some_and(|end| end == "po"));
        if has_template && !names.is_empty() {
            names.push(template.clone());
        }
        let library = check.library();
        let read = |name: &String| library.read_whole(&dir.join(name), loadable);
        let verdicts: Vec<_> = names.par_iter().map(read).collect();
        for (name, verdict) in names.iter().zip(verdicts) {
            let path = format!("{folder}/{name}");
            match verdict.as_deref() {
                Some(Loadable::WithoutModule { .. }) if has_template && *name != template => {}
                Some(verdict) => report(check, &path, verdict),
                None => {}
            }
        }
    }
}

fn report(check: &Check, path: &str, verdict: &Loadable) {
    match verdict {
        Loadable::Yes => {}
        Loadable::WithoutModule { line } => {
            let message = "This entry does not name its module, so Odoo fails on the whole file.";
            let hint = format!(
                "Add `#. module: {}` as the entry's first line.",
                check.module.name
            );
            check.report(CATALOG, At::new(path, *line), message, hint);
        }
        Loadable::No(broken) if broken.is_refused => {
            let message = format!("Odoo cannot read this file: {}.", broken.why);
            let hint = "Correct this line, and save the file as UTF-8.";
            check.report(CATALOG, At::new(path, broken.line), message, hint);
        }
        Loadable::No(broken) => check.report_not_read(path, broken),
    }
}
