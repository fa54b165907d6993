//! What the settings page shows of a project's own settings.

use serde_json::{Value, json};

use crate::project::{Project, config, setup_state};

/// The values that the project puts in place of the host's.
pub fn overrides(project: &Project) -> Option<Value> {
    let file = project.config_file().ok()?;
    let set_in_file: config::Keys = file.held.trusted().unwrap_or_default();
    let host = project.host_config.keys();
    let mut values = project.config.keys();
    values.retain(|key, value| set_in_file.contains_key(key) || host[key] != *value);
    if let Some(chosen) = setup_state::read(project).autonomy {
        values.insert("autonomy".to_owned(), json!(chosen));
    }
    if values.is_empty() {
        return None;
    }
    Some(json!({ "project": project.root, "values": values }))
}
