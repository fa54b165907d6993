//! Data files that cannot be parsed.

use crate::addons::data::DataFile;
use crate::addons::file::Broken;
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
