//! Which criteria a check may stand for. This is how a tool that checks something gives evidence.

use std::collections::BTreeSet;
use std::path::Path;

use odoo_client::Client;
use sdd_base::digest::Digest;
use sdd_base::disk::slashed;
use sdd_base::{refuse, text};

use super::change::Change;
use super::recording::{self, CheckRun, Outcome};
use super::standing::how_to_close;
use crate::context::Context;
use crate::error::Result;
use crate::functional::recovery::verify::Checked;
use crate::functional::run::Run;
use crate::pipeline::documents::criteria::normalize_id;
use crate::pipeline::documents::outline::PortCriterion;
use crate::pipeline::documents::test_plan::Planned;
use crate::pipeline::spec::{Check, Record, Spec, languages, ownership};
use crate::project::pointers;
use crate::store::files;

/// Criteria that a check is about to be run for.
///
/// A tool makes it before the check, so that nothing is run in vain: once it exists, the spec takes
/// evidence, has these criteria, and their layers allow this check. Recording consumes it.
pub struct Claim {
    spec_id: String,
    planned: Vec<Planned>,
    check: Check,
    /// For a check of the source, the digest of the change as it was before the check.
    code_before: Option<Digest>,
    /// For a check of the source, the folders of the change's modules.
    changed_dirs: Vec<String>,
}

impl Claim {
    /// `None` if the call names no criterion.
    pub fn prepare(cx: &Context, ids: &[String], check: Check) -> Result<Option<Self>> {
        if ids.is_empty() {
            return Ok(None);
        }
        let spec = open_spec(cx)?;
        let stored = files::to_json(&check);
        if cx.redactor.known(&stored) != stored {
            refuse!(
                "The check contains a secret, and evidence is stored in the spec's folder. Check \
                 something else."
            );
        }
        let all = spec.planned_criteria();
        let mut named = Vec::new();
        for id in ids {
            let Some(planned) = find(&all, &normalize_id(id)) else {
                refuse!(
                    "Spec {} has no criterion {}. It has: {}.",
                    spec.id,
                    text::quote(id, 40),
                    text::list(all.iter().map(|planned| &planned.row.id), 30)
                );
            };
            require_layer(planned, &check)?;
            refuse_beside_failing_batch(cx, &spec, planned)?;
            named.push(planned.clone());
        }
        Ok(Some(Self {
            spec_id: spec.id,
            planned: named,
            check,
            code_before: None,
            changed_dirs: Vec::new(),
        }))
    }

    /// For a check of the source under `dir`, which must hold some of the change. `check` is given
    /// that folder's path from the project's root.
    pub fn on_source(
        cx: &Context,
        ids: &[String],
        dir: &Path,
        check: impl FnOnce(String) -> Check,
    ) -> Result<Option<Self>> {
        let project = &cx.project;
        let from_root = dir.strip_prefix(&project.root).ok();
        let check = check(from_root.map(slashed).unwrap_or_default());
        let Some(mut claim) = Self::prepare(cx, ids, check)? else {
            return Ok(None);
        };
        let change = Change::of(project, &Spec::load(project, &claim.spec_id)?, cx.cancel())?;
        if !from_root.is_some_and(|dir| holds_part_of(dir, &change)) {
            refuse!(
                "module_dir holds none of this spec's changed modules ({}), so it proves no \
                 criterion. Give one of them.",
                change.names()
            );
        }
        claim.code_before = Some(change.digest);
        claim.changed_dirs = change
            .existing_modules()
            .map(|module| module.dir.clone())
            .collect();
        if let Some(checked) = from_root.map(slashed)
            && claim.changed_dirs.contains(&checked)
        {
            ownership::claim(project, &claim.spec_id, &[checked])?;
        }
        Ok(Some(claim))
    }

    /// For a check that takes time. No evidence is recorded if the change has another digest then.
    pub fn on_code(self, code: Digest) -> Self {
        let code_before = Some(code);
        Self {
            code_before,
            ..self
        }
    }

    /// The folders of the changed modules, for a claim [on the source](Self::on_source).
    pub fn changed(&self) -> &[String] {
        &self.changed_dirs
    }

    /// For what is known of the check only once it has run.
    pub fn check_mut(&mut self) -> &mut Check {
        &mut self.check
    }

    /// See [`recording::record`]. A check of the source has no `client`.
    pub fn record_outcome(self, cx: &Context, client: Option<&Client>, outcome: Outcome) -> String {
        let runs: Vec<_> = self
            .planned
            .into_iter()
            .map(|planned| CheckRun {
                planned,
                check: self.check.clone(),
                outcome,
            })
            .collect();
        recording::record(cx, &self.spec_id, client, self.code_before, &runs)
    }
}

/// While a batch that delivers the criterion fails, no other check can show that it holds.
fn refuse_beside_failing_batch(cx: &Context, spec: &Spec, planned: &Planned) -> Result<()> {
    let is_failed_batch =
        |record: &Record| !record.passed && matches!(record.check, Check::Batches { .. });
    if !spec
        .evidence
        .record_of(planned)
        .is_some_and(is_failed_batch)
    {
        return Ok(());
    }
    let verified = Run::load(&cx.project, &spec.id)?.verified;
    if verified.is_some_and(|verified| !verified.holds) {
        refuse!(
            "{} is delivered by a batch that fails odoo_functional operation=verify, and another \
             check cannot take its place. Mend the batch or take it back, then verify again.",
            planned.criterion.id
        );
    }
    Ok(())
}

fn find<'a>(all: &'a [Planned], id: &str) -> Option<&'a Planned> {
    all.iter().find(|planned| planned.criterion.id == id)
}

