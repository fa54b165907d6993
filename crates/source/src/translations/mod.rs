//! A module's `i18n` folder: gettext catalogs, and how an export from Odoo is merged into them.

mod header;
mod languages;
pub mod merge;
pub mod po;

pub use self::languages::{
    FOLDER, base_of, homeland, is_language, loaded_for, require_language, stems,
};
