//! The parameters and the result of `odoo_i18n`.

use std::path::Path;

use odoo_source::addons;
use odoo_source::checks::Finding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::findings;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Export,
    Status,
    Check,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    pub(super) operation: Operation,
    pub(super) module_dir: String,
    /// Its name on the server; by default the folder's.
    pub(super) module: Option<String>,
    /// Such as es or pt_BR. export needs it.
    pub(super) lang: Option<String>,
    /// For status and check; by default the spec's languages, else each that has a file.
    #[serde(default)]
    pub(super) langs: Vec<String>,
    /// Ids of static-layer criteria that a clean check proves.
    #[serde(default)]
    pub(super) criteria: Vec<String>,
    /// How many findings the text skips.
    #[serde(default)]
    pub(super) offset: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    pub(super) operation: Operation,
    pub(super) ok: bool,
    pub(super) module: String,
    pub(super) detail: String,
    pub(super) findings: Vec<Finding>,
    pub(super) lang: Option<String>,
    pub(super) i18n_dir: Option<String>,
    pub(super) file: Option<String>,
    pub(super) created: Option<bool>,
    pub(super) added: Option<usize>,
    pub(super) preserved: Option<usize>,
    pub(super) pending: Option<usize>,
    pub(super) obsoleted: Option<usize>,
    pub(super) total: Option<usize>,
    pub(super) translated: Option<usize>,
}

impl Params {
    /// The name on the server of the module in `dir`.
    pub(super) fn module_name(&self, dir: &Path) -> String {
        match findings::given(self.module.as_deref()) {
            Some(name) => name.to_owned(),
            None => addons::name_of(dir, ""),
        }
    }

    /// The languages in `lang` and `langs`.
    pub(super) fn languages(&self) -> Vec<String> {
        let mut languages = self.langs.clone();
        if let Some(lang) = findings::given(self.lang.as_deref()) {
            languages.insert(0, lang.to_owned());
        }
        languages
    }
}

impl Output {
    /// A result that is not ok, and holds nothing but its text and what the call named.
    pub(super) fn new(params: &Params, detail: String) -> Self {
        Self {
            operation: params.operation,
            ok: false,
            module: params.module_name(Path::new(&params.module_dir)),
            detail,
            findings: Vec::new(),
            lang: params.lang.clone(),
            i18n_dir: None,
            file: None,
            created: None,
            added: None,
            preserved: None,
            pending: None,
            obsoleted: None,
            total: None,
            translated: None,
        }
    }
}
