//! A spec's summary and status, as `sdd_phase` shows them.

use sdd_base::text;
use serde::Serialize;

use super::page;
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::documents::content;
use crate::pipeline::documents::test_plan::Pairing;
use crate::pipeline::evidence::Standing;
use crate::pipeline::evidence::change::Change;
use crate::pipeline::spec::Kind;
use crate::pipeline::{Document, Mode, Phase, Position, Spec, review};
use crate::project::{Project, setup_state};

/// The phase, and whatever is out of the ordinary.
pub fn headline(spec: &Spec) -> String {
    let state = &spec.state;
    let mut line = format!("phase: {}", state.phase);
    if state.failure_count > 0 && state.phase != Phase::Done {
        line += &format!(
            "; failures: {}/{}; iterations: {}/{}",
            state.failure_count,
            state.max_failures_before_diagnosis,
            state.iterations_used,
            state.max_iterations
        );
    }
    let mut lines = vec![line];
    // The untouched template leaves every choice open, and says so itself.
    let template = Document::Architecture.template(state.mode(), &spec.id);
    if spec.documents[&Document::Architecture] != template {
        lines.extend(design_warnings(spec));
    }
    lines.extend_from_slice(&spec.recovered);
    lines.join("\n")
}

fn design_warnings(spec: &Spec) -> Vec<String> {
    if spec.state.phase != Phase::Architecture {
        return Vec::new();
    }
    let warnings = content::warnings(&spec.documents, spec.state.mode());
    let line = |warning| format!("design warning: {warning}");
    warnings.iter().map(line).collect()
}

/// All the figures of a spec. It does not look at the code.
pub fn summary(spec: &Spec) -> String {
    let state = &spec.state;
    let stop_file = if spec.is_stopped() {
        "PRESENT"
    } else {
        "absent"
    };
    let mut lines = vec![
        format!("specDir: {}", spec.dir.display()),
        format!("phase: {}", state.phase),
        format!(
            "failures: {}/{}",
            state.failure_count, state.max_failures_before_diagnosis
        ),
        format!(
            "iterations: {}/{}",
            state.iterations_used, state.max_iterations
        ),
        format!("verdict: {}", state.verdict_word()),
        format!(
            "translations: {}",
            text::list(state.translations.iter().flatten(), 20)
        ),
        format!("stop.md: {stop_file}"),
    ];
    let entries = spec.logbook.last(4, |kind| kind != Kind::Verdict);
    let heading = if entries.is_empty() {
        "logbook: empty"
    } else {
        "logbook:"
    };
    lines.push(heading.to_owned());
    for entry in entries {
        lines.push(format!("  {}", entry.line(120)));
    }
    lines.extend(design_warnings(spec));
    lines.extend_from_slice(&spec.recovered);
    lines.join("\n")
}

/// What `operation=status` says besides the summary.
pub fn detail(cx: &Context, spec: &Spec) -> Result<String> {
    let project = &cx.project;
    let state = &spec.state;
    let mut lines = setting_lines(project, spec);
    if let Err(drift) = spec.require_approved_wording() {
        lines.push(drift.to_string());
    }
    if let Some(question) = &state.parked_question {
        lines.push(format!("parked at: {}", text::clip(question, 1500)));
    }
    if state.mode() == Mode::Bug {
        lines.push(format!("RED evidence: {}", red_evidence(spec)));
    }
    if state.phase.is_writing() {
        let change = Change::of(project, spec, cx.cancel())?;
        lines.push(format!("changed modules: {}", change.names()));
        lines.extend(change.notes());
        if let Some(last) = spec.evidence.reviews.last() {
            let is_current = last.subject == review::subject(project, spec, &change)?;
            let caveat = if is_current {
                ""
            } else {
                "; the work has changed since"
            };
            lines.push(format!("review: {}{caveat}", last.headline()));
        }
        lines.extend(criteria_lines(project, spec, &change));
    }
    lines.push(project.root_line());
    Ok(lines.join("\n"))
}

/// The choices and permissions that the work goes by.
fn setting_lines(project: &Project, spec: &Spec) -> Vec<String> {
    let position = Position::of(project);
    let checkpoint = position.checkpoint(project).map(|checkpoint| checkpoint.id);
    let waiver = position
        .waiver
        .map(|waiver| text::quote(&waiver.reason, 200));
    vec![
        format!(
            "mode: {}; licensed: {}; delegation: {}",
            word_or_unset(spec.state.mode),
            word_or_unset(spec.state.licensed),
            text::word(setup_state::autonomy(project))
        ),
        format!("checkpoint: {}", checkpoint.as_deref().unwrap_or("none")),
        policy(project),
        format!("waiver: {}", waiver.as_deref().unwrap_or("none")),
        references(project),
    ]
}

pub fn word_or_unset(choice: Option<impl Serialize>) -> String {
    choice.map_or_else(|| "not set".to_owned(), text::word)
}

/// How it is known that the bug showed.
fn red_evidence(spec: &Spec) -> &'static str {
    if spec.evidence.has_seen_failure() {
        "recorded"
    } else if spec.has_red_row() {
        "typed only"
    } else {
        "none yet"
    }
}

/// One line for all proven criteria, and one for each other, as far as they fit.
fn criteria_lines(project: &Project, spec: &Spec, change: &Change) -> Vec<String> {
    let Pairing {
        planned,
        problems: mut others,
    } = spec.pairing();
    let mut proven = Vec::new();
    for item in &planned {
        let id = &item.criterion.id;
        match Standing::of(project, spec, change, item) {
            Standing::Proven => proven.push(id),
            Standing::Typed => others.push(format!("{id} typed as pass, and not checked")),
            Standing::Unconfirmed(why) => others.push(format!("{id} unconfirmed: {why}")),
            Standing::Open(why) => others.push(format!("{id} open: {why}")),
        }
    }
    let total = others.len();
    let shown = page::fitting(others, page::BUDGET / 2);
    let hidden = total - shown.len();
    let mut lines = vec![format!("proven: {}", text::list(proven, 40))];
    lines.extend(shown);
    if hidden > 0 {
        lines.push(format!(
            "and {hidden} more; sdd_handoff lists every criterion"
        ));
    }
    lines
}

fn policy(project: &Project) -> String {
    let config = &project.config;
    format!(
        "policy: requireSpecForChanges={} (scope {}), requireCheckpointBeforeMutation={}, \
         evidencePolicy={}, securityReviewRequired={}, documentationPolicy={}",
        config.require_spec_for_changes,
        text::word(config.spec_policy_scope),
        config.require_checkpoint_before_mutation,
        text::word(config.evidence_policy),
        config.security_review_required,
        text::word(config.documentation_policy)
    )
}

/// Where the agent reads Odoo's source, and in which language it writes documentation.
pub fn references(project: &Project) -> String {
    let config = &project.config;
    let mut references = format!(
        "Odoo source: {} (Community), {} (Enterprise)",
        path_or_url(&config.community_repo_path, &config.community_repo_url),
        path_or_url(&config.enterprise_repo_path, &config.enterprise_repo_url)
    );
    if !config.documentation_language.is_empty() {
        references += &format!(
            "\ndocumentation language: {}",
            config.documentation_language
        );
    }
    references
}

fn path_or_url<'a>(path: &'a str, url: &'a str) -> &'a str {
    if path.is_empty() { url } else { path }
}
