//! The config keys, and how the defaults, the host's settings and the project's file combine.

use odoo_client::Api;
use schemars::JsonSchema;
use sdd_base::text;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Project, SDD};
use crate::error::Result;
use crate::host::Role;
use crate::store::Held;

pub const FILE: &str = "config.json";

/// Accepted from older projects, and never applied.
pub const OBSOLETE_KEY: &str = "licensed";

pub type Keys = Map<String, Value>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Config {
    /// Project folder, used only when the conversation has none.
    pub project_root: String,
    /// Keep specs in the project, or in one central folder.
    pub specs_mode: SpecsMode,
    /// Specs folder in project mode.
    pub specs_dir: String,
    /// Central specs folder; empty means ~/.dsh-odoo-sdd/specs.
    pub specs_root: String,
    /// Models that odoo_execute may change.
    pub execute_allowlist: Vec<String>,
    /// Business methods as model.method. If any are listed, the others need approval.
    pub method_allowlist: Vec<String>,
    /// Community source URL, shown to the agent.
    pub community_repo_url: String,
    /// Enterprise source URL, shown to the agent.
    pub enterprise_repo_url: String,
    /// Local Community source, for odoo_validate.
    pub community_repo_path: String,
    /// Local Enterprise source, likewise.
    pub enterprise_repo_path: String,
    /// Transport to Odoo.
    pub odoo_api: Api,
    /// Delegation, until odoo_setup mode=autonomy chooses.
    pub autonomy: Autonomy,
    /// Guard source edits in Odoo projects only, or in every folder.
    pub spec_policy_scope: Scope,
    /// Changes need an approved spec or a waiver.
    pub require_spec_for_changes: bool,
    /// Changes to Odoo need a checkpoint.
    pub require_checkpoint_before_mutation: bool,
    /// A new conversation takes over the project's latest spec and instance.
    pub adopt_project_pointer_hint: bool,
    /// Each conversation chooses among named instances.
    pub require_instance_choice: bool,
    /// DONE needs an approved security-report.md, and scans the change.
    pub security_review_required: bool,
    /// Audit every tool call, not only the plugin's own and denials.
    pub audit_all_tools: bool,
    /// The design's Security section must cover groups, access rights and record rules.
    pub security_interview_required: bool,
    /// Checkpoints to keep, besides those in use.
    pub max_checkpoints: u32,
    /// Whether the documentation check blocks DONE (required), only reports (optional), or is not run (off).
    pub documentation_policy: DocumentationPolicy,
    /// Language of the module's documentation.
    pub documentation_language: String,
    /// Close criteria by checks that the plugin saw pass, or by typed statuses.
    pub evidence_policy: EvidencePolicy,
    /// Review rounds before the person decides.
    pub max_review_rounds: u32,
    /// How long an autonomous run waits at a prompt.
    pub prompt_timeout_seconds: u32,
    /// Each as security-reviewer=[provider/]model or human-proxy=[provider/]model.
    pub role_models: Vec<String>,
}

macro_rules! words {
    ($($name:ident { $($variant:ident),* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "lowercase")]
        pub enum $name { $($variant),* }
    )*};
}

// Where the choices differ in strictness, the strictest comes first.
words! {
    SpecsMode { Project, Central }
    Autonomy { Supervised, Autonomous }
    Scope { Everywhere, Odoo }
    DocumentationPolicy { Required, Optional, Off }
    EvidencePolicy { Recorded, Declared }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            project_root: String::new(),
            specs_mode: SpecsMode::Project,
            specs_dir: "specs".to_owned(),
            specs_root: String::new(),
            execute_allowlist: Vec::new(),
            method_allowlist: Vec::new(),
            community_repo_url: "https://github.com/odoo/odoo".to_owned(),
            enterprise_repo_url: "https://github.com/odoo/enterprise".to_owned(),
            community_repo_path: String::new(),
            enterprise_repo_path: String::new(),
            odoo_api: Api::Auto,
            autonomy: Autonomy::Supervised,
            spec_policy_scope: Scope::Odoo,
            require_spec_for_changes: true,
            require_checkpoint_before_mutation: true,
            adopt_project_pointer_hint: true,
            require_instance_choice: true,
            security_review_required: true,
            audit_all_tools: true,
            security_interview_required: true,
            max_checkpoints: 5,
            documentation_policy: DocumentationPolicy::Required,
            documentation_language: String::new(),
            evidence_policy: EvidencePolicy::Recorded,
            max_review_rounds: 3,
            prompt_timeout_seconds: 600,
            role_models: Vec::new(),
        }
    }
}

