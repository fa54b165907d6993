//! The XML ids that Odoo itself gives to models, fields, constraints, modules and categories.

use super::Scope;
use crate::addons::lookup::Lookup;
use crate::addons::module::Module;

impl Scope<'_> {
    /// The model of the record `module.name`, if Odoo generates that id. `source` is that of
    /// `module`.
    pub(super) fn generated_id(
        &self,
        module: &str,
        name: &str,
        source: Option<&Module>,
    ) -> Lookup<&'static str> {
        let (kind, rest) = name.split_once('_').unwrap_or_default();
        match kind {
            "model" if source.is_some_and(|source| source.touches_model(rest)) => {
                Lookup::Found("ir.model")
            }
            "model" => not_in_code(source),
            "field" => self.has_field(rest, source).map(|()| "ir.model.fields"),
            "selection" => {
                let field = self.has_field(rest, source);
                field.map(|()| "ir.model.fields.selection")
            }
            "constraint" if source.is_some() => Lookup::Found("ir.model.constraint"),
            "module" if module == "base" => self.module_or_category(rest, source),
            _ => Lookup::Missing,
        }
    }

    /// `spelled` is like `res_partner__name`. For a selection, the value follows and is not judged.
    fn has_field(&self, spelled: &str, source: Option<&Module>) -> Lookup<()> {
        let mut parts = spelled.trim_start_matches('_').split("__");
        let underscored = parts.next().unwrap_or_default();
        let field = parts.next().unwrap_or_default();
        let Some(model) = self.model_of(underscored) else {
            return not_in_code(source);
        };
        if source.is_some_and(|source| !source.touches_model(underscored)) {
            return not_in_code(source);
        }
        self.model(&model)
            .and_then(|model| self.field(&model, field).presence())
    }

    /// `name` is what follows `base.module_`.
    fn module_or_category(&self, name: &str, base: Option<&Module>) -> Lookup<&'static str> {
        match name.strip_prefix("category_") {
            Some(category) if self.has_category(category) => Lookup::Found("ir.module.category"),
            Some(_) => Lookup::Missing,
            None if self.library().folder_of(name).is_some() => Lookup::Found("ir.module.module"),
            // The server may have modules whose source is not at hand.
            None if base.is_some() => Lookup::Unknown,
            None => Lookup::Missing,
        }
    }

    /// Odoo makes a category for each level of each manifest's `category`, whether or not the
    /// module is installed.
    fn has_category(&self, category: &str) -> bool {
        // The loaded modules come first, because their manifests have already been read.
        let mut loaded = self.modules();
        if loaded.any(|module| module.manifest.has_category(category)) {
            return true;
        }
        let library = self.library();
        library.names().iter().any(|name| {
            let manifest = library.place(name).manifest();
            manifest.is_some_and(|manifest| manifest.has_category(category))
        })
    }
}

/// The answer for the id of a model or a field that the module's Python does not show.
fn not_in_code<T>(source: Option<&Module>) -> Lookup<T> {
    if source.is_some_and(|module| module.lacks_code) {
        Lookup::Unknown
    } else {
        Lookup::Missing
    }
}
