//! The shop's records in a form that can be compared, whatever ids they have.

use serde_json::{Value, json};

use super::database::{Database, ids_in};
use super::schema::{self, SHOP_MODELS, XML_IDS};

/// One line for each record and each XML id, sorted. A link is shown by the `code` of its record,
/// because a record that is made again has a new id. A record that exists twice has two lines.
pub fn lines(database: &Database) -> Vec<String> {
    let mut lines = Vec::new();
    for model in SHOP_MODELS {
        for id in database.search(model, &json!([])) {
            lines.push(record_line(database, model, id));
        }
    }
    for id in database.search(XML_IDS, &json!([])) {
        lines.push(xml_id_line(database, id));
    }
    lines.sort();
    lines
}

/// Such as `shop.line code=leg item_id=chair`. Fields that are not set are left out.
fn record_line(database: &Database, model: &str, id: i64) -> String {
    let mut line = model.to_owned();
    for &(name, field) in schema::own_fields(model) {
        let value = database.value(model, id, name);
        if value == field.empty() {
            continue;
        }
        let shown = match field.relation() {
            Some(other) => codes(database, other, &value),
            None => plain(&value),
        };
        line += &format!(" {name}={shown}");
    }
    line
}

/// Such as `xml_id setup.chair=chair`.
fn xml_id_line(database: &Database, id: i64) -> String {
    let field = |name| database.value(XML_IDS, id, name);
    let module = plain(&field("module"));
    let name = plain(&field("name"));
    let record = codes(database, &plain(&field("model")), &field("res_id"));
    format!("xml_id {module}.{name}={record}")
}

fn codes(database: &Database, model: &str, links: &Value) -> String {
    let mut codes = Vec::new();
    for id in ids_in(links) {
        if database.exists(model, id) {
            codes.push(plain(&database.value(model, id, "code")));
        } else {
            codes.push("(gone)".to_owned());
        }
    }
    codes.sort();
    codes.join(",")
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
