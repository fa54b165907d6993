use odoo_client::{Client, Object, Stage, importer};
use schemars::JsonSchema;
use sdd_base::digest::Digest;
use sdd_base::{clock, text};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::batches::{
    Watch, {self},
};
use crate::context::Context;
use crate::data::image::Images;
use crate::data::report::masked;
use crate::error::{Error, Result};
use crate::functional::batch::Column;
use crate::functional::import::mapping::{Mapped, Mapping};
use crate::functional::import::options::Options;
use crate::functional::import::prepared::{
    Prepared, {self},
};
use crate::functional::import::table::Table;
use crate::functional::plan::Plan;
use crate::functional::{
    Halt, Status, Work, halt, import, {self},
};
use crate::guard::{Arguments, Effect};
use crate::project::audit::Outcome;
use crate::tools::tool::Tool;

const SAMPLES: usize = 5;
const MAX_FIELDS: usize = 400;

pub struct Import;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Use {
    Prepare,
    Preview,
    Map,
    Plan,
    Status,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    r#use: Use,
    spec_id: String,
    batch_id: String,
    /// prepare: CSV, XLSX, XLS or ODS, up to 64 MiB and 100,000 rows.
    file_path: Option<String>,
    model: Option<String>,
    sheet: Option<String>,
    /// map: every column, with a field or decision=skip.
    #[serde(default)]
    columns: Vec<Column>,
    /// preview, map: encoding, separator, header_row, date_format, float_decimal_separator. Set one when a message asks.
    #[serde(default)]
    options: Object,
    /// Needed by prepare.
    #[serde(default)]
    confirm_destructive: bool,
    /// plan: {title, acceptance, companies, context, dataKind: real|sample, backupReference, postcondition, environment}, all optional.
    #[serde(default)]
    batch: Object,
}

#[derive(Serialize, JsonSchema)]
struct Sheet {
    name: String,
    index: usize,
}

#[derive(Serialize, JsonSchema)]
struct Sample {
    row: String,
}

#[derive(Serialize, JsonSchema)]
struct Capabilities {
    family: &'static str,
    upload: &'static str,
    apply: &'static str,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    ok: bool,
    r#use: Use,
    status: String,
    spec_id: String,
    detail: String,
    batch_id: Option<String>,
    import_id: Option<i64>,
    headers: Option<Vec<String>>,
    sheets: Option<Vec<Sheet>>,
    sample: Option<Vec<Sample>>,
    fields: Option<Vec<String>>,
    capabilities: Option<Capabilities>,
    /// Odoo's suggestions, in the form that `map` takes.
    columns: Option<Vec<Column>>,
    options: Option<Object>,
}

fn output(params: &Params, ok: bool, status: &str, detail: String) -> Output {
    let (import_id, headers, sheets, sample, fields, capabilities, columns, options) =
        Default::default();
    let (status, spec_id, batch_id) = (
        status.to_owned(),
        params.spec_id.clone(),
        Some(params.batch_id.clone()),
    );
    Output {
        ok,
        r#use: params.r#use,
        status,
        spec_id,
        detail,
        batch_id,
        import_id,
        headers,
        sheets,
        sample,
        fields,
        capabilities,
        columns,
        options,
    }
}

impl Tool for Import {
    const NAME: &str = "odoo_import";
    const DESCRIPTION: &str = "Import a file through Odoo's own importer: prepare it, preview its columns with Odoo's suggestions, map them, \
        and plan it as a batch. odoo_functional then approves it, after a dry run, and applies it.";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let effect = match arguments.choice("use")? {
            Use::Prepare => Effect::Odoo("odoo_import prepare".to_owned()),
            Use::Preview | Use::Map | Use::Plan | Use::Status => Effect::Nothing,
        };
        Some(effect)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        functional::check_id("spec_id", &params.spec_id)?;
        functional::check_id("batch_id", &params.batch_id)?;
        Ok(
            operate(cx, params).unwrap_or_else(|Halt { status, error }| {
                output(params, false, status, error.to_string())
            }),
        )
    }

    fn refused(_: &Context, params: &Params, error: &Error) -> Output {
        output(params, false, "error", error.to_string())
    }

    fn outcome(output: &Output) -> Outcome {
        batches::outcome(output.ok, &output.status)
    }
}

