//! `odoo_config`: reading the project's settings, and changing them with the person's approval.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::foreign;
use crate::access::{credentials, instances};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{self, Arguments, Effect};
use crate::phrase::{Phrase, say};
use crate::pipeline::gates::autonomy;
use crate::project::config::{
    self, Autonomy, Difference, File, Keys, OBSOLETE_KEY, Scope, SpecsMode,
};
use crate::project::{Project, pointers, setup_state, specs};
use crate::question::Question;
use crate::settings::{Change, Problem, risks, stored};
use crate::tools::tool::{Tool, field};

pub struct Config;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Read,
    Set,
}

#[derive(Deserialize, JsonSchema)]
pub struct Params {
    mode: Mode,
    #[serde(flatten)]
    keys: AnyKeys,
}

/// Any of the config's keys.
#[derive(Deserialize)]
struct AnyKeys(Keys);

impl JsonSchema for AnyKeys {
    fn schema_name() -> Cow<'static, str> {
        "AnyKeys".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = config::Config::json_schema(generator);
        schema.remove("required");
        schema
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    mode: Mode,
    ok: bool,
    config: Keys,
    resolved: Resolved,
    detail: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Resolved {
    project_root: String,
    root_source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instance: Option<String>,
    instance_source: InstanceSource,
    #[serde(skip_serializing_if = "Option::is_none")]
    instance_chosen_by_session: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instance_project_default: Option<String>,
    specs_base: String,
    spec_dir: String,
    spec_dir_reason: String,
    spec_policy_scope: String,
    spec_policy_armed: String,
    config_file: String,
}

// Who chose the conversation's instance.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum InstanceSource {
    Session,
    Project,
    Default,
}

impl Tool for Config {
    const NAME: &str = "odoo_config";
    const DESCRIPTION: &str = "Read this project's Odoo SDD settings and resolved paths, or set \
        keys in .sdd/config.json. The person approves each set.";
    type Params = Params;
    type Output = Output;

    fn effect(_: &dyn Arguments) -> Option<Effect> {
        Some(Effect::Nothing)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        foreign::ask_about_files(cx, None)?;
        let AnyKeys(keys) = &params.keys;
        let lines = match params.mode {
            Mode::Read if keys.is_empty() => stored_problems(&cx.project)?,
            Mode::Read => refuse!("mode=read takes no keys. Use mode=set to change them."),
            Mode::Set => vec![set(cx, keys)?],
        };
        Ok(Output {
            ok: true,
            ..Output::new(&cx.project, params.mode, lines)
        })
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        Output::new(&cx.project, params.mode, vec![error.to_string()])
    }

    fn text(result: &Value) -> String {
        let heading = if result["ok"] == true {
            "Config:"
        } else {
            "PROBLEM:"
        };
        format!(
            "{heading} {}\n{}",
            result["config"],
            field(result, "detail")
        )
    }
}

/// A sentence for each part of the settings that is not applied, or cannot work.
fn stored_problems(project: &Project) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    if let Some(error) = project.config_file()?.syntax_error() {
        lines.push(stored::syntax_problem(&error));
    }
    if project.config.allows_no_method {
        let line = "Until the person accepts .sdd/config.json, every business method needs their \
                    approval.";
        lines.push(line.to_owned());
    }
    lines.extend(
        stored::faults(project)?
            .iter()
            .map(stored::Fault::for_model),
    );
    Ok(lines)
}

/// Asks the person, saves the keys, and says what has changed.
fn set(cx: &mut Context, keys: &Keys) -> Result<String> {
    let project = &cx.project;
    project.require_writable()?;
    let edit = Edit::prepare(project, keys)?;
    cx.approve(edit.question(cx, keys))?;

    let mut lines = vec![format!("Saved. Changed {}.", edit.describe(project, keys))];
    for warning in &edit.warnings {
        lines.push(warning.with_key().to_string());
    }
    edit.save(project)?;
    cx.project.reload_config();
    Ok(lines.join("\n"))
}

