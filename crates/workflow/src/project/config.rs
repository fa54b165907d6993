//! The config keys, and how the defaults, the host's settings and the project's file combine.

use std::sync::LazyLock;

use odoo_client::Api;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::addresses;
use crate::error::Result;
use crate::host::Role;
use crate::store::Held;

pub const FILE: &str = "config.json";

/// Accepted from older projects, and never applied.
pub const OBSOLETE_KEY: &str = "licensed";

/// Config keys with their values, as JSON. They have not been checked.
pub type Keys = Map<String, Value>;

static DEFAULTS: LazyLock<Keys> = LazyLock::new(|| Config::default().keys());

// The settings in force. The model and the settings page are shown the doc comment of each key. A
// key that can loosen the policy must be in `stricter`, or a file that the plugin did not write
// could loosen it.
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
    /// Largest database that is copied, with its filestore, in MB.
    pub max_database_copy_mb: u32,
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
    /// Parts of the final checks before DONE that are not run.
    pub final_checks_off: Vec<FinalCheck>,
    /// An autonomous run also asks if a final check could not run.
    pub final_checks_must_run: bool,
    /// Chromium for smoke; empty means the one on PATH.
    pub browser_path: String,
    // It is no key. `stricter` sets it where no listed method is left, because an empty
    // `methodAllowlist` would let every business method run.
    #[serde(skip)]
    pub allows_no_method: bool,
}

/// Declares the enums of the keys that take one of a few words.
macro_rules! words {
    ($($name:ident { $($variant:ident),* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, JsonSchema)]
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
    FinalCheck { Code, Tests, Smoke, Source, Lines }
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
            max_database_copy_mb: 5000,
            documentation_policy: DocumentationPolicy::Required,
            documentation_language: String::new(),
            evidence_policy: EvidencePolicy::Recorded,
            max_review_rounds: 3,
            prompt_timeout_seconds: 600,
            role_models: Vec::new(),
            final_checks_off: Vec::new(),
            final_checks_must_run: false,
            browser_path: String::new(),
            allows_no_method: false,
        }
    }
}

/// A config with a layer of keys on top.
pub struct Layered {
    pub config: Config,
    pub ignored: Vec<Ignored>,
}

/// A key of a layer that could not be used.
#[derive(Debug, PartialEq)]
pub struct Ignored {
    pub key: String,
    pub why: Unusable,
}

/// Why the config cannot hold a value. The rules for those that it can hold are in `settings/`.
#[derive(Debug, PartialEq)]
pub enum Unusable {
    UnknownKey,
    /// It is of another type, no choice of the key, or a number out of range.
    WrongKind,
    /// The model is shown the config, so no password or token may be in it.
    HoldsSecret,
    NoRepository,
    /// With the entry that is not `role=model`.
    NoRoleModel(String),
}

/// A key whose value a new config changes.
pub struct Difference {
    pub key: String,
    pub old: Value,
    pub new: Value,
}

/// Which model plays a role. The host chooses what is not set.
#[derive(Debug, Default, PartialEq)]
pub struct ModelChoice {
    pub provider: Option<String>,
    pub model: Option<String>,
}

/// One entry of `roleModels`.
struct RoleModel<'a> {
    role: Role,
    /// `model` or `provider/model`.
    model: &'a str,
}

impl<'a> RoleModel<'a> {
    fn parse(entry: &'a str) -> Option<Self> {
        let (role, model) = entry.split_once('=')?;
        if model.split('/').any(|part| part.trim().is_empty()) {
            return None;
        }
        Some(Self {
            role: serde_json::from_value(role.trim().into()).ok()?,
            model: model.trim(),
        })
    }
}

