//! The read methods whose arguments are passed on as they were given.

use sdd_base::refuse;
use serde_json::Value;

use super::catalog::Generic;
use super::masking::{PARAMETERS, mask_within, may_name_a_secret};
use super::query::{Query, Reading};
use crate::answers;
use crate::call::{Call, Object};
use crate::client::Client;
use crate::error::Result;
use crate::secret::{MASK, is_secret_name};

pub fn generic(
    client: &Client,
    method: &Generic,
    query: &Query,
    args: &[Value],
    kwargs: &Object,
) -> Result<Reading> {
    if let Some(replacement) = client.version()?.replacement_for(method.name) {
        refuse!(
            "This Odoo has no public {}. Use {replacement}.",
            method.name
        );
    }
    let first = first_argument(method, args, kwargs);
    if method.name == "export_data" && may_export_secrets(query.model, first) {
        refuse!("These columns may hold secrets, which an export does not mask. Use search_read.");
    }
    if method.name == "export_data" && columns(first).any(is_xml_id) {
        refuse!(
            "An export of the column id is no read: Odoo gives an XML id to each record that has \
             none. Export .id for the number, and use get_external_id for the XML ids that exist."
        );
    }
    let mut value = client.call(&call_of(method, query, args, kwargs))?;
    mask_within(query.model, &mut value);
    if method.name == "get_param" && value.is_string() && may_name_a_secret(first) {
        value = MASK.into();
    }
    Ok(value.into())
}

/// It may be given by position or by name.
fn first_argument<'a>(
    method: &Generic,
    args: &'a [Value],
    kwargs: &'a Object,
) -> Option<&'a Value> {
    args.first()
        .or_else(|| kwargs.get(*method.parameters.first()?))
}

fn columns(given: Option<&Value>) -> impl Iterator<Item = &str> {
    let all = given.map(answers::items).unwrap_or_default();
    all.iter().filter_map(Value::as_str)
}

fn may_export_secrets(model: &str, given: Option<&Value>) -> bool {
    model == PARAMETERS || columns(given).any(|path| path.split('/').any(is_secret_name))
}

/// Odoo reads `partner_id:id` as `partner_id/id`.
fn is_xml_id(column: &str) -> bool {
    column.rsplit(['/', ':']).next() == Some("id")
}

fn call_of(method: &Generic, query: &Query, args: &[Value], kwargs: &Object) -> Call {
    let mut call = Call::new(query.model, method.name).under(query.context);
    if method.on_records {
        call = call.on(query.ids);
    }
    for (index, value) in args.iter().enumerate() {
        let name = method.parameters.get(index).map(|name| (*name).to_owned());
        call.args.push((name, value.clone()));
    }
    call.kwargs = kwargs.clone();
    call
}
