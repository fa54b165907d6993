//! What a document must say before the person is asked to approve it.

use std::collections::HashSet;

use sdd_base::text::{self, regex};

use super::document::{Document, Texts};
use super::markdown::Markdown;
use super::test_plan::{self, Pairing};
use super::{criteria, topics};
use crate::pipeline::phase::Mode;
use crate::project::Config;

fn required_sections(document: Document, mode: Mode) -> &'static [&'static str] {
    match (document, mode) {
        (Document::Spec, Mode::Create) => &[
            "Context",
            "Acceptance Criteria",
            "Constraints",
            "Target Odoo Version",
        ],
        (Document::Spec, Mode::Bug | Mode::Port) => &["Context", "Acceptance Criteria"],
        (Document::Spec, Mode::Functional) => &[
            "Context",
            "Acceptance Criteria",
            "Constraints",
            "Target Odoo Version",
            "Sources and Decisions",
        ],
        (Document::Architecture, Mode::Create) => {
            &["Models", "Views", "Security", "Manifest", "Documentation"]
        }
        (Document::Architecture, Mode::Functional) => &[
            "Functional Design",
            "Destination",
            "Operations",
            "Access and Companies",
            "Validation",
            "Risks and Recovery",
            "Documentation",
        ],
        (Document::Architecture, Mode::Bug | Mode::Port) | (Document::TestPlan, _) => &[],
    }
}

/// What the document still lacks. Empty when it is ready for the person.
pub fn gaps(document: Document, texts: &Texts, mode: Mode, config: &Config) -> Vec<String> {
    let text = &texts[&document];
    match document {
        Document::Spec => {
            let mut gaps = section_gaps(document, text, mode, config);
            gaps.extend(criteria_gaps(text));
            gaps
        }
        Document::Architecture => section_gaps(document, text, mode, config),
        Document::TestPlan => Pairing::of(&texts[&Document::Spec], text).problems,
    }
}

fn section_gaps(document: Document, text: &str, mode: Mode, config: &Config) -> Vec<String> {
    let markdown = Markdown::parse(text);
    let mut gaps = Vec::new();
    for name in required_sections(document, mode) {
        if document == Document::Architecture && is_unchanged(&markdown, name) {
            continue;
        }
        let Some(written) = markdown.written_under(name) else {
            gaps.push(format!("{document} has no \"## {name}\" section"));
            continue;
        };
        if written.is_empty() {
            gaps.push(format!(
                "{document}: \"## {name}\" is empty (comments and placeholders do not count)"
            ));
            continue;
        }
        let topics = topics::of_section(name, mode, config);
        let missing: Vec<_> = topics
            .iter()
            .filter(|topic| !topic.words.is_match(&written))
            .map(|topic| topic.name)
            .collect();
        if !missing.is_empty() {
            let missing = missing.join("; ");
            gaps.push(format!(
                "{document}: \"## {name}\" does not address {missing}. If nothing of it changes, \
                 write \"Unchanged.\""
            ));
        } else if topics::is_about_access(name) && topics::is_only_keywords(&written, &topics) {
            gaps.push(format!(
                "{document}: \"## {name}\" only lists the topics. Say who may do what"
            ));
        }
    }
    gaps
}

/// Whether the section, or the rest of its heading, says that nothing of it changes.
fn is_unchanged(markdown: &Markdown, section: &str) -> bool {
    let Some(written) = markdown.written_under(section) else {
        return false;
    };
    let heading = markdown.title_of(section).unwrap_or_default();
    let after_name = heading.split_once([':', '：']).unwrap_or_default().1;
    topics::says_unchanged(&format!("{after_name}\n{written}"))
}

fn criteria_gaps(spec: &str) -> Vec<String> {
    let declared = criteria::declared(spec);
    if declared.is_empty() {
        let gap = "spec.md declares no criterion: write \"- [ ] AC1: <what must be true>\" under \
                   Acceptance Criteria";
        return vec![gap.to_owned()];
    }
    let mut gaps = Vec::new();
    let mut seen = HashSet::new();
    for criterion in &declared {
        if !seen.insert(&criterion.id) {
            gaps.push(format!("spec.md declares {} twice", criterion.id));
        }
    }
    gaps
}

/// Design decisions that seem to be open. They never block.
pub fn warnings(texts: &Texts, mode: Mode) -> Vec<String> {
    let mut warnings = Vec::new();
    if mode == Mode::Create {
        let open = open_design_choices(&texts[&Document::Architecture]);
        warnings.extend(open.into_iter().map(str::to_owned));
    }
    let without_layer: Vec<_> = test_plan::rows(&texts[&Document::TestPlan])
        .into_iter()
        .filter(|row| row.layer().is_none())
        .map(|row| row.id)
        .collect();
    if !without_layer.is_empty() {
        warnings.push(format!(
            "Layer of {}: not static, server, rpc, ui or manual, so only the person can close it",
            text::list(without_layer, 10)
        ));
    }
    warnings
}

fn open_design_choices(architecture: &str) -> Vec<&'static str> {
    let markdown = Markdown::parse(architecture);
    let written = |name: &str| markdown.written_under(name).unwrap_or_default();
    let view_types = regex!(concat!(
        r"(?i)kanban|calendar|pivot|graph|gantt|activity|search|cohort|\bmap\b",
        r"|form\s*\+\s*(tree|list)|no (extra |new )?views|sin vistas|看板|[不无].{0,10}视图",
    ));
    let mut open = Vec::new();
    if !view_types.is_match(&written("Views")) && !is_unchanged(&markdown, "Views") {
        open.push("Views: name the extra view types, or say \"form + list\"");
    }
    if written("Reports").is_empty() {
        open.push("Reports: describe them, or say \"no reports needed\"");
    }
    let tours = regex!(r"(?i)assets_|no tours|sin tours|[不无]");
    if !tours.is_match(&written("Tours")) && !is_unchanged(&markdown, "Tours") {
        open.push("Tours: name the asset bundle, or say \"no tours\"");
    }
    if written("Demo data").is_empty() {
        open.push("Demo data: describe it, or say \"no demo data\"");
    }
    open
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_untouched_template_passes() {
        for mode in [Mode::Create, Mode::Bug, Mode::Functional, Mode::Port] {
            let texts: Texts = Document::ALL
                .into_iter()
                .map(|document| (document, document.template(mode, "x")))
                .collect();
            for document in Document::ALL {
                let gaps = gaps(document, &texts, mode, &Config::default());
                for name in required_sections(document, mode) {
                    let expected = format!("\"## {name}\" is empty");
                    let is_reported = gaps.iter().any(|gap| gap.contains(&expected));
                    assert!(is_reported, "{mode:?} {name}: {gaps:?}");
                }
                let needs_nothing = document == Document::Architecture && !mode.has_design();
                assert_eq!(gaps.is_empty(), needs_nothing);
            }
        }
    }
}
