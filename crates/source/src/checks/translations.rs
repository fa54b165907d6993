//! Terms without a translation, translations that break, and entries that Odoo would not load.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use sdd_base::FileError;
use sdd_base::text::{
    quote, regex, {self},
};

use super::{Finding, Severity, rules};
use crate::addons::Module;
use crate::translations::po::{Catalog, Entry};
use crate::translations::{
    FOLDER, {self},
};

rules! {
    MISSING = Error "po-missing": "No `.po` file, or none for a language that was asked for.";
    pub SYNTAX = Error "po-syntax": "A file that cannot be parsed, or has a term twice.";
    pub PENDING = Error "po-untranslated": "A term that is blank, or that only the template has.";
    FUZZY = Error "po-fuzzy": "An entry marked `fuzzy`, which nobody has confirmed and Odoo shows all the same.";
    PLACEHOLDER = Error "po-placeholder": "`%s`, `%(name)s` or `{name}` that differ from the term's. A named one that is only left out is a WARN.";
    MARKUP = Error "po-markup": "Tags that do not close. Other tags than the term's are a WARN.";
    IGNORED = Error "po-ignored": "A translation that Odoo does not load. It is a WARN where the module has no use for it.";
    pub OUTDATED = Error "pot-outdated": "A field, a plain message or a view's label that has not been exported.";
}

pub struct Progress {
    pub language: String,
    /// `None` if it has no file that can be read.
    pub counts: Option<(usize, usize)>,
}

#[derive(Default)]
pub struct Review {
    pub languages: Vec<Progress>,
    pub findings: Vec<Finding>,
}

fn placeholder(is_code: bool) -> &'static regex::Regex {
    match is_code {
        true => {
            regex!(r"%%|%(\(\w+\))?([-#+]?\d+)?(\.\d+)?[sdifr]|\{\{.*?\}\}|\{[\w.]*(:[^{}\s]*)?\}")
        }
        false => regex!(r"\{\{.*?\}\}"),
    }
}

/// What would make Python's formatting raise, though the term itself does not.
fn stray(source: &str, translation: &str) -> Option<&'static str> {
    let (pattern, as_number) = (placeholder(true), regex!(r"%(\(\w+\))[-#+\d.]*[dif]"));
    let is_stray = |marks: &[char]| {
        let is_formatted = pattern
            .find_iter(source)
            .any(|found| found.as_str().starts_with(marks));
        is_formatted
            && !pattern.replace_all(source, "").contains(marks)
            && pattern.replace_all(translation, "").contains(marks)
    };
    let numbers: Vec<_> = as_number
        .captures_iter(source)
        .map(|found| found[1].to_owned())
        .collect();
    (is_stray(&['%']).then_some("has a % that is no placeholder; a percent sign is %%"))
        .or(is_stray(&['{', '}']).then_some("has a brace that is no placeholder"))
        .or(as_number
            .captures_iter(translation)
            .any(|found| !numbers.contains(&found[1].to_owned()))
            .then_some("formats a text as a number"))
}

/// Those without a name in order, then those with one.
fn placeholders(text: &str, is_code: bool) -> (Vec<&str>, Vec<&str>) {
    let all = placeholder(is_code)
        .find_iter(text)
        .map(|found| found.as_str())
        .filter(|one| *one != "%%");
    let (named, unnamed): (Vec<_>, Vec<_>) =
        all.partition(|one| one.starts_with("%(") || regex!(r"^\{[{\w]").is_match(one));
    (
        unnamed,
        named
            .into_iter()
            .filter_map(|one| regex!(r"[\w.]+").find(one))
            .map(|name| name.as_str())
            .collect(),
    )
}

fn tags(text: &str) -> Vec<String> {
    let all = regex!(r"<(/?[a-zA-Z][a-zA-Z0-9]*)(\s[^<>]*?)?(/?)>").captures_iter(text);
    all.map(|tag| format!("{}{}", &tag[1], &tag[3]))
        .filter(|tag| !matches!(tag.as_str(), "br" | "br/"))
        .collect()
}

