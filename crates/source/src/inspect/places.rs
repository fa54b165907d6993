//! The file in which a class stands.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use sdd_base::text;

use crate::addons::Scope;
use crate::addons::file::Text;
use crate::addons::python::Class;

/// Paths start with the module's name, or with `odoo` for the ORM.
pub struct Places {
    by_text: FxHashMap<*const Text, String>,
    /// Those in which the paths start.
    folders: BTreeSet<String>,
}

impl Places {
    pub fn of(scope: &Scope) -> Self {
        let mut by_text = FxHashMap::default();
        let mut folders = BTreeSet::new();
        for module in scope.modules() {
            folders.extend(module.dir.parent().map(|dir| dir.display().to_string()));
            for script in &module.scripts {
                let path = format!("{}/{}", module.name, script.path);
                by_text.insert(Arc::as_ptr(&script.file.text), path);
            }
        }
        let library = scope.library();
        if let Some((class, dotted)) = library.base_model().zip(library.base_model_file()) {
            by_text.insert(Arc::as_ptr(&class.text), dotted.replace('.', "/") + ".py");
        }
        Self { by_text, folders }
    }

    /// `sale/models/sale_order.py:120`
    pub fn at(&self, class: &Class, line: u32) -> String {
        let path = self.by_text.get(&Arc::as_ptr(&class.text));
        format!("{}:{line}", path.unwrap_or(&class.name))
    }

    pub fn folders(&self) -> String {
        text::list(&self.folders, 8)
    }
}
