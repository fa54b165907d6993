//! Bringing a catalog up to date with Odoo's export. Odoo decides which terms there are, and the file what they say.

use rustc_hash::{FxHashMap, FxHashSet};

use super::po::{Catalog, Entry};

/// Odoo's exporter changes these each time.
const DATES: [&str; 2] = ["POT-Creation-Date", "PO-Revision-Date"];

#[derive(Default)]
pub struct Tally {
    pub added: usize,
    pub preserved: usize,
    pub obsoleted: usize,
}

/// Odoo reads no plurals, but gettext's tools want the rule.
fn plural_forms(language: &str) -> &'static str {
    match (language, super::base_of(language)) {
        ("pt_BR", _) | (_, "fr" | "tr") => "nplurals=2; plural=(n > 1);",
        (_, "ca" | "da" | "de" | "el" | "en" | "es" | "fi" | "it" | "nb" | "nl" | "pt" | "sv") => {
            "nplurals=2; plural=(n != 1);"
        }
        (_, "id" | "ja" | "ko" | "th" | "vi" | "zh") => "nplurals=1; plural=0;",
        _ => "",
    }
}

fn is_from_source(comment: &str) -> bool {
    comment.starts_with("#.") || comment.starts_with("#:")
}

/// The old entry, in its new places.
fn updated(old: &Entry, new: &Entry) -> Entry {
    let mut entry = if old.is_blank() && !new.is_blank() && old.plural.is_none() {
        new.clone()
    } else {
        old.clone()
    };
    let places = |entry: &'_ Entry| {
        entry
            .comments
            .iter()
            .filter(|comment| is_from_source(comment))
            .cloned()
            .collect::<Vec<_>>()
    };
    entry.comments.clone_from(&old.comments);
    if places(old) != places(new) {
        entry.comments.retain(|comment| !is_from_source(comment));
        let at = entry
            .comments
            .iter()
            .take_while(|comment| {
                !["#,", "#|", "#~|"]
                    .iter()
                    .any(|mark| comment.starts_with(mark))
            })
            .count();
        entry.comments.splice(at..at, places(new));
    }
    entry
        .comments
        .iter_mut()
        .filter(|comment| comment.starts_with("#~|"))
        .for_each(|comment| comment.replace_range(1..2, ""));
    Entry {
        is_obsolete: false,
        ..entry
    }
}

/// `None` for an entry that holds nobody's work.
fn retired(old: &Entry) -> Option<Entry> {
    let kept = old
        .comments
        .iter()
        .filter(|comment| !is_from_source(comment));
    let comments: Vec<_> = kept
        .map(|comment| {
            comment
                .strip_prefix("#|")
                .map_or_else(|| comment.clone(), |rest| format!("#~|{rest}"))
        })
        .collect();
    let has_work = !old.is_blank() || comments.iter().any(|comment| !comment.starts_with("#,"));
    has_work.then(|| Entry {
        comments,
        is_obsolete: true,
        ..old.clone()
    })
}

fn merge_header(into: &mut Catalog, old: &Catalog, new: &Catalog, language: Option<&str>) {
    let mut fields = old.fields();
    let mut set = |name, value: &'static str, is_forced| put(&mut fields, name, value, is_forced);
    set("Content-Type", "text/plain; charset=UTF-8", true);
    set("Content-Transfer-Encoding", "8bit", true);
    for (name, value) in new.fields() {
        put(
            &mut fields,
            name,
            value,
            name == "Project-Id-Version" && !value.is_empty(),
        );
    }
    match language {
        Some(language) => {
            put(&mut fields, "Language", language, true);
            put(&mut fields, "Plural-Forms", plural_forms(language), false);
            put(&mut fields, "X-Generator", "dsh-odoo-sdd", true);
        }
        // As OCA's templates, it changes only when a term does.
        None => fields.retain(|(name, _)| !DATES.contains(name)),
    }
    fields.retain(|(name, value)| *name != "Plural-Forms" || !value.is_empty());
    if old.header.is_none() {
        let order = new.fields();
        fields.sort_by_key(|(name, _)| {
            order
                .iter()
                .position(|(other, _)| other == name)
                .unwrap_or(usize::MAX)
        });
    }
    if fields == old.fields() {
        into.header.clone_from(&old.header);
    } else {
        into.set_header(
            old.header
                .as_ref()
                .or(new.header.as_ref())
                .map(|header| header.comments.clone())
                .unwrap_or_default(),
            &fields,
        );
    }
}

