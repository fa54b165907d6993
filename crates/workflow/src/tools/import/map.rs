//! `use=map`: checking and storing the field of each column.

use odoo_client::{Client, Object};
use sdd_base::{clock, text};

use super::file::PreparedFile;
use super::types::{Output, Params};
use crate::context::Context;
use crate::data::image::Images;
use crate::functional::halt::{Halt, OrStatus, Status, halt};
use crate::functional::import::{MappedTable, Mapping};

pub fn map(cx: &Context, client: &Client, params: &Params) -> Result<Output, Halt> {
    let PreparedFile { prepared, bytes } = PreparedFile::open(cx, client, params)?;
    if params.columns.is_empty() {
        halt!(
            Status::NeedsMapping,
            "map needs columns: each of the file's, as {{column, field}} or \
             {{column, decision: \"skip\"}}."
        );
    }
    cx.project.require_writable()?;
    let options = params.reading_options(&prepared.options);
    let table = MappedTable::read(
        &Images::new(client, &Object::new()),
        &prepared.model,
        &prepared.file_name,
        &bytes,
        &params.columns,
        &options,
    )
    .or_status(Status::IncompleteMapping)?;

    let mapping = Mapping {
        batch_id: params.batch_id.clone(),
        import_id: prepared.import_id,
        model: prepared.model,
        columns: params.columns.clone(),
        options,
        mapped_at: clock::now(),
    };
    mapping.save(&cx.project, &params.spec_id)?;
    let detail = format!(
        "Mapped {} of {}, read with {}. Next: use=plan.",
        text::count(table.columns.len(), "column"),
        text::count(table.row_numbers.len(), "row"),
        table.reading
    );
    Ok(Output {
        import_id: Some(prepared.import_id),
        row_count: Some(table.row_numbers.len()),
        columns: Some(mapping.columns),
        ..Output::success(params, Status::Mapped, detail)
    })
}
