//! `use=prepare`: noting a file, and asking the person whether its rows may go to the target.

use std::iter;

use odoo_client::{Client, Failure, Object, companion, importer, settings};
use sdd_base::digest::Digest;
use sdd_base::{clock, text};

use super::consent;
use super::types::{Output, Params};
use crate::context::Context;
use crate::data::image::Images;
use crate::error::{Error, Result};
use crate::functional::halt::{Halt, OrStatus, Status, halt};
use crate::functional::import::{Options, Prepared, read_importable_file};

pub fn prepare(cx: &Context, client: &Client, params: &Params) -> Result<Output, Halt> {
    let project = &cx.project;
    let Some(typed_path) = &params.file_path else {
        halt!(Status::NeedsFile, "prepare needs file_path.")
    };
    let file_path = cx.project.locate(typed_path);
    let bytes = read_importable_file(project, &file_path)?;
    if !params.confirm_destructive {
        halt!(
            Status::NeedsConfirmation,
            "prepare lets the file's rows go to Odoo, so it needs confirm_destructive=true."
        );
    }
    let model = importable_model(params)?;
    let options = params.reading_options(&Object::new());
    Options::parse(&options).or_status(Status::Rejected)?;
    project.require_writable()?;
    // Fails for a model that does not exist, before the person is asked.
    Images::new(client, &Object::new())
        .fields(model)
        .or_status(Status::Failed)?;

    let file_sha256 = Digest::of(&bytes);
    let targets = agreed_targets(cx, params, file_sha256);
    let file_name = file_path.file_name().unwrap_or_default();
    let mut prepared = Prepared {
        batch_id: params.batch_id.clone(),
        model: model.to_owned(),
        file_name: file_name.to_string_lossy().into_owned(),
        file_path,
        file_sha256,
        file_bytes: bytes.len(),
        import_id: 0,
        prepared_at: clock::now(),
        targets,
        options,
    };
    consent::obtain(cx, client, &params.spec_id, &mut prepared)?;
    prepared.import_id = create_empty_importer(client, model).or_status(Status::Failed)?;
    prepared.save(project, &params.spec_id)?;
    let shown_name = text::quote(&prepared.file_name, 120);
    let detail = format!("{shown_name} is prepared for {model}. Next: use=preview, or use=map.");
    Ok(Output {
        import_id: Some(prepared.import_id),
        ..Output::success(params, Status::Prepared, detail)
    })
}

fn importable_model(params: &Params) -> Result<&str, Halt> {
    let Some(model) = params.model.as_deref() else {
        halt!(
            Status::NeedsModel,
            "prepare needs model, such as res.partner."
        )
    };
    if model == companion::MODEL || model == settings::MODEL || model.starts_with("ir.module") {
        halt!(
            Status::NeedsModel,
            "{model} takes no import. Use a batch of odoo_functional."
        );
    }
    Ok(model)
}

/// The targets that the person has agreed to before, for this very content.
fn agreed_targets(cx: &Context, params: &Params, file_sha256: Digest) -> Vec<Digest> {
    match Prepared::load(&cx.project, &params.spec_id, &params.batch_id) {
        Ok(earlier) if earlier.file_sha256 == file_sha256 => earlier.targets,
        _ => Vec::new(),
    }
}

/// Shows that this user can use Odoo's importer. Returns the importer's id.
fn create_empty_importer(client: &Client, model: &str) -> Result<i64> {
    importer::create(client, model, iter::empty(), &Object::new()).map_err(|fault| {
        let advice =
            "\nCheck that the app base_import is installed, and that this user may import.";
        Error::Odoo(Failure::from(fault).with_advice(advice))
    })
}
