//! What each cell is to store: a choice by its key, a link by its id, and a time in UTC. In that
//! form it can be compared with a record, and Odoo's importer has nothing left to interpret.

use std::collections::{BTreeSet, HashMap};

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use odoo_client::{Call, Fault, MASK, is_secret_name, pieces, xml_ids};
use odoo_facts::FieldKind;
use serde_json::{Value, json};

use super::file_records::qualified;
use super::mapping::{MappedColumn, MappedTable, Role};
use super::names::{self, Link};
use super::target_field::LinkBy;
use super::time_zone;
use crate::data::image::Images;
use crate::error::Result;
use crate::functional::change::compare::as_text;

const YES: [&str; 14] = [
    "1",
    "true",
    "yes",
    "y",
    "x",
    "✓",
    "sí",
    "si",
    "verdadero",
    "oui",
    "vrai",
    "ja",
    "sim",
    "是",
];
const NO: [&str; 11] = [
    "0", "false", "no", "n", "falso", "non", "faux", "nein", "nee", "não", "否",
];
const STATE_MODEL: &str = "res.country.state";
const COUNTRY: &str = "country_id";

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Blank,
    Value(String),
    /// One for each name in the cell.
    Links(Vec<Link>),
    /// Only Odoo can read it, as with a picture or a password.
    Unread,
    /// It is none of the field's choices.
    NoSuchChoice,
    /// An export has put the mask in place of a secret.
    Masked,
}

impl Meaning {
    pub fn links(&self) -> &[Link] {
        match self {
            Self::Links(links) => links,
            _ => &[],
        }
    }

    /// The cell for the importer, if all of it is known.
    pub fn as_cell(&self) -> Option<String> {
        match self {
            Self::Blank => Some(String::new()),
            Self::Value(value) => Some(value.clone()),
            Self::Links(links) => {
                let ids = links.iter().map(|link| Some(link.id()?.to_string()));
                Some(ids.collect::<Option<Vec<_>>>()?.join(","))
            }
            Self::Unread | Self::NoSuchChoice | Self::Masked => None,
        }
    }
}

/// A stored value as the cell that would store it again. `None` for a kind that has no such cell.
pub fn cell_of_stored(column: &MappedColumn, stored: &Value) -> Option<String> {
    if !is_readable(column) {
        return None;
    }
    Some(match stored {
        Value::Bool(true) => "1".to_owned(),
        Value::Array(ids) => ids.iter().map(as_text).collect::<Vec<_>>().join(","),
        other => as_text(other),
    })
}

/// Whether the plugin knows what a cell of this column stores, and can read that back.
fn is_readable(column: &MappedColumn) -> bool {
    use FieldKind::{Binary, Json, Other, Properties, PropertiesDefinition, Reference};
    let is_opaque = matches!(
        column.target.kind(),
        Binary | Reference | Json | Properties | PropertiesDefinition | Other
    );
    let is_hashed = !column.target.field.store || column.target.model == "res.users";
    !(is_opaque || is_secret_name(&column.target.name) && is_hashed)
}

/// For each column, the meaning of each of its cells.
pub fn of_table(images: &Images, table: &MappedTable) -> Result<Vec<Vec<Meaning>>> {
    let zone = match &table.time_zone {
        Some(name) => time_zone::named(name)?,
        None => TimeZone::UTC,
    };
    let mut all = Vec::new();
    for column in &table.columns {
        all.push(of_column(images, column, &zone)?);
    }
    choose_states_by_country(images, table, &mut all)?;
    Ok(all)
}

fn of_column(images: &Images, column: &MappedColumn, zone: &TimeZone) -> Result<Vec<Meaning>> {
    let each = |read: &dyn Fn(usize, &str) -> Meaning| {
        let cells = column.values.iter().enumerate();
        let meanings = cells.map(|(row, cell)| match cell.as_str() {
            "" => Meaning::Blank,
            _ if cell.contains(MASK) => Meaning::Masked,
            _ => read(row, cell),
        });
        Ok(meanings.collect())
    };
    if column.role != Role::Value || !is_readable(column) {
        return each(&|_, _| Meaning::Unread);
    }
    if let Some(model) = column.target.relation() {
        let links = match find_links(images, column, model) {
            // The user may not search that model. The importer says so, if it matters.
            Err(fault) if fault.is_access_error() => return each(&|_, _| Meaning::Unread),
            found => found?,
        };
        let link_of = |name: &str| links.get(name).cloned().unwrap_or(Link::Missing);
        return each(&|row, _| {
            Meaning::Links(column.names(row).into_iter().map(link_of).collect())
        });
    }
    match column.target.kind() {
        FieldKind::Boolean => each(&|_, cell| yes_or_no(cell)),
        FieldKind::Datetime => {
            each(&|_, cell| in_utc(cell, zone).map_or(Meaning::Unread, Meaning::Value))
        }
        FieldKind::Selection => {
            let keys = keys_of_choices(images, column)?;
            each(&|_, cell| match keys.get(&cell.to_lowercase()) {
                Some(key) => Meaning::Value(key.clone()),
                None => Meaning::NoSuchChoice,
            })
        }
        _ => each(&|_, cell| Meaning::Value(cell.to_owned())),
    }
}

