//! Reads a `class` statement.

use std::sync::Arc;

use ruff_python_ast::{Arguments, Expr, ExprCall, Stmt, StmtClassDef};
use ruff_text_size::Ranged;

use super::function::read_function;
use crate::addons::python::class::{Class, ClassAttribute, Constraint};
use crate::addons::python::field::{FieldClass, FieldDefinition};
use crate::addons::python::file::File;
use crate::addons::python::literal::Literal;
use crate::addons::python::name::{Name, is_in_core};
use crate::addons::python::walk::{blocks, last_name};

/// `file` holds the names that are bound before the class.
pub(super) fn read_class(file: &File, definition: &StmtClassDef, own: Name) -> Class {
    let bases = definition.bases().iter();
    let class = Class {
        name: definition.name.to_string(),
        line: file.text.line(definition.name.start()),
        bases: bases.map(|base| base_path(file, base, own)).collect(),
        is_open: file.broken.is_some(),
        text: Arc::clone(&file.text),
        ..Class::default()
    };
    let mut reader = ClassReader { file, own, class };
    reader.block(&definition.body);
    reader.class
}

fn base_path(file: &File, base: &Expr, own: Name) -> String {
    let base = match base {
        Expr::Subscript(generic) => &generic.value,
        other => other,
    };
    file.qualify(base, own).unwrap_or_default()
}

/// What a call in a class body makes.
enum Made {
    Constraint,
    Field(FieldClass),
    Unknown,
}

struct ClassReader<'a> {
    file: &'a File,
    own: Name<'a>,
    /// As far as it has been read.
    class: Class,
}

impl ClassReader<'_> {
    fn block(&mut self, body: &[Stmt]) {
        for stmt in body {
            self.statement(stmt);
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::FunctionDef(definition) => {
                let name = definition.name.as_str();
                // A method takes the place of a field of its name.
                self.class.fields.remove(name);
                let method = read_function(self.file, definition);
                self.class.methods.insert(name.into(), method);
            }
            Stmt::Assign(assign) => {
                for target in &assign.targets {
                    self.assign(target, &assign.value);
                }
            }
            Stmt::AnnAssign(assign) => {
                if let Some(value) = &assign.value {
                    self.assign(&assign.target, value);
                }
            }
            Stmt::AugAssign(assign) => {
                let name = last_name(&assign.target);
                if let Some(attribute) = self.class.attributes.get_mut(name) {
                    attribute.value = Literal::Unknown;
                }
            }
            Stmt::Expr(only) => self.class.is_open |= only.value.is_call_expr(),
            Stmt::Pass(_) => {}
            _ => {
                self.class.is_conditional = true;
                for body in blocks(stmt) {
                    self.block(body);
                }
            }
        }
    }

    fn assign(&mut self, target: &Expr, value: &Expr) {
        let Expr::Name(name) = target else {
            self.class.is_open = true;
            return;
        };
        let name = name.id.as_str();
        let line = self.file.text.line(target.start());
        let Expr::Call(call) = value else {
            self.add_attribute(name, value, line);
            return;
        };
        match self.made_by(call) {
            Made::Constraint => {
                let first = call.arguments.args.first();
                let definition = first.map_or(Literal::Unknown, |first| self.value_of(first));
                self.class.constraints.push(Constraint {
                    name: name.into(),
                    definition,
                    is_unique_index: last_name(&call.func) == "UniqueIndex",
                    line,
                });
            }
            Made::Field(class) => {
                let field = self.read_field(class, &call.arguments, line);
                self.class.fields.insert(name.into(), field);
            }
            Made::Unknown if name.starts_with('_') => self.add_attribute(name, value, line),
            Made::Unknown => {
                let field = FieldDefinition::uncertain(line);
                self.class.fields.insert(name.into(), field);
            }
        }
    }

    fn made_by(&self, call: &ExprCall) -> Made {
        let path = self.file.qualify(&call.func, self.own);
        if !path.is_some_and(|path| is_in_core(&path)) {
            return Made::Unknown;
        }
        match last_name(&call.func) {
            "Constraint" | "Index" | "UniqueIndex" => Made::Constraint,
            class => FieldClass::named(class).map_or(Made::Unknown, Made::Field),
        }
    }

    fn add_attribute(&mut self, name: &str, value: &Expr, line: u32) {
        let value = self.value_of(value);
        self.class.fields.remove(name);
        let attribute = ClassAttribute { value, line };
        self.class.attributes.insert(name.into(), attribute);
    }

    /// The help and the text of the label are not kept, because no check reads them.
    fn read_field(&self, class: FieldClass, given: &Arguments, line: u32) -> FieldDefinition {
        let mut is_open = given.args.iter().any(Expr::is_starred_expr);
        let mut arguments = Vec::with_capacity(given.len());
        for (&name, value) in class.positional.iter().zip(&given.args) {
            arguments.push((name.into(), self.value_of(value)));
        }
        if given.args.len() > class.positional.len() && !class.positional.contains(&"string") {
            arguments.push(("string".into(), Literal::Unknown));
        }
        for keyword in &given.keywords {
            match keyword.arg.as_deref() {
                Some("help") => {}
                Some("string") => arguments.push(("string".into(), Literal::Unknown)),
                Some(name) => arguments.push((name.into(), self.value_of(&keyword.value))),
                None => is_open = true,
            }
        }
        let mut field = FieldDefinition::new(line, Some(class.kind));
        field.arguments = arguments;
        field.is_open = is_open;
        field
    }

    fn value_of(&self, expr: &Expr) -> Literal {
        Literal::of(expr, &|name| self.constant(name))
    }

    /// The class's own members hide the names of the file.
    fn constant(&self, name: &str) -> Option<Literal> {
        match self.class.attribute(name) {
            Some(value) if value.is_small() => Some(value.clone()),
            Some(_) => Some(Literal::Unknown),
            None if self.class.methods.contains_key(name) => Some(Literal::Name(name.into())),
            None => self.file.constant(name),
        }
    }
}
