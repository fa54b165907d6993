//! The criterion that a spec gets for the languages declared in `clarify`.

use odoo_source::translations;
use sdd_base::text::regex;

use super::folder::Spec;
use crate::pipeline::documents::Document;
use crate::pipeline::documents::criteria::{self, Criterion};
use crate::pipeline::documents::markdown::Markdown;
use crate::pipeline::documents::test_plan::{self, NewRow};
use crate::pipeline::phase::Mode;

/// The criterion is known by these first words.
const WORDING: &str = "Translations are complete in: ";

/// The languages of that criterion, or `None` for any other. Once it is approved they count,
/// whatever `clarify` says later.
pub fn of(criterion: &Criterion) -> Option<Vec<String>> {
    let words = criterion.text.strip_prefix(WORDING)?.split([',', ' ', '.']);
    let codes = words.filter(|word| translations::is_language(word));
    Some(codes.map(str::to_owned).collect())
}

/// The languages from `clarify`. A functional spec has no module to translate.
fn wanted(spec: &Spec) -> &[String] {
    if spec.state.mode() == Mode::Functional {
        return &[];
    }
    spec.state.translations.as_deref().unwrap_or_default()
}

/// What `clarify` says of the criterion.
pub fn outlook(spec: &Spec) -> &'static str {
    if wanted(spec).is_empty() {
        ""
    } else if spec.baseline.is_approved(Document::Spec) {
        " The spec is approved, so its languages change only through operation=amend."
    } else {
        " The plugin adds their criterion to spec.md and test-plan.md, and odoo_i18n \
         operation=check closes it."
    }
}

/// Puts the criterion and its row into the drafts, which the agent may have written afresh.
pub fn add_to_drafts(spec: &mut Spec) {
    if let Some(id) = write_criterion(spec) {
        write_row(spec, &id);
    }
}

/// Adds or updates the criterion in a draft of `spec.md`. Returns its id, if the spec has it.
fn write_criterion(spec: &mut Spec) -> Option<String> {
    let wording = &spec.documents[&Document::Spec];
    let declared = criteria::declared(wording);
    let existing_id = declared
        .iter()
        .find(|one| of(one).is_some())
        .map(|one| one.id.clone());
    let languages = wanted(spec);
    if spec.baseline.is_approved(Document::Spec) || languages.is_empty() || declared.is_empty() {
        return existing_id;
    }
    let text = format!("{WORDING}{}", languages.join(", "));
    if let Some(old) = declared
        .iter()
        .find(|one| Some(&one.id) == existing_id.as_ref())
    {
        let updated = wording.replace(&old.text, &text);
        spec.documents.insert(Document::Spec, updated);
        return existing_id;
    }
    let id = next_id(&declared);
    let offset = last_line_of_criteria(wording)?;
    let extended = with_line_after(wording, offset, &format!("- [ ] {id}: {text}"));
    spec.documents.insert(Document::Spec, extended);
    Some(id)
}

fn next_id(declared: &[Criterion]) -> String {
    let highest = declared
        .iter()
        .filter_map(|criterion| regex!(r"\d{1,6}").find(&criterion.id))
        .filter_map(|digits| digits.as_str().parse::<u32>().ok())
        .max();
    format!("AC{}", highest.unwrap_or(0) + 1)
}

/// The offset of the last line with any text in the section of the criteria.
fn last_line_of_criteria(spec: &str) -> Option<usize> {
    let markdown = Markdown::parse(spec);
    let section = markdown.section(criteria::SECTION)?;
    let last = markdown
        .lines()
        .filter(|line| section.contains(&line.offset) && !line.text.trim().is_empty())
        .last()?;
    Some(last.offset)
}

/// Adds the criterion's row to a draft of `test-plan.md` that has other rows, and not this one.
fn write_row(spec: &mut Spec, id: &str) {
    if spec.baseline.is_approved(Document::TestPlan) {
        return;
    }
    let plan = &spec.documents[&Document::TestPlan];
    let rows = test_plan::rows(plan);
    if rows.iter().any(|row| row.id == id) {
        return;
    }
    let Some(last) = rows.last() else {
        return;
    };
    let line = last.line_for(&NewRow {
        id,
        scenario: "odoo_i18n check finds nothing untranslated or broken",
        layer: "static",
        status: "pending",
    });
    let extended = with_line_after(plan, last.offset(), &line);
    spec.documents.insert(Document::TestPlan, extended);
}

/// The text with a new line after the one that `offset` is in.
fn with_line_after(text: &str, offset: usize, line: &str) -> String {
    let end_of_line = text[offset..]
        .find(['\r', '\n'])
        .map_or(text.len(), |end| offset + end);
    let (head, rest) = text.split_at(end_of_line);
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    format!("{head}{line_break}{line}{rest}")
}
