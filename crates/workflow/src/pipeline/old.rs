//! OLD: signatures that files outside the pipeline still use.

#![expect(
    clippy::fn_params_excessive_bools,
    reason = "these are the old signatures"
)]

use odoo_client::Client;

use super::documents::test_plan::Planned;
use super::evidence::Standing;
use super::evidence::change::Change;
use super::evidence::claim::Claim;
use super::gates::autonomy::{Activity, Goal};
use super::spec::{Position, Spec};
use crate::context::Context;
use crate::error::Result;
use crate::project::Project;

impl Spec {
    // OLD: use Spec::log_approval or Spec::log_decision
    pub fn log(project: &Project, id: &str, summary: &str, by_person: bool) -> Result<()> {
        if by_person {
            Self::log_approval(project, id, summary)
        } else {
            Self::log_decision(project, id, summary)
        }
    }

    // OLD: use Spec::planned_criteria or Spec::pairing
    pub fn planned(&self) -> (Vec<Planned>, Vec<String>) {
        let pairing = self.pairing();
        (pairing.planned, pairing.problems)
    }

    // OLD: use evidence::Standing::of
    pub fn standing(&self, planned: &Planned, change: &Change, project: &Project) -> Standing {
        Standing::of(project, self, change, planned)
    }
}

impl Claim {
    // OLD: use Claim::record_outcome
    pub fn record(self, cx: &Context, client: Option<&Client>, passed: bool) -> String {
        self.record_outcome(cx, client, passed.into())
    }
}

impl Goal {
    // OLD: use Goal::after
    pub fn at(position: &Position, has_moved: bool) -> Option<Self> {
        let activity = if has_moved {
            Activity::MovedOn
        } else {
            Activity::Looked
        };
        Self::after(position, activity)
    }
}

// OLD: use spec::adoption
pub mod adoption {
    use super::{Project, Result};
    pub use crate::pipeline::spec::adoption::Adoption;

    pub fn inspect(project: &Project, id: &str) -> Result<(Vec<String>, Option<Adoption>)> {
        let found = crate::pipeline::spec::adoption::inspect(project, id)?;
        Ok((found.recovered, found.adoption))
    }
}

// OLD: use evidence::claim
pub mod claim {
    use sdd_base::digest::Digest;

    use super::{Client, Context, Planned};
    pub use crate::pipeline::evidence::claim::*;
    use crate::pipeline::evidence::recording::{self, CheckRun};
    use crate::pipeline::spec::Check;

    // OLD: use evidence::recording::CheckRun
    pub type Verdict = (Planned, Check, bool);

    // OLD: use evidence::recording::record
    pub fn record(
        cx: &Context,
        spec_id: &str,
        client: Option<&Client>,
        code: Option<Digest>,
        verdicts: &[Verdict],
    ) -> String {
        let runs: Vec<_> = verdicts
            .iter()
            .cloned()
            .map(|(planned, check, passed)| CheckRun {
                planned,
                check,
                outcome: passed.into(),
            })
            .collect();
        recording::record(cx, spec_id, client, code, &runs)
    }
}

// OLD: use evidence::deployed
pub mod deployed {
    use odoo_client::Target;

    use super::{Project, Result};
    use crate::pipeline::evidence::change::Module;
    use crate::pipeline::evidence::deployed as new;
    pub use crate::pipeline::evidence::deployed::*;

    fn needs(loading: bool) -> Needs {
        if loading {
            Needs::LoadedCode
        } else {
            Needs::Files
        }
    }

    pub fn is_behind(project: &Project, target: &Target, module: &Module, loading: bool) -> bool {
        new::is_behind(project, target, module, needs(loading))
    }

    pub fn doubt(
        project: &Project,
        target: &Target,
        modules: &[Module],
        loading: bool,
    ) -> Option<String> {
        new::doubt(project, target, modules, needs(loading))
    }

    pub fn known_stale(
        project: &Project,
        target: &Target,
        modules: &[Module],
    ) -> Vec<(String, String)> {
        let all = new::known_stale(project, target, modules).into_iter();
        all.map(|stale| (stale.module, stale.proof)).collect()
    }

    pub fn note_sending(
        project: &Project,
        target: &Target,
        modules: &[(&Module, bool)],
    ) -> Result<()> {
        let modules: Vec<_> = modules
            .iter()
            .map(|&(module, is_installed)| Sending {
                module,
                is_installed,
            })
            .collect();
        new::note_sending(project, target, &modules)
    }
}

// OLD: use evidence::freshness and evidence::inference
pub mod freshness {
    use odoo_client::companion::Companion;

    use super::{Client, Context, Result};
    use crate::pipeline::evidence::change::Module;
    pub use crate::pipeline::evidence::freshness::{Code, Lag};
    pub use crate::pipeline::evidence::inference::infer;

    pub fn observe(
        cx: &Context,
        client: &Client,
        companion: &Companion,
        modules: &[Module],
        needed: &[String],
    ) -> Result<Vec<(String, Lag)>> {
        let all =
            crate::pipeline::evidence::freshness::observe(cx, client, companion, modules, needed)?;
        Ok(all.into_iter().map(|one| (one.module, one.lag)).collect())
    }
}

pub mod languages {
    use super::Context;

    // OLD: use evidence::claim::translation_criterion
    pub fn owed(cx: &Context) -> Option<(String, Vec<String>)> {
        let criterion = crate::pipeline::evidence::claim::translation_criterion(cx)?;
        Some((criterion.id, criterion.languages))
    }
}

// OLD: use evidence::manuals
pub mod manuals {
    use std::path::Path;

    use odoo_source::checks::Finding;

    use super::{Context, Result, Spec};
    use crate::pipeline::evidence::change::Module;
    pub use crate::pipeline::evidence::manuals::*;
    use crate::pipeline::phase::Mode;

    pub fn check(
        cx: &Context,
        dir: &Path,
        is_bug: bool,
        change: Option<(&Spec, &Module)>,
    ) -> Result<Vec<Finding>> {
        let changed = change.map(|(spec, module)| Changed { spec, module });
        crate::pipeline::evidence::manuals::check(cx, dir, is_bug.then_some(Mode::Bug), changed)
    }
}
