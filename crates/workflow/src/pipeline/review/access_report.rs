//! A functional spec's `security-report.md`: the users, groups, rules and companies that its
//! batches touched.

use super::wording;
use crate::error::Result;
use crate::functional::run::{self, Record, Run, State};
use crate::pipeline::documents::page::{literal, section};
use crate::pipeline::documents::report::{self, SECURITY_REPORT};
use crate::pipeline::phase::Mode;
use crate::pipeline::spec::Spec;
use crate::project::{Project, specs};
use crate::store::files;

const MARKER: &str = "written by the plugin from the applied batches";

/// A section of the report.
#[derive(Clone, Copy, PartialEq)]
enum Topic {
    Users,
    Groups,
    Rights,
    Companies,
    Other,
}

impl Topic {
    const ALL: [Self; 5] = [
        Self::Users,
        Self::Groups,
        Self::Rights,
        Self::Companies,
        Self::Other,
    ];

    fn of_model(model: &str) -> Self {
        match model {
            "res.users" => Self::Users,
            "res.groups" => Self::Groups,
            "ir.rule" | "ir.model.access" | "ir.access" => Self::Rights,
            "res.company" => Self::Companies,
            _ => Self::Other,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Users => "Users",
            Self::Groups => "Groups",
            Self::Rights => "Access rights and record rules",
            Self::Companies => "Companies",
            Self::Other => "Settings, apps and other changes that bear on access",
        }
    }
}

/// Writes the report, if the spec is functional and has batches. A reviewer's objection is never
/// overwritten.
pub fn refresh(project: &Project, id: &str) -> Result<()> {
    let run = Run::load(project, id)?;
    if !run.has_batches() || !specs::dir(project, id)?.is_dir() {
        return Ok(());
    }
    let spec = Spec::load(project, id)?;
    let page = render(&spec, &access_changes(project, id, &run)?);
    let path = spec.dir.join(SECURITY_REPORT);
    let old = files::read_text(&path)?.unwrap_or_default();
    let someone_objects = !old.contains(MARKER) && report::objection_in(&old).is_some();
    if spec.state.mode() != Mode::Functional || someone_objects || old == page {
        return Ok(());
    }
    project.trust.write(&project.lock()?, &path, &page)
}

/// The operations that bear on access, may have reached Odoo, and were not taken back.
fn access_changes<'r>(project: &Project, spec_id: &str, run: &'r Run) -> Result<Vec<&'r Record>> {
    let journaled = run::journaled_batches(project, spec_id)?;
    let may_have_reached_odoo = |record: &Record| {
        record.state == State::Applied
            || record.is_unsettled()
            || journaled.contains(&record.batch_on_target())
    };
    let changes = run
        .ops
        .iter()
        .filter(|record| record.touches_access && !record.is_undone)
        .filter(|record| may_have_reached_odoo(record));
    Ok(changes.collect())
}

fn is_unfinished(record: &Record) -> bool {
    record.state != State::Applied && !record.is_replaced
}

fn render(spec: &Spec, changes: &[&Record]) -> String {
    let rounds = &spec.evidence.reviews;
    let verdict = if changes.iter().any(|record| is_unfinished(record)) {
        "REJECTED\n\nAn operation that bears on access did not end well. Finish it or take it back."
    } else if rounds.last().is_some_and(|last| !last.is_accepted()) {
        "REJECTED\n\nThe independent review has not accepted the change."
    } else {
        "APPROVED\n\nThe person approved each change below as a diff, and the plugin read it back. \
         That does not show whether the rights are the least that would do."
    };
    let mut page = format!(
        "# Security report: {}\n\n<!-- {MARKER} -->\n\nVerdict: {verdict}\n",
        literal(&spec.id)
    );
    for topic in Topic::ALL {
        let own = changes
            .iter()
            .filter(|record| Topic::of_model(&record.model) == topic);
        section(
            &mut page,
            topic.title(),
            own.flat_map(|record| lines_of(record)),
        );
    }
    if !rounds.is_empty() {
        section(&mut page, "Independent review", wording::lines(rounds));
    }
    page
}

fn lines_of(record: &Record) -> impl Iterator<Item = String> {
    let warning = if is_unfinished(record) {
        "NOT FINISHED: "
    } else {
        ""
    };
    let Record {
        batch_id,
        target_name,
        lines,
        ..
    } = record;
    lines
        .iter()
        .map(move |line| format!("{warning}{line} (batch {batch_id}, on {target_name})"))
}
