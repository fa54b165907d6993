//! Classes, with their fields and methods.

use std::ops::Range;
use std::sync::Arc;

use ruff_python_ast::{Expr, ExprCall, Stmt, StmtClassDef, StmtFunctionDef};
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

use super::{File, Literal, Name, last_name, outline};
use crate::addons::file::Text;

/// Each field class with its type, and the names of its positional arguments.
const FIELD_CLASSES: &[(&str, &str, &[&str])] = &[
    ("Char", "char", &[]),
    ("Many2one", "many2one", &["comodel_name"]),
    ("Boolean", "boolean", &[]),
    ("Integer", "integer", &[]),
    ("Selection", "selection", &["selection"]),
    ("One2many", "one2many", &["comodel_name", "inverse_name"]),
    (
        "Many2many",
        "many2many",
        &["comodel_name", "relation", "column1", "column2"],
    ),
    ("Float", "float", &[]),
    ("Monetary", "monetary", &["string", "currency_field"]),
    ("Text", "text", &[]),
    ("Html", "html", &[]),
    ("Date", "date", &[]),
    ("Datetime", "datetime", &[]),
    ("Binary", "binary", &[]),
    ("Image", "binary", &[]),
    ("Json", "json", &[]),
    ("Id", "integer", &[]),
    ("Reference", "reference", &["selection"]),
    ("Many2oneReference", "many2one_reference", &[]),
    ("Properties", "properties", &[]),
    ("PropertiesDefinition", "properties_definition", &[]),
];

#[derive(Debug, Default)]
pub struct FieldDefinition {
    pub line: u32,
    /// As `fields_get` names it. `None` for a call that may or may not make a field.
    pub kind: Option<&'static str>,
    pub arguments: Vec<(Box<str>, Literal)>,
    /// There are arguments that cannot be seen.
    pub is_open: bool,
    /// For a field of the instance, the modules that declare it.
    pub owners: Vec<String>,
}

impl FieldDefinition {
    pub fn kind_named(name: &str) -> Option<&'static str> {
        FIELD_CLASSES
            .iter()
            .map(|(_, kind, _)| *kind)
            .find(|kind| *kind == name)
    }

    pub fn get(&self, name: &str) -> Option<&Literal> {
        self.arguments
            .iter()
            .find(|(own, _)| **own == *name)
            .map(|(_, value)| value)
    }
}

#[derive(Debug)]
pub struct Decorator {
    pub line: u32,
    /// Without its path: `depends`, `route`.
    pub name: Box<str>,
    pub arguments: Vec<Literal>,
    pub keywords: Vec<(Box<str>, Literal)>,
}

#[derive(Debug, Default)]
pub struct Function {
    pub line: u32,
    /// How many positional arguments it needs, `self` included.
    pub needs: usize,
    /// How many it takes at most.
    pub takes: usize,
    pub decorators: Vec<Decorator>,
    pub has_docstring: bool,
    range: Range<usize>,
}

impl Function {
    pub(super) fn read(file: &File, definition: &StmtFunctionDef) -> Self {
        let parameters = &definition.parameters;
        let positional = || parameters.posonlyargs.iter().chain(&parameters.args);
        let value = |expr| Literal::of(expr, &|name| file.constant(name));
        let decorators = definition.decorator_list.iter().map(|decorator| {
            let call = decorator.expression.as_call_expr();
            let keywords = call.iter().flat_map(|call| &call.arguments.keywords);
            Decorator {
                line: file.text.line(decorator.start()),
                name: last_name(call.map_or(&decorator.expression, |call| &call.func)).into(),
                arguments: call
                    .iter()
                    .flat_map(|call| &call.arguments.args)
                    .map(value)
                    .collect(),
                keywords: keywords
                    .map(|one| (one.arg.as_deref().unwrap_or("**").into(), value(&one.value)))
                    .collect(),
            }
        });
        Self {
            line: file.text.line(definition.name.start()),
            needs: positional()
                .filter(|parameter| parameter.default.is_none())
                .count(),
            takes: if parameters.vararg.is_some() {
                usize::MAX
            } else {
                positional().count()
            },
            decorators: decorators.collect(),
            has_docstring: definition
                .body
                .first()
                .and_then(Stmt::as_expr_stmt)
                .is_some_and(|first| first.value.is_string_literal_expr()),
            range: definition.range().into(),
        }
    }

    pub fn decorator(&self, name: &str) -> Option<&Decorator> {
        self.decorators
            .iter()
            .find(|decorator| *decorator.name == *name)
    }
}

#[derive(Default)]
pub struct Class {
    pub name: String,
    pub line: u32,
    /// Dotted paths. An empty one could not be told.
    pub bases: Vec<String>,
    /// Class attributes that are no fields, each with its line.
    pub attributes: FxHashMap<Box<str>, (Literal, u32)>,
    pub fields: FxHashMap<Box<str>, FieldDefinition>,
    pub methods: FxHashMap<Box<str>, Function>,
    /// The definitions of its `models.Constraint` and index objects.
    pub constraints: Vec<(Box<str>, Literal, u32)>,
    /// It may have members that cannot be seen.
    pub is_open: bool,
    /// It, or some of its members, are defined under a condition.
    pub is_conditional: bool,
    pub(in crate::addons) text: Arc<Text>,
}