fn is_closed(tags: &[String]) -> bool {
    let mut open = Vec::new();
    let is_fitting = |tag: &'_ String| match tag.strip_prefix('/') {
        Some(name) => open.pop().is_some_and(|last: String| last == name),
        None => {
            open.extend((!tag.ends_with('/')).then(|| tag.clone()));
            true
        }
    };
    tags.iter().all(is_fitting) && open.is_empty()
}

/// `place` is the entry from which Odoo takes where the term is used.
fn breakage(path: &str, entry: &Entry, place: &Entry) -> Option<Finding> {
    let (source, translation) = (&entry.id, entry.translations.first()?);
    let finding = |rule, what: String, hint: &str| {
        Finding::new(
            rule,
            path,
            entry.line,
            format!("The translation of {} {what}.", quote(source, 80)),
            hint,
        )
    };
    let is_code = place
        .marked("#:")
        .any(|reference| reference.starts_with("code:"));
    let ((wanted, names), (given, used)) = (
        placeholders(source, is_code),
        placeholders(translation, is_code),
    );
    // A term without placeholders is never formatted.
    if !wanted.is_empty() || !names.is_empty() {
        let keep = "Keep each placeholder as the term has it.";
        if let Some(what) = stray(source, translation).filter(|_| is_code) {
            return Some(finding(PLACEHOLDER, what.to_owned(), keep));
        } else if wanted != given {
            return Some(finding(
                PLACEHOLDER,
                format!("has {} for {}", text::list(given, 8), text::list(wanted, 8)),
                keep,
            ));
        } else if let Some(name) = used.iter().find(|name| !names.contains(name)) {
            return Some(finding(
                PLACEHOLDER,
                format!("has the placeholder {name}, which the term lacks"),
                keep,
            ));
        } else if let Some(name) = names.iter().find(|name| !used.contains(name)) {
            return Some(
                finding(
                    PLACEHOLDER,
                    format!("leaves out the placeholder {name}"),
                    keep,
                )
                .at_most(Severity::Warn),
            );
        }
    }
    let (mut wanted, mut given, keep) = (
        tags(source),
        tags(translation),
        "Keep the term's tags, and translate the text between them.",
    );
    if !wanted.is_empty() && is_closed(&wanted) && !is_closed(&given) {
        return Some(finding(
            MARKUP,
            "has tags that do not close in order".to_owned(),
            keep,
        ));
    }
    wanted.sort();
    given.sort();
    (wanted != given).then(|| {
        finding(MARKUP, "has other tags than the term".to_owned(), keep).at_most(Severity::Warn)
    })
}

/// Odoo replaces an entry's comments with the template's, and drops an entry that the template lacks.
fn neglect(path: &str, entry: &Entry, place: Option<&Entry>, version: u32) -> Option<Finding> {
    let finding = |why: &str| {
        let message = format!(
            "Odoo does not load the translation of {}: {why}.",
            quote(&entry.id, 80)
        );
        Finding::new(
            IGNORED,
            path,
            entry.line,
            message,
            "Run operation=export, which puts the file in order and keeps the translation.",
        )
    };
    let Some(place) = place else {
        return Some(finding("the template has no such term").at_most(Severity::Warn));
    };
    let references: Vec<_> = place.marked("#:").flat_map(str::split_whitespace).collect();
    let is_code = |reference: &&str| reference.starts_with("code:");
    if entry.plural.is_some() {
        Some(Finding {
            hint: "Give it one msgstr, and no msgid_plural.".to_owned(),
            ..finding("Odoo has no plural forms")
        })
    } else if !place
        .marked("#.")
        .next()
        .is_some_and(|first| regex!(r"^modules?: \w").is_match(first))
    {
        Some(finding(
            "without a first comment \"#. module: …\" it fails on the whole file",
        ))
    } else if !references
        .iter()
        .any(|reference| regex!(r"^(code|model|model_terms):").is_match(reference))
    {
        Some(finding(
            "it has no \"#:\" line that says where the term is used",
        ))
    } else if version >= 17
        && references.iter().all(is_code)
        && !place
            .marked("#.")
            .any(|comment| comment.starts_with("odoo-"))
    {
        Some(finding(
            "a term of the code needs the comment \"#. odoo-python\" or \"#. odoo-javascript\"",
        ))
    } else {
        None
    }
}

