//! The read methods, shaped for a model's context: useful fields, whole pages, no secrets.

use sdd_base::refuse;
use sdd_base::text::{
    regex, {self},
};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::fields::Fields;
use crate::{Call, Client, Fault, MASK, Object, groups, is_secret_name, xml_ids};

const DEFAULT_LIMIT: u64 = 10;
pub const PARAMETERS: &str = "ir.config_parameter";

/// A read method that takes `args` and `kwargs`.
pub struct Generic {
    pub name: &'static str,
    pub on_records: bool,
    /// Its parameters in order, as Odoo 19 names them.
    pub parameters: &'static [&'static str],
}

/// `ref` is no method of Odoo: it stands for resolving an XML id.
pub const NAMED: [&str; 8] = [
    "search",
    "search_read",
    "search_count",
    "read",
    "read_group",
    "fields_get",
    "ref",
    "get_combined_arch",
];
pub const GENERIC: [Generic; 18] = [
    Generic {
        name: "has_access",
        on_records: true,
        parameters: &["operation"],
    },
    Generic {
        name: "get_view",
        on_records: false,
        parameters: &["view_id", "view_type"],
    },
    Generic {
        name: "get_views",
        on_records: false,
        parameters: &["views", "options"],
    },
    Generic {
        name: "fields_view_get",
        on_records: false,
        parameters: &[],
    },
    Generic {
        name: "web_read",
        on_records: true,
        parameters: &["specification"],
    },
    Generic {
        name: "web_search_read",
        on_records: false,
        parameters: &["domain", "specification", "offset", "limit", "order"],
    },
    Generic {
        name: "export_data",
        on_records: true,
        parameters: &["fields_to_export"],
    },
    Generic {
        name: "get_metadata",
        on_records: true,
        parameters: &[],
    },
    Generic {
        name: "get_external_id",
        on_records: true,
        parameters: &[],
    },
    Generic {
        name: "get_field_translations",
        on_records: true,
        parameters: &["field_name", "langs"],
    },
    Generic {
        name: "get_param",
        on_records: false,
        parameters: &["key", "default"],
    },
    Generic {
        name: "search",
        on_records: false,
        parameters: &["domain", "offset", "limit", "order"],
    },
    Generic {
        name: "name_search",
        on_records: false,
        parameters: &["name", "domain", "operator", "limit"],
    },
    Generic {
        name: "default_get",
        on_records: false,
        parameters: &["fields"],
    },
    Generic {
        name: "check_access_rights",
        on_records: false,
        parameters: &["operation", "raise_exception"],
    },
    Generic {
        name: "check_access_rule",
        on_records: true,
        parameters: &["operation"],
    },
    Generic {
        name: "name_get",
        on_records: true,
        parameters: &[],
    },
    Generic {
        name: "exists",
        on_records: true,
        parameters: &[],
    },
];

pub fn is_read(method: &str) -> bool {
    NAMED.contains(&method) || GENERIC.iter().any(|generic| generic.name == method)
}

/// Whether Odoo lets a client call a method of this name at all.
pub fn is_callable(method: &str) -> bool {
    method != "init"
        && method.starts_with(|c: char| c.is_ascii_lowercase())
        && method
            .chars()
            .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'))
}

pub struct Query<'a> {
    pub model: &'a str,
    pub domain: &'a [Value],
    pub ids: &'a [i64],
    pub fields: &'a [String],
    pub groupby: &'a [String],
    pub attributes: &'a [String],
    pub order: Option<&'a str>,
    /// Zero means all rows.
    pub limit: Option<u64>,
    pub offset: u64,
    pub context: &'a Object,
}

#[derive(Default)]
pub struct Reading {
    pub value: Value,
    /// How many rows match, on all pages.
    pub total: Option<u64>,
    pub notes: Vec<String>,
}

impl From<Value> for Reading {
    fn from(value: Value) -> Self {
        Self {
            value,
            ..Self::default()
        }
    }
}

