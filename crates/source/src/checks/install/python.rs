//! What happens when Odoo imports the module.

use odoo_facts::changes::{
    Subject, {self},
};
use sdd_base::text::{did_you_mean, regex};

use super::{At, Check};
use crate::addons::Lookup;
use crate::addons::python::{Import, Literal};
use crate::addons::symbols::Script;
use crate::checks::{Finding, rules};

rules! {
    SYNTAX = Error "python-syntax": "A Python file that does not compile.";
    IMPORT = Error "import": "An import or an attribute that Odoo, an addon or the module itself does not have.";
    UNDEFINED = Error "undefined-name": "A name that nothing defines. It is an ERROR where the import runs it.";
    ROUTE = Error "route": "Arguments of `@route` that this version does not take.";
    UNDECLARED = Warn "undeclared-import": "An import from an addon that is not in `depends`.";
}

impl Check<'_> {
    pub(super) fn python(&self) {
        for script in &self.module.scripts {
            let (file, at) = (&script.file, At::new(&script.path, 1));
            match &file.broken {
                Some(broken) if broken.is_refused => {
                    let message = format!("Python cannot read {}: {}.", script.path, broken.why);
                    self.report(
                        SYNTAX,
                        at.line(broken.line),
                        message,
                        "Correct this line, and save the file as UTF-8.",
                    );
                    continue;
                }
                Some(broken) => self
                    .findings
                    .borrow_mut()
                    .push(Finding::not_read(&script.path, broken)),
                None => {}
            }
            file.imports
                .iter()
                .filter(|import| !import.is_guarded)
                .for_each(|import| self.import(script, import, at.line(import.line)));
            let late = file
                .uses
                .late_imports
                .iter()
                .filter(|import| !import.is_guarded);
            late.for_each(|import| self.import(script, import, at.line(import.line).soft()));
            self.uses(script);
            self.routes(script);
        }
    }

    fn import(&self, script: &Script, import: &Import, at: At) {
        let (library, module) = (self.library(), import.module.as_str());
        let whole = import
            .name
            .as_ref()
            .filter(|name| *name != "*")
            .map_or_else(|| module.to_owned(), |name| format!("{module}.{name}"));
        let top = module.split('.').next().unwrap_or_default();
        if top == "openerp" {
            return self.report(
                IMPORT,
                at,
                "There is no package openerp.",
                "Import from odoo.",
            );
        }
        if top != "odoo" {
            let folder = self.module.dir.join(&script.path).with_file_name(top);
            if script.path.ends_with("__init__.py")
                && (folder.join("__init__.py").exists() || folder.with_extension("py").exists())
            {
                self.report(
                    IMPORT,
                    at,
                    format!("`{top}` is imported as if it were a package of Python's."),
                    format!("Import it relatively: from . import {top}."),
                );
            }
            return;
        }
        if let Some(addon) = whole
            .strip_prefix("odoo.addons.")
            .and_then(|rest| rest.split('.').next())
        {
            if let Some(advice) = changes::instead(Subject::Module, addon, self.version)
                .filter(|_| library.folder_of(addon).is_none())
            {
                return self.report(
                    IMPORT,
                    at,
                    format!("Odoo {} has no addon {addon}.", self.version),
                    advice,
                );
            }
            if self.has_module(addon).is_missing() && !at.is_soft && addon != "web" {
                self.report(
                    UNDECLARED,
                    at,
                    format!("This imports from {addon}, which is not in `depends`."),
                    format!("Add \"{addon}\" to `depends`."),
                );
            }
        }
        let answer = match import.name.as_deref().filter(|name| *name != "*") {
            Some(name) => library.exports(module, name),
            None => library.package(module).map(drop),
        };
        // `from odoo.a.b import c` also works where `odoo.a` has put `b` into `sys.modules`.
        let is_aliased = || {
            module.rsplit_once('.').is_some_and(|(parent, name)| {
                !parent.starts_with("odoo.addons")
                    && library.package(module).is_missing()
                    && library.exports(parent, name).is_found()
            })
        };
        match answer {
            Lookup::Missing if !is_aliased() => self.no_name(&whole, at),
            Lookup::Unknown => self.unconfirmed_name(&whole, at),
            _ => {}
        }
    }

    fn no_name(&self, path: &str, at: At) {
        let (module, name) = path.rsplit_once('.').unwrap_or_default();
        // An addon may add a name to one of Odoo's modules, and Odoo adds some to its package as it starts.
        let patch = format!(
            "{}.{name} = ",
            module.rsplit('.').next().unwrap_or_default()
        );
        let is_patched = self
            .modules()
            .flat_map(|module| &module.scripts)
            .any(|script| script.file.text.content.contains(&patch));
        if is_patched
            || (module == "odoo"
                && at.is_soft
                && changes::instead(Subject::Name, path, self.version).is_none())
        {
            return;
        }
        if self.unread().next().is_some()
            && self.library().core().is_some()
            && module == "odoo.fields"
        {
            return self.leave_open(format!("the Python name {path}"));
        }
        let own = format!("odoo.addons.{}", self.module.name);
        let hint = self.advice(Subject::Name, path, || {
            format!(
                "Correct the name, or see where this version keeps it.{}",
                did_you_mean(name, self.library().names_in(module))
            )
        });
        let message = match path.strip_prefix(&own).filter(|rest| rest.starts_with('.')) {
            Some(rest) => format!("The module has no file or name `{}`.", &rest[1..]),
            None => format!(
                "There is no `{path}` in Odoo {} and the addons at hand.",
                self.version
            ),
        };
        self.report(IMPORT, at, message, hint);
    }

    fn unconfirmed_name(&self, path: &str, at: At) {
        let prefixes = path
            .match_indices('.')
            .map(|(end, _)| &path[..end])
            .chain([path]);
        match prefixes
            .into_iter()
            .find(|prefix| changes::instead(Subject::Name, prefix, self.version).is_some())
        {
            Some(gone) => self.no_name(gone, at),
            None if changes::is_lasting_name(path) => {}
            None => self.leave_open(format!("the Python name {path}")),
        }
    }

    fn uses(&self, script: &Script) {
        let uses = &script.file.uses;
        let at = |line, is_at_import| At::new(&script.path, line).soft_unless(is_at_import);
        for used in &uses.undefined {
            let hint = match used.name.as_str() {
                name @ ("api" | "fields" | "models" | "_" | "http" | "tools" | "Command") => {
                    format!("Write from odoo import {name}.")
                }
                name @ ("UserError" | "ValidationError" | "AccessError") => {
                    format!("Write from odoo.exceptions import {name}.")
                }
                name => format!(
                    "Import or define it first.{}",
                    did_you_mean(name, script.file.names.keys())
                ),
            };
            self.report(
                UNDEFINED,
                at(used.line, used.is_at_import),
                format!("The name `{}` is not defined here.", used.name),
                hint,
            );
        }
        for used in &uses.paths {
            if let Some(found) =
                regex!(r"^odoo\.fields\.(Date\.(now|context_timestamp|to_datetime)|Datetime\.(context_today|to_date))$")
                    .captures(&used.name)
            {
                let hint = "Date has today, context_today and to_date. Datetime has now, today, context_timestamp and to_datetime.";
                self.report(
                    IMPORT,
                    at(used.line, used.is_at_import),
                    format!("There is no fields.{}.", &found[1]),
                    hint,
                );
            }
            match self.library().first_missing(&used.name) {
                Lookup::Found(missing) => self.no_name(missing, at(used.line, used.is_at_import)),
                Lookup::Unknown => {
                    self.unconfirmed_name(&used.name, at(used.line, used.is_at_import))
                }
                Lookup::Missing => {}
            }
        }
        for used in &uses.without_record {
            let hint =
                "As a default, name the function without calling it. In a method, pass self.";
            self.report(
                IMPORT,
                at(used.line, used.is_at_import),
                format!("{}() needs a record.", used.name),
                hint,
            );
        }
        for used in uses
            .models
            .iter()
            .filter(|used| self.model(&used.name).is_missing())
        {
            let mut tests =
                regex!(r#"['"]([\w.]+)['"] (not )?in "#).captures_iter(&script.file.text.content);
            if !tests.any(|test| test[1] == used.name) {
                self.no_model(&used.name, at(used.line, false), "This code");
            }
        }
        for used in uses.xml_ids.iter().filter(|used| used.name.contains('.')) {
            if self.xml_id(&used.name, usize::MAX, true).is_missing() {
                self.no_id(&used.name, at(used.line, false));
            }
        }
        for used in &uses.new_syntax {
            self.report(
                SYNTAX,
                at(used.line, false),
                format!("{}.", used.name),
                "Odoo also runs on Python 3.10. Check the server's, or write it the older way.",
            );
        }
    }

    fn routes(&self, script: &Script) {
        let methods = script
            .file
            .classes
            .iter()
            .flat_map(|class| class.methods.values());
        for route in methods.filter_map(|method| method.decorator("route")) {
            let keyword = |name: &str| {
                route
                    .keywords
                    .iter()
                    .find(|(own, _)| **own == *name)
                    .map(|(_, value)| value)
            };
            let at = At::new(&script.path, route.line);
            if keyword("auth").and_then(Literal::text) == Some("bearer")
                && keyword("bearer_scope").is_none()
                && changes::BEARER_SCOPE.has(self.version)
            {
                self.report(
                    ROUTE,
                    at,
                    "A route with auth='bearer' needs `bearer_scope`.",
                    "Add bearer_scope with the scope of the keys that may call it.",
                );
            }
            let kinds: &[&str] = if changes::JSONRPC_ROUTES.has(self.version) {
                &["http", "jsonrpc", "json", "json2"]
            } else {
                &["http", "json"]
            };
            // An addon can add a type of its own.
            if let Some(kind) = keyword("type")
                .and_then(Literal::text)
                .filter(|kind| !kinds.contains(kind))
            {
                let has_own = self.unread().next().is_some()
                    || self
                        .modules()
                        .flat_map(|module| &module.scripts)
                        .any(|script| script.file.text.content.contains("routing_type"));
                let at = at.soft_unless(!has_own && changes::OWL_VIEWS.has(self.version));
                self.report(
                    ROUTE,
                    at,
                    format!("Odoo {} has no route type \"{kind}\".", self.version),
                    format!("Write \"http\" or \"{}\".", kinds[1]),
                );
            }
        }
    }
}