impl Class {
    pub(super) fn read(file: &File, definition: &StmtClassDef, own: Name) -> Self {
        let bases = definition.bases().iter().map(|base| {
            base.as_subscript_expr()
                .map_or(base, |generic| &generic.value)
        });
        let mut class = Self {
            name: definition.name.to_string(),
            line: file.text.line(definition.name.start()),
            bases: bases
                .map(|base| file.qualify(base, own).unwrap_or_default())
                .collect(),
            is_open: file.broken.is_some(),
            text: Arc::clone(&file.text),
            ..Self::default()
        };
        class.block(file, &definition.body, own);
        class
    }

    fn block(&mut self, file: &File, body: &[Stmt], own: Name) {
        for stmt in body {
            match stmt {
                Stmt::FunctionDef(method) => {
                    // A method takes the place of a field of its name.
                    self.fields.remove(method.name.as_str());
                    self.methods
                        .insert(method.name.as_str().into(), Function::read(file, method));
                }
                Stmt::Assign(assign) => assign
                    .targets
                    .iter()
                    .for_each(|to| self.assign(file, to, &assign.value, own)),
                Stmt::AnnAssign(assign) => assign
                    .value
                    .iter()
                    .for_each(|to| self.assign(file, &assign.target, to, own)),
                Stmt::AugAssign(assign) => {
                    self.attributes
                        .entry(last_name(&assign.target).into())
                        .and_modify(|old| old.0 = Literal::Unknown);
                }
                Stmt::Expr(call) => self.is_open |= call.value.is_call_expr(),
                _ => {
                    self.is_conditional |= !stmt.is_pass_stmt();
                    outline::blocks(stmt)
                        .into_iter()
                        .for_each(|body| self.block(file, body, own));
                }
            }
        }
    }

    fn value(&self, file: &File, expr: &Expr) -> Literal {
        Literal::of(expr, &|name| match self.attributes.get(name) {
            Some((value, _)) => Some(value)
                .filter(|value| value.weight() < 2000)
                .cloned()
                .or(Some(Literal::Unknown)),
            None if self.methods.contains_key(name) => Some(Literal::Name(name.into())),
            None => file.constant(name),
        })
    }

    fn assign(&mut self, file: &File, target: &Expr, value: &Expr, own: Name) {
        let Expr::Name(name) = target else {
            return self.is_open = true;
        };
        let (name, line) = (name.id.as_str(), file.text.line(target.start()));
        if let Expr::Call(call) = value {
            let (path, class) = (
                file.qualify(&call.func, own).unwrap_or_default(),
                last_name(&call.func),
            );
            let is_odoo = path.starts_with("odoo.") && !path.starts_with("odoo.addons.");
            if matches!(class, "Constraint" | "Index" | "UniqueIndex") && is_odoo {
                let definition = call
                    .arguments
                    .args
                    .first()
                    .map_or(Literal::Unknown, |first| self.value(file, first));
                return self.constraints.push((name.into(), definition, line));
            }
            let known = FIELD_CLASSES
                .iter()
                .find(|(known, ..)| is_odoo && *known == class);
            if known.is_some() || !name.starts_with('_') {
                let field = FieldDefinition {
                    line,
                    ..self.field(file, call, known.map(|known| (known.1, known.2)))
                };
                self.fields.insert(name.into(), field);
                return;
            }
        }
        self.fields.remove(name);
        self.attributes
            .insert(name.into(), (self.value(file, value), line));
    }

    fn field(
        &self,
        file: &File,
        call: &ExprCall,
        known: Option<(&'static str, &[&str])>,
    ) -> FieldDefinition {
        let Some((kind, positional)) = known else {
            return FieldDefinition {
                is_open: true,
                ..Default::default()
            };
        };
        let (given, mut is_open) = (
            &call.arguments,
            call.arguments.args.iter().any(Expr::is_starred_expr),
        );
        let mut arguments = Vec::with_capacity(given.len());
        arguments.extend(
            positional
                .iter()
                .zip(&given.args)
                .map(|(name, value)| ((*name).into(), self.value(file, value))),
        );
        if given.args.len() > positional.len() && !positional.contains(&"string") {
            arguments.push(("string".into(), Literal::Unknown));
        }
        for keyword in &given.keywords {
            match keyword.arg.as_deref() {
                Some("help") => {}
                Some("string") => arguments.push(("string".into(), Literal::Unknown)),
                Some(name) => arguments.push((name.into(), self.value(file, &keyword.value))),
                None => is_open = true,
            }
        }
        FieldDefinition {
            kind: Some(kind),
            arguments,
            is_open,
            ..Default::default()
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&Literal> {
        self.attributes.get(name).map(|(value, _)| value)
    }

    /// The line of an attribute, or else of the class.
    pub fn line_of(&self, attribute: &str) -> u32 {
        self.attributes
            .get(attribute)
            .map_or(self.line, |(_, line)| *line)
    }

    pub fn source_of(&self, method: &Function) -> &str {
        self.text
            .content
            .get(method.range.clone())
            .unwrap_or_default()
    }
}
