use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::foreign;
use crate::access::instances;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard;
use crate::guard::{Arguments, Effect};
use crate::project::config::{
    Autonomy, File, Keys, OBSOLETE_KEY, Scope, SpecsMode, {self},
};
use crate::project::{Project, pointers, setup_state, specs};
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
    instance_source: String,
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

impl Tool for Config {
    const NAME: &str = "odoo_config";
    const DESCRIPTION: &str = "Read this project's Odoo SDD settings and resolved paths, or set keys in .sdd/config.json. The person approves each set.";
    type Params = Params;
    type Output = Output;

    fn effect(_: &dyn Arguments) -> Option<Effect> {
        Some(Effect::Nothing)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        foreign::settle(cx, None)?;
        let detail = match params.mode {
            Mode::Read if params.keys.0.is_empty() => File::read(&cx.project)?.problems(),
            Mode::Read => refuse!("mode=read takes no keys. Use mode=set to change them."),
            Mode::Set => vec![set(cx, &params.keys.0)?],
        };
        Ok(output(&cx.project, params.mode, true, detail))
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        output(&cx.project, params.mode, false, vec![error.to_string()])
    }

    fn text(result: &Value) -> String {
        format!(
            "{} {}\n{}",
            if result["ok"] == true {
                "Config:"
            } else {
                "PROBLEM:"
            },
            result["config"],
            field(result, "detail")
        )
    }
}

fn set(cx: &mut Context, keys: &Keys) -> Result<String> {
    let project = &cx.project;
    project.require_writable()?;
    let file = File::read(project)?;
    if let Some(problem) = file.syntax_error() {
        refuse!("{problem}");
    }
    if keys.keys().all(|key| key == OBSOLETE_KEY) {
        refuse!(
            "mode=set needs at least one key to set. The licence is set for each spec, by sdd_phase operation=clarify."
        );
    }
    let (_, problems) = project.config.with(keys);
    if !problems.is_empty() {
        refuse!("Nothing was set. {}", problems.join(" "));
    }
    // Approving one key must not bring in the rest of a file that the person has not accepted.
    let is_in_force = file.effective() == file.proposed();
    let mut stored: Keys = if is_in_force {
        file.held.unchecked()
    } else {
        file.held.last()
    }
    .unwrap_or_default();
    stored.extend(keys.clone());
    stored.retain(|key, value| key != OBSOLETE_KEY && *value != "");
    let next = Project {
        config: project.host_config.with(&stored).0,
        ..project.clone()
    };
    if specs::separate_base(&next).is_none() {
        refuse!(
            "Nothing was set: the specs folder {} would hold the project itself, or be behind a link.",
            specs::base(&next).display()
        );
    }
    let mut changes = project.config.changes_to(&next.config);
    let delegation = keys
        .contains_key("autonomy")
        .then_some(next.config.autonomy)
        .filter(|choice| *choice != setup_state::autonomy(project));
    changes.extend(delegation.map(|choice| {
        match choice {
            Autonomy::Supervised => "the delegation to supervised",
            Autonomy::Autonomous => {
                "the delegation to autonomous, in which a model approves the spec and the design in your place"
            }
        }
        .to_owned()
    }));
    let changes = if changes.is_empty() {
        format!(
            "nothing in effect, but store {}",
            text::list(keys.keys(), 30)
        )
    } else {
        changes.join(", ")
    };
    cx.approve(&format!(
        "Change the Odoo plugin's settings for {}? This would change {changes}.",
        project.root.display()
    ))?;

    let lock = project.lock()?;
    if File::read(project)?.held != file.held {
        refuse!(
            ".sdd/config.json changed while the person was deciding, so the approval is void. Call again."
        );
    }
    if is_in_force {
        project.trust.accept(&lock, &file.held)?;
    }
    project
        .trust
        .write_json(&lock, &project.sdd_for_writing(config::FILE)?, &stored)?;
    if delegation.is_some() {
        setup_state::update(project, &lock, |state| state.autonomy = delegation)?;
    }
    cx.project.reload_config();
    Ok(format!("Saved. Changed {changes}."))
}

fn output(project: &Project, mode: Mode, ok: bool, mut detail: Vec<String>) -> Output {
    let (chosen, default) = (
        instances::chosen(project),
        instances::project_default(project),
    );
    let instance = crate::access::credentials::locate(project, None)
        .ok()
        .and_then(|origin| origin.instance);
    let inherited = instance.is_some() && instance == default;
    let base = specs::base(project);
    let armed = match project.config.spec_policy_scope {
        _ if !project.config.require_spec_for_changes => "no: requireSpecForChanges is off",
        Scope::Everywhere => "yes: the scope is everywhere",
        Scope::Odoo if guard::looks_like_odoo(project) => "yes: this is an Odoo project",
        Scope::Odoo => "yes: an Odoo tool has run in this folder",
    };
    let resolved = Resolved {
        project_root: project.root.display().to_string(),
        root_source: text::word(project.root_source),
        session_id: project.caller.conversation.clone(),
        instance_source: if chosen.is_some() {
            "session"
        } else if inherited {
            "project"
        } else {
            "default"
        }
        .to_owned(),
        instance,
        instance_chosen_by_session: chosen,
        instance_project_default: default,
        spec_dir: base
            .join(
                pointers::current(project)
                    .spec_id
                    .as_deref()
                    .unwrap_or("000-unnamed"),
            )
            .display()
            .to_string(),
        specs_base: base.display().to_string(),
        spec_dir_reason: match project.config.specs_mode {
            SpecsMode::Project => "specsMode=project: specsDir, from the project root",
            SpecsMode::Central => "specsMode=central: this project's folder under specsRoot",
        }
        .to_owned(),
        spec_policy_scope: text::word(project.config.spec_policy_scope),
        spec_policy_armed: armed.to_owned(),
        config_file: project.sdd(config::FILE).display().to_string(),
    };
    detail.extend([
        format!("Specs: {}", resolved.specs_base),
        format!("Spec policy armed: {armed}"),
        project.root_line(),
    ]);
    Output {
        mode,
        ok,
        config: project.config.keys(),
        resolved,
        detail: detail.join("\n"),
    }
}
