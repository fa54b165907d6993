//! The stand-in's records, and how they are found and changed.

use std::collections::BTreeMap;

use odoo_client::{Command, Object};
use serde_json::{Value, json};

use super::schema::{self, COMPANY, FIELDS, SHOP_MODELS, Type, XML_IDS};

/// The message of the `ValidationError` that Odoo would raise.
pub type Invalid = String;

/// The records of every model. As in Odoo, an id is never used twice, and a link never points to a
/// record that is gone.
///
/// A change that fails may leave a part of itself behind, so the caller keeps a copy to go back to.
#[derive(Clone, Default)]
pub struct Database {
    tables: BTreeMap<String, Table>,
    /// The clock, which moves by one second for each transaction.
    seconds: u32,
    /// The user of the present transaction.
    uid: i64,
}

#[derive(Clone, Default)]
struct Table {
    rows: BTreeMap<i64, Object>,
    last_id: i64,
}

impl Database {
    /// One company, the registry, and no record of the shop.
    pub fn new() -> Self {
        let mut database = Self::default();
        database
            .create(COMPANY, &json!({ "name": "Shop" }))
            .unwrap();
        let item = json!({ "model": schema::ITEM, "name": "Furniture" });
        database.create(schema::MODELS, &item).unwrap();
        for row in schema::link_rows() {
            database.create(FIELDS, &row).unwrap();
        }
        database
    }

    pub fn begin_transaction(&mut self, uid: i64) {
        self.seconds += 1;
        self.uid = uid;
    }

    fn now(&self) -> Value {
        json!(format!(
            "2026-01-01 00:{:02}:{:02}",
            self.seconds / 60,
            self.seconds % 60
        ))
    }

    fn table(&mut self, model: &str) -> &mut Table {
        self.tables.entry(model.to_owned()).or_default()
    }

    fn store(&mut self, model: &str, id: i64, name: &str, value: Value) {
        let row = self
            .table(model)
            .rows
            .get_mut(&id)
            .expect("the record exists");
        row.insert(name.to_owned(), value);
    }

    pub fn exists(&self, model: &str, id: i64) -> bool {
        self.tables
            .get(model)
            .is_some_and(|table| table.rows.contains_key(&id))
    }

    /// A field's value, with each link as a bare id.
    pub fn value(&self, model: &str, id: i64, name: &str) -> Value {
        let row = &self.tables[model].rows[&id];
        match schema::type_of(model, name) {
            Type::One2many { model, inverse } => {
                json!(self.search(model, &json!([[inverse, "=", id]])))
            }
            _ if name == "display_name" => json!(row.get("code").or(row.get("name"))),
            field => row.get(name).cloned().unwrap_or_else(|| field.empty()),
        }
    }

    /// The ids of the records for which every term holds, in rising order.
    pub fn search(&self, model: &str, domain: &Value) -> Vec<i64> {
        let terms = domain.as_array().expect("a domain is a list");
        let Some(table) = self.tables.get(model) else {
            // This fails for a model that the stand-in does not have.
            schema::own_fields(model);
            return Vec::new();
        };
        let mut ids: Vec<_> = table.rows.keys().copied().collect();
        for term in terms {
            ids.retain(|id| self.holds(model, *id, term));
        }
        ids
    }

    fn holds(&self, model: &str, id: i64, term: &Value) -> bool {
        let (Some(name), Some(operator)) = (term[0].as_str(), term[1].as_str()) else {
            panic!("the stand-in does not know the term {term}");
        };
        let value = self.value(model, id, name);
        let is_among = each(&value)
            .iter()
            .any(|item| each(&term[2]).contains(item));
        match operator {
            "=" | "in" => is_among,
            "!=" | "not in" => !is_among,
            ">" => value.as_i64() > term[2].as_i64(),
            _ => panic!("the stand-in does not know the term {term}"),
        }
    }

    pub fn create(&mut self, model: &str, values: &Value) -> Result<i64, Invalid> {
        let table = self.table(model);
        table.last_id += 1;
        let id = table.last_id;
        table.rows.insert(id, Object::new());
        self.store(model, id, "id", json!(id));
        self.store(model, id, "create_uid", json!(self.uid));
        self.store(model, id, "create_date", self.now());
        self.write(model, id, values)?;
        Ok(id)
    }

    pub fn write(&mut self, model: &str, id: i64, values: &Value) -> Result<(), Invalid> {
        self.require_record(model, id)?;
        self.store(model, id, "write_date", self.now());
        for (name, value) in values.as_object().expect("values are an object") {
            self.write_field(model, id, name, value)?;
        }
        for &(name, field) in schema::own_fields(model) {
            if matches!(field, Type::Owner(_)) && self.value(model, id, name) == false {
                return Err(format!("{model}.{name} is required."));
            }
        }
        Ok(())
    }

