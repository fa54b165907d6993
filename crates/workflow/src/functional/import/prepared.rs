//! `import-<batch>.json`: the file that the person let the plugin send, and to where.

use std::path::{Path, PathBuf};

use odoo_client::Object;
use sdd_base::digest::Digest;
use sdd_base::{AtPath, disk, text};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::functional::folder::{DIR, spec_file};
use crate::functional::halt::{Halt, Status, halt};
use crate::project::{Project, SDD, copies};

const MAX_MIB: u64 = 64;
const ENDINGS: [&str; 6] = ["csv", "tsv", "txt", "xlsx", "xls", "ods"];

/// A file that is to be imported, as it was when the person was asked.
///
/// Even a preview sends rows to Odoo. So the file is read through [`Prepared::content`], which
/// gives it only while it is unchanged, and only for a target that the person has agreed to.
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
    /// How the file is read, unless a later step says otherwise.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub options: Object,
}

fn path_in_sdd(spec: &str, batch: &str) -> PathBuf {
    spec_file(spec, &format!("import-{batch}.json"))
}

impl Prepared {
    /// A record that the plugin did not write still names a file, but no target.
    pub fn load(project: &Project, spec: &str, batch: &str) -> Result<Self, Halt> {
        let held = project.trust.read(&project.sdd(path_in_sdd(spec, batch)))?;
        if let Some(own) = held.trusted() {
            return Ok(own);
        }
        let Some(mut foreign) = held.unchecked::<Self>() else {
            halt!(
                Status::NotPrepared,
                "Batch {batch} has no file yet. Call odoo_import use=prepare."
            )
        };
        foreign.targets.clear();
        Ok(foreign)
    }

    /// Those of the spec's prepared files that can be read.
    pub fn all_of(project: &Project, spec: &str) -> Result<Vec<Self>> {
        let names = disk::names_in(&project.sdd(DIR).join(spec))?;
        let batches = names
            .iter()
            .filter_map(|name| name.strip_prefix("import-")?.strip_suffix(".json"));
        Ok(batches
            .filter_map(|batch| Self::load(project, spec, batch).ok())
            .collect())
    }

    pub fn save(&self, project: &Project, spec: &str) -> Result<()> {
        let lock = project.lock()?;
        let path = project.sdd_for_writing(path_in_sdd(spec, &self.batch_id))?;
        project.trust.write_json(&lock, &path, self)?;
        copies::keep(project, &path)
    }

    /// The file's content, if it is unchanged and may go to the target.
    pub fn content(&self, project: &Project, target: Digest) -> Result<Vec<u8>, Halt> {
        if !self.targets.contains(&target) {
            halt!(
                Status::NotPrepared,
                "{} is not prepared for this target. Call odoo_import use=prepare here.",
                self.file_name
            );
        }
        let bytes = read_importable_file(project, &self.file_path)?;
        if Digest::of(&bytes) != self.file_sha256 {
            halt!(
                Status::FileChanged,
                "{} has changed since it was prepared, so any approval is void. Call odoo_import \
                 use=prepare again.",
                self.file_name
            );
        }
        Ok(bytes)
    }
}

/// The content of a file, if its place, its kind and its size allow an import.
pub fn read_importable_file(project: &Project, path: &Path) -> Result<Vec<u8>, Halt> {
    let shown = project.show(path);
    if !is_in_allowed_folder(project, path) {
        halt!(
            Status::NotAuthorised,
            "{shown} is outside the project and the temporary folder, or in .sdd. Ask the person \
             to copy it into the project."
        );
    }
    let ending = path.extension().unwrap_or_default();
    if !ENDINGS
        .iter()
        .any(|known| ending.eq_ignore_ascii_case(known))
    {
        halt!(
            Status::InvalidFile,
            "{shown} has none of the endings {}. Save it as one of those.",
            text::list(ENDINGS, ENDINGS.len())
        );
    }
    let metadata = match path.symlink_metadata() {
        Ok(metadata) => metadata,
        Err(error) => halt!(
            Status::InvalidFile,
            "{shown} cannot be opened: {error}. Check the path."
        ),
    };
    if !metadata.is_file() {
        halt!(
            Status::InvalidFile,
            "{shown} is a link or a folder. Give the file itself."
        );
    }
    if metadata.len() == 0 {
        halt!(Status::InvalidFile, "{shown} is empty.");
    }
    if metadata.len() > MAX_MIB << 20 {
        halt!(
            Status::InvalidFile,
            "{shown} is over {MAX_MIB} MiB. Split it."
        );
    }
    Ok(std::fs::read(path).at("read", path)?)
}

fn is_in_allowed_folder(project: &Project, path: &Path) -> bool {
    let real = disk::resolve(path);
    let is_inside =
        real.starts_with(&project.root) || real.starts_with(disk::resolve(&std::env::temp_dir()));
    let is_in_sdd = real
        .components()
        .any(|part| part.as_os_str().eq_ignore_ascii_case(SDD));
    is_inside && !is_in_sdd
}
