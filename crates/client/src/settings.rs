//! The Settings page. It has no lasting record: Odoo fills a form, and saving the form applies it.

use serde_json::{Value, json};

use crate::{Call, Client, Fault, Object, modules};

pub const MODEL: &str = "res.config.settings";
/// The id under which the active company's settings are read, written and journaled like a record.
pub const ID: i64 = 0;

/// Whether the field is the switch that installs an app.
pub fn is_app(field: &str) -> bool {
    field.starts_with("module_")
}

/// As a newly opened form shows them. Nothing is stored.
pub fn read(client: &Client, context: &Object, names: &[&str]) -> Result<Object, Fault> {
    let each = if client.version()?.has_field_specs() {
        json!({})
    } else {
        json!("")
    };
    // Many settings are the company's own fields, which the form finds through this one.
    let wanted = names
        .iter()
        .filter(|name| **name != "id")
        .chain(&["company_id"]);
    let spec: Object = wanted
        .map(|name| ((*name).to_owned(), each.clone()))
        .collect();
    let call = Call::new(MODEL, "onchange")
        .on(&[])
        .arg("values", json!({}))
        .arg("field_names", json!([]));
    let mut form = client.call(&call.arg("fields_spec", spec).under(context))?;
    let mut values: Object = serde_json::from_value(form["value"].take()).unwrap_or_default();
    values.insert("id".to_owned(), ID.into());
    Ok(values)
}

pub fn save(client: &Client, context: &Object, values: &Object) -> Result<(), Fault> {
    let form = client.call(
        &Call::new(MODEL, "create")
            .arg("vals_list", values.clone())
            .under(context),
    )?;
    let id = form.get(0).unwrap_or(&form).as_i64().unwrap_or_default();
    client
        .fetch::<Value>(
            &Call::new(MODEL, "execute")
                .on(&[id])
                .under(context)
                .within(modules::APP_TIMEOUT),
        )
        .map(drop)
}
