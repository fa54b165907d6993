//! The server's version, and what differs between versions for a client of that server.
//! What differs for the author of a module is in [`crate::changes`].

use sdd_base::{regex, text};
use serde_json::Value;

/// The version that a server has reported. Callers ask it what the server can do, and never compare
/// `major` with a number, so that a new release of Odoo needs changes in this file alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    /// As the server spells it: `19.0`, `saas~19.1+e`.
    pub name: String,
    pub major: u32,
    /// Odoo Online has releases between two versions, such as `saas~19.2`. It is 0 elsewhere.
    pub minor: u32,
}

impl Version {
    /// The oldest version for which [`Self::runs_atomic_batches`] is true.
    pub const FIRST_WITH_ATOMIC_BATCHES: u32 = 14;
    /// The oldest version that has an [`Self::importer_family`].
    pub const FIRST_WITH_IMPORTER: u32 = 10;

    /// From the answer of either version route.
    pub fn from_json(info: &Value) -> Option<Self> {
        let name = info["version"]
            .as_str()
            .or(info["server_version"].as_str())?;
        let numbers = regex!(r"(\d+)(?:\.(\d+))?").captures(name)?;
        let major = numbers[1].parse().ok()?;
        let minor = match numbers.get(2) {
            Some(minor) => minor.as_str().parse().ok()?,
            None => 0,
        };
        Some(Self {
            name: text::clip(name, 60),
            major,
            minor,
        })
    }

    fn is_at_least(&self, major: u32, minor: u32) -> bool {
        (self.major, self.minor) >= (major, minor)
    }

    /// Whether it is a release of Odoo Online.
    pub fn is_online(&self) -> bool {
        self.name.starts_with("saas")
    }

    /// The routes `/json/2/<model>/<method>`.
    pub fn has_json2(&self) -> bool {
        self.major >= 19
    }

    /// `formatted_read_group`, in place of `read_group`.
    pub fn has_formatted_read_group(&self) -> bool {
        self.major >= 19
    }

    /// Translations are rows of `ir.translation`. Later they are part of the field.
    pub fn has_translation_table(&self) -> bool {
        self.major <= 15
    }

    /// `update_field_translations` finds a term by its source text. Odoo 16 and 17 find it by its
    /// current translation.
    pub fn translates_by_source_term(&self) -> bool {
        self.major >= 18
    }

    /// The importer takes its file in base64, as any other binary field does.
    pub fn imports_from_base64(&self) -> bool {
        self.is_at_least(19, 2)
    }

    /// `ir.access`, in place of `ir.model.access` and `ir.rule`.
    pub fn has_merged_access(&self) -> bool {
        self.is_at_least(19, 4)
    }

    /// The service `db`, through which the database manager can be called.
    pub fn has_database_service(&self) -> bool {
        !self.is_at_least(19, 1)
    }

    /// `has_access`, in place of `check_access_rights`.
    pub fn has_has_access(&self) -> bool {
        self.major >= 18
    }

    /// A view's `get_combined_arch`, in place of `read_combined`.
    pub fn has_get_combined_arch(&self) -> bool {
        self.major >= 15
    }

    /// The server reads a manifest once for each process. This is known of 16 to 19, and known not
    /// to hold of 14.
    pub fn keeps_manifests(&self) -> bool {
        self.major >= 16
    }

    /// `onchange` takes a specification for each field, where it took a flag.
    pub fn has_field_specs(&self) -> bool {
        self.major >= 17
    }

    /// A server action's code can raise `UserError`.
    pub fn runs_atomic_batches(&self) -> bool {
        self.major >= Self::FIRST_WITH_ATOMIC_BATCHES
    }

    /// `get_views`, in place of `fields_view_get`.
    pub fn has_get_views(&self) -> bool {
        self.major >= 16
    }

    /// The oldest web client that the plugin can drive is that of Odoo 14.
    pub fn has_known_web_client(&self) -> bool {
        self.major >= 14
    }

    /// `env.flush_all()`, in place of `flush()` on a model.
    pub fn has_flush_all(&self) -> bool {
        self.major >= 16
    }

    /// The versions whose importer is called alike. Later ones are tried as the last.
    pub fn importer_family(&self) -> Option<&'static str> {
        match self.major {
            ..Self::FIRST_WITH_IMPORTER => None,
            Self::FIRST_WITH_IMPORTER..=11 => Some("10-11"),
            12..=14 => Some("12-14"),
            15..=16 => Some("15-16"),
            17.. => Some("17-19"),
        }
    }

    /// The method of `base_import.import` that imports.
    pub fn import_method(&self) -> &'static str {
        if self.major >= 15 {
            "execute_import"
        } else {
            "do"
        }
    }

    /// That method takes the file's column names after the field names.
    pub fn import_takes_columns(&self) -> bool {
        self.major >= 12
    }

    /// `button_reset_state` gives up all pending module operations at once.
    pub fn has_reset_state(&self) -> bool {
        self.major >= 19
    }

    /// One call can write other values to each of many records.
    pub fn has_web_save_multi(&self) -> bool {
        self.major >= 19
    }

    /// `ir.model` says whether a model is abstract.
    pub fn marks_abstract_models(&self) -> bool {
        self.major >= 19
    }

    /// What to call instead, if this version has no public method of that name.
    pub fn replacement_for(&self, method: &str) -> Option<&'static str> {
        match method {
            "name_get" if self.major >= 18 => Some("read with fields=[\"display_name\"]"),
            "exists" if self.major >= 19 => Some("search with domain [[\"id\",\"in\",ids]]"),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn reads_online_and_packaged_versions() {
        let online = Version::from_json(&json!({ "version": "saas~19.1+e" })).unwrap();
        assert!(online.is_online());
        assert_eq!((online.major, online.minor), (19, 1));
        assert!(!online.imports_from_base64());
        for name in ["saas~19.2+e", "20.0", "20.1a1"] {
            let later = Version::from_json(&json!({ "version": name })).unwrap();
            assert!(later.imports_from_base64(), "{name}");
        }
        let packaged = Version::from_json(&json!({ "server_version": "14.0-20231205" })).unwrap();
        assert_eq!(packaged.major, 14);
        assert_eq!(Version::from_json(&json!({ "error": 1 })), None);
    }
}
