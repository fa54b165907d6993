//! Writing a file beside its place, so that it can be moved there in one step.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use sdd_base::disk;
use tempfile::{Builder, TempPath};

/// It gets the permissions of the file that it is to replace, or those of any new file.
pub fn stage(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let folder = path.parent().unwrap_or(path);
    let mut draft = Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
    if let Some(present) = disk::found(fs::metadata(path))? {
        fs::set_permissions(draft.path(), present.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft.into_temp_path())
}