fn is_unset(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

impl Config {
    pub fn keys(&self) -> Keys {
        match serde_json::to_value(self) {
            Ok(Value::Object(keys)) => keys,
            _ => Keys::new(),
        }
    }

    /// This config with `layer` on top. A key that cannot be used keeps the value that it has here.
    pub fn layered(&self, layer: &Keys) -> Layered {
        let mut config = self.clone();
        let mut ignored = Vec::new();
        for (key, value) in layer {
            if key == OBSOLETE_KEY || is_unset(value) {
                continue;
            }
            match config.with(key, value) {
                Ok(next) => config = next,
                Err(why) => {
                    let key = key.clone();
                    ignored.push(Ignored { key, why });
                }
            }
        }
        Layered { config, ignored }
    }

    fn with(&self, key: &str, value: &Value) -> Result<Self, Unusable> {
        if !DEFAULTS.contains_key(key) {
            return Err(Unusable::UnknownKey);
        }
        if !addresses::secrets_in(&value.to_string()).is_empty() {
            return Err(Unusable::HoldsSecret);
        }
        let mut keys = self.keys();
        keys[key] = value.clone();
        let config = Self::deserialize(&keys).map_err(|_| Unusable::WrongKind)?;
        let counts = [
            config.max_checkpoints,
            config.max_database_copy_mb,
            config.max_review_rounds,
            config.prompt_timeout_seconds,
        ];
        if counts.contains(&0) {
            return Err(Unusable::WrongKind);
        }
        for address in [&config.community_repo_url, &config.enterprise_repo_url] {
            if !addresses::is_repository(address) {
                return Err(Unusable::NoRepository);
            }
        }
        for entry in &config.role_models {
            if RoleModel::parse(entry).is_none() {
                return Err(Unusable::NoRoleModel(entry.clone()));
            }
        }
        Ok(config)
    }

    /// Of several entries for the role, the last counts.
    pub fn model_for(&self, role: Role) -> ModelChoice {
        let mut entries = self
            .role_models
            .iter()
            .filter_map(|entry| RoleModel::parse(entry));
        let Some(entry) = entries.rfind(|entry| entry.role == role) else {
            return ModelChoice::default();
        };
        match entry.model.split_once('/') {
            Some((provider, model)) => ModelChoice {
                provider: Some(provider.to_owned()),
                model: Some(model.to_owned()),
            },
            None => ModelChoice {
                provider: None,
                model: Some(entry.model.to_owned()),
            },
        }
    }

    /// Whether a business method that is not in `methodAllowlist` needs the person's approval.
    pub fn limits_methods(&self) -> bool {
        self.allows_no_method || !self.method_allowlist.is_empty()
    }

    /// This config, tightened wherever `other` is stricter.
    pub fn stricter(mut self, other: &Self) -> Self {
        self.execute_allowlist
            .retain(|model| other.execute_allowlist.contains(model));
        let limits_methods = self.limits_methods() || other.limits_methods();
        self.method_allowlist
            .retain(|method| other.method_allowlist.contains(method));
        self.allows_no_method = limits_methods && self.method_allowlist.is_empty();
        self.autonomy = self.autonomy.min(other.autonomy);
        self.spec_policy_scope = self.spec_policy_scope.min(other.spec_policy_scope);
        self.documentation_policy = self.documentation_policy.min(other.documentation_policy);
        self.evidence_policy = self.evidence_policy.min(other.evidence_policy);
        self.max_checkpoints = self.max_checkpoints.max(other.max_checkpoints);
        self.max_review_rounds = self.max_review_rounds.min(other.max_review_rounds);
        self.adopt_project_pointer_hint &= other.adopt_project_pointer_hint;
        self.require_spec_for_changes |= other.require_spec_for_changes;
        self.require_checkpoint_before_mutation |= other.require_checkpoint_before_mutation;
        self.final_checks_off
            .retain(|part| other.final_checks_off.contains(part));
        self.final_checks_must_run |= other.final_checks_must_run;
        self.require_instance_choice |= other.require_instance_choice;
        self.security_review_required |= other.security_review_required;
        self.audit_all_tools |= other.audit_all_tools;
        self.security_interview_required |= other.security_interview_required;
        self
    }

    pub fn differences(&self, next: &Self) -> Vec<Difference> {
        let mut differences = Vec::new();
        for ((key, old), (_, new)) in self.keys().into_iter().zip(next.keys()) {
            if old != new {
                differences.push(Difference { key, old, new });
            }
        }
        differences
    }

    /// `key from a to b` for each key that `next` changes.
    pub fn changes_to(&self, next: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        for Difference { key, old, new } in self.differences(next) {
            changes.push(format!("{key} from {old} to {new}"));
        }
        if self.limits_methods() && !next.limits_methods() {
            changes.push("every business method to run without your approval".to_owned());
        }
        changes
    }
}

/// `.sdd/config.json` over the host's settings. Anyone can write the file, the agent too. So until
/// the person accepts a text that the plugin did not write, that text can only tighten the policy.
pub struct File<'a> {
    pub held: Held,
    host: &'a Config,
}

impl<'a> File<'a> {
    pub(super) fn new(held: Held, host: &'a Config) -> Self {
        Self { held, host }
    }