fn operate(cx: &Context, params: &Params) -> Result<Output, Halt> {
    if params.r#use == Use::Status {
        return Ok(status(cx, params));
    }
    let client = cx.client().or_status("not-connected")?;
    let version = client.version().or_status("not-connected")?;
    let Some(family) = version.importer_family() else {
        halt!(
            "unsupported-version",
            "Imports need Odoo 10 or later, and this is {}.",
            version.name
        )
    };
    let capabilities = Some(Capabilities {
        family,
        upload: "text",
        apply: version.import_method(),
    });
    if params.r#use == Use::Prepare {
        return Ok(Output {
            capabilities,
            ..prepare(cx, &client, params)?
        });
    }
    let is_planning = params.r#use == Use::Plan;
    let opened =
        Prepared::load(&cx.project, &params.spec_id, &params.batch_id).and_then(|prepared| {
            Ok((
                prepared.content(&cx.project, client.target().fingerprint())?,
                prepared,
            ))
        });
    let (bytes, prepared) = opened.map_err(|halt| {
        if is_planning {
            Halt {
                status: "not-ready",
                ..halt
            }
        } else {
            halt
        }
    })?;
    let mut options = params.options.clone();
    options.extend(
        params
            .sheet
            .iter()
            .map(|sheet| ("sheet".to_owned(), json!(sheet))),
    );
    let result = match params.r#use {
        Use::Preview => {
            preview(&client, params, &prepared, &bytes, &options).or_status("failed")?
        }
        Use::Map => map(cx, &client, params, &prepared, &bytes, options)?,
        _ => plan(cx, &client, params, &prepared)?,
    };
    Ok(Output {
        capabilities,
        import_id: Some(prepared.import_id),
        ..result
    })
}

fn status(cx: &Context, params: &Params) -> Output {
    let (project, spec, batch) = (&cx.project, &params.spec_id, &params.batch_id);
    let Ok(prepared) = Prepared::load(project, spec, batch) else {
        return output(
            params,
            true,
            "ready",
            format!("Batch {batch} has no file yet. Next: use=prepare."),
        );
    };
    let next = match (
        Mapping::load(project, spec, batch),
        Plan::load(project, spec)
            .ok()
            .flatten()
            .is_some_and(|plan| plan.batch(batch).is_ok()),
    ) {
        (_, true) => "It is planned: odoo_functional operation=status has its progress.",
        (Some(_), false) => "It is mapped. Next: use=plan.",
        (None, false) => "Next: use=preview, then use=map.",
    };
    let detail = format!(
        "{} is prepared for {}. {next}",
        text::quote(&prepared.file_name, 120),
        prepared.model
    );
    Output {
        import_id: Some(prepared.import_id),
        ..output(params, true, "ready", detail)
    }
}

