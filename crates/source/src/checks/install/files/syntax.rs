//! Data files that cannot be parsed.

use odoo_facts::renames::DECLARED_DESCRIPTIONS;
use sdd_base::text::regex;

use crate::addons::data::DataFile;
use crate::addons::file::{Broken, Language, Text};
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Odoo parses a whole data file before it loads a record from it. An unclosed tag, a bare `&`
    /// or `<`, bytes in the wrong encoding or an empty file stop the install. In a demo file it is
    /// a warning, because Odoo then installs the module without its demo data.
    ///
    /// # Example
    ///
    /// ```xml
    /// <filter name="short" domain="[('pages', '<', 100)]"/>
    /// ```
    ///
    /// # Fix
    ///
    /// Close each tag, write `&` as `&amp;` and `<` as `&lt;`, and save the file as UTF-8:
    ///
    /// ```xml
    /// <filter name="short" domain="[('pages', '&lt;', 100)]"/>
    /// ```
    SYNTAX = Error "file-syntax": "XML that is not well-formed, or a file in the wrong encoding.";
}

pub fn report_broken(check: &Check, file: &DataFile, broken: &Broken) {
    if broken.is_refused {
        let message = format!("Odoo cannot read {}: {}.", file.path, broken.why);
        let hint = "Save it as UTF-8. In XML, close each tag, and write & as &amp; and < as &lt;.";
        check.report(SYNTAX, At::in_data_file(file, broken.line), message, hint);
    } else {
        check.report_not_read(&file.path, broken);
    }
}

/// Odoo parses the page that describes a module while it installs that module.
pub fn check_description(check: &Check) {
    let path = "static/description/index.html";
    if !DECLARED_DESCRIPTIONS.has(check.version)
        && let Ok(text) = Text::read(&check.module.dir.join(path), Language::Other)
        && regex!(r"^<\?xml[^>]+\sencoding\s*=").is_match(&text.content)
        && !text.has_bom
    {
        let message = format!("Odoo cannot read {path}: it starts with an XML declaration.");
        let at = check.by_version(DECLARED_DESCRIPTIONS, At::new(path, 1));
        check.report(SYNTAX, at, message, "Remove its first line.");
    }
}