pub fn named(client: &Client, method: &str, query: &Query) -> Result<Reading> {
    match method {
        "search_count" => Ok(Value::from(count(client, query)?).into()),
        "search" => page(client, query, Call::new(query.model, method), query.limit),
        "read_group" => grouped(client, query),
        "fields_get" => describe(client, query),
        "get_combined_arch" => {
            Ok(Value::from(xml_ids::combined_arch(client, query.ids[0], query.context)?).into())
        }
        _ => rows(client, method, query),
    }
}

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
    let first = args
        .first()
        .or_else(|| kwargs.get(*method.parameters.first()?))
        .unwrap_or(&Value::Null);
    let is_secret_column = |column: &Value| {
        column
            .as_str()
            .is_some_and(|path| path.split('/').any(is_secret_name))
    };
    if method.name == "export_data"
        && (query.model == PARAMETERS
            || first.as_array().into_iter().flatten().any(is_secret_column))
    {
        refuse!("These columns may hold secrets, which an export does not mask. Use search_read.");
    }
    let mut call = Call::new(query.model, method.name).under(query.context);
    call.ids = method.on_records.then(|| query.ids.to_vec());
    let name = |index: usize| method.parameters.get(index).map(|name| (*name).to_owned());
    call.args = args
        .iter()
        .enumerate()
        .map(|(index, value)| (name(index), value.clone()))
        .collect();
    call.kwargs = kwargs.clone();
    let mut value = client.call(&call)?;
    mask_within(query.model, &mut value);
    if method.name == "get_param" && value.is_string() && first.as_str().is_none_or(names_a_secret)
    {
        value = MASK.into();
    }
    Ok(value.into())
}

fn count(client: &Client, query: &Query) -> Result<u64, Fault> {
    client.fetch(&Call::search_count(query.model, query.domain.into()).under(query.context))
}

fn page(client: &Client, query: &Query, call: Call, limit: Option<u64>) -> Result<Reading> {
    let limit = limit.filter(|limit| *limit > 0);
    let call = call
        .arg("domain", query.domain)
        .kwarg("offset", query.offset)
        .kwarg("limit", limit)
        .kwarg("order", query.order);
    let rows: Vec<Value> = client.fetch(&call.under(query.context))?;
    let returned = rows.len() as u64;
    // A page that is not full is the last one, and tells the total by itself.
    let is_last = Some(returned) != limit && (returned > 0 || query.offset == 0);
    let total = if is_last {
        query.offset + returned
    } else {
        count(client, query)?
    };
    Ok(Reading {
        value: rows.into(),
        total: Some(total),
        notes: Vec::new(),
    })
}

fn rows(client: &Client, method: &str, query: &Query) -> Result<Reading> {
    let mut fields = match query.fields {
        [] => Fields::fetch(client, query.model, query.context)?.useful(),
        named => named.to_vec(),
    };
    if query.model == PARAMETERS && !fields.iter().any(|field| field == "key") {
        fields.push("key".to_owned());
    }
    let call = Call::new(query.model, method).kwarg("fields", fields);
    let reading = match method {
        "read" => client
            .call(&call.on(query.ids).under(query.context))
            .map(Reading::from)
            .map_err(Error::from),
        _ => page(client, query, call, query.limit.or(Some(DEFAULT_LIMIT))),
    };
    let mut reading = reading.map_err(|error| explain(client, query, error))?;
    if query.fields.is_empty() {
        reading.notes.push(
            "Without fields, only stored values are read: no binary, HTML, x2many or log fields."
                .to_owned(),
        );
    }
    let rows = reading
        .value
        .as_array_mut()
        .map(Vec::as_mut_slice)
        .unwrap_or_default();
    rows.iter_mut()
        .filter_map(Value::as_object_mut)
        .for_each(|row| mask(query.model, row));
    let gone: Vec<_> = query
        .ids
        .iter()
        .filter(|id| !rows.iter().any(|row| row["id"] == **id))
        .collect();
    if !gone.is_empty() {
        reading
            .notes
            .push(format!("No record has id {}.", text::list(gone, 20)));
    }
    Ok(reading)
}

/// Odoo names an unknown field but not the one that was meant, and a refusal but not the missing right.
fn explain(client: &Client, query: &Query, error: Error) -> Error {
    let Error::Odoo(failure) = error else {
        return error;
    };
    if failure.fault.is_access_error() {
        let right = crate::methods::missing_right(client, query.model, "read");
        return failure.with_advice(&right).into();
    }
    let said = failure.to_string();
    let blamed: Vec<_> = query
        .fields
        .iter()
        .filter(|name| said.contains(&format!("'{name}'")))
        .collect();
    if !blamed.is_empty()
        && let Ok(fields) = Fields::fetch(client, query.model, query.context)
        && let Some(hint) = blamed.iter().find_map(|name| fields.get(name).err())
    {
        return failure.with_advice(&format!("\n{hint}")).into();
    }
    failure.into()
}

