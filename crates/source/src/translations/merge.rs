//! Bringing a catalog up to date with Odoo's export. Odoo decides which terms there are, and the
//! file decides what they say.

use rustc_hash::{FxHashMap, FxHashSet};

use super::header;
use super::po::{Catalog, Entry, Key};

/// The comment that holds a term's earlier wording, in a live entry and in an obsolete one.
const PREVIOUS: &str = "#|";
const OBSOLETE_PREVIOUS: &str = "#~|";
const FLAGS: &str = "#,";

/// What a merge has done, in entries.
#[derive(Default)]
pub struct Tally {
    pub added: usize,
    /// The translations that were kept.
    pub preserved: usize,
    pub obsoleted: usize,
}

/// Odoo exports for a dialect what it took from the parent language. A copy would hide later
/// corrections there.
pub fn drop_inherited(exported: &mut Catalog, parent: &Catalog) {
    let inherited: FxHashSet<_> = parent
        .live()
        .map(|entry| (entry.key(), &entry.translations))
        .collect();
    for entry in &mut exported.entries {
        if entry.plural.is_none() && inherited.contains(&(entry.key(), &entry.translations)) {
            entry.clear_translation();
        }
    }
}

/// So few terms go when a small module is reworded.
const FEW_TERMS: usize = 4;

/// How many terms a merge would take out of use, and how many the file has.
#[derive(Debug, PartialEq, Eq)]
pub struct Dropped {
    pub terms: usize,
    pub of: usize,
}

/// `Some` if the export lacks all the file's terms, or most of them and more than a few. In a file
/// that has translations, only the translated terms count.
pub fn drops_most(old: &Catalog, new: &Catalog) -> Option<Dropped> {
    let exported: FxHashSet<_> = new.live().map(|entry| &entry.id).collect();
    let is_template = old.live().all(Entry::is_blank);
    let counted = || old.live().filter(|entry| is_template || !entry.is_blank());
    let of = counted().count();
    let terms = counted()
        .filter(|entry| !exported.contains(&entry.id))
        .count();
    let is_most = 2 * terms > of && (terms > FEW_TERMS || exported.is_empty());
    is_most.then_some(Dropped { terms, of })
}

/// The `old` file with the terms of the `new` export, in the export's order. No translation is
/// lost: one whose term is gone becomes obsolete. `language` is `None` for the template.
pub fn merge(old: &Catalog, new: &Catalog, language: Option<&str>) -> (Catalog, Tally) {
    let index = Index::new(old, new);
    let mut merging = Merging::default();
    for term in new.live() {
        merging.add_term(term, &index);
    }
    for entry in &old.entries {
        merging.add_if_left_over(entry);
    }
    let mut merged = Catalog {
        header: None,
        entries: merging.entries,
        tail: old.tail.clone(),
        is_crlf: old.is_crlf,
    };
    header::merge_into(&mut merged, old, new, language);
    (merged, merging.tally)
}

/// What a merge looks up in the old file and in the export.
struct Index<'a> {
    /// Obsolete entries too.
    old_by_id: FxHashMap<&'a str, Vec<&'a Entry>>,
    exported: FxHashSet<Key<'a>>,
    /// The old translations of terms that are no longer exported.
    orphaned: FxHashSet<&'a [String]>,
}

impl<'a> Index<'a> {
    fn new(old: &'a Catalog, new: &'a Catalog) -> Self {
        let mut index = Self {
            old_by_id: FxHashMap::default(),
            exported: new.live().map(Entry::key).collect(),
            orphaned: FxHashSet::default(),
        };
        for entry in &old.entries {
            index.old_by_id.entry(&entry.id).or_default().push(entry);
            if !entry.is_blank() && !index.is_exported(entry) {
                index.orphaned.insert(&entry.translations);
            }
        }
        index
    }

    fn is_exported(&self, entry: &Entry) -> bool {
        self.exported.contains(&entry.key())
    }

    /// The old entries with this `msgid`, in any context.
    fn old_entries(&self, id: &str) -> &[&'a Entry] {
        self.old_by_id.get(id).map_or(&[], Vec::as_slice)
    }
}

/// The entries of the merged file so far.
#[derive(Default)]
struct Merging {
    entries: Vec<Entry>,
    tally: Tally,
    /// The old entries that have been carried over, each known by its line.
    kept_lines: FxHashSet<u32>,
}