    fn over_host(&self, keys: Option<Keys>) -> Layered {
        self.host.layered(&keys.unwrap_or_default())
    }

    /// What the file asks for, whoever wrote it.
    pub fn proposed(&self) -> Config {
        self.over_host(self.held.unchecked()).config
    }

    /// What is in force.
    pub fn effective(&self) -> Config {
        if self.held.is_ours() {
            return self.proposed();
        }
        // What the person last accepted stays in force, so deleting the file loosens nothing and
        // moves no specs.
        let accepted = self.over_host(self.held.last()).config;
        accepted.stricter(self.host).stricter(&self.proposed())
    }

    /// Whether the file has a key of this plugin. Other tools use a file of that name too.
    pub fn sets_any(&self) -> bool {
        let Some(keys) = self.held.unchecked::<Keys>() else {
            return false;
        };
        let known = self.host.keys();
        keys.keys().any(|key| known.contains_key(key))
    }

    /// Why the file is no JSON object, so that none of it is applied.
    pub fn syntax_error(&self) -> Option<serde_json::Error> {
        serde_json::from_str::<Keys>(self.held.found.as_deref()?).err()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn layered(layer: Value) -> Layered {
        Config::default().layered(layer.as_object().unwrap())
    }

    #[test]
    fn a_bad_key_falls_back_and_is_named() {
        let Layered { config, ignored } = layered(json!({
            "maxCheckpoints": "9",
            "specsDir": " ",
            "odooApi": "json2",
            "auditAlTools": false,
            "licensed": "community",
        }));
        let expected = Config {
            odoo_api: Api::Json2,
            ..Config::default()
        };
        assert_eq!(config, expected);
        let ignored: Vec<_> = ignored.iter().map(|one| (&*one.key, &one.why)).collect();
        let expected = [
            ("maxCheckpoints", &Unusable::WrongKind),
            ("auditAlTools", &Unusable::UnknownKey),
        ];
        assert_eq!(ignored, expected);
    }

    #[test]
    fn a_role_has_its_model_and_a_misspelt_role_is_named() {
        let entries = ["human-proxy = small", "security-reviewer=hub/org/large"];
        let config = layered(json!({ "roleModels": entries })).config;
        let proxy = config.model_for(Role::HumanProxy);
        assert_eq!(proxy.provider, None);
        assert_eq!(proxy.model.as_deref(), Some("small"));
        let reviewer = config.model_for(Role::SecurityReviewer);
        assert_eq!(reviewer.provider.as_deref(), Some("hub"));
        assert_eq!(reviewer.model.as_deref(), Some("org/large"));
        for bad in [
            json!({ "roleModels": ["reviewer=x"] }),
            json!({ "roleModels": ["human-proxy=hub/"] }),
            json!({ "maxReviewRounds": 0 }),
        ] {
            let Layered { config, ignored } = layered(bad);
            assert_eq!(config, Config::default());
            assert_eq!(ignored.len(), 1);
        }
    }

    #[test]
    fn two_lists_of_methods_never_add_up_to_none() {
        let with = |methods: &[&str]| layered(json!({ "methodAllowlist": methods })).config;
        for (one, other) in [
            (&["a.b"][..], &["c.d"][..]),
            (&["a.b"], &[]),
            (&[], &["c.d"]),
        ] {
            let both = with(one).stricter(&with(other));
            assert!(both.limits_methods() && both.method_allowlist.is_empty());
        }
        assert!(!with(&[]).stricter(&with(&[])).limits_methods());
        assert_eq!(
            with(&["a.b"]).stricter(&with(&["a.b", "c.d"])),
            with(&["a.b"])
        );
    }

    #[test]
    fn a_looser_file_changes_nothing_and_a_stricter_one_applies() {
        let loose = layered(json!({
            "executeAllowlist": ["res.users"],
            "autonomy": "autonomous",
            "specsDir": "addons",
            "requireSpecForChanges": false,
            "requireCheckpointBeforeMutation": false,
            "requireInstanceChoice": false,
            "securityReviewRequired": false,
            "auditAllTools": false,
            "securityInterviewRequired": false,
            "maxCheckpoints": 1,
            "documentationPolicy": "off",
            "evidencePolicy": "declared",
        }));
        assert_eq!(Config::default().stricter(&loose.config), Config::default());
        let strict = layered(json!({
            "specPolicyScope": "everywhere",
            "adoptProjectPointerHint": false,
        }));
        assert_eq!(Config::default().stricter(&strict.config), strict.config);
    }
}
