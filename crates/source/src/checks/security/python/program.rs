//! All the Python of one module.

use ruff_python_ast::{Stmt, StmtAssign, StmtClassDef, StmtFunctionDef};
use rustc_hash::FxHashMap;

use super::unit::Unit;
use crate::addons::python::{self, last_name};

/// A place in [`Program::units`].
pub type UnitId = usize;
/// A place in [`Program::functions`].
pub type FunctionId = usize;

/// Fields of Odoo's own models that hold what someone typed.
const ODOO_TEXT_FIELDS: &str = "name display_name email phone mobile street street2 city zip vat \
    ref login subject comment website function company_name contact_name partner_name email_from \
    client_order_ref filename url";

/// A function or a method. One that is inside another function is read as a part of that one.
#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub unit: UnitId,
    pub class: Option<&'a StmtClassDef>,
    pub definition: &'a StmtFunctionDef,
}

/// The units of a module, with an index of the functions and fields that they declare.
///
/// It is complete before any code is followed, and is then shared by all threads. Tests are among
/// the units, but nothing of theirs is in the index.
#[derive(Default)]
pub struct Program<'a> {
    pub units: Vec<Unit<'a>>,
    pub functions: Vec<Function<'a>>,
    /// The name of a class stands for its `__init__`.
    by_name: FxHashMap<&'a str, Vec<FunctionId>>,
    /// The module's own fields, each with whether it holds free text in any model.
    fields: FxHashMap<&'a str, bool>,
}

impl<'a> Program<'a> {
    pub fn add(&mut self, unit: Unit<'a>) {
        if !unit.file().is_test {
            self.declare(self.units.len(), unit.body, None);
        }
        self.units.push(unit);
    }

    fn declare(&mut self, unit: UnitId, body: &'a [Stmt], class: Option<&'a StmtClassDef>) {
        for stmt in body {
            match stmt {
                Stmt::FunctionDef(definition) => {
                    let id = self.functions.len();
                    self.functions.push(Function {
                        unit,
                        class,
                        definition,
                    });
                    self.by_name.entry(&definition.name).or_default().push(id);
                }
                Stmt::ClassDef(inner) => self.declare_class(unit, inner),
                Stmt::Assign(assign) if class.is_some() => self.declare_field(assign),
                _ => {
                    for block in python::blocks(stmt) {
                        self.declare(unit, block, class);
                    }
                }
            }
        }
    }

    fn declare_class(&mut self, unit: UnitId, class: &'a StmtClassDef) {
        let first = self.functions.len();
        self.declare(unit, &class.body, Some(class));
        let mut methods = first..self.functions.len();
        let is_init = |id: &FunctionId| self.functions[*id].definition.name.as_str() == "__init__";
        if let Some(init) = methods.find(is_init) {
            self.by_name.entry(&class.name).or_default().push(init);
        }
    }

    fn declare_field(&mut self, assign: &'a StmtAssign) {
        let Some(call) = assign.value.as_call_expr() else {
            return;
        };
        let Some(("fields", field_class)) = python::chain(&call.func) else {
            return;
        };
        let holds_text = self
            .fields
            .entry(last_name(&assign.targets[0]))
            .or_default();
        if matches!(field_class[..], ["Char" | "Text" | "Binary" | "Json"]) {
            *holds_text = true;
        }
    }

    /// The functions of this name, in the order in which they were declared.
    pub fn functions_named(&self, name: &str) -> &[FunctionId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether a field of this name holds text that users type.
    pub fn is_text_field(&self, name: &str) -> bool {
        match self.fields.get(name) {
            Some(holds_text) => *holds_text,
            None => ODOO_TEXT_FIELDS
                .split_ascii_whitespace()
                .any(|field| field == name),
        }
    }

    /// If the path leads to something that one of the module's files has itself imported, the path
    /// of that import. Else the same path.
    pub fn through_exports(&self, path: String) -> String {
        if !path.starts_with("odoo.addons.") {
            return path;
        }
        let original = self.units.iter().find_map(|unit| imported_by(unit, &path));
        original.unwrap_or(path)
    }
}

fn imported_by(unit: &Unit, path: &str) -> Option<String> {
    let inside = path.strip_prefix(&unit.dotted)?.strip_prefix('.')?;
    let name = inside.split('.').next()?;
    let target = unit.imports.get(name)?;
    // A package that imports its own file leads nowhere new.
    if path.starts_with(target) {
        return None;
    }
    Some(format!("{target}{}", &inside[name.len()..]))
}
