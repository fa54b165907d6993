//! Finding the records that a file calls by name, in few calls however many they are.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use odoo_client::{Call, Fault, Object};
use odoo_facts::FieldKind;
use sdd_base::text;
use serde_json::{Value, json};

use crate::data::image::Images;

/// The fields by which people call a record, in the order in which they are tried.
pub const NAMING_FIELDS: [&str; 7] = [
    "name",
    "complete_name",
    "default_code",
    "code",
    "ref",
    "barcode",
    "login",
];
const ACTIVE: &str = "active";
/// Odoo's own search takes a call for each name. After so many misses in a row, the column holds
/// something else than that search knows.
const MISSES_IN_A_ROW: usize = 50;
const CASELESS_NAMES_IN_A_CALL: usize = 100;
const CANDIDATES: usize = 10;

/// What a name in a cell stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    Record(i64),
    Several(Vec<i64>),
    /// Only archived records have the name.
    Archived(Vec<i64>),
    /// Only records that the field does not take have it, such as a state of another country.
    Unsuited(Vec<i64>),
    Missing,
    /// It is missing, and the mapping says to create it.
    ToCreate,
    /// Another row of the file makes it, or gives it this name.
    InFile,
    /// The import with this id makes it, which is planned and not applied.
    FromBatch(String),
}

impl Link {
    /// Whether it may stand for that record.
    pub fn fits(&self, id: i64) -> bool {
        match self {
            Self::Record(own) => *own == id,
            Self::Several(ids) | Self::Archived(ids) | Self::Unsuited(ids) => ids.contains(&id),
            _ => false,
        }
    }

    /// The active records that have the name.
    pub fn candidates(&self) -> &[i64] {
        match self {
            Self::Record(id) => std::slice::from_ref(id),
            Self::Several(ids) => ids,
            _ => &[],
        }
    }

    /// Keeps only the candidates that suit.
    pub fn narrow(&mut self, suits: impl Fn(&i64) -> bool) {
        let all = self.candidates().to_vec();
        let suited: Vec<_> = all.iter().copied().filter(suits).collect();
        *self = match suited[..] {
            _ if all.is_empty() => return,
            [] => Self::Unsuited(all),
            [id] => Self::Record(id),
            _ => Self::Several(suited),
        };
    }

    pub fn id(&self) -> Option<i64> {
        match self {
            Self::Record(id) => Some(*id),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Exact,
    Any,
}

/// Looks names up: in the naming fields and in each language, then in any case, and last with the
/// model's own search, as Odoo's importer does.
pub fn find(
    images: &Images,
    model: &str,
    names: &BTreeSet<&str>,
) -> Result<HashMap<String, Link>, Fault> {
    let mut search = Search {
        images,
        model,
        links: names
            .iter()
            .map(|name| ((*name).to_owned(), Link::Missing))
            .collect(),
        in_each_language: Vec::new(),
    };
    search.in_naming_fields(Case::Exact)?;
    search.in_naming_fields(Case::Any)?;
    search.as_odoo_does()?;
    Ok(search.links.into_iter().collect())
}

/// The first of some records, each with its name and its id.
pub fn describe(images: &Images, model: &str, ids: &[i64]) -> Result<String, Fault> {
    let names = images.display_names(model, ids)?;
    let described = names
        .iter()
        .map(|(id, name)| format!("{} (id {id})", text::quote(name, 80)));
    Ok(text::list(described, CANDIDATES))
}

struct Search<'a> {
    images: &'a Images<'a>,
    model: &'a str,
    links: BTreeMap<String, Link>,
    /// Empty until it is needed.
    in_each_language: Vec<Images<'a>>,
}

impl Search<'_> {
    fn open_names(&self) -> Vec<String> {
        let all = self.links.iter();
        let open = all.filter(|(_, link)| matches!(link, Link::Missing | Link::Archived(_)));
        open.map(|(name, _)| name.clone()).collect()
    }

    fn in_naming_fields(&mut self, case: Case) -> Result<(), Fault> {
        let fields = self.images.fields(self.model)?;
        for name in NAMING_FIELDS {
            let Some(field) = fields.by_name.get(name) else {
                continue;
            };
            // A user's name is their contact's, and can be searched although it is not stored.
            if field.kind() != FieldKind::Char || (!field.store && field.readonly) {
                continue;
            }
            let rows = self.read(self.images, name, case)?;
            self.note(&rows, name, case);
            if !field.translate || self.open_names().is_empty() {
                continue;
            }
            if self.in_each_language.is_empty() {
                self.in_each_language = self.images.in_each_language()?;
            }
            for place in 0..self.in_each_language.len() {
                let rows = self.read(&self.in_each_language[place], name, case)?;
                self.note(&rows, name, case);
            }
        }
        Ok(())
    }

    /// The records that have one of the open names in this field.
    fn read(
        &self,
        images: &Images,
        field: &str,
        case: Case,
    ) -> Result<BTreeMap<i64, Object>, Fault> {
        let names = self.open_names();
        if case == Case::Exact {
            let values: Vec<_> = names.into_iter().map(Value::from).collect();
            return images.read_matching(self.model, field, &values, &[field, ACTIVE]);
        }
        let mut ids = Vec::new();
        for piece in names.chunks(CASELESS_NAMES_IN_A_CALL) {
            let mut domain = vec![json!("|"); piece.len() - 1];
            for name in piece {
                let pattern = text::regex!(r"[\\%_]").replace_all(name, r"\$0");
                domain.push(json!([field, "=ilike", pattern]));
            }
            ids.extend(images.search(self.model, domain.into(), None)?);
        }
        images.read_many(self.model, &ids, &[field, ACTIVE])
    }

    fn note(&mut self, rows: &BTreeMap<i64, Object>, field: &str, case: Case) {
        let comparable = |name: &str| match case {
            Case::Exact => name.to_owned(),
            Case::Any => name.to_lowercase(),
        };
        let mut ids_by_name: HashMap<_, Vec<i64>> = HashMap::new();
        for (id, row) in rows {
            let name = comparable(row[field].as_str().unwrap_or_default());
            ids_by_name.entry(name).or_default().push(*id);
        }
        let is_active = |id: &i64| rows[id].get(ACTIVE).is_none_or(|active| *active == true);
        for name in self.open_names() {
            let Some(all) = ids_by_name.get(&comparable(&name)) else {
                continue;
            };
            let active: Vec<_> = all.iter().copied().filter(is_active).collect();
            let link = match active.as_slice() {
                [] => Link::Archived(all.clone()),
                [id] => Link::Record(*id),
                _ => Link::Several(active),
            };
            self.links.insert(name, link);
        }
    }

    /// This knows names such as `[A1] Desk`, and tells a contact from its namesake in a company.
    fn as_odoo_does(&mut self) -> Result<(), Fault> {
        let mut context = self.images.context.clone();
        context.remove("active_test");
        let mut misses = 0;
        for (name, link) in &mut self.links {
            if matches!(link, Link::Record(_)) || misses == MISSES_IN_A_ROW {
                continue;
            }
            let call = Call::new(self.model, "name_search")
                .kwarg("name", name.as_str())
                .kwarg("operator", "=")
                .kwarg("limit", CANDIDATES)
                .under(&context);
            let found: Vec<(i64, Value)> = self.images.client.fetch(&call)?;
            misses = if found.is_empty() { misses + 1 } else { 0 };
            match found.as_slice() {
                [(id, _)] => *link = Link::Record(*id),
                [_, _, ..] if *link == Link::Missing => {
                    *link = Link::Several(found.iter().map(|(id, _)| *id).collect());
                }
                _ => {}
            }
        }
        Ok(())
    }
}
