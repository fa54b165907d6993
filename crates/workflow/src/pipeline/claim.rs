//! Recording a check's outcome as the evidence of criteria.

use std::collections::BTreeSet;
use std::path::Path;

use odoo_client::{Client, Target};
use sdd_base::digest::Digest;
use sdd_base::disk::slashed;
use sdd_base::{clock, refuse, text};

use super::change::Change;
use super::criteria::{
    Planned, {self},
};
use super::evidence::{Check, Record, how_to_close};
use super::{Mode, Spec, deployed, freshness};
use crate::context::Context;
use crate::error::Result;
use crate::functional::verify::Checked;
use crate::project::pointers;

/// Criteria that a check is about to be run for. Made before the check, so that nothing is run in vain.
pub struct Claim {
    spec_id: String,
    planned: Vec<Planned>,
    check: Check,
    /// For a check of the source, the change as it was before the check.
    code: Option<Digest>,
    /// The folders of its modules.
    changed: Vec<String>,
}

/// One criterion's check, with whether it passed.
pub type Verdict = (Planned, Check, bool);

/// The conversation's spec, if it can take evidence.
pub fn open_spec(cx: &Context) -> Result<Spec> {
    cx.project.require_writable()?;
    let Some(spec_id) = pointers::current(&cx.project).spec_id else {
        refuse!(
            "criteria need a spec, and this conversation has none. Declare it with sdd_phase operation=status spec_id=<id>."
        );
    };
    let spec = Spec::load(&cx.project, &spec_id)?;
    if !spec.state.phase.is_writing() {
        refuse!(
            "Evidence is recorded once the test plan is approved, and spec {spec_id} is in {}. Leave criteria out.",
            spec.state.phase
        );
    }
    spec.require_approved_wording()?;
    Ok(spec)
}

/// Refuses a check that the criterion's layer does not take.
pub fn require_layer(Planned { row, criterion }: &Planned, check: &Check) -> Result<()> {
    if let Some(owed) = super::languages::of(criterion)
        && !matches!(check, Check::Translated { languages, .. } if owed.iter().all(|language| languages.contains(language)))
    {
        refuse!(
            "{} is closed by odoo_i18n operation=check, for {}.",
            row.id,
            text::list(owed, 20)
        );
    }
    if !row.layer().is_some_and(|layer| check.closes(layer)) {
        refuse!(
            "{} is in layer {} of the approved plan, so it is closed by {}. To change its layer, use sdd_phase operation=amend.",
            row.id,
            text::quote(&row.layer_text, 30),
            how_to_close(row.layer())
        );
    }
    Ok(())
}

impl Claim {
    pub fn prepare(cx: &Context, ids: &[String], check: Check) -> Result<Option<Self>> {
        if ids.is_empty() {
            return Ok(None);
        }
        let spec = open_spec(cx)?;
        let stored = crate::store::files::to_json(&check);
        if cx.redactor.known(&stored) != stored {
            refuse!(
                "The check contains a secret, and evidence is stored in the spec's folder. Check something else."
            );
        }
        let (all, _) = spec.planned();
        let find = |id: &String| match all
            .iter()
            .find(|planned| planned.criterion.id == criteria::normalize_id(id))
        {
            Some(planned) => require_layer(planned, &check).map(|()| planned.clone()),
            None => refuse!(
                "Spec {} has no criterion {}. It has: {}.",
                spec.id,
                text::quote(id, 40),
                text::list(all.iter().map(|planned| &planned.row.id), 30)
            ),
        };
        let planned = ids.iter().map(find).collect::<Result<_>>()?;
        Ok(Some(Self {
            spec_id: spec.id,
            planned,
            check,
            code: None,
            changed: Vec::new(),
        }))
    }

