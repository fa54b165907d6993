//! `import-<batch>.json`: the file that the person let the plugin send, and to where.

use std::path::{Path, PathBuf};

use sdd_base::digest::Digest;
use sdd_base::{AtPath, disk, text};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::functional::{Halt, file, halt};
use crate::project::Project;

const MAX_BYTES: u64 = 64 << 20;
const ENDINGS: [&str; 5] = ["csv", "txt", "xlsx", "xls", "ods"];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Prepared {
    pub batch_id: String,
    pub model: String,
    pub file_path: PathBuf,
    pub file_name: String,
    pub file_sha256: Digest,
    pub file_bytes: usize,
    pub import_id: i64,
    pub prepared_at: String,
    /// The targets that may be sent its rows.
    #[serde(default)]
    pub targets: Vec<Digest>,
}

/// The content of a file that may be imported.
pub fn read(project: &Project, path: &Path) -> Result<Vec<u8>, Halt> {
    let (shown, real) = (project.show(path), disk::resolve(path));
    let is_inside =
        real.starts_with(&project.root) || real.starts_with(disk::resolve(&std::env::temp_dir()));
    if !is_inside
        || real
            .components()
            .any(|part| part.as_os_str().eq_ignore_ascii_case(crate::project::SDD))
    {
        halt!(
            "not-authorised",
            "{shown} is outside the project and the temporary folder, or in .sdd. Ask the person to copy it into the project."
        );
    }
    if !path.extension().is_some_and(|ending| {
        ENDINGS
            .iter()
            .any(|known| ending.eq_ignore_ascii_case(known))
    }) {
        halt!(
            "invalid-file",
            "{shown} has none of the endings {}. Save it as one of those.",
            text::list(ENDINGS, 5)
        );
    }
    match path.symlink_metadata() {
        Ok(about) if !about.is_file() => halt!(
            "invalid-file",
            "{shown} is a link or a folder. Give the file itself."
        ),
        Ok(about) if about.len() == 0 => halt!("invalid-file", "{shown} is empty."),
        Ok(about) if about.len() > MAX_BYTES => {
            halt!(
                "invalid-file",
                "{shown} is over {} MiB. Split it.",
                MAX_BYTES >> 20
            )
        }
        Ok(_) => Ok(std::fs::read(path).at("read", path)?),
        Err(error) => halt!(
            "invalid-file",
            "{shown} cannot be opened: {error}. Check the path."
        ),
    }
}

fn name(spec: &str, batch: &str) -> PathBuf {
    file(spec, &format!("import-{batch}.json"))
}

impl Prepared {
    /// A record that the plugin did not write names a file, and no target.
    pub fn load(project: &Project, spec: &str, batch: &str) -> Result<Self, Halt> {
        let held = project.trust.read(&project.sdd(name(spec, batch)))?;
        match held.trusted().or_else(|| {
            Some(Self {
                targets: Vec::new(),
                ..held.unchecked()?
            })
        }) {
            Some(prepared) => Ok(prepared),
            None => halt!(
                "not-prepared",
                "Batch {batch} has no file yet. Call odoo_import use=prepare."
            ),
        }
    }

    pub fn save(&self, project: &Project, spec: &str) -> Result<()> {
        project.trust.write_json(
            &project.lock()?,
            &project.sdd_for_writing(name(spec, &self.batch_id))?,
            self,
        )
    }

    /// The file's content, if it is unchanged and may go to the target.
    pub fn content(&self, project: &Project, target: Digest) -> Result<Vec<u8>, Halt> {
        if !self.targets.contains(&target) {
            halt!(
                "not-prepared",
                "{} is not prepared for this target. Call odoo_import use=prepare here.",
                self.file_name
            );
        }
        let bytes = read(project, &self.file_path)?;
        if Digest::of(&bytes) != self.file_sha256 {
            halt!(
                "file-changed",
                "{} has changed since it was prepared, so any approval is void. Call odoo_import use=prepare again.",
                self.file_name
            );
        }
        Ok(bytes)
    }
}