fn role_and_model(entry: &str) -> Option<(Role, &str)> {
    let (role, model) = entry
        .split_once('=')
        .filter(|(_, model)| model.split('/').all(|part| !part.trim().is_empty()))?;
    Some((
        serde_json::from_value(role.trim().into()).ok()?,
        model.trim(),
    ))
}

impl Config {
    pub fn keys(&self) -> Keys {
        match serde_json::to_value(self) {
            Ok(Value::Object(keys)) => keys,
            _ => Keys::new(),
        }
    }

    /// This config with `layer` on top, and a sentence for each key of it that could not be used.
    pub fn with(&self, layer: &Keys) -> (Self, Vec<String>) {
        let (mut config, mut keys, mut problems) = (self.clone(), self.keys(), Vec::new());
        for (key, value) in layer {
            if key == OBSOLETE_KEY
                || value.is_null()
                || value.as_str().is_some_and(|text| text.trim().is_empty())
            {
                continue;
            }
            let Some(slot) = keys.get_mut(key) else {
                problems.push(format!(
                    "{} is not a config key.{}",
                    text::quote(key, 60),
                    text::did_you_mean(key, keys.keys())
                ));
                continue;
            };
            let before = std::mem::replace(slot, value.clone());
            let next = Self::deserialize(&keys).map_err(|error| {
                text::clip(&error.to_string().replace("u32", "a whole number"), 200)
            });
            match next.and_then(Self::checked) {
                Ok(next) => config = next,
                Err(why) => {
                    problems.push(format!("{key}: {why}."));
                    keys[key] = before;
                }
            }
        }
        (config, problems)
    }

    fn checked(self) -> Result<Self, String> {
        if [
            self.max_checkpoints,
            self.max_review_rounds,
            self.prompt_timeout_seconds,
        ]
        .contains(&0)
        {
            return Err("must be 1 or more".to_owned());
        }
        match self
            .role_models
            .iter()
            .find(|entry| role_and_model(entry).is_none())
        {
            Some(entry) => Err(format!(
                "{} is not security-reviewer=<model> or human-proxy=<model>",
                text::quote(entry, 80)
            )),
            None => Ok(self),
        }
    }

    /// The role's provider and model, each where it is set.
    pub fn model_of(&self, role: Role) -> (Option<String>, Option<String>) {
        let chosen = self
            .role_models
            .iter()
            .filter_map(|entry| role_and_model(entry))
            .rfind(|(own, _)| *own == role);
        match chosen.map(|(_, model)| (model.split_once('/'), model)) {
            Some((Some((provider, model)), _)) => {
                (Some(provider.to_owned()), Some(model.to_owned()))
            }
            other => (None, other.map(|(_, model)| model.to_owned())),
        }
    }

    /// This config, tightened wherever `other` is stricter.
    pub fn stricter(mut self, other: &Self) -> Self {
        self.execute_allowlist
            .retain(|model| other.execute_allowlist.contains(model));
        self.method_allowlist
            .retain(|method| other.method_allowlist.contains(method));
        self.autonomy = self.autonomy.min(other.autonomy);
        self.spec_policy_scope = self.spec_policy_scope.min(other.spec_policy_scope);
        self.documentation_policy = self.documentation_policy.min(other.documentation_policy);
        self.evidence_policy = self.evidence_policy.min(other.evidence_policy);
        self.max_checkpoints = self.max_checkpoints.max(other.max_checkpoints);
        self.max_review_rounds = self.max_review_rounds.min(other.max_review_rounds);
        self.adopt_project_pointer_hint &= other.adopt_project_pointer_hint;
        self.require_spec_for_changes |= other.require_spec_for_changes;
        self.require_checkpoint_before_mutation |= other.require_checkpoint_before_mutation;
        self.require_instance_choice |= other.require_instance_choice;
        self.security_review_required |= other.security_review_required;
        self.audit_all_tools |= other.audit_all_tools;
        self.security_interview_required |= other.security_interview_required;
        self
    }

    /// `key from a to b` for each key that `next` changes.
    pub fn changes_to(&self, next: &Self) -> Vec<String> {
        let old = self.keys();
        let changed = next
            .keys()
            .into_iter()
            .filter(|(key, value)| old[key] != *value);
        changed
            .map(|(key, value)| format!("{key} from {} to {value}", old[&key]))
            .collect()
    }
}

