//! The criterion that a spec gets for the languages declared in `clarify`.

use super::criteria::{
    Criterion, {self},
};
use super::markdown::Markdown;
use super::{Document, Mode, Spec, claim};
use crate::context::Context;

const WORDING: &str = "Translations are complete in: ";

/// The languages of that criterion. Once it is approved, they count, whatever `clarify` says later.
pub fn of(criterion: &Criterion) -> Option<Vec<String>> {
    let codes = criterion
        .text
        .strip_prefix(WORDING)?
        .split([',', ' ', '.'])
        .filter(|code| odoo_source::translations::is_language(code));
    Some(codes.map(str::to_owned).collect())
}

/// The id and the languages of that criterion, if the conversation's spec can take evidence for it.
pub fn owed(cx: &Context) -> Option<(String, Vec<String>)> {
    let planned = claim::open_spec(cx).ok()?.planned().0;
    planned
        .iter()
        .find_map(|planned| Some((planned.criterion.id.clone(), of(&planned.criterion)?)))
}

/// What `clarify` says of the criterion.
pub fn outlook(spec: &Spec) -> &'static str {
    match spec.state.translations.as_deref() {
        None | Some([]) => "",
        _ if spec.state.mode() == Mode::Functional => "",
        _ if spec.baseline.documents.contains_key(&Document::Spec) => {
            " The spec is approved, so its languages change only through operation=amend."
        }
        _ => {
            " The plugin adds their criterion to spec.md and test-plan.md, and odoo_i18n operation=check closes it."
        }
    }
}

/// The text with a line after the one that `offset` is in.
fn with_line(text: &str, offset: usize, line: &str) -> String {
    let (head, rest) = text.split_at(
        text[offset..]
            .find(['\r', '\n'])
            .map_or(text.len(), |end| offset + end),
    );
    format!(
        "{head}{}{line}{rest}",
        if text.contains("\r\n") { "\r\n" } else { "\n" }
    )
}

/// Puts the criterion and its row into the drafts, which the agent may have written afresh.
pub fn add_to_drafts(spec: &mut Spec) {
    let languages = spec
        .state
        .translations
        .clone()
        .filter(|_| spec.state.mode() != Mode::Functional)
        .unwrap_or_default();
    let is_draft = |document| !spec.baseline.documents.contains_key(&document);
    let (wording, plan) = (
        &spec.documents[&Document::Spec],
        &spec.documents[&Document::TestPlan],
    );
    let (declared, markdown) = (criteria::declared(wording), Markdown::parse(wording));
    let mut own = declared
        .iter()
        .find(|criterion| of(criterion).is_some())
        .map(|criterion| criterion.id.clone());
    let mut changes = Vec::new();
    if is_draft(Document::Spec) && !languages.is_empty() && !declared.is_empty() {
        let text = format!("{WORDING}{}", languages.join(", "));
        if let Some(old) = declared
            .iter()
            .find(|criterion| Some(&criterion.id) == own.as_ref())
        {
            changes.push((Document::Spec, wording.replace(&old.text, &text)));
        } else if let Some(section) = markdown.section("Acceptance Criteria")
            && let Some(last) = markdown
                .lines()
                .filter(|line| section.contains(&line.offset) && !line.text.trim().is_empty())
                .last()
        {
            let numbers = declared.iter().filter_map(|criterion| {
                sdd_base::text::regex!(r"\d{1,6}")
                    .find(&criterion.id)?
                    .as_str()
                    .parse::<u32>()
                    .ok()
            });
            let id = own.insert(format!("AC{}", numbers.max().unwrap_or(0) + 1));
            changes.push((
                Document::Spec,
                with_line(wording, last.offset, &format!("- [ ] {id}: {text}")),
            ));
        }
    }
    let rows = criteria::rows(plan);
    if let Some(id) =
        own.filter(|id| is_draft(Document::TestPlan) && rows.iter().all(|row| row.id != *id))
        && let Some(last) = rows.last()
    {
        let (offset, line) = last.sibling([
            &id,
            "odoo_i18n check finds nothing untranslated or broken",
            "static",
            "pending",
        ]);
        changes.push((Document::TestPlan, with_line(plan, offset, &line)));
    }
    spec.documents.extend(changes);
}
