//! The statements that run when a file is imported.

use std::sync::Arc;

use ruff_python_ast::{ExceptHandler, Expr, Stmt};
use ruff_text_size::Ranged;

use super::{Binding, Class, FieldDefinition, File, Function, Literal, Name, last_name};

#[derive(Clone, Debug)]
pub struct Import {
    pub line: u32,
    /// Absolute.
    pub module: String,
    /// What a `from` takes out of it, which may be `*`.
    pub name: Option<String>,
    /// Under a condition or a `try`, so a failure may be foreseen.
    pub is_guarded: bool,
}

impl Import {
    /// The imports of one statement, each with the name that it binds and the path for which that stands.
    pub fn all_of(
        stmt: &Stmt,
        own: Name,
        line: u32,
        is_guarded: bool,
    ) -> Vec<(Self, String, String)> {
        let import = |module: &str, name: Option<&str>| Self {
            line,
            module: module.to_owned(),
            name: name.map(str::to_owned),
            is_guarded,
        };
        match stmt {
            Stmt::Import(plain) => {
                let one = |alias: &ruff_python_ast::Alias| {
                    let top = alias.name.split('.').next().unwrap_or_default();
                    let (bound, path) = alias
                        .asname
                        .as_ref()
                        .map_or((top, top), |bound| (bound, &alias.name));
                    (import(&alias.name, None), bound.to_owned(), path.to_owned())
                };
                plain.names.iter().map(one).collect()
            }
            Stmt::ImportFrom(from) => {
                let module = own.absolute(from.level, from.module.as_deref());
                let one = |alias: &ruff_python_ast::Alias| {
                    let bound = alias.asname.as_ref().unwrap_or(&alias.name).to_string();
                    (
                        import(&module, Some(&alias.name)),
                        bound,
                        format!("{module}.{}", alias.name),
                    )
                };
                from.names.iter().map(one).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The blocks inside a compound statement that run in the same scope.
pub fn blocks(stmt: &Stmt) -> Vec<&[Stmt]> {
    match stmt {
        Stmt::If(branch) => {
            let clauses = branch.elif_else_clauses.iter().map(|clause| &*clause.body);
            let is_for_types = last_name(&branch.test) == "TYPE_CHECKING";
            (!is_for_types)
                .then_some(&*branch.body)
                .into_iter()
                .chain(clauses)
                .collect()
        }
        Stmt::Try(attempt) => {
            let handlers = attempt
                .handlers
                .iter()
                .map(|ExceptHandler::ExceptHandler(handler)| &*handler.body);
            // The handlers first, so that what the body binds is what counts.
            handlers
                .chain([&*attempt.body, &*attempt.orelse, &*attempt.finalbody])
                .collect()
        }
        Stmt::With(with) => vec![&with.body],
        Stmt::For(each) => vec![&each.body, &each.orelse],
        Stmt::While(each) => vec![&each.body, &each.orelse],
        _ => Vec::new(),
    }
}

pub(super) fn read(file: &mut File, body: &[Stmt], own: Name) {
    block(file, body, own, false);
}

fn block(file: &mut File, body: &[Stmt], own: Name, is_guarded: bool) {
    for stmt in body {
        match stmt {
            Stmt::Import(_) | Stmt::ImportFrom(_) => {
                for (import, bound, path) in
                    Import::all_of(stmt, own, file.text.line(stmt.start()), is_guarded)
                {
                    file.imports.push(import);
                    file.names.insert(bound.into(), Binding::Import(path));
                }
            }
            Stmt::ClassDef(definition) => {
                let mut class = Class::read(file, definition, own);
                class.is_conditional |= is_guarded;
                file.names
                    .insert(definition.name.as_str().into(), Binding::Class);
                file.classes.push(Arc::new(class));
            }
            Stmt::FunctionDef(definition) => {
                let function = Function::read(file, definition);
                file.names
                    .insert(definition.name.as_str().into(), Binding::Function(function));
            }
            Stmt::Assign(assign) => {
                let value = Some(&*assign.value).filter(|_| !is_guarded);
                assign
                    .targets
                    .iter()
                    .for_each(|target| bind(file, target, value, own));
            }
            Stmt::AnnAssign(assign) => bind(
                file,
                &assign.target,
                assign.value.as_deref().filter(|_| !is_guarded),
                own,
            ),
            Stmt::AugAssign(assign) => bind(file, &assign.target, None, own),
            Stmt::TypeAlias(alias) => bind(file, &alias.name, None, own),
            // `STATES.append(...)` makes the constant unknown.
            Stmt::Expr(call) => {
                let method = call
                    .value
                    .as_call_expr()
                    .and_then(|call| call.func.as_attribute_expr());
                method
                    .into_iter()
                    .for_each(|method| forget(file, &method.value));
                if let Some(call) = call
                    .value
                    .as_call_expr()
                    .filter(|call| last_name(&call.func) == "setattr")
                    && let [class, name, _] = &*call.arguments.args
                {
                    add_member(file, class, Literal::plain(name).text());
                }
            }
            _ => {
                match stmt {
                    Stmt::For(each) => bind(file, &each.target, None, own),
                    Stmt::With(with) => {
                        with.items
                            .iter()
                            .flat_map(|item| &item.optional_vars)
                            .for_each(|to| bind(file, to, None, own));
                    }
                    _ => {}
                }
                blocks(stmt)
                    .into_iter()
                    .for_each(|body| block(file, body, own, true));
            }
        }
    }
}

/// A member that a class gets after its definition, as a field must whose name is a keyword.
fn add_member(file: &mut File, class: &Expr, name: Option<&str>) {
    let class = file
        .classes
        .iter_mut()
        .rfind(|own| own.name == last_name(class))
        .and_then(Arc::get_mut);
    match (class, name) {
        (Some(class), Some(name)) => {
            class.fields.entry(name.into()).or_insert(FieldDefinition {
                is_open: true,
                ..Default::default()
            });
        }
        (Some(class), None) => class.is_open = true,
        _ => {}
    }
}

fn forget(file: &mut File, changed: &Expr) {
    if let Some(Binding::Value(value)) = changed
        .as_name_expr()
        .and_then(|name| file.names.get_mut(name.id.as_str()))
    {
        *value = Literal::Unknown;
    }
}

fn bind(file: &mut File, target: &Expr, value: Option<&Expr>, own: Name) {
    match target {
        Expr::Name(name) => {
            let alias = value
                .filter(|value| value.is_attribute_expr())
                .and_then(|value| file.qualify(value, own));
            let binding = match alias
                .filter(|path| path.starts_with("odoo.") && !path.starts_with(own.dotted))
            {
                Some(path) => Binding::Import(path),
                None => Binding::Value(value.map_or(Literal::Unknown, |value| {
                    Literal::of(value, &|name| file.constant(name))
                })),
            };
            file.names.insert(name.id.as_str().into(), binding);
        }
        Expr::Tuple(tuple) => tuple
            .elts
            .iter()
            .for_each(|part| bind(file, part, None, own)),
        Expr::List(list) => list
            .elts
            .iter()
            .for_each(|part| bind(file, part, None, own)),
        Expr::Subscript(item) => forget(file, &item.value),
        Expr::Attribute(member) => add_member(file, &member.value, Some(&member.attr)),
        _ => {}
    }
}

impl File {
    pub(super) fn constant(&self, name: &str) -> Option<Literal> {
        match self.names.get(name)? {
            // Short, so that constants built from each other cannot grow without bound.
            Binding::Value(value) if value.is_known() && value.weight() < 2000 => {
                Some(value.clone())
            }
            Binding::Function(_) => Some(Literal::Lambda),
            _ => None,
        }
    }
}

impl Literal {
    pub(super) fn weight(&self) -> usize {
        let inner = self
            .items()
            .unwrap_or_default()
            .iter()
            .chain(self.pairs().iter().flat_map(|(key, value)| [key, value]));
        1 + self.text().map_or(0, |text| text.len() / 64) + inner.map(Self::weight).sum::<usize>()
    }
}