impl Merging {
    fn add_term(&mut self, term: &Entry, index: &Index) {
        let namesakes = index.old_entries(&term.id);
        // A live entry comes before an obsolete one.
        let same_context = namesakes
            .iter()
            .filter(|entry| entry.context == term.context);
        match same_context.min_by_key(|entry| entry.is_obsolete) {
            Some(old) => {
                if !old.is_blank() {
                    self.tally.preserved += 1;
                }
                self.keep(old, term);
            }
            None => self.add_new(term, index),
        }
        // Odoo exports no contexts, so those that a translator added live as long as the term.
        for old in namesakes {
            if !old.is_obsolete && !index.is_exported(old) && !self.kept_lines.contains(&old.line) {
                self.keep(old, term);
            }
        }
    }

    fn keep(&mut self, old: &Entry, term: &Entry) {
        self.kept_lines.insert(old.line);
        self.entries.push(updated(old, term));
    }

    fn add_new(&mut self, term: &Entry, index: &Index) {
        let mut entry = term.clone();
        // The database keeps a label's translation when the label is reworded.
        if index.orphaned.contains(term.translations.as_slice()) {
            entry.comments.push("#, fuzzy".to_owned());
        }
        self.entries.push(entry);
        self.tally.added += 1;
    }

    fn add_if_left_over(&mut self, old: &Entry) {
        if self.kept_lines.contains(&old.line) {
            return;
        }
        if old.is_obsolete {
            self.entries.push(old.clone());
        } else {
            self.entries.extend(as_obsolete(old));
            self.tally.obsoleted += 1;
        }
    }
}

/// Whether the exporter writes comments of this kind. All others are the translator's.
fn is_from_source(comment: &str) -> bool {
    comment.starts_with("#.") || comment.starts_with("#:")
}

fn source_comments(entry: &Entry) -> impl Iterator<Item = &String> {
    entry
        .comments
        .iter()
        .filter(|comment| is_from_source(comment))
}

/// The old entry, live, with the export's comments on where the term is used.
fn updated(old: &Entry, new: &Entry) -> Entry {
    let takes_new_translation = old.is_blank() && !new.is_blank() && old.plural.is_none();
    let texts = if takes_new_translation { new } else { old };
    Entry {
        comments: updated_comments(old, new),
        is_obsolete: false,
        ..texts.clone()
    }
}

fn updated_comments(old: &Entry, new: &Entry) -> Vec<String> {
    let mut comments = old.comments.clone();
    if !source_comments(old).eq(source_comments(new)) {
        comments.retain(|comment| !is_from_source(comment));
        // In gettext's order they stand before the flags and the earlier wording.
        let later_kinds = [FLAGS, PREVIOUS, OBSOLETE_PREVIOUS];
        let is_later = |comment: &String| later_kinds.iter().any(|mark| comment.starts_with(mark));
        let position = comments.iter().position(is_later).unwrap_or(comments.len());
        comments.splice(position..position, source_comments(new).cloned());
    }
    for comment in &mut comments {
        replace_mark(comment, OBSOLETE_PREVIOUS, PREVIOUS);
    }
    comments
}

/// `None` for an entry that holds nobody's work.
fn as_obsolete(old: &Entry) -> Option<Entry> {
    let mut entry = old.clone();
    entry.is_obsolete = true;
    entry.comments.retain(|comment| !is_from_source(comment));
    for comment in &mut entry.comments {
        replace_mark(comment, PREVIOUS, OBSOLETE_PREVIOUS);
    }
    let has_remarks = entry
        .comments
        .iter()
        .any(|comment| !comment.starts_with(FLAGS));
    (has_remarks || !entry.is_blank()).then_some(entry)
}

fn replace_mark(comment: &mut String, from: &str, to: &str) {
    if comment.starts_with(from) {
        comment.replace_range(..from.len(), to);
    }
}