    /// For a check of the source under `dir`, which must hold some of the change.
    pub fn on_source(
        cx: &Context,
        ids: &[String],
        dir: &Path,
        check: impl FnOnce(String) -> Check,
    ) -> Result<Option<Self>> {
        let inside = dir.strip_prefix(&cx.project.root).ok();
        let Some(claim) = Self::prepare(cx, ids, check(inside.map(slashed).unwrap_or_default()))?
        else {
            return Ok(None);
        };
        let change = Change::of(
            &cx.project,
            &Spec::load(&cx.project, &claim.spec_id)?,
            cx.cancel(),
        )?;
        let holds = |inside: &Path| {
            change.modules.is_empty()
                || change
                    .modules
                    .iter()
                    .any(|module| Path::new(&module.dir).starts_with(inside))
        };
        if !inside.is_some_and(holds) {
            refuse!(
                "module_dir holds none of this spec's changed modules ({}), so it proves no criterion. Give one of them.",
                change.names()
            );
        }
        let changed = change
            .modules
            .into_iter()
            .filter(|module| module.now.is_some())
            .map(|module| module.dir)
            .collect();
        Ok(Some(Self {
            code: Some(change.digest),
            changed,
            ..claim
        }))
    }

    pub fn changed(&self) -> &[String] {
        &self.changed
    }

    pub fn check_mut(&mut self) -> &mut Check {
        &mut self.check
    }

    /// See [`record`]. A check of the source has no `client`.
    pub fn record(self, cx: &Context, client: Option<&Client>, passed: bool) -> String {
        let verdicts: Vec<_> = self
            .planned
            .into_iter()
            .map(|planned| (planned, self.check.clone(), passed))
            .collect();
        record(cx, &self.spec_id, client, self.code, &verdicts)
    }
}

/// Stores the verdicts, writes the rows' status, and says what was recorded, or why nothing was.
/// `code` is the digest that the change had before a check that takes time.
pub fn record(
    cx: &Context,
    spec_id: &str,
    client: Option<&Client>,
    code: Option<Digest>,
    verdicts: &[Verdict],
) -> String {
    let ids = |wanted: &dyn Fn(bool) -> bool| {
        let ids: Vec<_> = verdicts
            .iter()
            .filter(|(.., passed)| wanted(*passed))
            .map(|(planned, ..)| &planned.criterion.id)
            .collect();
        (!ids.is_empty()).then(|| text::list(ids, 30))
    };
    let doubt = match store(cx, spec_id, client, code, verdicts) {
        Ok(doubt) => doubt,
        Err(error) => {
            return format!(
                "Evidence for {} was NOT recorded: {error}",
                ids(&|_| true).unwrap_or_default()
            );
        }
    };
    let passed = ids(&|passed| passed).map(|ids| match doubt {
        Some(doubt) => format!(
            "{ids} passed, but the person must confirm at DONE that Odoo runs this code: {doubt}."
        ),
        None => format!("{ids} recorded as passed."),
    });
    let failed = ids(&|passed| !passed).map(|ids| format!("{ids} recorded as failed."));
    format!(
        "Evidence: {}",
        passed
            .into_iter()
            .chain(failed)
            .collect::<Vec<_>>()
            .join(" ")
    )
}

