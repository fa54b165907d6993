//! `odoo-sdd port`: ports one module, and writes its files.

use std::path::Path;

use odoo_source::addons::{Cache, MANIFEST};
use odoo_source::checks::surroundings::{Precedence, Surroundings};
use odoo_source::port::{self, Mode, NewFile};
use sdd_base::{Refusal, refuse};

use crate::arguments::PortOptions;
use crate::staging::stage;
use crate::{discovery, sources};

/// Gives the text to show.
pub fn run(options: &PortOptions) -> Result<String, Refusal> {
    let dir = discovery::existing(&options.path)?;
    if !odoo_source::addons::is_module(&dir) {
        refuse!(
            "{} has no {MANIFEST}. Give the folder of one module.",
            options.path.display()
        );
    }
    let surroundings = Surroundings {
        root: &dir,
        odoo_folders: sources::addons_folders(&options.sources, Some(options.odoo_version))?,
        precedence: Precedence::OdooFolders,
        cache: &Cache::default(),
    };
    let port = port::port(&surroundings, &dir, options.odoo_version)?;
    if options.dry_run {
        return Ok(port.render(Mode::DryRun, usize::MAX));
    }
    write_all(&dir, &port.files)?;
    Ok(port.render(Mode::Written, usize::MAX))
}

/// Every file is written beside its place before the first is moved there, so a full disk or a
/// closed folder changes nothing.
fn write_all(dir: &Path, files: &[NewFile]) -> Result<(), Refusal> {
    let mut staged = Vec::new();
    for file in files {
        let path = dir.join(&file.path);
        match stage(&path, &file.bytes) {
            Ok(draft) => staged.push((draft, path)),
            Err(error) => refuse!(
                "{} cannot be written: {error}. Nothing was changed.",
                path.display()
            ),
        }
    }
    for (draft, path) in staged {
        if let Err(failure) = draft.persist(&path) {
            refuse!(
                "{} cannot be replaced: {}. The module is ported in part, and its manifest still \
                 has the old version. Remove the cause, and run the port again.",
                path.display(),
                failure.error
            );
        }
    }
    Ok(())
}
