//! A spec's summary and status, as `sdd_phase` shows them.

use sdd_base::text;

use super::page;
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::change::Change;
use crate::pipeline::evidence::Standing;
use crate::pipeline::{Kind, Mode, Phase, Position, Spec, content, review};
use crate::project::{Project, setup_state};

pub fn summary(spec: &Spec) -> String {
    let state = &spec.state;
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
        format!(
            "stop.md: {}",
            if spec.is_stopped() {
                "PRESENT"
            } else {
                "absent"
            }
        ),
    ];
    let nodes = spec.logbook.last(4, |kind| kind != Kind::Verdict);
    lines.push(
        if nodes.is_empty() {
            "logbook: empty"
        } else {
            "logbook:"
        }
        .to_owned(),
    );
    lines.extend(nodes.iter().map(|node| format!("  {}", node.line(120))));
    if state.phase == Phase::Architecture {
        lines.extend(
            content::warnings(&spec.documents, state.mode())
                .iter()
                .map(|warning| format!("design warning: {warning}")),
        );
    }
    lines.extend(spec.recovered.clone());
    lines.join("\n")
}

pub fn detail(cx: &Context, spec: &Spec) -> Result<String> {
    let (project, state) = (&cx.project, &spec.state);
    let position = Position::of(project);
    let or_unset = |word: String| {
        if word.is_empty() {
            "not set".to_owned()
        } else {
            word
        }
    };
    let mut lines = vec![
        format!(
            "mode: {}; licensed: {}; delegation: {}",
            or_unset(text::word(state.mode)),
            or_unset(text::word(state.licensed)),
            text::word(setup_state::autonomy(project))
        ),
        format!(
            "checkpoint: {}",
            position
                .checkpoint(project)
                .map_or("none".to_owned(), |checkpoint| checkpoint.id)
        ),
        policy(project),
        format!(
            "waiver: {}",
            position
                .waiver
                .map_or("none".to_owned(), |waiver| text::quote(&waiver.reason, 200))
        ),
        references(project),
    ];
    lines.extend(
        spec.require_approved_wording()
            .err()
            .map(|drift| drift.to_string()),
    );
    lines.extend(
        state
            .parked_question
            .iter()
            .map(|question| format!("parked at: {}", text::clip(question, 1500))),
    );
    if state.mode() == Mode::Bug {
        let typed = spec
            .planned()
            .0
            .iter()
            .any(|planned| planned.row.reads_red());
        let red = if spec.evidence.has_seen_failure() {
            "recorded"
        } else if typed {
            "typed only"
        } else {
            "none yet"
        };
        lines.push(format!("RED evidence: {red}"));
    }
    if state.phase.is_writing() {
        let change = Change::of(project, spec, cx.cancel())?;
        lines.push(format!("changed modules: {}", change.names()));
        if let Some(last) = spec.evidence.reviews.last() {
            let is_current = last.subject == review::subject(project, spec, &change)?;
            lines.push(format!(
                "review: {}{}",
                last.headline(),
                if is_current {
                    ""
                } else {
                    "; the work has changed since"
                }
            ));
        }
        let (planned, problems) = spec.planned();
        let (mut proven, mut others) = (Vec::new(), problems);
        for item in &planned {
            match spec.standing(item, &change, project) {
                Standing::Proven => proven.push(&item.criterion.id),
                Standing::Unconfirmed(why) => {
                    others.push(format!("{} unconfirmed: {why}", item.criterion.id))
                }
                Standing::Open(why) => others.push(format!("{} open: {why}", item.criterion.id)),
            }
        }
        lines.push(format!("proven: {}", text::list(proven, 40)));
        let (all, shown) = (others.len(), page::fitting(others, page::BUDGET / 2));
        let hidden = all - shown.len();
        lines.extend(shown.into_iter().chain(
            (hidden > 0).then(|| format!("and {hidden} more; sdd_handoff lists every criterion")),
        ));
    }
    lines.push(project.root_line());
    Ok(lines.join("\n"))
}

fn policy(project: &Project) -> String {
    let config = &project.config;
    format!(
        "policy: requireSpecForChanges={} (scope {}), requireCheckpointBeforeMutation={}, evidencePolicy={}, securityReviewRequired={}, documentationPolicy={}",
        config.require_spec_for_changes,
        text::word(config.spec_policy_scope),
        config.require_checkpoint_before_mutation,
        text::word(config.evidence_policy),
        config.security_review_required,
        text::word(config.documentation_policy)
    )
}

/// What the agent should read and write by.
pub fn references(project: &Project) -> String {
    let config = &project.config;
    let place = |path: &String, url: &String| if path.is_empty() { url } else { path }.clone();
    let language = Some(&config.documentation_language).filter(|language| !language.is_empty());
    format!(
        "Odoo source: {} (Community), {} (Enterprise){}",
        place(&config.community_repo_path, &config.community_repo_url),
        place(&config.enterprise_repo_path, &config.enterprise_repo_url),
        language
            .map(|language| format!("\ndocumentation language: {language}"))
            .unwrap_or_default()
    )
}
