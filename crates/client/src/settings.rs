//! The Settings page. It has no lasting record: Odoo fills a form, and saving the form applies it.

use serde_json::{Value, json};

use crate::call::{Call, Object};
use crate::client::Client;
use crate::fault::Fault;
use crate::{answers, modules};

pub const MODEL: &str = "res.config.settings";
/// The id under which the active company's settings are read, written and journaled like a record.
pub const ID: i64 = 0;

/// Whether the field is the switch that installs an app.
pub fn is_app(field: &str) -> bool {
    field.starts_with("module_")
}

/// The values as a newly opened form shows them. Nothing is stored.
pub fn read(client: &Client, context: &Object, names: &[&str]) -> Result<Object, Fault> {
    let empty_spec = if client.version()?.has_field_specs() {
        json!({})
    } else {
        json!("")
    };
    let mut specs = Object::new();
    for &name in names {
        if name != "id" {
            specs.insert(name.to_owned(), empty_spec.clone());
        }
    }
    // Many settings are the company's own fields, which the form finds through this one.
    specs.insert("company_id".to_owned(), empty_spec);
    let open_form = Call::new(MODEL, "onchange")
        .on(&[])
        .arg("values", json!({}))
        .arg("field_names", json!([]))
        .arg("fields_spec", specs)
        .under(context);
    let mut form = client.call(&open_form)?;
    let Some(Value::Object(mut values)) = form.get_mut("value").map(Value::take) else {
        return Err(Fault::unknown_shape("the values of the Settings page"));
    };
    values.insert("id".to_owned(), ID.into());
    Ok(values)
}

/// Fills a form and saves it. That can install apps, so it may take long.
pub fn save(client: &Client, context: &Object, values: &Object) -> Result<(), Fault> {
    let fill_form = Call::new(MODEL, "create")
        .arg("vals_list", values.clone())
        .under(context);
    let form_id = answers::created_id(&client.call(&fill_form)?)?;
    let save_form = Call::new(MODEL, "execute")
        .on(&[form_id])
        .under(context)
        .within(modules::APP_TIMEOUT);
    client.perform(&save_form)
}
