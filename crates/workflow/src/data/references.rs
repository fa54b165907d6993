//! Which records point at a record. Deleting it cascades to them, or clears their link, in SQL and without a word.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use odoo_client::fields::Field;
use odoo_client::{Call, Fault, fields};
use serde_json::{Value, json};

use super::image::Images;

pub const ATTACHMENTS: &str = "ir.attachment";
const FIELDS: &str = "ir.model.fields";

#[derive(Clone, Debug)]
pub struct Reference {
    pub model: String,
    pub field: String,
    pub cascades: bool,
    /// Odoo refuses the deletion while this points at the record.
    pub restricts: bool,
}

pub struct Referrers {
    pub found: Vec<(Reference, Vec<i64>)>,
    /// The models that this user may not look into.
    pub unseen: Vec<String>,
}

/// The fields that point at a model, and whether they are all.
type Incoming = Rc<(Vec<Reference>, bool)>;

/// The fields that point at each model, asked once.
#[derive(Default)]
pub struct References(RefCell<HashMap<String, Incoming>>);

fn is_forbidden(fault: &Fault) -> bool {
    matches!(fault, Fault::Raised(exception) if exception.class() == "AccessError")
}

impl References {
    fn to(&self, images: &Images, model: &str) -> Result<Incoming, Fault> {
        if let Some(known) = self.0.borrow().get(model) {
            return Ok(Rc::clone(known));
        }
        let references = Rc::new(match declared(images, model) {
            Ok(references) => (references, true),
            Err(fault) if is_forbidden(&fault) => (own_lines(images, model)?, false),
            Err(fault) => return Err(fault),
        });
        self.0
            .borrow_mut()
            .insert(model.to_owned(), Rc::clone(&references));
        Ok(references)
    }

    /// At most `limit` records for each field.
    pub fn referrers(
        &self,
        images: &Images,
        model: &str,
        ids: &[i64],
        limit: usize,
    ) -> Result<Referrers, Fault> {
        let (references, is_complete) = &*self.to(images, model)?;
        let mut referrers = Referrers {
            found: Vec::new(),
            unseen: Vec::from_iter(
                (!is_complete).then(|| "models other than its own lines".to_owned()),
            ),
        };
        for reference in references {
            match images.search(
                &reference.model,
                json!([[reference.field, "in", ids]]),
                Some(limit),
            ) {
                Ok(rows) if rows.is_empty() => {}
                Ok(rows) => {
                    let fields = images.fields(&reference.model)?;
                    // Odoo recomputes a computed link, and a report that is an SQL view only mirrors its sources.
                    let is_view = |field: &Field| {
                        field.readonly && !fields.by_name.contains_key("create_date")
                    };
                    let is_own_data = fields.by_name.get(&reference.field).is_some_and(|field| {
                        !is_view(field) && (reference.cascades || field.is_input())
                    });
                    referrers
                        .found
                        .extend(is_own_data.then(|| (reference.clone(), rows)));
                }
                Err(fault) if is_forbidden(&fault) => {
                    referrers.unseen.push(reference.model.clone())
                }
                // An abstract model has fields and no table, and versions before 19 do not say which those are.
                Err(Fault::Raised(_)) => {}
                Err(fault) => return Err(fault),
            }
        }
        referrers.unseen.dedup();
        Ok(referrers)
    }
}

fn declared(images: &Images, model: &str) -> Result<Vec<Reference>, Fault> {
    let mut domain = vec![
        json!(["relation", "=", model]),
        json!(["ttype", "in", ["many2one", "many2many"]]),
        json!(["store", "=", true]),
        json!(["model_id.transient", "=", false]),
    ];
    domain.extend(
        images
            .client
            .version()?
            .marks_abstract_models()
            .then(|| json!(["model_id.abstract", "=", false])),
    );
    let rows: Vec<Value> = images.call(
        Call::search_read(
            FIELDS,
            domain.into(),
            &["model", "name", "ttype", "on_delete"],
        )
        .kwarg("order", "model, name"),
    )?;
    let reference = |row: &Value| {
        let on_delete = |policy: &str| row["ttype"] == "many2one" && row["on_delete"] == policy;
        let (model, field) = (
            row["model"].as_str()?.to_owned(),
            row["name"].as_str()?.to_owned(),
        );
        (!fields::is_bookkeeping(&field)).then(|| Reference {
            model,
            field,
            cascades: on_delete("cascade"),
            restricts: on_delete("restrict"),
        })
    };
    Ok(rows.iter().filter_map(reference).collect())
}

/// The model's own one2many fields, each taken to cascade. It is all that a user who may not read the registry can know.
pub fn own_lines(images: &Images, model: &str) -> Result<Vec<Reference>, Fault> {
    let fields = images.fields(model)?;
    let lines = fields
        .by_name
        .values()
        .filter(|field| field.type_name == "one2many" && field.store);
    let references = lines.filter_map(|field| {
        Some(Reference {
            model: field.relation.clone()?,
            field: field.relation_field.clone()?,
            cascades: true,
            restricts: false,
        })
    });
    // Messages and followers point at records of any model by a bare number.
    Ok(references
        .filter(|reference| reference.field != "res_id")
        .collect())
}

/// The files attached to the records, which Odoo deletes with them.
pub fn attachments(images: &Images, model: &str, ids: &[i64]) -> Result<Vec<i64>, Fault> {
    let domain = json!([
        ["res_model", "=", model],
        ["res_id", "in", ids],
        ["res_field", "=", false]
    ]);
    images.search(ATTACHMENTS, domain, None).or_else(|fault| {
        if is_forbidden(&fault) {
            Ok(Vec::new())
        } else {
            Err(fault)
        }
    })
}
