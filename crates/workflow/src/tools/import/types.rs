//! The parameters and the result of `odoo_import`. The model reads their doc comments.

use odoo_client::Object;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::functional::batch::Column;
use crate::functional::halt::Status;
use crate::tools::planned::Changes;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Use {
    Prepare,
    Preview,
    Map,
    Plan,
    Status,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    pub r#use: Use,
    #[serde(default)]
    pub spec_id: String,
    #[serde(default)]
    pub batch_id: String,
    /// CSV, XLSX, XLS or ODS, up to 64 MiB and 100,000 rows.
    pub file_path: Option<String>,
    pub model: Option<String>,
    pub sheet: Option<String>,
    /// preview: rows to skip.
    #[serde(default)]
    pub offset: usize,
    /// map: the fields by which a row finds the record to update.
    #[serde(default)]
    pub key: Vec<String>,
    /// map: every column, with a field or decision=skip.
    #[serde(default)]
    pub columns: Vec<Column>,
    /// Such as skip_rows, date_format, timezone, send_mail. Set one when a message asks.
    #[serde(default)]
    pub options: Object,
    /// Needed by prepare.
    #[serde(default)]
    pub confirm_destructive: bool,
    /// plan: {title, acceptance, companies, context, dataKind: real|sample, backupReference, postcondition, environment}, all optional.
    #[serde(default)]
    pub batch: Object,
}

#[derive(Serialize, JsonSchema)]
pub struct Sheet {
    pub name: String,
    pub index: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Sample {
    pub row: String,
    /// As a spreadsheet shows it.
    pub number: usize,
    pub cells: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Capabilities {
    pub family: &'static str,
    pub upload: &'static str,
    pub apply: &'static str,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    pub ok: bool,
    pub r#use: Use,
    #[schemars(with = "String")]
    pub status: Status,
    pub spec_id: String,
    pub detail: String,
    pub batch_id: Option<String>,
    pub import_id: Option<i64>,
    pub headers: Option<Vec<String>>,
    pub sheets: Option<Vec<Sheet>>,
    pub sample: Option<Vec<Sample>>,
    pub fields: Option<Vec<String>>,
    pub capabilities: Option<Capabilities>,
    /// The suggested or the mapped fields, in the form that `map` takes.
    pub columns: Option<Vec<Column>>,
    pub options: Option<Object>,
    /// How many rows the sheet has under its header.
    pub row_count: Option<usize>,
    /// What may be read wrongly.
    pub doubts: Option<Vec<String>>,
    /// What a planned batch changes.
    pub changes: Option<Changes>,
    /// Why a planned batch cannot be approved as things are.
    pub obstacle: Option<String>,
}

impl Params {
    /// `options`, with `sheet` and `key` among them.
    pub fn reading_options(&self, prepared_with: &Object) -> Object {
        let mut options = prepared_with.clone();
        options.extend(self.options.clone());
        if let Some(sheet) = &self.sheet {
            options.insert("sheet".to_owned(), json!(sheet));
        }
        if !self.key.is_empty() {
            options.insert("key".to_owned(), json!(self.key));
        }
        // It is another name for `sheet`, and may be all that this step gives.
        if let Some(sheet) = options.remove("sheet_name")
            && self.sheet.is_none()
        {
            options.insert("sheet".to_owned(), sheet);
        }
        options
    }
}

impl Output {
    pub fn success(params: &Params, status: Status, detail: String) -> Self {
        Self {
            ok: true,
            r#use: params.r#use,
            status,
            spec_id: params.spec_id.clone(),
            detail,
            batch_id: Some(params.batch_id.clone()),
            import_id: None,
            headers: None,
            sheets: None,
            sample: None,
            fields: None,
            capabilities: None,
            columns: None,
            options: None,
            row_count: None,
            doubts: None,
            changes: None,
            obstacle: None,
        }
    }

    pub fn failure(params: &Params, status: Status, detail: String) -> Self {
        Self {
            ok: false,
            ..Self::success(params, status, detail)
        }
    }
}
