//! What the settings page asks. The keys of the JSON are listed in `web/settings/types.d.ts`.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::catalog::config_keys;
use super::display::with_masked_error;
use super::state::Plugin;
use crate::access::credentials;
use crate::context::Context;
use crate::host::{Caller, Host};
use crate::phrase::Language;
use crate::project::Project;
use crate::settings::page;
use crate::tools::{doctor, overrides};

impl Plugin {
    /// The config's keys, the projects of these conversations, and what they set for themselves.
    pub fn settings(&self, callers: &[Caller]) -> Value {
        let projects = self.projects_of(callers);
        let overrides: Vec<_> = projects.iter().filter_map(overrides::overrides).collect();
        let mut listed = Vec::new();
        for project in &projects {
            let conversation = &project.caller.conversation;
            listed.push(json!({ "root": project.root, "sessionId": conversation }));
        }
        json!({ "keys": config_keys(), "overrides": overrides, "projects": listed })
    }

    /// What the rules say of these changes to the host's settings, in the language of that tag.
    pub fn check_settings(
        &self,
        callers: &[Caller],
        changes: &Map<String, Value>,
        language: &str,
    ) -> Value {
        let open = self.projects_of(callers);
        let language = Language::of_tag(language);
        json!(page::remarks(
            changes,
            &open,
            &self.unknown_project(),
            language
        ))
    }

    /// A conversation's connection to Odoo, and the doctor's findings in words for the person.
    pub fn diagnose(
        &self,
        caller: &Caller,
        language: &str,
        host: &dyn Host,
    ) -> Result<Value, String> {
        // The person has often just changed a file by hand.
        self.views.forget_all();
        let project = self.view(caller).of_run().project.clone();
        let cx = Context::new(project, host, &self.shared);
        let mut shown = with_masked_error(&cx, || {
            let mut shown = doctor::diagnose(&cx).for_page(Language::of_tag(language));
            shown["connection"] = json!(connection(&cx.project));
            Ok(shown)
        })?;
        cx.redactor.known_in(&mut shown);
        Ok(shown)
    }

    /// Each project once. Of its conversations, the first stands for it.
    fn projects_of(&self, callers: &[Caller]) -> Vec<Project> {
        let mut places = HashSet::new();
        let mut projects: Vec<Project> = Vec::new();
        for caller in callers {
            if !places.insert((&caller.cwd, &caller.working_dir)) {
                continue;
            }
            let project = self.project(caller);
            if projects.iter().all(|known| known.root != project.root) {
                projects.push(project);
            }
        }
        projects
    }
}

/// If there is none, one of the doctor's findings says why.
fn connection(project: &Project) -> Option<Value> {
    let origin = credentials::locate(project, None).ok()?;
    let target = credentials::target_of(&origin.file).ok()?;
    Some(json!({
        "url": target.url,
        "db": target.db,
        "user": target.username,
        "environment": target.stage(),
        "file": origin.file,
    }))
}