#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};
    use std::{env, fs};

    use super::*;

    fn catalog(text: &str) -> Catalog {
        Catalog::parse(text.as_bytes()).unwrap()
    }

    fn merged_text(old: &Catalog, new: &Catalog) -> String {
        let (merged, _) = merge(old, new, Some("es"));
        merged.text()
    }

    /// The merged file without its header, and with LF line ends.
    fn merged_entries(old: &str, new: &str) -> String {
        let text = merged_text(&catalog(old), &catalog(new)).replace('\r', "");
        let (_, entries) = text.split_once("\n\n").unwrap();
        entries.to_owned()
    }

    #[test]
    fn a_translators_work_stays_and_the_places_are_new() {
        let old = "\u{feff}# Mine\r\n#. module: m\r\n#: code:old.py:1\r\n#, fuzzy\r\n\
            #| msgid \"Bok\"\r\nmsgid \"Book\"\r\nmsgstr \"\"\r\n\"Libro\"\r\n\
            msgctxt \"verb\"\r\nmsgid \"Book\"\r\nmsgstr \"Reservar\"\r\n\r\n\
            #~ msgid \"Back\"\r\n#~ msgstr \"Vuelve\"\r\n\r\n\
            #: code:old.py:2\r\n#| msgid \"Day\"\r\nmsgid \"day\"\r\nmsgid_plural \"days\"\r\n\
            msgstr[0] \"día\"\r\nmsgstr[1] \"días\"\r\n\r\n\
            msgid \"Idle\"\r\nmsgstr \"\"\r\n";
        let new = "#: code:new.py:0\nmsgid \"Back\"\nmsgstr \"\"\n\n\
            #. module: m\n#: code:new.py:0\nmsgid \"Book\"\nmsgstr \"Tomo\"\n";
        assert_eq!(
            merged_entries(old, new),
            "#: code:new.py:0\nmsgid \"Back\"\nmsgstr \"Vuelve\"\n\n\
            # Mine\n#. module: m\n#: code:new.py:0\n#, fuzzy\n#| msgid \"Bok\"\n\
            msgid \"Book\"\nmsgstr \"\"\n\"Libro\"\n\n\
            #. module: m\n#: code:new.py:0\n\
            msgctxt \"verb\"\nmsgid \"Book\"\nmsgstr \"Reservar\"\n\n\
            #~| msgid \"Day\"\n#~ msgid \"day\"\n#~ msgid_plural \"days\"\n\
            #~ msgstr[0] \"día\"\n#~ msgstr[1] \"días\"\n"
        );
    }

    #[test]
    fn the_translation_of_a_reworded_label_is_fuzzy() {
        let text = merged_entries(
            "msgid \"Shelf\"\nmsgstr \"Estante\"",
            "msgid \"Price\"\nmsgstr \"Estante\"",
        );
        assert!(text.starts_with("#, fuzzy\nmsgid \"Price\""), "{text}");
    }

    #[test]
    fn a_dialect_keeps_only_what_differs_from_its_parent() {
        let with_b = |b: &str| {
            catalog(&format!(
                "msgid \"A\"\rmsgstr \"Á\"\rmsgid \"B\"\rmsgstr \"{b}\""
            ))
        };
        let mut dialect = with_b("Uve");
        drop_inherited(&mut dialect, &with_b("Be"));
        assert_eq!(
            dialect.text(),
            "msgid \"A\"\nmsgstr \"\"\n\nmsgid \"B\"\nmsgstr \"Uve\"\n"
        );
    }

    #[test]
    fn the_header_keeps_its_people_and_its_plural_rule() {
        let header = |fields: &str| catalog(&format!("msgid \"\"\nmsgstr \"{fields}\""));
        let old = header(
            r#"Last-Translator: \"A\"\nPlural-Forms: nplurals=3;\nProject-Id-Version: 18\n"#,
        );
        let new = header(r"Last-Translator: \nPlural-Forms: \nProject-Id-Version: 19\n");
        let merged = catalog(&merged_text(&old, &new));
        let fields = merged.header_fields();
        let pairs: Vec<_> = fields
            .iter()
            .map(|field| (field.name, field.value))
            .collect();
        assert_eq!(
            pairs[..3],
            [
                ("Last-Translator", "\"A\""),
                ("Plural-Forms", "nplurals=3;"),
                ("Project-Id-Version", "19")
            ]
        );
    }

    /// The entries without their line numbers, and with the obsolete ones last.
    fn comparable_entries(catalog: &Catalog) -> Vec<Entry> {
        let mut entries = catalog.entries.clone();
        for entry in &mut entries {
            entry.line = 0;
        }
        entries.sort_by_key(|entry| entry.is_obsolete);
        entries
    }

    fn merge_with_itself(path: &Path) {
        let read = Catalog::read(path).unwrap_or_else(|broken| panic!("{path:?}: {broken:?}"));
        let old = read.unwrap();
        let text = merged_text(&old, &old);
        assert!(
            comparable_entries(&catalog(&text)) == comparable_entries(&old),
            "{path:?}"
        );
        fs::write(path.with_extension("merged"), text).unwrap();
    }

    /// `tests/e2e/translations.test.mjs` runs this on Odoo's own files, and gives what it writes to
    /// gettext.
    #[test]
    #[ignore = "needs Odoo's source"]
    fn a_file_merged_with_itself_keeps_every_entry() {
        let folder = PathBuf::from(env::var_os("PO_FOLDER").unwrap());
        // The list is taken first, because the results are written into the same folder.
        let files: Vec<_> = fs::read_dir(folder).unwrap().collect();
        for file in files {
            merge_with_itself(&file.unwrap().path());
        }
    }
}