/// A change to the config file that has been checked, and not yet approved.
struct Edit<'a> {
    /// The file as it was when the person was asked.
    file: File<'a>,
    /// Whether all that the file asks for applies. If not, the edit starts from what the person
    /// last accepted: approving one key must not bring in the rest of such a file.
    is_file_in_force: bool,
    /// The file's new content.
    content: Keys,
    /// The config that the new content gives.
    next: config::Config,
    /// The new delegation, if the edit changes it.
    delegation: Option<Autonomy>,
    warnings: Vec<Problem>,
}

impl<'a> Edit<'a> {
    fn prepare(project: &'a Project, keys: &Keys) -> Result<Self> {
        let file = project.config_file()?;
        if let Some(error) = file.syntax_error() {
            refuse!("{}", stored::syntax_problem(&error));
        }
        if keys.keys().all(|key| key == OBSOLETE_KEY) {
            refuse!(
                "mode=set needs at least one key to set. The licence is set for each spec, by \
                 sdd_phase operation=clarify."
            );
        }

        let is_file_in_force = file.effective() == file.proposed();
        let before = if is_file_in_force {
            file.held.unchecked()
        } else {
            file.held.last()
        };
        let mut content: Keys = before.unwrap_or_default();
        content.extend(keys.clone());
        content.retain(|key, value| key != OBSOLETE_KEY && *value != "");
        let next = project.host_config.layered(&content).config;
        let warnings = check(project, keys, &next)?;

        let changes_delegation =
            keys.contains_key("autonomy") && next.autonomy != setup_state::autonomy(project);
        Ok(Self {
            file,
            is_file_in_force,
            content,
            delegation: changes_delegation.then_some(next.autonomy),
            next,
            warnings,
        })
    }

    fn question(&self, cx: &Context, keys: &Keys) -> Question {
        let project = &cx.project;
        let root = project.root.display().to_string();
        let mut question = Question::new(say!("settings.ask", root));
        if self.delegation == Some(Autonomy::Autonomous) {
            question.risk(autonomy::risk(cx, say!("settings.risk.autonomous")));
        }
        for risk in risks::of(&project.config, &self.next) {
            question.risk(risk);
        }
        for warning in &self.warnings {
            question.risk(&warning.words);
        }

        // The delegation in force may have been chosen with another tool.
        let autonomy = setup_state::autonomy(project);
        let before = config::Config {
            autonomy,
            ..project.config.clone()
        };
        let after = config::Config {
            autonomy: self.delegation.unwrap_or(autonomy),
            ..self.next.clone()
        };
        let differences = before.differences(&after);
        if differences.is_empty() {
            let keys = Phrase::list(keys.keys(), usize::MAX);
            question.note(say!("settings.only_stores", keys));
        }
        question.list(
            say!("settings.changes"),
            differences.iter().map(show_difference),
        );
        question
    }

    /// For the model. It ends the sentence "Changed …".
    fn describe(&self, project: &Project, keys: &Keys) -> String {
        let mut changes = project.config.changes_to(&self.next);
        if let Some(delegation) = self.delegation {
            changes.push(format!("the delegation to {}", text::word(delegation)));
        }
        if changes.is_empty() {
            return format!(
                "nothing in effect, but stored {}",
                text::list(keys.keys(), 30)
            );
        }
        changes.join(", ")
    }

    fn save(self, project: &Project) -> Result<()> {
        let lock = project.lock()?;
        if project.config_file()?.held != self.file.held {
            refuse!(
                ".sdd/config.json changed while the person was deciding, so the approval is void. \
                 Call again."
            );
        }
        // Otherwise the write would set a hand-edited file aside, although nothing of it is lost.
        if self.is_file_in_force {
            project.trust.accept(&lock, &self.file.held)?;
        }
        let path = project.sdd_for_writing(config::FILE)?;
        project.trust.write_json(&lock, &path, &self.content)?;
        if self.delegation.is_some() {
            setup_state::update(project, &lock, |state| state.autonomy = self.delegation)?;
        }
        Ok(())
    }
}

