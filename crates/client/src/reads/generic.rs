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

fn may_export_secrets(model: &str, columns: Option<&Value>) -> bool {
    let columns = columns.map(answers::items).unwrap_or_default();
    let mut paths = columns.iter().filter_map(Value::as_str);
    model == PARAMETERS || paths.any(|path| path.split('/').any(is_secret_name))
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