fn yes_or_no(cell: &str) -> Meaning {
    let word = cell.to_lowercase();
    if YES.contains(&word.as_str()) {
        Meaning::Value("1".to_owned())
    } else if NO.contains(&word.as_str()) {
        Meaning::Value("0".to_owned())
    } else {
        Meaning::Unread
    }
}

fn in_utc(cell: &str, zone: &TimeZone) -> Option<String> {
    let instant = zone.to_timestamp(cell.parse::<DateTime>().ok()?).ok()?;
    Some(instant.strftime("%F %T").to_string())
}

/// Each choice's key, by that key and by its label in each language, in lower case.
fn keys_of_choices(images: &Images, column: &MappedColumn) -> Result<HashMap<String, String>> {
    let target = &column.target;
    let mut choices = Vec::new();
    for images in images.in_each_language()? {
        choices.extend(
            images
                .fields(&target.model)?
                .get(&target.name)?
                .selection
                .clone(),
        );
    }
    let by_label = choices.iter().map(|(key, label)| (label, key));
    let by_key = choices.iter().map(|(key, _)| (key, key));
    let all = by_label.chain(by_key);
    Ok(all
        .map(|(word, key)| (as_text(word).to_lowercase(), as_text(key)))
        .collect())
}

fn find_links(
    images: &Images,
    column: &MappedColumn,
    model: &str,
) -> Result<HashMap<String, Link>, Fault> {
    let rows = 0..column.values.len();
    let names: BTreeSet<_> = rows.flat_map(|row| column.names(row)).collect();
    let mut ids: HashMap<&str, i64> = HashMap::new();
    match column.target.link_by {
        LinkBy::Name => {
            let mut links = names::find(images, model, &names)?;
            narrow_by_domain(images, column, model, &mut links)?;
            return Ok(links);
        }
        LinkBy::DatabaseId => {
            ids.extend(
                names
                    .iter()
                    .filter_map(|name| Some((*name, name.parse::<i32>().ok()?.into()))),
            );
        }
        LinkBy::XmlId => {
            let whole: Vec<_> = names.iter().map(|name| qualified(name)).collect();
            let found = xml_ids::existing(images.client, &whole)?;
            for (name, whole) in names.iter().zip(&whole) {
                if let Some(record) = found.get(whole).filter(|record| record.model == model) {
                    ids.insert(name, record.id);
                }
            }
        }
    }
    let existing = images.read_many(model, &Vec::from_iter(ids.values().copied()), &[])?;
    ids.retain(|_, id| existing.contains_key(id));
    Ok(ids
        .into_iter()
        .map(|(name, id)| (name.to_owned(), Link::Record(id)))
        .collect())
}

/// A sales tax and a purchase tax may both be called "15%". The field's own domain tells which it
/// takes, unless that depends on other fields.
fn narrow_by_domain(
    images: &Images,
    column: &MappedColumn,
    model: &str,
    links: &mut HashMap<String, Link>,
) -> Result<(), Fault> {
    let target = &column.target;
    let describe = Call::new(&target.model, "fields_get")
        .kwarg("allfields", json!([target.name]))
        .kwarg("attributes", json!(["domain"]));
    let described: Value = images.call(describe)?;
    let Some(terms) = described[&target.name]["domain"]
        .as_array()
        .filter(|terms| !terms.is_empty())
    else {
        return Ok(());
    };
    let ids: Vec<_> = links.values().flat_map(Link::candidates).collect();
    let search = |ids: &[&i64]| {
        let domain = [json!(["id", "in", ids])].into_iter().chain(terms.clone());
        images.search(model, domain.collect(), None)
    };
    let suited = BTreeSet::from_iter(pieces::ask(&ids, search)?);
    // A many2one's domain only shortens its list on the screen. A many2many's also hides members.
    let is_binding = target.kind() == FieldKind::Many2many;
    for link in links.values_mut() {
        if is_binding || link.candidates().iter().any(|id| suited.contains(id)) {
            link.narrow(|id| suited.contains(id));
        }
    }
    Ok(())
}

/// Several countries have a state "CA" or "Córdoba". The row's own country tells which is meant.
fn choose_states_by_country(
    images: &Images,
    table: &MappedTable,
    meanings: &mut [Vec<Meaning>],
) -> Result<()> {
    let place_of = |path: &str| {
        table
            .columns
            .iter()
            .position(|column| column.target.path() == path)
    };
    let (Some(states), Some(countries)) = (place_of("state_id"), place_of(COUNTRY)) else {
        return Ok(());
    };
    if table.columns[states].target.relation() != Some(STATE_MODEL) {
        return Ok(());
    }
    let links = meanings[states].iter().flat_map(Meaning::links);
    let candidates: BTreeSet<_> = links.flat_map(Link::candidates).copied().collect();
    let rows = images.read_many(STATE_MODEL, &Vec::from_iter(candidates), &[COUNTRY])?;
    let own_country = |meaning: &Meaning| meaning.links().first()?.id();
    let countries: Vec<_> = meanings[countries].iter().map(own_country).collect();
    for (meaning, country) in meanings[states].iter_mut().zip(countries) {
        if let (Meaning::Links(links), Some(country)) = (meaning, country) {
            for link in links {
                link.narrow(|id| rows.get(id).is_some_and(|state| state[COUNTRY] == country));
            }
        }
    }
    Ok(())
}
