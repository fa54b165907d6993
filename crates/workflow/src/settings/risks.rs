//! What the person gives up with a new config.

use sdd_base::text;

use super::Change;
use crate::phrase::{Phrase, say};
use crate::project::config::{DocumentationPolicy, Keys};
use crate::project::{Config, Project};

/// A sentence for each way in which `new` is looser than `old`, the gravest first.
pub fn of(old: &Config, new: &Config) -> Vec<Phrase> {
    let mut risks = to_source_and_data(old, new);
    risks.extend(to_checks(old, new));
    risks
}

/// For the person who is asked to accept a config that the plugin did not write. Nothing has checked
/// its values, so their problems are among the risks.
pub fn of_accepting(before: &Project, after: &Project) -> Vec<Phrase> {
    let differences = before.config.differences(&after.config).into_iter();
    let keys: Keys = differences
        .map(|changed| (changed.key, changed.new))
        .collect();
    let change = Change {
        keys: &keys,
        before,
        after,
    };
    let mut risks = of(&before.config, &after.config);
    risks.extend(change.problems().into_iter().map(|problem| problem.words));
    risks
}

fn to_source_and_data(old: &Config, new: &Config) -> Vec<Phrase> {
    let mut risks = Vec::new();
    if old.require_spec_for_changes && !new.require_spec_for_changes {
        risks.push(say!("settings.risk.no_spec"));
    }
    if old.require_checkpoint_before_mutation && !new.require_checkpoint_before_mutation {
        risks.push(say!("settings.risk.no_checkpoint"));
    }
    if let Some(models) = added(&old.execute_allowlist, &new.execute_allowlist) {
        risks.push(say!("settings.risk.models", models));
    }
    if old.limits_methods() && !new.limits_methods() {
        risks.push(say!("settings.risk.all_methods"));
    }
    if let Some(methods) = added(&old.method_allowlist, &new.method_allowlist) {
        risks.push(say!("settings.risk.methods", methods));
    }
    if old.browser_path != new.browser_path && !new.browser_path.is_empty() {
        let path = Phrase::quote(&new.browser_path, usize::MAX);
        risks.push(say!("settings.risk.program", path));
    }
    if old.require_instance_choice && !new.require_instance_choice {
        risks.push(say!("settings.risk.instance"));
    }
    if old.spec_policy_scope < new.spec_policy_scope {
        risks.push(say!("settings.risk.scope"));
    }
    if old.max_checkpoints > new.max_checkpoints {
        risks.push(say!(
            "settings.risk.checkpoints",
            number = new.max_checkpoints
        ));
    }
    risks
}

fn to_checks(old: &Config, new: &Config) -> Vec<Phrase> {
    let mut risks = Vec::new();
    if old.evidence_policy < new.evidence_policy {
        risks.push(say!("settings.risk.evidence"));
    }
    if old.security_review_required && !new.security_review_required {
        risks.push(say!("settings.risk.no_review"));
    }
    if old.security_interview_required && !new.security_interview_required {
        risks.push(say!("settings.risk.no_security_design"));
    }
    let left_out = |config: &Config| Vec::from_iter(config.final_checks_off.iter().map(text::word));
    if let Some(checks) = added(&left_out(old), &left_out(new)) {
        risks.push(say!("settings.risk.final_checks", checks));
    }
    if old.final_checks_must_run && !new.final_checks_must_run {
        risks.push(say!("settings.risk.checks_may_not_run"));
    }
    if old.documentation_policy == DocumentationPolicy::Required
        && new.documentation_policy != DocumentationPolicy::Required
    {
        risks.push(say!("settings.risk.documentation"));
    }
    if old.audit_all_tools && !new.audit_all_tools {
        risks.push(say!("settings.risk.audit"));
    }
    risks
}

/// The entries that only `new` has, if there are any.
fn added(old: &[String], new: &[String]) -> Option<Phrase> {
    let added: Vec<_> = new.iter().filter(|entry| !old.contains(entry)).collect();
    (!added.is_empty()).then(|| Phrase::list(added, usize::MAX))
}
