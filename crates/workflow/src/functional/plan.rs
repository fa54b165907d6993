//! `plan.json`: a spec's batches. It carries no authority, since an approval is bound to a batch's content.

use odoo_client::Stage;
use sdd_base::text;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::batch::Batch;
use super::rules::{
    Finding, {self},
};
use super::run::Run;
use super::{Halt, Status, file, halt};
use crate::error::{Result, refusal};
use crate::project::Project;
use crate::store::files;

const FILE: &str = "plan.json";

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub spec_id: String,
    pub environment: Stage,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server_version: Option<String>,
    /// As they were given, so that one which today's rules refuse does not hide the others.
    pub batches: Vec<Value>,
}

impl Plan {
    pub fn load(project: &Project, spec: &str) -> Result<Option<Self>> {
        let path = project.sdd(file(spec, FILE));
        let parse = |text: String| {
            let plan: Self = serde_json::from_str(&text).map_err(|error| {
                refusal!(
                    "{} cannot be read ({error}). Ask the person to repair or remove it.",
                    project.show(&path)
                )
            })?;
            Ok(Self {
                spec_id: spec.to_owned(),
                ..plan
            })
        };
        files::read_text(&path)?.map(parse).transpose()
    }

    pub fn batch(&self, id: &str) -> Result<Batch, Halt> {
        match self.batches.iter().find(|batch| batch["id"] == id) {
            Some(raw) => Batch::parse(raw).or_status("rejected"),
            None => halt!(
                "unknown-batch",
                "The plan has no batch {}. Give batch_id, one of: {}.",
                text::quote(id, 80),
                text::list(
                    self.batches.iter().filter_map(|batch| batch["id"].as_str()),
                    30
                )
            ),
        }
    }

    /// Those that can be read.
    pub fn all(&self) -> Vec<Batch> {
        self.batches
            .iter()
            .filter_map(|raw| Batch::parse(raw).ok())
            .collect()
    }

    /// Stores the batch last, in place of one with its id. With an ERROR among the findings, nothing is stored.
    pub fn add(
        project: &Project,
        spec: &str,
        raw: &Value,
        environment: Stage,
        version: Option<String>,
    ) -> Result<(Batch, Vec<Finding>), Halt> {
        project.require_writable()?;
        let batch = Batch::parse(raw).or_status("rejected")?;
        let findings = rules::check(&batch, environment, &project.config);
        if findings.iter().any(Finding::is_error) {
            return Ok((batch, findings));
        }
        let _lock = project.lock()?;
        if Run::load(project, spec)?
            .unsettled()
            .any(|record| record.batch_id == batch.id)
        {
            halt!(
                "rejected",
                "Batch {} is running, or has an operation of unknown outcome. Let it end, or reconcile it first.",
                batch.id
            );
        }
        let (mut batches, earlier) = Self::load(project, spec)?
            .map(|plan| (plan.batches, plan.server_version))
            .unwrap_or_default();
        batches.retain(|other| other["id"] != batch.id);
        batches.push(raw.clone());
        let plan = Self {
            spec_id: spec.to_owned(),
            environment,
            server_version: version.or(earlier),
            batches,
        };
        files::write_json(&project.sdd_for_writing(file(spec, FILE))?, &plan)?;
        Ok((batch, findings))
    }
}
