//! What the plugin's own install or upgrade does to records that are in the journal.
//!
//! Loading a module rewrites its data and recomputes fields. That is nobody's edit, so the journal
//! takes the new values as those that its calls left behind, and an undo goes on as before.

use odoo_client::{Client, Object};

use super::as_left::{self, Rows};
use super::entries::entries_where;
use super::image::{Images, same};
use super::limits::MAX_RECORDS;
use crate::checkpoint::journal::{Effect, Entry, Record};
use crate::error::Result;
use crate::project::Project;

/// Each call costs requests, so only the newest are followed.
const MAX_CALLS: usize = 200;

/// Runs `load`, which installs or upgrades modules.
///
/// If the records cannot be read before or after it, the modules are loaded all the same. An undo
/// then leaves what has changed, and says so.
pub fn around_upgrade<T>(project: &Project, client: &Client, load: impl FnOnce() -> T) -> T {
    let before = read_before(project, client);
    let loaded = load();
    if let Ok(before) = before {
        let _ = take_over_changes(project, client, before);
    }
    loaded
}

fn read_before(project: &Project, client: &Client) -> Result<Vec<(Entry, Rows)>> {
    let is_wanted = |entry: &Entry| entry.is_for(client.target()) && !entry.is_from_old_plugin;
    let shared = Images::new(client, &Object::new());
    let mut all = Vec::new();
    let mut record_count = 0;
    for entry in entries_where(project, is_wanted)?
        .into_iter()
        .rev()
        .take(MAX_CALLS)
    {
        if record_count >= MAX_RECORDS {
            break;
        }
        let rows = read_records(&shared, &entry)?;
        record_count += rows.len();
        all.push((entry, rows));
    }
    Ok(all)
}

fn read_records(shared: &Images, entry: &Entry) -> Result<Rows> {
    let images = Images::new(shared.client, &entry.intent.context).knowing(shared);
    let effects = entry.outcome.effects.as_deref().unwrap_or_default();
    Ok(as_left::read(&images, &as_left::left_by(effects))?)
}

fn take_over_changes(project: &Project, client: &Client, all: Vec<(Entry, Rows)>) -> Result<()> {
    let shared = Images::new(client, &Object::new());
    for (mut entry, before) in all {
        let now = read_records(&shared, &entry)?;
        if now == before {
            continue;
        }
        let follow = |model: &str, id: i64, left: &mut Object| {
            let key = (model.to_owned(), id);
            if let (Some(before), Some(now)) = (before.get(&key), now.get(&key)) {
                follow_untouched(left, before, now);
            }
        };
        for effect in entry.outcome.effects.iter_mut().flatten() {
            match effect {
                Effect::Updated(record) => {
                    if let Some(after) = &mut record.after {
                        follow(&record.model, record.id, after);
                    }
                }
                Effect::Created { records } => {
                    for record in records {
                        follow(&record.model, record.id, &mut record.after);
                    }
                }
                Effect::Deleted(_) => {}
            }
        }
        let record = Record::Outcome(entry.intent.id.clone(), entry.outcome);
        entry.journal.append(project, &record)?;
    }
    Ok(())
}

/// A field that someone had changed before the upgrade stays theirs.
fn follow_untouched(left: &mut Object, before: &Object, now: &Object) {
    for (name, value) in left {
        if before.get(name).is_some_and(|before| same(before, value))
            && let Some(now) = now.get(name)
        {
            value.clone_from(now);
        }
    }
}
