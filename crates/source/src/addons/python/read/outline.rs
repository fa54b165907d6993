//! Reads the statements that run when a file is imported.

use std::sync::Arc;

use ruff_python_ast::{Expr, ExprCall, Stmt};
use ruff_text_size::Ranged;

use super::class::read_class;
use super::function::read_function;
use crate::addons::python::field::FieldDefinition;
use crate::addons::python::file::{Binding, File};
use crate::addons::python::import::{Guard, Import};
use crate::addons::python::literal::Literal;
use crate::addons::python::name::Name;
use crate::addons::python::walk::{blocks, last_name};

/// Fills in the file's imports, names and classes.
pub(super) fn read(file: &mut File, body: &[Stmt], own: Name) {
    OutlineReader { file, own }.block(body, Guard::Unguarded);
}

struct OutlineReader<'a> {
    file: &'a mut File,
    own: Name<'a>,
}

impl OutlineReader<'_> {
    fn block(&mut self, body: &[Stmt], guard: Guard) {
        for stmt in body {
            self.statement(stmt, guard);
            for inner in blocks(stmt) {
                self.block(inner, Guard::Guarded);
            }
        }
    }

    /// Reads what the statement itself does, without the blocks inside it.
    fn statement(&mut self, stmt: &Stmt, guard: Guard) {
        match stmt {
            Stmt::Import(_) | Stmt::ImportFrom(_) => self.import(stmt, guard),
            Stmt::ClassDef(definition) => {
                let mut class = read_class(self.file, definition, self.own);
                class.is_conditional |= guard == Guard::Guarded;
                self.bind(&definition.name, Binding::Class);
                self.file.classes.push(Arc::new(class));
            }
            Stmt::FunctionDef(definition) => {
                let function = read_function(self.file, definition);
                self.bind(&definition.name, Binding::Function(function));
            }
            Stmt::Assign(assign) => {
                for target in &assign.targets {
                    self.assign(target, if_certain(Some(&assign.value), guard));
                }
            }
            Stmt::AnnAssign(assign) => {
                self.assign(&assign.target, if_certain(assign.value.as_deref(), guard));
            }
            Stmt::AugAssign(assign) => self.assign(&assign.target, None),
            Stmt::TypeAlias(alias) => self.assign(&alias.name, None),
            Stmt::For(each) => self.assign(&each.target, None),
            Stmt::With(with) => {
                for target in with.items.iter().flat_map(|item| &item.optional_vars) {
                    self.assign(target, None);
                }
            }
            Stmt::Expr(only) => {
                if let Expr::Call(call) = &*only.value {
                    self.call(call);
                }
            }
            _ => {}
        }
    }

    fn bind(&mut self, name: &str, binding: Binding) {
        self.file.names.insert(name.into(), binding);
    }

    fn import(&mut self, stmt: &Stmt, guard: Guard) {
        let line = self.file.text.line(stmt.start());
        for bound in Import::in_statement(stmt, self.own, line, guard) {
            self.file.imports.push(bound.import);
            let binding = Binding::Import(bound.path);
            self.file.names.insert(bound.local_name.into(), binding);
        }
    }

    fn call(&mut self, call: &ExprCall) {
        // `STATES.append(...)` makes the constant unknown.
        if let Expr::Attribute(method) = &*call.func {
            self.forget_value(&method.value);
        }
        if last_name(&call.func) == "setattr"
            && let [class, name, _] = &*call.arguments.args
        {
            self.add_member(class, Literal::plain(name).text());
        }
    }

    /// `value` is `None` where it cannot be told.
    fn assign(&mut self, target: &Expr, value: Option<&Expr>) {
        match target {
            Expr::Name(name) => {
                let binding = match value {
                    Some(value) => self.binding_to(value),
                    None => Binding::Value(Literal::Unknown),
                };
                self.bind(&name.id, binding);
            }
            Expr::Tuple(tuple) => self.unpack_into(&tuple.elts),
            Expr::List(list) => self.unpack_into(&list.elts),
            Expr::Subscript(item) => self.forget_value(&item.value),
            Expr::Attribute(member) => self.add_member(&member.value, Some(&member.attr)),
            _ => {}
        }
    }

    fn unpack_into(&mut self, targets: &[Expr]) {
        for target in targets {
            self.assign(target, None);
        }
    }

    /// Another name for something of Odoo's, as in `Model = models.Model`, counts as an import.
    fn binding_to(&self, value: &Expr) -> Binding {
        if value.is_attribute_expr()
            && let Some(path) = self.file.qualify(value, self.own)
            && path.starts_with("odoo.")
            && !path.starts_with(self.own.dotted)
        {
            return Binding::Import(path);
        }
        Binding::Value(self.file.value_of(value))
    }

    fn forget_value(&mut self, changed: &Expr) {
        if let Expr::Name(name) = changed
            && let Some(Binding::Value(value)) = self.file.names.get_mut(name.id.as_str())
        {
            *value = Literal::Unknown;
        }
    }

    /// A member that a class gets after its definition, as a field must whose name is a keyword.
    /// `name` is `None` where it is computed.
    fn add_member(&mut self, class: &Expr, name: Option<&str>) {
        let mut classes = self.file.classes.iter_mut();
        let latest = classes.rfind(|own| own.name == last_name(class));
        let Some(class) = latest.and_then(Arc::get_mut) else {
            return;
        };
        let Some(name) = name else {
            class.is_open = true;
            return;
        };
        let field = FieldDefinition::uncertain(0);
        class.fields.entry(name.into()).or_insert(field);
    }
}

/// An assignment under a guard may not run, so the name's value is not known after it.
fn if_certain(value: Option<&Expr>, guard: Guard) -> Option<&Expr> {
    match guard {
        Guard::Unguarded => value,
        Guard::Guarded => None,
    }
}