/// Refuses values that break a rule, and gives the warnings on the others.
fn check(project: &Project, keys: &Keys, next: &config::Config) -> Result<Vec<Problem>> {
    let after = Project {
        config: next.clone(),
        ..project.clone()
    };
    let change = Change {
        keys,
        before: project,
        after: &after,
    };
    let problems = change.problems().into_iter();
    let (obstacles, warnings): (Vec<_>, Vec<_>) = problems.partition(Problem::prevents_saving);
    if !obstacles.is_empty() {
        let obstacles = Phrase::sentences(obstacles.iter().map(Problem::with_key));
        refuse!("Nothing was set. {obstacles}");
    }
    Ok(warnings)
}

fn show_difference(Difference { key, old, new }: &Difference) -> Phrase {
    say!(
        "settings.difference",
        key,
        old = show_value(old),
        new = show_value(new)
    )
}

fn show_value(value: &Value) -> Phrase {
    match value {
        Value::Bool(true) => say!("settings.on"),
        Value::Bool(false) => say!("settings.off"),
        Value::String(words) if words.is_empty() => say!("settings.empty"),
        Value::String(words) => Phrase::quote(words, usize::MAX),
        Value::Array(entries) => Phrase::list(entries.iter().map(show_value), usize::MAX),
        other => other.to_string().into(),
    }
}

impl Output {
    /// A result that is not ok. Its text is `lines`, and then the most needed of the paths.
    fn new(project: &Project, mode: Mode, mut lines: Vec<String>) -> Self {
        let resolved = Resolved::of(project);
        lines.push(format!("Specs: {}", resolved.specs_base));
        lines.push(format!("Spec policy armed: {}", resolved.spec_policy_armed));
        lines.push(project.root_line());
        let in_force = config::Config {
            autonomy: setup_state::autonomy(project),
            ..project.config.clone()
        };
        Self {
            mode,
            ok: false,
            config: in_force.keys(),
            resolved,
            detail: lines.join("\n"),
        }
    }
}

impl Resolved {
    fn of(project: &Project) -> Self {
        let chosen = instances::chosen(project);
        let project_default = instances::project_default(project);
        let origin = credentials::locate(project, None).ok();
        let instance = origin.and_then(|origin| origin.instance);
        let instance_source = if chosen.is_some() {
            InstanceSource::Session
        } else if instance.is_some() && instance == project_default {
            InstanceSource::Project
        } else {
            InstanceSource::Default
        };

        let specs_base = specs::base(project);
        let spec_id = pointers::current(project).spec_id;
        let spec_dir = specs_base.join(spec_id.as_deref().unwrap_or("000-unnamed"));
        let spec_dir_reason = match project.config.specs_mode {
            SpecsMode::Project => "specsMode=project: specsDir, from the project root",
            SpecsMode::Central => "specsMode=central: this project's folder under specsRoot",
        };
        Self {
            project_root: project.root.display().to_string(),
            root_source: text::word(project.root_source),
            session_id: project.caller.conversation.clone(),
            instance,
            instance_source,
            instance_chosen_by_session: chosen,
            instance_project_default: project_default,
            specs_base: specs_base.display().to_string(),
            spec_dir: spec_dir.display().to_string(),
            spec_dir_reason: spec_dir_reason.to_owned(),
            spec_policy_scope: text::word(project.config.spec_policy_scope),
            spec_policy_armed: whether_policy_is_armed(project).to_owned(),
            config_file: project.sdd(config::FILE).display().to_string(),
        }
    }
}

fn whether_policy_is_armed(project: &Project) -> &'static str {
    if !project.config.require_spec_for_changes {
        return "no: requireSpecForChanges is off";
    }
    match project.config.spec_policy_scope {
        Scope::Everywhere => "yes: the scope is everywhere",
        Scope::Odoo if guard::looks_like_odoo(project) => "yes: this is an Odoo project",
        Scope::Odoo => "yes: an Odoo tool has run in this folder",
    }
}
