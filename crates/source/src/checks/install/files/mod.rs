//! Whether Odoo can open each data file, and whether it has the shape that the loader takes.

pub mod catalogs;
pub mod csv;
pub mod migrations;
pub mod missing;
pub mod schema;
pub mod syntax;

use super::check::Check;
use crate::addons::data::Content;

pub fn check_files(check: &Check) {
    syntax::check_description(check);
    for file in &check.module.data {
        match file.content.as_deref() {
            None => missing::report_missing_file(check, file),
            Some(Content::Other) => missing::check_loadable(check, file),
            Some(Content::Broken(broken)) => syntax::report_broken(check, file, broken),
            Some(Content::Csv(table)) => csv::check_table(check, file, table),
            Some(Content::Xml(document)) => schema::check_document(check, file, document),
        }
    }
}
