//! The header of a merged catalog. What people have filled in stays.

use super::languages::base_of;
use super::po::{Catalog, HeaderField};

/// Odoo's exporter changes these each time.
const DATES: [&str; 2] = ["POT-Creation-Date", "PO-Revision-Date"];
const PLURAL_FORMS: &str = "Plural-Forms";

/// Gives `merged` its header, from those of the `old` file and the `new` export. `language` is
/// `None` for the template.
pub fn merge_into(merged: &mut Catalog, old: &Catalog, new: &Catalog, language: Option<&str>) {
    let fields = merged_fields(old, new, language);
    if fields == old.header_fields() {
        merged.header.clone_from(&old.header);
        return;
    }
    let first_header = old.header.as_ref().or(new.header.as_ref());
    let comments = first_header.map(|header| header.comments.clone());
    merged.set_header(comments.unwrap_or_default(), &fields);
}

fn merged_fields<'a>(
    old: &'a Catalog,
    new: &'a Catalog,
    language: Option<&'a str>,
) -> Vec<HeaderField<'a>> {
    let exported = new.header_fields();
    let mut fields = old.header_fields();
    set(&mut fields, "Content-Type", "text/plain; charset=UTF-8");
    set(&mut fields, "Content-Transfer-Encoding", "8bit");
    for &HeaderField { name, value } in &exported {
        if name == "Project-Id-Version" && !value.is_empty() {
            set(&mut fields, name, value);
        } else {
            set_if_empty(&mut fields, name, value);
        }
    }
    if let Some(language) = language {
        set(&mut fields, "Language", language);
        set_if_empty(&mut fields, PLURAL_FORMS, plural_forms(language));
        set(&mut fields, "X-Generator", "dsh-odoo-sdd");
    } else {
        // Like OCA's templates, it changes only when a term does.
        fields.retain(|field| !DATES.contains(&field.name));
    }
    fields.retain(|field| field.name != PLURAL_FORMS || !field.value.is_empty());
    if old.header.is_none() {
        // A new header has the order of Odoo's, and then the fields that were added.
        fields.sort_by_key(|field| {
            let position = exported.iter().position(|other| other.name == field.name);
            position.unwrap_or(usize::MAX)
        });
    }
    fields
}

fn set<'a>(fields: &mut Vec<HeaderField<'a>>, name: &'a str, value: &'a str) {
    match fields.iter_mut().find(|field| field.name == name) {
        Some(field) => field.value = value,
        None => fields.push(HeaderField { name, value }),
    }
}

fn set_if_empty<'a>(fields: &mut Vec<HeaderField<'a>>, name: &'a str, value: &'a str) {
    let old = fields.iter().find(|field| field.name == name);
    if old.is_none_or(|field| field.value.is_empty()) {
        set(fields, name, value);
    }
}

/// Odoo reads no plurals, but gettext's tools want the rule. It is empty if it is not known.
fn plural_forms(language: &str) -> &'static str {
    match (language, base_of(language)) {
        ("pt_BR", _) | (_, "fr" | "tr") => "nplurals=2; plural=(n > 1);",
        (_, "ca" | "da" | "de" | "el" | "en" | "es" | "fi" | "it" | "nb" | "nl" | "pt" | "sv") => {
            "nplurals=2; plural=(n != 1);"
        }
        (_, "id" | "ja" | "ko" | "th" | "vi" | "zh") => "nplurals=1; plural=0;",
        _ => "",
    }
}
