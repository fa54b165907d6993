//! One piece of Python: a file, or the code of a server action.

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

use crate::addons::file::Text;
use crate::addons::python::{self, Guard, Import, Name};
use crate::checks::security::file::File;
use crate::checks::{Finding, Rule};

/// Python that stands in a data file.
pub struct Script<'a> {
    file: &'a File,
    first_line: u32,
    text: Text,
}

impl<'a> Script<'a> {
    pub fn new(file: &'a File, first_line: u32, code: &str) -> Self {
        let code = code.trim_start_matches([' ', '\t']);
        Self {
            file,
            first_line,
            text: Text::new(code.to_owned()),
        }
    }
}

/// The text of some Python, and where it stands.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub file: &'a File,
    pub text: &'a Text,
    /// How many lines of `file` come before it.
    lines_before: u32,
}

impl<'a> Source<'a> {
    pub fn of_file(file: &'a File) -> Self {
        Self {
            file,
            text: &file.text,
            lines_before: 0,
        }
    }

    pub fn of_script(script: &'a Script) -> Self {
        Self {
            file: script.file,
            text: &script.text,
            lines_before: script.first_line - 1,
        }
    }

    /// The line of the file at which the node starts.
    pub fn line(self, node: &impl Ranged) -> u32 {
        self.lines_before + self.text.line(node.start())
    }
}

/// A [`Source`] that has been parsed. The nodes that its methods take must be from its own `body`.
pub struct Unit<'a> {
    source: Source<'a>,
    pub body: &'a [Stmt],
    /// The name under which Python imports it, such as `odoo.addons.library.models.book`.
    pub dotted: String,
    /// The dotted path for which each imported name stands, wherever in the unit it is imported.
    pub imports: FxHashMap<String, String>,
}

impl<'a> Unit<'a> {
    pub fn new(module: &str, source: Source<'a>, body: &'a [Stmt]) -> Self {
        let inner = source.file.path.trim_end_matches(".py").replace('/', ".");
        let whole = format!("odoo.addons.{module}.{inner}");
        let package = whole.strip_suffix(".__init__");
        let own = Name {
            dotted: package.unwrap_or(&whole),
            is_package: package.is_some(),
        };
        let mut imports = Imports {
            own,
            paths: FxHashMap::default(),
        };
        imports.visit_body(body);
        Self {
            source,
            body,
            dotted: own.dotted.to_owned(),
            imports: imports.paths,
        }
    }

    pub fn file(&self) -> &'a File {
        self.source.file
    }

    pub fn line(&self, node: &impl Ranged) -> u32 {
        self.source.line(node)
    }

    pub fn code(&self, node: &impl Ranged) -> &'a str {
        &self.source.text.content[node.range()]
    }

    /// The dotted path of a name or an attribute chain, through the imports. It is empty for any
    /// other expression.
    pub fn path(&self, expr: &Expr) -> String {
        let Some((root, mut names)) = python::chain(expr) else {
            return String::new();
        };
        names.insert(0, self.imports.get(root).map_or(root, String::as_str));
        names.join(".")
    }

    /// `odoo.addons.<module>`
    pub fn package(&self) -> &str {
        match self.dotted.match_indices('.').nth(2) {
            Some((end, _)) => &self.dotted[..end],
            None => &self.dotted,
        }
    }

    /// A finding on the line at which the node starts.
    pub fn finding(&self, rule: &Rule, node: &impl Ranged, message: &str, hint: &str) -> Finding {
        self.file().finding(rule, self.line(node), message, hint)
    }
}

struct Imports<'a> {
    own: Name<'a>,
    paths: FxHashMap<String, String>,
}

impl<'a> StatementVisitor<'a> for Imports<'_> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        for bound in Import::in_statement(stmt, self.own, 0, Guard::Unguarded) {
            self.paths.insert(bound.local_name, bound.path);
        }
        statement_visitor::walk_stmt(self, stmt);
    }
}
