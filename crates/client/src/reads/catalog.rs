//! The methods that are known to change nothing. Every other method counts as a change.

/// A read method that takes `args` and `kwargs`.
pub struct Generic {
    pub name: &'static str,
    /// Whether it takes an id list.
    pub on_records: bool,
    /// Its parameters in order, as Odoo 19 names them.
    pub parameters: &'static [&'static str],
}

impl Generic {
    const fn of_records(name: &'static str, parameters: &'static [&'static str]) -> Self {
        Self {
            name,
            on_records: true,
            parameters,
        }
    }

    const fn of_model(name: &'static str, parameters: &'static [&'static str]) -> Self {
        Self {
            name,
            on_records: false,
            parameters,
        }
    }
}

/// The read methods whose arguments are the named parts of a [`Query`](super::Query).
/// `ref` is no method of Odoo: it stands for resolving an XML id.
pub const NAMED: [&str; 8] = [
    "search",
    "search_read",
    "search_count",
    "read",
    "read_group",
    "fields_get",
    "ref",
    "get_combined_arch",
];

pub const GENERIC: [Generic; 19] = [
    Generic::of_records("has_access", &["operation"]),
    Generic::of_model("get_view", &["view_id", "view_type"]),
    Generic::of_model("get_views", &["views", "options"]),
    Generic::of_model("fields_view_get", &[]),
    Generic::of_records("web_read", &["specification"]),
    Generic::of_model(
        "web_search_read",
        &["domain", "specification", "offset", "limit", "order"],
    ),
    Generic::of_records("export_data", &["fields_to_export"]),
    Generic::of_records("get_metadata", &[]),
    Generic::of_records("get_external_id", &[]),
    Generic::of_records("get_field_translations", &["field_name", "langs"]),
    Generic::of_model("get_param", &["key", "default"]),
    Generic::of_model("search", &["domain", "offset", "limit", "order"]),
    Generic::of_model("name_search", &["name", "domain", "operator", "limit"]),
    Generic::of_model(
        "web_name_search",
        &["name", "specification", "domain", "operator", "limit"],
    ),
    Generic::of_model("default_get", &["fields"]),
    Generic::of_model("check_access_rights", &["operation", "raise_exception"]),
    Generic::of_records("check_access_rule", &["operation"]),
    Generic::of_records("name_get", &[]),
    Generic::of_records("exists", &[]),
];

pub fn is_read(method: &str) -> bool {
    NAMED.contains(&method) || GENERIC.iter().any(|generic| generic.name == method)
}

/// Whether Odoo lets a client call a method of this name at all.
pub fn is_callable(method: &str) -> bool {
    method != "init"
        && method.starts_with(|c: char| c.is_ascii_lowercase())
        && method
            .chars()
            .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'))
}
