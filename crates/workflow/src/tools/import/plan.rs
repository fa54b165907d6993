//! `use=plan`: writing the batch that imports a mapped file.

use odoo_client::{Client, Object, Stage};
use serde_json::{Value, json};

use super::file::PreparedFile;
use super::types::{Output, Params};
use crate::context::Context;
use crate::error::{Result, refusal};
use crate::functional::halt::{Halt, Status, halt};
use crate::functional::import::{Mapping, Prepared};
use crate::functional::plan::Plan;
use crate::functional::work::Work;
use crate::tools::batches::{self, CallSupervisor, Description};

pub fn plan(cx: &Context, client: &Client, params: &Params) -> Result<Output, Halt> {
    let project = &cx.project;
    let spec = &params.spec_id;
    let file = PreparedFile::open(cx, client, params).map_err(|halt| Halt {
        status: Status::NotReady,
        ..halt
    })?;
    let prepared = &file.prepared;
    let mapping = match Mapping::load(project, spec, &params.batch_id) {
        Some(mapping) if mapping.model == prepared.model => mapping,
        _ => halt!(
            Status::NotReady,
            "Batch {} has no mapping yet. Call use=map.",
            params.batch_id
        ),
    };

    let mut extras = params.batch.clone();
    if extras.contains_key("operations") {
        halt!(
            Status::Rejected,
            "batch takes no operations here: the plugin writes the import's one operation. Plan \
             others with odoo_functional."
        );
    }
    let given_environment = extras.remove("environment").unwrap_or_default();
    let environment = choose_environment(given_environment, Plan::load(project, spec)?, client)?;
    // Planning reports no progress, so the call never becomes a job and needs no interim result.
    let supervisor = CallSupervisor::new(cx, spec, Value::Null);
    // Refuses, before anything is stored, unless the target is in that environment.
    Work::with_plan(cx, Plan::empty(spec, environment), &supervisor)?;

    let batch = import_batch(&params.batch_id, prepared, &mapping, extras);
    let submission = Plan::submit(project, spec, &batch, environment, None)?;
    let Description {
        detail,
        changes,
        obstacle,
    } = batches::describe_submission(&supervisor, &submission);
    let output = if submission.is_accepted() {
        Output::success(params, Status::Planned, detail)
    } else {
        Output::failure(params, Status::Rejected, detail)
    };
    Ok(Output {
        changes,
        obstacle,
        import_id: Some(prepared.import_id),
        ..output
    })
}

/// The one that is given, or else the plan's, or else the target's.
fn choose_environment(given: Value, plan: Option<Plan>, client: &Client) -> Result<Stage> {
    if !given.is_null() {
        return serde_json::from_value(given)
            .map_err(|error| refusal!("batch.environment is wrong: {error}."));
    }
    Ok(match plan {
        Some(plan) => plan.environment,
        None => client.target().stage(),
    })
}

/// `extras` is what the agent adds. Some of its keys belong to the operation, and the rest to the
/// batch.
fn import_batch(id: &str, prepared: &Prepared, mapping: &Mapping, mut extras: Object) -> Value {
    let mut take = |key: &str| extras.remove(key).unwrap_or_default();
    let title = format!("Import {} into {}", prepared.file_name, prepared.model);
    let import = json!({
        "importId": prepared.import_id,
        "fileName": prepared.file_name,
        "columns": mapping.columns,
        "options": mapping.options,
        "dryRun": take("dryRun") == true,
        "dataKind": take("dataKind"),
    });
    let op = json!({
        "intent": title,
        "kind": "import",
        "model": prepared.model,
        "method": "execute_import",
        "import": import,
        "precondition": take("precondition"),
        "postcondition": take("postcondition"),
        "expect": take("expect"),
        "recovery": { "kind": "unlink_created" },
    });

    let mut batch = json!({ "title": title, "acceptance": [], "companies": [] });
    for (key, value) in extras {
        batch[key] = value;
    }
    // These come last, so that the extras cannot replace them.
    batch["id"] = json!(id);
    batch["scope"] = json!("apply");
    batch["operations"] = json!([op]);
    batch
}
