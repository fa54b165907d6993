//! The operations before the first gate: `init`, `clarify` and `mark_spec_loaded`.

use odoo_source::translations;
use sdd_base::{refuse, text};

use super::params::Params;
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::documents::{ambiguity, content};
use crate::pipeline::gates::autonomy;
use crate::pipeline::spec::{Kind, State, Step, languages, lessons};
use crate::pipeline::{Document, Mode, Phase, Spec};
use crate::project::Project;
use crate::tools::status;

const CLARIFIED: &str = "Clarified: ";
const SHOWN_FINDINGS: usize = 10;

pub fn init(project: &Project, id: &str, mode: Option<Mode>) -> Result<Step> {
    project.require_writable()?;
    let spec = Spec::init(project, id, mode)?;
    spec.declare(project)?;
    let mut lines = vec![
        format!(
            "spec.md, architecture.md and test-plan.md are in {}.",
            project.show(&spec.dir)
        ),
        status::references(project),
    ];
    lines.extend(lessons::related(project, &spec));
    Ok(Step::new(spec, lines.join("\n")))
}

pub fn clarify(cx: &Context, id: &str, params: &Params) -> Result<Step> {
    let spec = Spec::update(&cx.project, id, |spec| store_answers(spec, params))?;
    let mut detail = clarified(&spec.state) + languages::outlook(&spec);
    if cx.is_autonomous() {
        detail += &format!("\n{}", autonomy::outlook(cx, spec.state.mode));
    }
    Ok(Step { spec, detail })
}

fn store_answers(spec: &mut Spec, params: &Params) -> Result<()> {
    spec.require_open()?;
    let (Some(mode), Some(_)) = (params.mode, params.licensed) else {
        refuse!(
            "clarify needs mode (create, bug, port or functional) and licensed (community or \
             enterprise). Ask the person."
        );
    };
    let is_mode_fixed = spec.state.phase != Phase::Clarify || spec.state.spec_loaded;
    if is_mode_fixed && spec.state.mode.is_some_and(|stored| stored != mode) {
        refuse!(
            "The mode is fixed as {} by now. For another mode, start a new spec.",
            text::word(spec.state.mode)
        );
    }
    require_languages(params)?;
    store_choices(spec, mode, params);
    Ok(())
}

pub fn require_languages(params: &Params) -> Result<()> {
    for code in params.translations.iter().flatten() {
        translations::require_language(code)?;
    }
    Ok(())
}

/// A choice that the call leaves out stays as it was.
pub fn store_choices(spec: &mut Spec, mode: Mode, params: &Params) {
    if params.translations.is_some() {
        spec.state.translations.clone_from(&params.translations);
    }
    // A document that nobody has touched becomes the template of the new mode.
    for (document, text) in &mut spec.documents {
        if *text == document.template(spec.state.mode(), &spec.id) {
            *text = document.template(mode, &spec.id);
        }
    }
    spec.state.mode = Some(mode);
    spec.state.licensed = params.licensed.or(spec.state.licensed);
    let choices = clarified(&spec.state);
    let mut noted = spec.logbook.nodes().iter();
    if noted
        .rfind(|node| node.summary.starts_with(CLARIFIED))
        .is_none_or(|last| last.summary != choices)
    {
        spec.note(Kind::Decision, &choices);
    }
}

fn clarified(state: &State) -> String {
    format!(
        "{CLARIFIED}mode {}, licensed {}, translations {}.",
        text::word(state.mode),
        status::word_or_unset(state.licensed),
        text::list(state.translations.iter().flatten(), 20)
    )
}

pub fn mark_spec_loaded(project: &Project, id: &str) -> Result<Step> {
    let spec = Spec::update(project, id, |spec| {
        spec.require_open()?;
        spec.state.spec_loaded = true;
        languages::add_to_drafts(spec);
        Ok(())
    })?;
    let mut lines = vec!["The spec is marked as loaded.".to_owned()];
    for gap in content::gaps(
        Document::Spec,
        &spec.documents,
        spec.state.mode(),
        &project.config,
    ) {
        lines.push(format!("Still needed: {gap}"));
    }
    lines.extend(ambiguity_lines(&spec));
    lines.extend(lessons::related(project, &spec));
    Ok(Step::new(spec, lines.join("\n")))
}

fn ambiguity_lines(spec: &Spec) -> Vec<String> {
    let requirements = spec.baseline.identify(&spec.documents[&Document::Spec]);
    let findings = ambiguity::findings(&requirements);
    if findings.is_empty() {
        return Vec::new();
    }
    let total = findings.len();
    let shown = total.min(SHOWN_FINDINGS);
    let mut lines = vec![format!(
        "Ambiguous wording (advice; {shown} of {total} shown):"
    )];
    lines.extend(
        findings[..shown]
            .iter()
            .map(|finding| format!("- {finding}")),
    );
    lines
}
