//! One Python file of a test suite.

use std::path::Path;

use ruff_python_ast::{Expr, Stmt, StmtClassDef};
use ruff_text_size::Ranged;

use super::method::{Method, has_skip};
use crate::addons::file::{Broken, Language, Text};
use crate::addons::python::{self, BoundImport, Guard, Import, Name, addon_package, last_name};

pub struct Class {
    pub name: String,
    pub line: u32,
    /// Dotted paths, through the file's imports. An empty one could not be told.
    pub bases: Vec<String>,
    pub is_tagged: bool,
    pub methods: Vec<Method>,
}

/// A file under `tests/`. A `broken` one has only its `path` and its `dotted` name.
#[derive(Default)]
pub struct File {
    /// From the module's folder.
    pub path: String,
    pub dotted: String,
    pub broken: Option<Broken>,
    pub imports: Vec<Import>,
    pub classes: Vec<Class>,
    pub functions: Vec<Method>,
    /// Its last statement is its last class.
    pub ends_in_class: bool,
}

impl File {
    pub(super) fn read(dir: &Path, module: &str, path: String) -> Self {
        let stem = path.trim_end_matches(".py").trim_end_matches("/__init__");
        let mut file = Self {
            dotted: format!("{}.{}", addon_package(module), stem.replace('/', ".")),
            path,
            ..Self::default()
        };
        if let Err(broken) = file.read_content(dir) {
            file.broken = Some(broken);
        }
        file
    }

    fn read_content(&mut self, dir: &Path) -> Result<(), Broken> {
        let text = Text::read(&dir.join(&self.path), Language::Python)?;
        let tree = python::tree(&text)?;
        let body = tree.suite();
        let own = Name {
            dotted: &self.dotted,
            is_package: self.path.ends_with("__init__.py"),
        };

        let mut imports = Vec::new();
        for (stmt, guard) in outer_statements(body) {
            let line = text.line(stmt.start());
            imports.extend(Import::in_statement(stmt, own, line, guard));
        }
        for (stmt, _) in outer_statements(body) {
            if let Stmt::ClassDef(class) = stmt {
                self.classes.push(read_class(&text, class, own, &imports));
            }
        }
        for function in body.iter().filter_map(Stmt::as_function_def_stmt) {
            self.functions.push(Method::read(&text, function));
        }
        self.imports = imports.into_iter().map(|bound| bound.import).collect();
        self.ends_in_class = body.last().is_some_and(Stmt::is_class_def_stmt);
        Ok(())
    }

    pub(super) fn methods_and_functions(&self) -> impl Iterator<Item = &Method> {
        let methods = self.classes.iter().flat_map(|class| &class.methods);
        methods.chain(&self.functions)
    }
}

/// The statements at the top of a file, and then those that lie one block deep.
fn outer_statements(body: &[Stmt]) -> impl Iterator<Item = (&Stmt, Guard)> {
    let top = body.iter().map(|stmt| (stmt, Guard::Unguarded));
    let nested = body.iter().flat_map(python::blocks).flatten();
    top.chain(nested.map(|stmt| (stmt, Guard::Guarded)))
}

fn read_class(text: &Text, class: &StmtClassDef, own: Name, imports: &[BoundImport]) -> Class {
    let is_skipped = has_skip(&class.decorator_list);
    let mut methods = Vec::new();
    for definition in class.body.iter().filter_map(Stmt::as_function_def_stmt) {
        let mut method = Method::read(text, definition);
        method.is_skipped |= is_skipped;
        methods.push(method);
    }
    let bases = class
        .bases()
        .iter()
        .filter(|base| last_name(base) != "object")
        .map(|base| dotted_path(base, own, imports).unwrap_or_default());
    let mut decorators = class.decorator_list.iter();
    Class {
        name: class.name.to_string(),
        line: text.line(class.name.start()),
        bases: bases.collect(),
        is_tagged: decorators.any(|decorator| text.content[decorator.range()].contains("tagged")),
        methods,
    }
}

/// A name that was not imported is taken to be the file's own.
fn dotted_path(expr: &Expr, own: Name, imports: &[BoundImport]) -> Option<String> {
    let (root, rest) = python::chain(expr)?;
    let mut path = match imports.iter().rfind(|bound| bound.local_name == root) {
        Some(bound) => bound.path.clone(),
        None => format!("{}.{root}", own.dotted),
    };
    for part in rest {
        path.push('.');
        path.push_str(part);
    }
    Some(path)
}
