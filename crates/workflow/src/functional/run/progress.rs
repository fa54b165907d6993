//! What a long batch has done since its run was last saved whole.
//!
//! Saving the whole run for each operation would cost the square of their number. The file lies
//! beside the trust record, so it counts as the run itself does.

use std::path::PathBuf;

use sdd_base::digest::Digest;
use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::error::Result;
use crate::project::{Project, copies};
use crate::store::{files, lines};

#[derive(Serialize, Deserialize)]
struct Line<R> {
    /// The `updatedAt` of the run that it adds to.
    after: String,
    record: R,
}

fn path(project: &Project, spec: &str) -> PathBuf {
    let name = format!("{}.jsonl", Digest::of(spec));
    copies::dir(project).join("progress").join(name)
}

/// Returns once the records are on disk.
pub fn append(project: &Project, spec: &str, saved_at: &str, records: &[&Record]) -> Result<()> {
    let path = path(project, spec);
    files::create_private_dir(path.parent().unwrap_or(&path))?;
    let line = |record| Line {
        after: saved_at.to_owned(),
        record,
    };
    lines::append_all(&path, &records.iter().map(line).collect::<Vec<_>>())
}

/// The records that have changed since the run was saved at that time, oldest first.
pub fn read(project: &Project, spec: &str, saved_at: &str) -> Result<Vec<Record>> {
    let mut all: Vec<Line<Record>> = lines::read(&path(project, spec))?;
    all.retain(|line| line.after == saved_at);
    Ok(all.into_iter().map(|line| line.record).collect())
}

pub fn clear(project: &Project, spec: &str) -> Result<()> {
    files::remove(&path(project, spec))?;
    Ok(())
}