    fn write_field(
        &mut self,
        model: &str,
        id: i64,
        name: &str,
        value: &Value,
    ) -> Result<(), Invalid> {
        match schema::type_of(model, name) {
            Type::Plain(_) => self.store(model, id, name, value.clone()),
            Type::Link(other) | Type::Owner(other) => {
                if *value != false {
                    self.require_record(other, as_id(value))?;
                }
                self.store(model, id, name, value.clone());
            }
            Type::Many2many(other) => {
                let members = self.members_after(other, &self.value(model, id, name), value)?;
                self.store(model, id, name, json!(members));
            }
            Type::One2many {
                model: other,
                inverse,
            } => {
                for command in each(value) {
                    self.change_lines(other, inverse, id, command)?;
                }
            }
            Type::Automatic(_) => panic!("{model}.{name} must not be written"),
        }
        Ok(())
    }

    /// What a many2many holds after the commands.
    fn members_after(
        &self,
        model: &str,
        before: &Value,
        commands: &Value,
    ) -> Result<Vec<i64>, Invalid> {
        let mut members = ids_in(before);
        for command in each(commands) {
            match Command::parse(command) {
                Some(Command::Link { id }) => members.push(as_id(id)),
                Some(Command::Unlink { id }) => members.retain(|member| id != member),
                Some(Command::Clear) => members.clear(),
                Some(Command::Set { ids }) => members = ids_in(ids),
                _ => panic!("the stand-in does not know {command} for a many2many"),
            }
        }
        members.sort_unstable();
        members.dedup();
        for &member in &members {
            self.require_record(model, member)?;
        }
        Ok(members)
    }

    /// One command for a one2many. A line cannot be without its owner, so to unlink is to delete.
    fn change_lines(
        &mut self,
        model: &str,
        inverse: &str,
        owner: i64,
        command: &Value,
    ) -> Result<(), Invalid> {
        match Command::parse(command) {
            Some(Command::Create { values }) => {
                let mut values = values.clone();
                values[inverse] = json!(owner);
                self.create(model, &values)?;
            }
            Some(Command::Update { id, values }) => self.write(model, as_id(id), values)?,
            Some(Command::Link { id }) => {
                self.write(model, as_id(id), &json!({ inverse: owner }))?;
            }
            Some(Command::Delete { id } | Command::Unlink { id }) => self.unlink(model, as_id(id)),
            Some(Command::Clear) => {
                for line in self.search(model, &json!([[inverse, "=", owner]])) {
                    self.unlink(model, line);
                }
            }
            _ => panic!("the stand-in does not know {command} for a one2many"),
        }
        Ok(())
    }

    fn require_record(&self, model: &str, id: i64) -> Result<(), Invalid> {
        if !self.exists(model, id) {
            return Err(format!("{model} {id} does not exist."));
        }
        Ok(())
    }

    /// Deletes the record with its XML ids. Those of the records that go with it are left dangling,
    /// as in Odoo.
    pub fn unlink(&mut self, model: &str, id: i64) {
        let own = json!([["model", "=", model], ["res_id", "=", id]]);
        for xml_id in self.search(XML_IDS, &own) {
            self.delete_row(XML_IDS, xml_id);
        }
        self.delete_row(model, id);
    }

    fn delete_row(&mut self, model: &str, id: i64) {
        self.table(model).rows.remove(&id);
        for other in SHOP_MODELS {
            for &(name, field) in schema::own_fields(other) {
                if field.relation() == Some(model) {
                    self.drop_links(other, name, id);
                }
            }
        }
    }

    /// Does to the records whose field points to `deleted` what the foreign key does. That happens
    /// in SQL, so their `write_date` stays.
    fn drop_links(&mut self, model: &str, name: &str, deleted: i64) {
        for id in self.search(model, &json!([[name, "=", deleted]])) {
            match schema::type_of(model, name) {
                Type::Owner(_) => self.delete_row(model, id),
                Type::Link(_) => self.store(model, id, name, json!(false)),
                _ => {
                    let mut members = ids_in(&self.value(model, id, name));
                    members.retain(|member| *member != deleted);
                    self.store(model, id, name, json!(members));
                }
            }
        }
    }
}

/// The items of a list, or the one value.
pub fn each(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

/// The ids in the value of a link of any kind.
pub fn ids_in(value: &Value) -> Vec<i64> {
    each(value).iter().filter_map(Value::as_i64).collect()
}

fn as_id(value: &Value) -> i64 {
    value
        .as_i64()
        .unwrap_or_else(|| panic!("{value} is not an id"))
}