/// `.sdd/config.json` over the host's settings.
pub struct File<'a> {
    pub held: Held,
    host: &'a Config,
}

impl<'a> File<'a> {
    pub fn read(project: &'a Project) -> Result<Self> {
        let mut held = project.held(FILE)?;
        // With the whole folder gone this is a new project at an old path.
        if !project.root.join(SDD).is_dir() {
            held.last = None;
        }
        Ok(Self {
            held,
            host: &project.host_config,
        })
    }

    /// What the file asks for, whoever wrote it.
    pub fn proposed(&self) -> Config {
        self.host.with(&self.held.unchecked().unwrap_or_default()).0
    }

    pub fn effective(&self) -> Config {
        if self.held.is_ours() {
            return self.proposed();
        }
        // What the person last accepted stays in force, so deleting the file loosens nothing and moves no specs.
        let last = self.host.with(&self.held.last().unwrap_or_default()).0;
        last.stricter(self.host).stricter(&self.proposed())
    }

    pub fn sets_any(&self) -> bool {
        let known = self.host.keys();
        self.held
            .unchecked::<Keys>()
            .is_some_and(|keys| keys.keys().any(|key| known.contains_key(key)))
    }

    pub fn syntax_error(&self) -> Option<String> {
        let error = serde_json::from_str::<Keys>(self.held.found.as_deref()?).err()?;
        Some(format!(
            ".sdd/{FILE} is not a JSON object ({error}), so it is not applied. Ask the person to correct it."
        ))
    }

    pub fn problems(&self) -> Vec<String> {
        let ignored = self.host.with(&self.held.unchecked().unwrap_or_default()).1;
        let ignored = ignored
            .into_iter()
            .map(|problem| format!("Ignored in .sdd/{FILE}: {problem}"));
        self.syntax_error().into_iter().chain(ignored).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn layered(layer: Value) -> (Config, Vec<String>) {
        Config::default().with(layer.as_object().unwrap())
    }

    #[test]
    fn a_bad_key_falls_back_and_is_named() {
        let (config, problems) = layered(json!({
            "maxCheckpoints": "9", "specsDir": " ", "odooApi": "json2", "auditAlTools": false, "licensed": "community"
        }));
        assert_eq!(
            config,
            Config {
                odoo_api: Api::Json2,
                ..Config::default()
            }
        );
        assert_eq!(problems.len(), 2);
        assert!(
            problems[0].starts_with("maxCheckpoints: invalid type"),
            "{problems:?}"
        );
        assert!(
            problems[1].ends_with("Did you mean \"auditAllTools\"?"),
            "{problems:?}"
        );
    }

    #[test]
    fn a_role_has_its_model_and_a_misspelt_role_is_named() {
        let (config, _) = layered(
            json!({ "roleModels": ["human-proxy = small", "security-reviewer=hub/org/large"] }),
        );
        assert_eq!(
            config.model_of(Role::HumanProxy),
            (None, Some("small".into()))
        );
        assert_eq!(
            config.model_of(Role::SecurityReviewer),
            (Some("hub".into()), Some("org/large".into()))
        );
        for bad in [
            json!({ "roleModels": ["reviewer=x"] }),
            json!({ "roleModels": ["human-proxy=hub/"] }),
            json!({ "maxReviewRounds": 0 }),
        ] {
            let (config, problems) = layered(bad);
            assert_eq!((config, problems.len()), (Config::default(), 1));
        }
    }

    #[test]
    fn a_looser_file_changes_nothing_and_a_stricter_one_applies() {
        let (loose, _) = layered(json!({
            "executeAllowlist": ["res.users"], "methodAllowlist": ["a.b"], "autonomy": "autonomous", "specsDir": "addons",
            "requireSpecForChanges": false, "requireCheckpointBeforeMutation": false, "requireInstanceChoice": false,
            "securityReviewRequired": false, "auditAllTools": false, "securityInterviewRequired": false,
            "maxCheckpoints": 1, "documentationPolicy": "off", "evidencePolicy": "declared"
        }));
        assert_eq!(Config::default().stricter(&loose), Config::default());
        let (strict, _) =
            layered(json!({ "specPolicyScope": "everywhere", "adoptProjectPointerHint": false }));
        assert_eq!(Config::default().stricter(&strict), strict);
    }
}
