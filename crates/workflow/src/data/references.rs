//! Which records point at a record. Deleting it cascades to them, or clears their link, in SQL and
//! without a word.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use odoo_client::fields::is_bookkeeping;
use odoo_client::{Call, Fault};
use odoo_facts::FieldKind;
use serde_json::{Value, json};

use super::image::Images;

const ATTACHMENTS: &str = "ir.attachment";
const FIELDS: &str = "ir.model.fields";

/// A field that points at the records of some model.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The model that has the field.
    pub model: String,
    pub field: String,
    pub on_delete: OnDelete,
}

/// What happens to a record when the one that it points at is deleted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OnDelete {
    /// It is deleted too.
    Cascade,
    /// Odoo refuses the deletion.
    Restrict,
    /// It stays, without the link.
    ClearLink,
}

/// The records that point at some others through one field.
pub struct Referring {
    pub reference: Reference,
    pub ids: Vec<i64>,
}

/// All that points at some records, as far as this user can see.
#[derive(Default)]
pub struct Referrers {
    pub found: Vec<Referring>,
    /// The models that this user may not look into, or whose search failed.
    pub unseen: Vec<String>,
}

/// The fields that point at one model.
struct Incoming {
    references: Vec<Reference>,
    /// False where this user may not read the registry, and only the model's own lines are known.
    is_complete: bool,
}

/// Finds what points at records. It asks for the fields that point at a model only once.
#[derive(Default)]
pub struct References {
    by_model: RefCell<HashMap<String, Rc<Incoming>>>,
}

impl References {
    /// At most `limit` records for each field.
    pub fn referrers(
        &self,
        images: &Images,
        model: &str,
        ids: &[i64],
        limit: usize,
    ) -> Result<Referrers, Fault> {
        let incoming = self.incoming(images, model)?;
        let mut referrers = Referrers::default();
        if !incoming.is_complete {
            let others = "models other than its own lines";
            referrers.unseen.push(others.to_owned());
        }
        for reference in &incoming.references {
            let domain = json!([[reference.field, "in", ids]]);
            match images.search(&reference.model, domain, Some(limit)) {
                Ok(ids) => {
                    if !ids.is_empty() && holds_own_data(images, reference)? {
                        let reference = reference.clone();
                        referrers.found.push(Referring { reference, ids });
                    }
                }
                // An abstract model has fields and no table, and not every version of Odoo says
                // which models those are.
                Err(Fault::Raised(exception)) if exception.is_missing_table() => {}
                Err(Fault::Raised(_)) => referrers.unseen.push(reference.model.clone()),
                Err(fault) => return Err(fault),
            }
        }
        referrers.unseen.dedup();
        Ok(referrers)
    }

    fn incoming(&self, images: &Images, model: &str) -> Result<Rc<Incoming>, Fault> {
        if let Some(known) = self.by_model.borrow().get(model) {
            return Ok(Rc::clone(known));
        }
        let incoming = match in_registry(images, model) {
            Ok(references) => Incoming {
                references,
                is_complete: true,
            },
            Err(fault) if fault.is_access_error() => Incoming {
                references: own_lines(images, model)?,
                is_complete: false,
            },
            Err(fault) => return Err(fault),
        };
        let incoming = Rc::new(incoming);
        self.by_model
            .borrow_mut()
            .insert(model.to_owned(), Rc::clone(&incoming));
        Ok(incoming)
    }
}

/// Whether something would be lost with the link. Odoo recomputes a computed link, and a report
/// that is an SQL view only mirrors its sources.
fn holds_own_data(images: &Images, reference: &Reference) -> Result<bool, Fault> {
    let fields = images.fields(&reference.model)?;
    let Some(field) = fields.by_name.get(&reference.field) else {
        return Ok(false);
    };
    let is_sql_view = field.readonly && !fields.by_name.contains_key("create_date");
    Ok(!is_sql_view && (reference.on_delete == OnDelete::Cascade || field.is_input()))
}

/// The stored fields that point at the model, as Odoo's registry lists them.
fn in_registry(images: &Images, model: &str) -> Result<Vec<Reference>, Fault> {
    let kinds = [FieldKind::Many2one.name(), FieldKind::Many2many.name()];
    let mut domain = vec![
        json!(["relation", "=", model]),
        json!(["ttype", "in", kinds]),
        json!(["store", "=", true]),
        json!(["model_id.transient", "=", false]),
    ];
    if images.client.version()?.marks_abstract_models() {
        domain.push(json!(["model_id.abstract", "=", false]));
    }
    let columns = ["model", "name", "ttype", "on_delete"];
    let search = Call::search_read(FIELDS, domain.into(), &columns);
    let rows: Vec<Value> = images.call(search.kwarg("order", "model, name"))?;
    Ok(rows.iter().filter_map(reference_in).collect())
}

/// `None` for a field that Odoo keeps by itself, such as `create_uid`.
fn reference_in(row: &Value) -> Option<Reference> {
    let model = row["model"].as_str()?;
    let field = row["name"].as_str()?;
    if is_bookkeeping(field) {
        return None;
    }
    let is_many2one = row["ttype"] == FieldKind::Many2one.name();
    let on_delete = match row["on_delete"].as_str() {
        Some("cascade") if is_many2one => OnDelete::Cascade,
        Some("restrict") if is_many2one => OnDelete::Restrict,
        _ => OnDelete::ClearLink,
    };
    Some(Reference {
        model: model.to_owned(),
        field: field.to_owned(),
        on_delete,
    })
}

/// The other side of the model's own one2many fields, each taken to cascade. It is all that a user
/// who may not read the registry can know.
pub fn own_lines(images: &Images, model: &str) -> Result<Vec<Reference>, Fault> {
    let mut references = Vec::new();
    for field in images.fields(model)?.by_name.values() {
        if field.kind() != FieldKind::One2many || !field.store {
            continue;
        }
        // Messages and followers point at records of any model by a bare number, in `res_id`.
        if let Some(line_model) = &field.relation
            && let Some(inverse) = &field.relation_field
            && inverse != "res_id"
        {
            references.push(Reference {
                model: line_model.clone(),
                field: inverse.clone(),
                on_delete: OnDelete::Cascade,
            });
        }
    }
    Ok(references)
}

/// The files attached to the records, which Odoo deletes with them. A user who may not search for
/// attachments finds none.
pub fn attachments(images: &Images, model: &str, ids: &[i64]) -> Result<Referring, Fault> {
    let domain = json!([
        ["res_model", "=", model],
        ["res_id", "in", ids],
        ["res_field", "=", false]
    ]);
    let ids = match images.search(ATTACHMENTS, domain, None) {
        Err(fault) if fault.is_access_error() => Vec::new(),
        found => found?,
    };
    let reference = Reference {
        model: ATTACHMENTS.to_owned(),
        field: "res_id".to_owned(),
        on_delete: OnDelete::Cascade,
    };
    Ok(Referring { reference, ids })
}
