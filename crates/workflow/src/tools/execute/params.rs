//! What `odoo_execute` is given. The model reads the doc comments on these fields.

use odoo_client::condition::Condition;
use odoo_client::{Object, reads};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    pub model: String,
    pub method: String,
    /// Such as [["state","=","sale"]]. Also for write and unlink.
    pub domain: Option<Vec<Value>>,
    pub ids: Option<Vec<i64>>,
    /// In place of ids, such as base.view_partner_form.
    pub xml_id: Option<String>,
    /// For create and write: an object. For many new records, a list of them. Times are in UTC.
    pub values: Option<Value>,
    /// For read_group, aggregates such as amount_total:sum.
    #[serde(default)]
    pub fields: Vec<String>,
    #[serde(default)]
    pub groupby: Vec<String>,
    /// For fields_get.
    #[serde(default)]
    pub attributes: Vec<String>,
    pub order: Option<String>,
    /// Default 10 for search_read; 0 for all.
    pub limit: Option<f64>,
    pub offset: Option<f64>,
    /// For other methods: the arguments after the ids.
    #[serde(default)]
    pub args: Vec<Value>,
    #[serde(default)]
    pub kwargs: Object,
    /// Such as lang, allowed_company_ids, active_test.
    #[serde(default)]
    pub context: Object,
    /// For try: Python that has env, model and records, and sets result.
    pub code: Option<String>,
    /// For try and reads: a login.
    pub as_user: Option<String>,
    /// Counted on the same model first; the call is sent only if it holds.
    pub precondition: Option<Condition>,
    /// Counted on the same model afterwards.
    pub postcondition: Option<Condition>,
    /// Ids of rpc-layer criteria that the postcondition checks, such as AC1.
    #[serde(default)]
    pub criteria: Vec<String>,
    /// For a change: why. The person then sees it and decides, and nothing else is needed.
    pub ask: Option<String>,
    /// For search_read, read and read_group: a new XLSX or CSV file for all rows.
    pub export_to: Option<String>,
    /// Needed for a change without ask.
    #[serde(default)]
    pub confirm_destructive: bool,
}

impl Params {
    pub fn ids(&self) -> &[i64] {
        self.ids.as_deref().unwrap_or_default()
    }

    pub fn is_trial(&self) -> bool {
        self.method == "try"
    }

    /// The reason to give the person, if they are to be asked.
    pub fn reason(&self) -> Option<&str> {
        self.ask
            .as_deref()
            .filter(|reason| !reason.trim().is_empty())
    }

    pub fn export_path(&self) -> Option<&str> {
        self.export_to.as_deref().filter(|path| !path.is_empty())
    }

    pub fn has_domain(&self) -> bool {
        self.domain.as_ref().is_some_and(|terms| !terms.is_empty())
    }

    pub fn login(&self) -> Option<&str> {
        self.as_user.as_deref().filter(|login| !login.is_empty())
    }

    /// Whether the method is known to change nothing. Every other method counts as a change.
    pub fn is_read(&self) -> bool {
        reads::is_read(&self.method)
    }
}
