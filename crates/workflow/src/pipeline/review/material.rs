//! What a review judges, and what a reviewer is given for it.

use odoo_source::checks::security::Flaw;
use sdd_base::digest::Digest;
use sdd_base::text;

use super::diff::Diff;
use crate::context::Context;
use crate::error::Result;
use crate::functional::run::Run;
use crate::host::Brief;
use crate::pipeline::documents::Document;
use crate::pipeline::documents::test_plan::Planned;
use crate::pipeline::evidence::Standing;
use crate::pipeline::evidence::change::Change;
use crate::pipeline::evidence::flaws::Flaws;
use crate::pipeline::final_checks::Summary;
use crate::pipeline::spec::Spec;
use crate::pipeline::spec::rounds::{Depth, Round, Subject};
use crate::project::Project;

const MAX_FINDINGS: usize = 60;

/// The digests of all that a review would judge now.
pub fn subject(project: &Project, spec: &Spec, change: &Change) -> Result<Subject> {
    let run = Run::load(project, &spec.id)?;
    let mut work = vec![change.digest.to_string()];
    work.extend(spec.document_digests().into_values());
    for record in run.ops.into_iter().filter(|record| record.is_in_effect()) {
        work.extend(record.lines);
    }
    let records = spec.evidence.criteria.iter();
    let checks = records.map(|(id, record)| format!("{id} {}", record.check.digest()));
    Ok(Subject {
        work: Digest::of_parts(work),
        checks: Digest::of_parts(checks),
    })
}

/// Adds the material to the reviewer's brief, and returns the depth that it asks for.
pub(super) fn fill(
    brief: &mut Brief,
    cx: &Context,
    spec: &Spec,
    change: &Change,
    reply: &str,
) -> Result<Depth> {
    let diff = Diff::of(cx, spec, change)?;
    let depth = diff.depth();
    brief.say(&format!(
        "Depth: {}. {} Judge the check of each criterion.",
        text::word(depth),
        how_to_read(depth)
    ));
    for document in Document::ALL {
        if depth != Depth::Light || document == Document::Spec {
            brief.attach(document.file(), &spec.documents[&document]);
        }
    }
    let flaws = Flaws::of(cx, spec, change)?;
    brief.attach(
        "The criteria and their checks",
        &criteria_text(&cx.project, spec, change),
    );
    let final_checks = Summary::of(&cx.project.config, spec, change);
    brief.attach(
        "What the plugin saw when it tried the change",
        &final_checks.lines().join("\n"),
    );
    brief.attach("The change", &diff.text);
    brief.attach(
        "Changed too, and left for you to open",
        &diff.left_out.join("\n"),
    );
    brief.attach(
        "New findings of the security scan",
        &findings_text(&flaws.new),
    );
    brief.attach(
        "Earlier rounds; see whether each objection is met",
        &history_text(&spec.evidence.reviews),
    );
    brief.attach("The author's answer, which proves nothing", reply);
    Ok(depth)
}

fn how_to_read(depth: Depth) -> &'static str {
    match depth {
        Depth::Light => {
            "Judge from the diff and the checks. Open a file only where the diff leaves a doubt."
        }
        Depth::Standard => "Read each changed file whole, and the tests that serve as checks.",
        Depth::Heavy => {
            "Read each changed file whole, the tests that serve as checks, and the code that calls \
             or is extended by the change. Follow each way in, from route or button to the \
             database, as each group of users."
        }
    }
}

fn criteria_text(project: &Project, spec: &Spec, change: &Change) -> String {
    let mut all = String::new();
    for planned in spec.planned_criteria() {
        let wording = text::quote(&planned.criterion.text, 2000);
        let check = describe_check(project, spec, change, &planned);
        all += &format!("{} {wording}\n  Check: {check}\n", planned.criterion.id);
    }
    all
}

fn describe_check(project: &Project, spec: &Spec, change: &Change, planned: &Planned) -> String {
    let Some(record) = spec.evidence.record_of(planned) else {
        let scenario = &planned.row.scenario;
        return match Standing::of(project, spec, change, planned) {
            Standing::Typed => format!("the author typed pass for: {scenario}"),
            _ => format!("the person will check it: {scenario}"),
        };
    };
    let history = if record.failed_first() {
        "; it failed before"
    } else if record.replaced_a_failure() {
        "; it replaced another check that failed"
    } else {
        "; it was never seen to fail"
    };
    format!("the plugin saw that {}{history}", record.check)
}

fn findings_text(flaws: &[Flaw]) -> String {
    let mut lines: Vec<_> = flaws
        .iter()
        .take(MAX_FINDINGS)
        .map(Flaw::headline)
        .collect();
    if flaws.len() > MAX_FINDINGS {
        lines.push(format!("and {} more", flaws.len() - MAX_FINDINGS));
    }
    lines.join("\n")
}

fn history_text(rounds: &[Round]) -> String {
    let mut lines = Vec::new();
    for round in rounds {
        lines.push(round.headline());
        lines.extend(round.findings.objection_lines());
    }
    lines.join("\n")
}