fn prepare(cx: &Context, client: &Client, params: &Params) -> Result<Output, Halt> {
    let (project, target) = (&cx.project, client.target());
    let Some(typed) = &params.file_path else {
        halt!("needs-file", "prepare needs file_path.")
    };
    let file_path = project.environment.expand(
        project.caller.working_dir.as_ref().unwrap_or(&project.root),
        typed,
    );
    let bytes = prepared::read(project, &file_path)?;
    if !params.confirm_destructive {
        halt!(
            "needs-confirmation",
            "prepare lets the file's rows go to Odoo, so it needs confirm_destructive=true."
        );
    }
    let Some(model) = params.model.clone() else {
        halt!("needs-model", "prepare needs model, such as res.partner.")
    };
    if model == odoo_client::companion::MODEL
        || model.starts_with("ir.module")
        || model == odoo_client::settings::MODEL
    {
        halt!(
            "needs-model",
            "{model} takes no import. Use a batch of odoo_functional."
        );
    }
    project.require_writable()?;
    Images::new(client, &Object::new())
        .fields(&model)
        .or_status("failed")?;
    let (file_sha256, file_name) = (
        Digest::of(&bytes),
        file_path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
    );
    let earlier = Prepared::load(project, &params.spec_id, &params.batch_id)
        .ok()
        .filter(|earlier| earlier.file_sha256 == file_sha256);
    let mut targets = earlier.map(|earlier| earlier.targets).unwrap_or_default();
    if !targets.contains(&target.fingerprint()) {
        let question = format!(
            "Send the rows of {} ({} bytes) to {target}, for a preview and a dry run as {model}? No record is kept until you approve the import itself, though a dry run can draw sequence numbers.",
            text::quote(&project.show(&file_path), 300),
            bytes.len()
        );
        cx.approve_on(client, &question).or_status("not-approved")?;
        targets.push(target.fingerprint());
    }
    let import_id = importer::create(client, &model, std::iter::empty(), &Object::new())
        .map_err(|fault| {
            let advice =
                "\nCheck that the app base_import is installed, and that this user may import.";
            Error::Odoo(odoo_client::Failure::from(fault).with_advice(advice))
        })
        .or_status("failed")?;
    let detail = format!(
        "{} is prepared for {model}. Next: use=preview.",
        text::quote(&file_name, 120)
    );
    let (batch_id, file_bytes) = (params.batch_id.clone(), bytes.len());
    Prepared {
        batch_id,
        model,
        file_path,
        file_name,
        file_sha256,
        file_bytes,
        import_id,
        prepared_at: clock::now(),
        targets,
    }
    .save(project, &params.spec_id)?;
    Ok(Output {
        import_id: Some(import_id),
        ..output(params, true, "prepared", detail)
    })
}

fn preview(
    client: &Client,
    params: &Params,
    prepared: &Prepared,
    bytes: &[u8],
    options: &Object,
) -> Result<Output> {
    let table = Table::read(&prepared.file_name, bytes, &Options::parse(options)?, &[])?;
    let mut seen = import::suggest(client, &prepared.model, &table)?;
    let column = |(place, header): (usize, &String)| Column {
        column: header.clone(),
        field: seen.matches.remove(&place),
        decision: None,
    };
    let columns: Vec<_> = table.headers.iter().enumerate().map(column).collect();
    let sample = |row: &import::table::Row| {
        let name = |column: &Column| {
            column
                .field
                .clone()
                .unwrap_or_else(|| column.column.to_lowercase())
        };
        let shown = |(column, cell): (&Column, &import::table::Cell)| {
            let values = Object::from_iter([(name(column), json!(cell.text()))]);
            masked(&prepared.model, &values, &values)
                .into_values()
                .next()
        };
        Sample {
            row: text::clip(
                &json!(
                    columns
                        .iter()
                        .zip(&row.cells)
                        .filter_map(shown)
                        .collect::<Vec<_>>()
                )
                .to_string(),
                300,
            ),
        }
    };
    let samples: Vec<_> = table.rows.iter().take(SAMPLES).map(sample).collect();
    let head = [
        format!(
            "{} under the header, read with {}.",
            text::count(table.rows.len(), "row"),
            table.reading()
        ),
        format!(
            "Columns, with Odoo's suggestions. Check each, decide the rest, and give them to use=map: {}",
            json!(columns)
        ),
    ];
    let sheets =
        (table.sheets.len() > 1).then(|| format!("Sheets: {}.", text::list(&table.sheets, 30)));
    let rows = samples
        .iter()
        .zip(&table.rows)
        .map(|(sample, row)| format!("Row {}: {}", row.number, sample.row));
    let names: Vec<_> = seen
        .fields
        .iter()
        .take(MAX_FIELDS)
        .map(|(name, _)| name.clone())
        .collect();
    let fields = format!(
        "Fields: {}",
        text::clip(&text::list(&names, MAX_FIELDS), 3000)
    );
    let detail = batches::lines(head.into_iter().chain(sheets).chain(rows).chain([fields]));
    Ok(Output {
        sheets: Some(
            table
                .sheets
                .iter()
                .zip(0..)
                .map(|(name, index)| Sheet {
                    name: name.clone(),
                    index,
                })
                .collect(),
        ),
        options: Some(table.options.to_json()),
        headers: Some(table.headers),
        sample: Some(samples),
        fields: Some(names),
        columns: Some(columns),
        ..output(params, true, "previewed", detail)
    })
}