/// Those terms of the source that are one simple string: messages and labels in Python, and labels in views.
fn plain_terms(module: &Module) -> impl Iterator<Item = &str> {
    let pattern = regex!(
        r#"(?m)^[^#\n]*?(?:\b_\(|= fields\.(?:Char|Text|Html|Boolean|Integer|Float|Monetary|Date|Datetime)\(|^ {8}string=)\s*(?:"([^"\\\n]+)"|'([^'\\\n]+)')\s*[,)]"#
    );
    let sources = module
        .scripts
        .iter()
        .map(|script| &script.file.text.content)
        .filter(|source| !regex!(r"export_string_translation|\b_translate = ").is_match(source));
    let in_code = sources
        .flat_map(|source| pattern.captures_iter(source))
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()));
    let views = module
        .records()
        .filter(|(_, record)| record.model() == "ir.ui.view" && !record.file.is_demo)
        .filter_map(|(_, record)| record.element());
    in_code.chain(
        views
            .flat_map(|view| view.subtree())
            .filter_map(|element| element.get("string")),
    )
}

fn unexported(module: &Module, template: &Catalog, path: &str) -> Option<Finding> {
    let references = template
        .live()
        .flat_map(|entry| entry.marked("#:"))
        .flat_map(str::split_whitespace);
    let labelled: FxHashSet<_> = references
        .filter_map(|reference| Some(reference.rsplit_once(".field_")?.1))
        .collect();
    let exported = module
        .definitions
        .iter()
        .filter(|one| !one.class.is_conditional && one.class.attribute("_translate").is_none());
    let mut lacking = Vec::new();
    for definition in exported {
        // A field that is only extended may be kept from export where it is defined.
        let fields = definition.class.fields.iter().filter(|(_, field)| {
            let is_new = !definition.is_extension()
                || (field.get("string").is_some() && field.get("related").is_none());
            field.kind.is_some()
                && !field.is_open
                && is_new
                && field.get("export_string_translation").is_none()
        });
        let ids = fields.map(|(name, _)| {
            (
                format!("{}__{name}", definition.model.replace('.', "_")),
                name,
            )
        });
        lacking.extend(
            ids.filter(|(id, _)| !labelled.contains(id.as_str()))
                .map(|(_, name)| format!("{}.{name}", definition.model)),
        );
    }
    lacking.sort();
    let known: FxHashSet<_> = template.live().map(|entry| entry.id.trim()).collect();
    lacking.extend(
        plain_terms(module)
            .filter(|term| {
                term.matches(char::is_alphabetic).count() > 1 && !known.contains(term.trim())
            })
            .map(|term| quote(term, 60)),
    );
    let message = format!("The exported terms lack {}.", text::list(&lacking, 6));
    (!lacking.is_empty()).then(|| {
        Finding::new(
            OUTDATED,
            path,
            1,
            message,
            "Upgrade the module, then run operation=export.",
        )
    })
}

impl Review {
    fn open(&mut self, dir: &Path, path: &str) -> Option<Catalog> {
        Catalog::read(&dir.join(path)).unwrap_or_else(|broken| {
            self.findings.push(Finding::new(
                SYNTAX,
                path,
                broken.line,
                format!("This file cannot be used: {}.", broken.why),
                "Repair it there.",
            ));
            None
        })
    }