/// While nothing has changed, any folder will do.
fn holds_part_of(dir: &Path, change: &Change) -> bool {
    change.modules.is_empty()
        || change
            .modules
            .iter()
            .any(|module| Path::new(&module.dir).starts_with(dir))
}

/// The conversation's spec, if it can take evidence.
pub fn open_spec(cx: &Context) -> Result<Spec> {
    cx.project.require_writable()?;
    let Some(spec_id) = pointers::current(&cx.project).spec_id else {
        refuse!(
            "criteria need a spec, and this conversation has none. Declare it with sdd_phase \
             operation=status spec_id=<id>."
        );
    };
    let spec = Spec::load(&cx.project, &spec_id)?;
    if !spec.state.phase.is_writing() {
        refuse!(
            "Evidence is recorded once the test plan is approved, and spec {spec_id} is in {}. \
             Leave criteria out.",
            spec.state.phase
        );
    }
    spec.require_approved_wording()?;
    Ok(spec)
}

/// Refuses a check that the criterion's layer does not take.
pub fn require_layer(planned: &Planned, check: &Check) -> Result<()> {
    let row = &planned.row;
    if let Some(wanted) = languages::of(&planned.criterion)
        && !covers_languages(check, &wanted)
    {
        refuse!(
            "{} is closed by odoo_i18n operation=check, for {}.",
            row.id,
            text::list(wanted, 20)
        );
    }
    if PortCriterion::of(&planned.criterion).is_some_and(|wanted| !covers_port(check, &wanted)) {
        refuse!("{} is checked by sdd_phase operation=finish.", row.id);
    }
    if !row.layer().is_some_and(|layer| check.closes(layer)) {
        refuse!(
            "{} is in layer {} of the approved plan, so it is closed by {}. To change its layer, \
             use sdd_phase operation=amend.",
            row.id,
            text::quote(&row.layer_text, 30),
            how_to_close(row.layer())
        );
    }
    Ok(())
}

fn covers_port(check: &Check, wanted: &PortCriterion) -> bool {
    match (wanted, check) {
        (PortCriterion::Installs { modules: all }, Check::Installs { modules }) => {
            all.iter().all(|name| modules.contains(name))
        }
        (PortCriterion::PassesFinalChecks, Check::FinalChecks { .. }) => true,
        _ => false,
    }
}

fn covers_languages(check: &Check, wanted: &[String]) -> bool {
    let Check::Translated { languages, .. } = check else {
        return false;
    };
    wanted.iter().all(|language| languages.contains(language))
}

/// The criterion that the plugin added for a spec's languages.
pub struct TranslationCriterion {
    pub id: String,
    pub languages: Vec<String>,
}

/// `None` also if the conversation's spec cannot take evidence now.
pub fn translation_criterion(cx: &Context) -> Option<TranslationCriterion> {
    let spec = open_spec(cx).ok()?;
    spec.planned_criteria().into_iter().find_map(|planned| {
        let languages = languages::of(&planned.criterion)?;
        Some(TranslationCriterion {
            id: planned.criterion.id,
            languages,
        })
    })
}

/// Records the verified batches as the evidence of the criteria that they name, and says what came
/// of it.
pub fn for_batches(
    cx: &Context,
    spec_id: &str,
    client: &Client,
    checked: &[Checked],
) -> Vec<String> {
    let named = checked.iter().flat_map(|checked| &checked.batch.acceptance);
    let ids: BTreeSet<_> = named.map(|id| normalize_id(id)).collect();
    let opened = open_spec(cx);
    if ids.is_empty() {
        return Vec::new();
    }
    let all = match opened {
        Ok(spec) if spec.id == spec_id => spec.planned_criteria(),
        Ok(_) => {
            return vec![format!(
                "No evidence was recorded, because {spec_id} is not this conversation's spec."
            )];
        }
        Err(error) => return vec![format!("No evidence was recorded: {error}")],
    };
    let mut runs = Vec::new();
    let mut lines = Vec::new();
    for id in &ids {
        match run_of_batches(spec_id, &all, id, checked) {
            Ok(run) => runs.push(run),
            Err(why_not) => lines.push(why_not.to_string()),
        }
    }
    if !runs.is_empty() {
        lines.push(recording::record(cx, spec_id, Some(client), None, &runs));
    }
    lines
}

/// All the batches that name criterion `id` are its one check.
fn run_of_batches(
    spec_id: &str,
    all: &[Planned],
    id: &str,
    checked: &[Checked],
) -> Result<CheckRun> {
    let Some(planned) = find(all, id) else {
        refuse!("The spec has no criterion {}.", text::quote(id, 40));
    };
    let own: Vec<_> = checked
        .iter()
        .filter(|one| {
            one.batch
                .acceptance
                .iter()
                .any(|named| normalize_id(named) == id)
        })
        .collect();
    let check = Check::Batches {
        spec: spec_id.to_owned(),
        batches: own
            .iter()
            .map(|one| (one.batch.id.clone(), one.batch.digest()))
            .collect(),
        replaced: own
            .iter()
            .flat_map(|one| &one.findings)
            .flat_map(|findings| findings.replaced.clone())
            .collect(),
    };
    require_layer(planned, &check)?;
    let mut outcome = Outcome::Passed;
    for Checked { batch, findings } in own {
        let Some(findings) = findings else {
            refuse!("{id} waits for batch {}.", batch.id);
        };
        if !findings.problems.is_empty() {
            outcome = Outcome::Failed;
        }
    }
    Ok(CheckRun {
        planned: planned.clone(),
        check,
        outcome,
    })
}