fn map(
    cx: &Context,
    client: &Client,
    params: &Params,
    prepared: &Prepared,
    bytes: &[u8],
    options: Object,
) -> Result<Output, Halt> {
    if params.columns.is_empty() {
        halt!(
            "needs-mapping",
            "map needs columns: each of the file's, as {{column, field}} or {{column, decision: \"skip\"}}."
        );
    }
    cx.project.require_writable()?;
    let (model, columns) = (prepared.model.clone(), params.columns.clone());
    let mapped = Mapped::of(
        &Images::new(client, &Object::new()),
        &model,
        &prepared.file_name,
        bytes,
        &columns,
        &options,
    )
    .or_status("incomplete-mapping")?;
    Mapping {
        batch_id: params.batch_id.clone(),
        import_id: prepared.import_id,
        model,
        columns,
        options,
        mapped_at: clock::now(),
    }
    .save(&cx.project, &params.spec_id)?;
    let detail = format!(
        "Mapped {} of {}, read with {}. Next: use=plan.",
        text::count(mapped.targets.len(), "column"),
        text::count(mapped.numbers.len(), "row"),
        mapped.reading
    );
    Ok(output(params, true, "mapped", detail))
}

fn plan(
    cx: &Context,
    client: &Client,
    params: &Params,
    prepared: &Prepared,
) -> Result<Output, Halt> {
    let (project, spec) = (&cx.project, &params.spec_id);
    let Some(mapping) = Mapping::load(project, spec, &params.batch_id)
        .filter(|mapping| mapping.model == prepared.model)
    else {
        halt!(
            "not-ready",
            "Batch {} has no mapping yet. Call use=map.",
            params.batch_id
        )
    };
    let (mut extras, watch) = (params.batch.clone(), Watch::new(cx, spec, Value::Null));
    let mut take = |key: &str| extras.remove(key).unwrap_or_default();
    let environment: Stage = match (take("environment"), Plan::load(project, spec)?) {
        (Value::Null, Some(plan)) => plan.environment,
        (Value::Null, None) => client.target().stage(),
        (word, _) => serde_json::from_value(word)
            .map_err(|error| Error::Refused(format!("batch.environment is wrong: {error}.")))?,
    };
    Work::on(
        cx,
        Plan {
            spec_id: spec.clone(),
            environment,
            server_version: None,
            batches: Vec::new(),
        },
        &watch,
    )?;
    let title = format!("Import {} into {}", prepared.file_name, prepared.model);
    let block = json!({
        "importId": prepared.import_id, "fileName": prepared.file_name, "columns": mapping.columns, "options": mapping.options,
        "dryRun": false, "dataKind": take("dataKind"),
    });
    let op = json!({
        "intent": title, "kind": "import", "model": prepared.model, "method": "execute_import", "import": block,
        "precondition": take("precondition"), "postcondition": take("postcondition"), "expect": take("expect"),
        "recovery": { "kind": "unlink_created" },
    });
    let mut raw = json!({ "title": title, "acceptance": [], "companies": [] });
    extras.into_iter().for_each(|(key, value)| raw[key] = value);
    (raw["id"], raw["scope"], raw["operations"]) =
        (json!(params.batch_id), json!("apply"), json!([op]));
    let (batch, findings) = Plan::add(project, spec, &raw, environment, None)?;
    let (is_stored, detail) = batches::planned(cx, spec, &watch, &batch, &findings);
    Ok(output(
        params,
        is_stored,
        if is_stored { "planned" } else { "rejected" },
        detail,
    ))
}
