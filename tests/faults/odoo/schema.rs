//! The models that the stand-in has: three of a shop, and those of Odoo that the tools look into.

use odoo_facts::FieldKind;
use serde_json::{Value, json};

pub const TAG: &str = "shop.tag";
pub const ITEM: &str = "shop.item";
pub const LINE: &str = "shop.line";
pub const SHOP_MODELS: [&str; 3] = [TAG, ITEM, LINE];
pub const XML_IDS: &str = "ir.model.data";
pub const MODELS: &str = "ir.model";
pub const FIELDS: &str = "ir.model.fields";
pub const COMPANY: &str = "res.company";

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Plain(FieldKind),
    /// Odoo sets it by itself.
    Automatic(FieldKind),
    /// A many2one that is cleared when its record is deleted.
    Link(&'static str),
    /// A required many2one. The record is deleted with the one that it points to.
    Owner(&'static str),
    Many2many(&'static str),
    One2many {
        model: &'static str,
        inverse: &'static str,
    },
}

const CHAR: Type = Type::Plain(FieldKind::Char);
const INTEGER: Type = Type::Plain(FieldKind::Integer);
const BOOLEAN: Type = Type::Plain(FieldKind::Boolean);

const AUTOMATIC: [(&str, Type); 5] = [
    ("id", Type::Automatic(FieldKind::Integer)),
    ("display_name", Type::Automatic(FieldKind::Char)),
    ("create_uid", Type::Automatic(FieldKind::Integer)),
    ("create_date", Type::Automatic(FieldKind::Datetime)),
    ("write_date", Type::Automatic(FieldKind::Datetime)),
];

/// The fields that the model declares, without those that every model has.
pub fn own_fields(model: &str) -> &'static [(&'static str, Type)] {
    match model {
        TAG => &[("code", CHAR), ("name", CHAR)],
        ITEM => &[
            ("code", CHAR),
            ("name", CHAR),
            ("size", INTEGER),
            ("parent_id", Type::Link(ITEM)),
            ("tag_ids", Type::Many2many(TAG)),
            (
                "line_ids",
                Type::One2many {
                    model: LINE,
                    inverse: "item_id",
                },
            ),
        ],
        LINE => &[
            ("code", CHAR),
            ("item_id", Type::Owner(ITEM)),
            ("tag_id", Type::Link(TAG)),
        ],
        XML_IDS => &[
            ("module", CHAR),
            ("name", CHAR),
            ("model", CHAR),
            ("res_id", INTEGER),
            ("noupdate", BOOLEAN),
        ],
        // The stand-in follows no path in a domain, so the two that the tools use are fields here.
        FIELDS => &[
            ("model", CHAR),
            ("name", CHAR),
            ("ttype", CHAR),
            ("relation", CHAR),
            ("on_delete", CHAR),
            ("store", BOOLEAN),
            ("model_id.transient", BOOLEAN),
            ("model_id.abstract", BOOLEAN),
        ],
        COMPANY => &[("name", CHAR), ("user_ids", INTEGER)],
        MODELS => &[("model", CHAR), ("name", CHAR)],
        "ir.attachment" => &[
            ("res_model", CHAR),
            ("res_id", INTEGER),
            ("res_field", CHAR),
        ],
        "res.lang" => &[("code", CHAR), ("iso_code", CHAR), ("active", BOOLEAN)],
        "ir.module.module" => &[("name", CHAR), ("state", CHAR), ("latest_version", CHAR)],
        _ => panic!("the stand-in has no model {model}"),
    }
}

pub fn fields(model: &str) -> impl Iterator<Item = (&'static str, Type)> {
    own_fields(model).iter().copied().chain(AUTOMATIC)
}

pub fn type_of(model: &str, name: &str) -> Type {
    match fields(model).find(|(known, _)| *known == name) {
        Some((_, found)) => found,
        None => panic!("the stand-in has no field {model}.{name}"),
    }
}

impl Type {
    pub fn kind(self) -> FieldKind {
        match self {
            Self::Plain(kind) | Self::Automatic(kind) => kind,
            Self::Link(_) | Self::Owner(_) => FieldKind::Many2one,
            Self::Many2many(_) => FieldKind::Many2many,
            Self::One2many { .. } => FieldKind::One2many,
        }
    }

    /// The model that it points to.
    pub fn relation(self) -> Option<&'static str> {
        match self {
            Self::Plain(_) | Self::Automatic(_) => None,
            Self::Link(model)
            | Self::Owner(model)
            | Self::Many2many(model)
            | Self::One2many { model, .. } => Some(model),
        }
    }

    /// Its value when it is not set.
    pub fn empty(self) -> Value {
        match self.kind() {
            FieldKind::Integer => json!(0),
            kind if kind.is_x2many() => json!([]),
            _ => json!(false),
        }
    }
}

/// The answer to `fields_get`.
pub fn describe(model: &str) -> Value {
    let mut described = json!({});
    for (name, field) in fields(model) {
        described[name] = json!({
            "type": field.kind().name(),
            "string": name,
            "store": name != "display_name",
            "readonly": matches!(field, Type::Automatic(_)),
            "required": matches!(field, Type::Owner(_)),
            "relation": field.relation(),
        });
        if let Type::One2many { inverse, .. } = field {
            described[name]["relation_field"] = json!(inverse);
        }
    }
    described
}

/// The rows of `ir.model.fields` for the shop's links, from which the tools learn what cascades.
pub fn link_rows() -> Vec<Value> {
    let mut rows = Vec::new();
    for model in SHOP_MODELS {
        for &(name, field) in own_fields(model) {
            let on_delete = match field {
                Type::Link(_) => json!("set null"),
                Type::Owner(_) => json!("cascade"),
                Type::Many2many(_) => json!(false),
                _ => continue,
            };
            rows.push(json!({
                "model": model,
                "name": name,
                "ttype": field.kind().name(),
                "relation": field.relation(),
                "on_delete": on_delete,
                "store": true,
            }));
        }
    }
    rows
}