    /// `files` are those that Odoo loads for the language, the one that wins first.
    fn language(
        &mut self,
        files: &[(String, Catalog)],
        template: Option<&Catalog>,
        version: u32,
    ) -> (usize, usize) {
        let places: Option<FxHashMap<_, _>> =
            template.map(|template| template.live().map(|entry| (entry.key(), entry)).collect());
        let (mut translated, mut open) = (FxHashSet::default(), FxHashMap::default());
        for (path, entry) in files
            .iter()
            .flat_map(|(path, catalog)| catalog.live().map(move |entry| (path, entry)))
        {
            let place = places
                .as_ref()
                .map_or(Some(entry), |places| places.get(&entry.key()).copied());
            if !entry.is_blank() {
                self.findings.extend(
                    neglect(path, entry, place, version).or_else(|| breakage(path, entry, place?)),
                );
            }
            if entry.is_translated() {
                translated.insert(entry.key());
            } else {
                open.entry(entry.key()).or_insert((path, entry));
            }
        }
        let terms: Vec<_> = template.unwrap_or(&files[0].1).live().collect();
        let pending: Vec<_> = terms
            .iter()
            .filter(|term| !translated.contains(&term.key()))
            .collect();
        self.findings.extend(pending.iter().map(|term| {
            let shown = quote(&term.id, 300);
            match open.get(&term.key()) {
                Some((path, entry)) if !entry.is_blank() && entry.is_fuzzy() => Finding::new(
                    FUZZY,
                    path,
                    entry.line,
                    format!("{shown} is fuzzy."),
                    "Correct its msgstr, and remove the flag.",
                ),
                Some((path, entry)) => Finding::new(PENDING, path, entry.line, shown, ""),
                None => Finding::new(
                    PENDING,
                    &files[0].0,
                    0,
                    format!("{shown} is only in the template."),
                    "Run operation=export.",
                ),
            }
        }));
        (terms.len() - pending.len(), terms.len())
    }
}

/// Of these languages, or else of each that has a file.
pub fn review(module: &Module, wanted: &[String]) -> Result<Review, FileError> {
    let (dir, stems, mut review) = (
        &module.dir,
        translations::stems(&module.dir)?,
        Review::default(),
    );
    let (path, version) = (
        format!("{FOLDER}/{}.pot", module.name),
        module.manifest.series().unwrap_or_default(),
    );
    let template = review.open(dir, &path);
    review.findings.extend(
        template
            .as_ref()
            .and_then(|template| unexported(module, template, &path)),
    );
    let (named, misnamed): (Vec<_>, Vec<_>) = stems
        .iter()
        .cloned()
        .partition(|stem| translations::is_language(stem));
    review.findings.extend(misnamed.iter().map(|stem| {
        Finding::new(
            IGNORED,
            &format!("{FOLDER}/{stem}.po"),
            0,
            "Odoo loads no file of this name.",
            "Name it for its language, as es.po or pt_BR.po.",
        )
        .at_most(Severity::Warn)
    }));
    if wanted.is_empty() && named.is_empty() {
        review.findings.push(Finding::new(
            MISSING,
            FOLDER,
            0,
            "The module has no .po file.",
            "Run operation=export with a lang.",
        ));
    }
    for language in if wanted.is_empty() { &named } else { wanted } {
        let paths: Vec<_> = translations::loaded_for(language, &named)
            .iter()
            .map(|stem| format!("{FOLDER}/{stem}.po"))
            .collect();
        if paths.is_empty() {
            let hint = format!("Run operation=export lang={language}.");
            review.findings.push(Finding::new(
                MISSING,
                &format!("{FOLDER}/{language}.po"),
                0,
                format!("There is no file for {language}."),
                hint,
            ));
        }
        let files: Vec<_> = paths
            .into_iter()
            .filter_map(|path| review.open(dir, &path).map(|catalog| (path, catalog)))
            .collect();
        review.findings.extend(
            files
                .last()
                .filter(|_| template.is_none())
                .and_then(|(path, catalog)| unexported(module, catalog, path)),
        );
        let counts =
            (!files.is_empty()).then(|| review.language(&files, template.as_ref(), version));
        review.languages.push(Progress {
            language: language.clone(),
            counts,
        });
    }
    // What breaks comes before what is only missing.
    review.findings.sort_by(|a, b| {
        (a.severity, a.rule == PENDING.id, a).cmp(&(b.severity, b.rule == PENDING.id, b))
    });
    review.findings.dedup();
    Ok(review)
}