/// Whether a system parameter of this key holds a secret.
fn names_a_secret(key: &str) -> bool {
    regex!(r"(?i)pass(word|wd)|secret|token|credential|private|[._]key\b|api_?key").is_match(key)
}

/// Masks the secrets among a method's positional arguments, or in its result. A parameter's value has no name there.
pub fn mask_unnamed(model: &str, value: &mut Value) {
    mask_within(model, value);
    match value {
        _ if model != PARAMETERS => {}
        Value::String(text) => *text = MASK.to_owned(),
        Value::Array(items) => match items.first().and_then(Value::as_str).map(names_a_secret) {
            Some(false) => {}
            is_key => items
                .iter_mut()
                .skip(usize::from(is_key.is_some()))
                .for_each(|item| mask_unnamed(model, item)),
        },
        Value::Object(fields) => fields
            .values_mut()
            .filter(|field| field.is_array())
            .for_each(|field| mask_unnamed(model, field)),
        _ => {}
    }
}

/// Masks the values of one record that are secrets.
pub fn mask(model: &str, row: &mut Object) {
    let is_secret_parameter = model == PARAMETERS
        && row
            .get("key")
            .and_then(Value::as_str)
            .is_none_or(names_a_secret);
    for (name, value) in row {
        if (is_secret_name(name) || (is_secret_parameter && name == "value"))
            && value.as_str().is_some_and(|text| !text.is_empty())
        {
            *value = MASK.into();
        }
    }
}

/// Masks the secrets in a value of any shape.
pub fn mask_within(model: &str, value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| mask_within(model, item)),
        Value::Object(fields) => {
            mask(model, fields);
            fields
                .values_mut()
                .for_each(|field| mask_within(model, field));
        }
        _ => {}
    }
}

fn grouped(client: &Client, query: &Query) -> Result<Reading> {
    let is_secret =
        |part: &str| is_secret_name(part) || (query.model == PARAMETERS && part == "value");
    if let Some(spec) = query
        .fields
        .iter()
        .chain(query.groupby)
        .find(|spec| spec.split([':', '(', ')']).any(is_secret))
    {
        refuse!(
            "{} may hold secrets, so it is not grouped or aggregated. Use search_read, which masks them.",
            text::quote(spec, 80)
        );
    }
    // One group more than was asked for tells whether there are more.
    let limit = query.limit.filter(|limit| *limit > 0);
    let mut rows = groups::read(client, query, limit.map(|limit| limit.saturating_add(1)))?;
    let mut notes = Vec::new();
    if let Some(limit) = limit.filter(|limit| rows.len() as u64 > *limit) {
        rows.pop();
        notes.push(format!(
            "More groups follow: call again with offset={}.",
            query.offset.saturating_add(limit)
        ));
    }
    Ok(Reading {
        value: rows.into(),
        total: None,
        notes,
    })
}

fn describe(client: &Client, query: &Query) -> Result<Reading> {
    let call = Call::new(query.model, "fields_get")
        .kwarg("allfields", query.fields)
        .under(query.context);
    let compact = [
        "type",
        "string",
        "required",
        "readonly",
        "relation",
        "selection",
    ]
    .map(str::to_owned);
    let attributes = if query.attributes.is_empty() && query.fields.is_empty() {
        &compact
    } else {
        query.attributes
    };
    let described: Object =
        client.fetch(&call.kwarg("attributes", (!attributes.is_empty()).then_some(attributes)))?;
    let unknown: Vec<_> = query
        .fields
        .iter()
        .filter(|name| !described.contains_key(*name))
        .collect();
    let mut notes = Vec::new();
    if !unknown.is_empty() {
        let fields = Fields::fetch(client, query.model, query.context)?;
        notes.extend(
            unknown
                .iter()
                .filter_map(|name| fields.get(name).err())
                .map(|error| error.to_string()),
        );
    }
    Ok(Reading {
        value: described.into(),
        total: None,
        notes,
    })
}