/// Records the verified batches as the evidence of the criteria that they name, and says what came of it.
pub fn for_batches(
    cx: &Context,
    spec_id: &str,
    client: &Client,
    checked: &[Checked],
) -> Vec<String> {
    let names = |checked: &Checked, id: &str| {
        checked
            .batch
            .acceptance
            .iter()
            .any(|named| criteria::normalize_id(named) == id)
    };
    let ids: BTreeSet<_> = checked
        .iter()
        .flat_map(|checked| &checked.batch.acceptance)
        .map(|id| criteria::normalize_id(id))
        .collect();
    let (all, _) = match open_spec(cx) {
        _ if ids.is_empty() => return Vec::new(),
        Ok(spec) if spec.id == spec_id => spec.planned(),
        Ok(_) => {
            return vec![format!(
                "No evidence was recorded, because {spec_id} is not this conversation's spec."
            )];
        }
        Err(error) => return vec![format!("No evidence was recorded: {error}")],
    };
    let (mut verdicts, mut lines) = (Vec::new(), Vec::new());
    for id in &ids {
        let own: Vec<_> = checked
            .iter()
            .filter(|checked| names(checked, id))
            .collect();
        let batches = own
            .iter()
            .map(|checked| (checked.batch.id.clone(), checked.batch.digest()))
            .collect();
        let check = Check::Batches {
            spec: spec_id.to_owned(),
            batches,
        };
        let planned = all.iter().find(|planned| planned.criterion.id == *id);
        match (
            planned.map(|planned| (planned, require_layer(planned, &check))),
            own.iter().find(|checked| checked.problems.is_none()),
        ) {
            (None, _) => lines.push(format!(
                "The spec has no criterion {}.",
                text::quote(id, 40)
            )),
            (Some((_, Err(error))), _) => lines.push(error.to_string()),
            (_, Some(waiting)) => lines.push(format!("{id} waits for batch {}.", waiting.batch.id)),
            (Some((planned, Ok(()))), None) => verdicts.push((
                planned.clone(),
                check,
                own.iter()
                    .all(|checked| checked.problems.as_ref().is_some_and(Vec::is_empty)),
            )),
        }
    }
    lines
        .extend((!verdicts.is_empty()).then(|| record(cx, spec_id, Some(client), None, &verdicts)));
    lines
}

fn store(
    cx: &Context,
    spec_id: &str,
    client: Option<&Client>,
    code: Option<Digest>,
    verdicts: &[Verdict],
) -> Result<Option<String>> {
    let change = Change::of(&cx.project, &Spec::load(&cx.project, spec_id)?, cx.cancel())?;
    if code.is_some_and(|code| code != change.digest) {
        refuse!("the code changed while it was being checked. Run the check again.");
    }
    // An install that failed in a child process leaves the server as it was, and is no less a failure for that.
    let needs_loading = verdicts.iter().any(|(_, check, passed)| {
        check.needs_server() && (*passed || !matches!(check, Check::Installs { .. }))
    });
    client
        .iter()
        .try_for_each(|client| freshness::require(cx, client, &change, needs_loading))?;
    let target = client.map(Client::target);
    let doubt = target
        .and_then(|target| deployed::doubt(&cx.project, target, &change.modules, needs_loading));
    Spec::update(&cx.project, spec_id, |spec| {
        spec.require_open()?;
        let mut statuses = Vec::new();
        for (planned, check, passed) in verdicts {
            let mut failed = spec
                .evidence
                .record_of(planned)
                .map(|record| record.failed.clone())
                .unwrap_or_default();
            // Tests that fail and then pass on the same code have shown no bug.
            let is_same_run = |last: &Record| {
                !last.passed && last.code == change.digest && matches!(check, Check::Tests { .. })
            };
            if spec.evidence.record_of(planned).is_some_and(is_same_run) {
                failed.remove(&check.digest());
            }
            failed.extend((!passed).then(|| check.digest()));
            let record = Record {
                check: check.clone(),
                passed: *passed,
                at: clock::now(),
                target: target.map_or(change.digest, Target::fingerprint),
                target_name: target.map_or_else(|| "the source".to_owned(), Target::to_string),
                code: change.digest,
                wording: planned.wording(),
                prose: check.prose(&cx.project),
                doubt: doubt.clone(),
                is_undone: false,
                failed,
            };
            let status = match (passed, spec.state.mode()) {
                (true, _) if record.failed_first() => "pass (recorded; failed first)",
                (true, _) if planned.row.reads_red() => {
                    "pass (recorded; said to have failed before)"
                }
                (true, _) => "pass (recorded)",
                (false, Mode::Bug) => "red (recorded)",
                (false, _) => "fail (recorded)",
            };
            spec.evidence
                .criteria
                .insert(planned.criterion.id.clone(), record);
            statuses.push((planned.criterion.id.as_str(), status));
            if !passed {
                spec.state.withdraw_verdict();
            }
        }
        spec.set_statuses(statuses);
        Ok(())
    })?;
    Ok(doubt)
}
