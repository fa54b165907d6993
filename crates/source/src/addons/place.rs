//! Where a module is.

use std::path::PathBuf;
use std::sync::Arc;

use super::manifest::Manifest;

/// Where the module of some name can be read. Source comes before the instance.
pub enum Place {
    /// In this folder.
    Source(PathBuf, Arc<Manifest>),
    /// On the instance, with what it depends on. Only an installed module can be read there.
    Instance {
        depends: Vec<String>,
        is_installed: bool,
    },
    /// There is no source, and the instance has no such module.
    Absent,
    /// There is no source, and no instance that answers.
    Unknown,
}

impl Place {
    pub(super) fn manifest(&self) -> Option<&Manifest> {
        match self {
            Self::Source(_, manifest) => Some(manifest),
            _ => None,
        }
    }

    pub(super) fn is_installed_on_instance(&self) -> bool {
        matches!(self, Self::Instance { is_installed, .. } if *is_installed)
    }
}
