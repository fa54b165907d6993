//! What a module of the web client exports.

use super::files::ClientFiles;
use super::js::names;

/// Modules re-export each other in short chains. A longer one is a circle.
const MAX_REEXPORTS: usize = 4;

/// All exports of the module with a name such as `@web/core/registry`. `None` if they cannot be
/// told.
pub fn exports_of<'a>(disk: &'a ClientFiles, name: &str) -> Option<Vec<&'a str>> {
    exports_within(disk, name, MAX_REEXPORTS)
}

fn exports_within<'a>(disk: &'a ClientFiles, name: &str, steps: usize) -> Option<Vec<&'a str>> {
    let file = disk.file_of_module(name)?;
    let script = disk.script(file)?;
    let is_module = file.is_module(script, disk.library.version);
    if !is_module || script.has_unread_export || script.is_unbalanced {
        return None;
    }
    let mut exports: Vec<_> = script.exports.iter().map(|name| &**name).collect();
    for written in &script.reexports {
        let other = names::resolve(&file.path, written);
        exports.extend(exports_within(disk, &other, steps.checked_sub(1)?)?);
    }
    Some(exports)
}