fn put<'f>(fields: &mut Vec<(&'f str, &'f str)>, name: &'f str, value: &'f str, is_forced: bool) {
    match fields.iter_mut().find(|(own, _)| *own == name) {
        Some((_, own)) if is_forced || own.is_empty() => *own = value,
        Some(_) => {}
        None => fields.push((name, value)),
    }
}

/// Odoo exports for a dialect what it took from the parent language. A copy would hide later corrections there.
pub fn drop_inherited(exported: &mut Catalog, parent: &Catalog) {
    let inherited: FxHashSet<_> = parent
        .live()
        .map(|entry| (entry.key(), &entry.translations))
        .collect();
    let is_inherited = |entry: &&mut Entry| {
        entry.plural.is_none() && inherited.contains(&(entry.key(), &entry.translations))
    };
    exported
        .entries
        .iter_mut()
        .filter(is_inherited)
        .for_each(Entry::clear);
}

/// `language` is `None` for the template.
pub fn merge(old: &Catalog, new: &Catalog, language: Option<&str>) -> (Catalog, Tally) {
    let (mut merged, mut tally) = (
        Catalog {
            tail: old.tail.clone(),
            is_crlf: old.is_crlf,
            ..Catalog::default()
        },
        Tally::default(),
    );
    merge_header(&mut merged, old, new, language);
    let mut by_id: FxHashMap<&str, Vec<&Entry>> = FxHashMap::default();
    old.entries
        .iter()
        .for_each(|entry| by_id.entry(&entry.id).or_default().push(entry));
    let (exported, mut taken): (FxHashSet<_>, FxHashSet<_>) =
        (new.live().map(Entry::key).collect(), FxHashSet::default());
    let is_orphan = |entry: &&Entry| !entry.is_blank() && !exported.contains(&entry.key());
    let orphaned: FxHashSet<_> = old
        .entries
        .iter()
        .filter(is_orphan)
        .map(|entry| &entry.translations)
        .collect();
    for term in new.live() {
        let namesakes = by_id.get(term.id.as_str()).map_or(&[][..], Vec::as_slice);
        match namesakes
            .iter()
            .filter(|entry| entry.context == term.context)
            .min_by_key(|entry| entry.is_obsolete)
        {
            Some(entry) => {
                tally.preserved += usize::from(!entry.is_blank());
                taken.insert(entry.line);
                merged.entries.push(updated(entry, term));
            }
            None => {
                tally.added += 1;
                // The database keeps a label's translation when the label is reworded.
                let mut entry = term.clone();
                entry.comments.extend(
                    orphaned
                        .contains(&term.translations)
                        .then(|| "#, fuzzy".to_owned()),
                );
                merged.entries.push(entry);
            }
        }
        // Odoo exports no contexts, so those that a translator added live as long as the term.
        for entry in namesakes
            .iter()
            .filter(|entry| !entry.is_obsolete && !exported.contains(&entry.key()))
        {
            merged
                .entries
                .extend(taken.insert(entry.line).then(|| updated(entry, term)));
        }
    }
    for entry in old
        .entries
        .iter()
        .filter(|entry| !taken.contains(&entry.line))
    {
        tally.obsoleted += usize::from(!entry.is_obsolete);
        merged.entries.extend(if entry.is_obsolete {
            Some(entry.clone())
        } else {
            retired(entry)
        });
    }
    (merged, tally)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(old: &str, new: &str) -> String {
        let [old, new] = [old, new].map(|text| Catalog::parse(text.as_bytes()).unwrap());
        let text = merge(&old, &new, Some("es")).0.text().replace('\r', "");
        text.split_once("\n\n").unwrap().1.to_owned()
    }

    #[test]
    fn a_translators_work_stays_and_the_places_are_new() {
        let old = "\u{feff}# Mine\r\n#. module: m\r\n#: code:old.py:1\r\n#, fuzzy\r\n#| msgid \"Bok\"\r\nmsgid \"Book\"\r\nmsgstr \"\"\r\n\"Libro\"\r\n\
            msgctxt \"verb\"\r\nmsgid \"Book\"\r\nmsgstr \"Reservar\"\r\n\r\n#~ msgid \"Back\"\r\n#~ msgstr \"Vuelve\"\r\n\r\n\
            #: code:old.py:2\r\n#| msgid \"Day\"\r\nmsgid \"day\"\r\nmsgid_plural \"days\"\r\nmsgstr[0] \"día\"\r\nmsgstr[1] \"días\"\r\n\r\nmsgid \"Idle\"\r\nmsgstr \"\"\r\n";
        let new = "#: code:new.py:0\nmsgid \"Back\"\nmsgstr \"\"\n\n#. module: m\n#: code:new.py:0\nmsgid \"Book\"\nmsgstr \"Tomo\"\n";
        assert_eq!(
            merged(old, new),
            "#: code:new.py:0\nmsgid \"Back\"\nmsgstr \"Vuelve\"\n\n\
            # Mine\n#. module: m\n#: code:new.py:0\n#, fuzzy\n#| msgid \"Bok\"\nmsgid \"Book\"\nmsgstr \"\"\n\"Libro\"\n\n\
            #. module: m\n#: code:new.py:0\nmsgctxt \"verb\"\nmsgid \"Book\"\nmsgstr \"Reservar\"\n\n\
            #~| msgid \"Day\"\n#~ msgid \"day\"\n#~ msgid_plural \"days\"\n#~ msgstr[0] \"día\"\n#~ msgstr[1] \"días\"\n"
        );
    }

    #[test]
    fn the_translation_of_a_reworded_label_is_fuzzy() {
        let text = merged(
            "msgid \"Shelf\"\nmsgstr \"Estante\"",
            "msgid \"Price\"\nmsgstr \"Estante\"",
        );
        assert!(text.starts_with("#, fuzzy\nmsgid \"Price\""), "{text}");
    }

    #[test]
    fn a_dialect_keeps_only_what_differs_from_its_parent() {
        let catalog = |b: &str| {
            Catalog::parse(
                format!("msgid \"A\"\rmsgstr \"Á\"\rmsgid \"B\"\rmsgstr \"{b}\"").as_bytes(),
            )
            .unwrap()
        };
        let mut dialect = catalog("Uve");
        drop_inherited(&mut dialect, &catalog("Be"));
        assert_eq!(
            dialect.text(),
            "msgid \"A\"\nmsgstr \"\"\n\nmsgid \"B\"\nmsgstr \"Uve\"\n"
        );
    }

    #[test]
    fn the_header_keeps_its_people_and_its_plural_rule() {
        let header = |fields: &str| {
            Catalog::parse(format!("msgid \"\"\nmsgstr \"{fields}\"").as_bytes()).unwrap()
        };
        let old = header(
            r#"Last-Translator: \"A\"\nPlural-Forms: nplurals=3;\nProject-Id-Version: 18\n"#,
        );
        let (merged, _) = merge(
            &old,
            &header(r"Last-Translator: \nPlural-Forms: \nProject-Id-Version: 19\n"),
            Some("es"),
        );
        let again = Catalog::parse(merged.text().as_bytes()).unwrap();
        assert_eq!(
            again.fields()[..3],
            [
                ("Last-Translator", "\"A\""),
                ("Plural-Forms", "nplurals=3;"),
                ("Project-Id-Version", "19")
            ]
        );
    }

    /// `tests/e2e/translations.test.mjs` runs this on Odoo's own files, and gives what it writes to gettext.
    #[test]
    #[ignore = "needs Odoo's source"]
    fn a_file_merged_with_itself_keeps_every_entry() {
        let folder = std::path::PathBuf::from(std::env::var_os("PO_FOLDER").unwrap());
        for path in std::fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect::<Vec<_>>()
        {
            let old = Catalog::read(&path)
                .unwrap_or_else(|broken| panic!("{path:?}: {broken:?}"))
                .unwrap();
            let text = merge(&old, &old, Some("es")).0.text();
            let entries = |catalog: &Catalog| {
                let mut all: Vec<_> = catalog
                    .entries
                    .iter()
                    .map(|entry| Entry {
                        line: 0,
                        ..entry.clone()
                    })
                    .collect();
                all.sort_by_key(|entry| entry.is_obsolete);
                all
            };
            assert!(
                entries(&Catalog::parse(text.as_bytes()).unwrap()) == entries(&old),
                "{path:?}"
            );
            std::fs::write(path.with_extension("merged"), text).unwrap();
        }
    }
}
