//! Ports the uses of names that come from Odoo's Python modules, such as `tools.image_process`.

use odoo_facts::changes::Subject;
use ruff_python_ast::{Expr, ExprCall, Stmt};
use rustc_hash::FxHashMap;

use super::syntax::{content, expressions, span, statements, text_of, uses_of};
use crate::addons::python::chain;
use crate::port::edits::{Edit, Edits, Span, insertion};
use crate::port::job::Job;

const RETURNS: &str = "odoo.api.returns";
const FIRST: &str = "odoo.fields.first";

/// The dotted path behind each name that a file imports.
pub struct Imported<'t>(FxHashMap<&'t str, String>);

impl<'t> Imported<'t> {
    pub fn by(suite: &'t [Stmt]) -> Self {
        let mut paths = FxHashMap::default();
        for stmt in statements(suite) {
            let (package, aliases) = match stmt {
                Stmt::Import(import) => (None, &import.names),
                Stmt::ImportFrom(import) if import.level == 0 => {
                    (import.module.as_ref(), &import.names)
                }
                _ => continue,
            };
            for alias in aliases {
                let name = alias.name.as_str();
                let first = name.split('.').next().unwrap_or(name);
                let path = match (package, &alias.asname) {
                    (Some(package), _) => format!("{package}.{name}"),
                    (None, Some(_)) => name.to_owned(),
                    (None, None) => first.to_owned(),
                };
                paths.insert(
                    alias.asname.as_ref().map_or(first, |own| own.as_str()),
                    path,
                );
            }
        }
        Self(paths)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    fn path_of(&self, expr: &Expr) -> Option<String> {
        let (first, mut parts) = chain(expr)?;
        parts.insert(0, self.get(first)?);
        Some(parts.join("."))
    }
}

/// The module and the name that take the place of a dotted path.
pub fn moved<'p>(job: &Job, path: &'p str) -> Option<(&'static str, &'p str)> {
    let (module, name) = job.trip.new_name(Subject::Name, path)?.rsplit_once('.')?;
    match name {
        "*" => Some((module, path.rsplit('.').next()?)),
        _ => Some((module, name)),
    }
}

/// Whether a file uses a name in any way.
pub fn is_taken(suite: &[Stmt], name: &str) -> bool {
    let defines = |stmt: &&Stmt| match stmt {
        Stmt::FunctionDef(function) => {
            function.name.as_str() == name || function.parameters.includes(name)
        }
        Stmt::ClassDef(class) => class.name.as_str() == name,
        _ => false,
    };
    !uses_of(suite, name).is_empty() || statements(suite).iter().any(defines)
}

pub fn port_uses(job: &Job, suite: &[Stmt], edits: &mut Edits) {
    let imported = Imported::by(suite);
    remove_returns(job, suite, &imported, edits);
    let all = expressions(suite);
    let mut added = Vec::new();
    let firsts = port_firsts(job, &all, &imported, edits);
    for expr in all.iter().filter(|expr| !firsts.contains(&span(**expr))) {
        if let Expr::Call(call) = expr
            && let Some(path) = imported.path_of(&call.func)
            && moved(job, &path).is_some_and(|(_, name)| name == "file_path")
        {
            join_path(call, edits);
        }
        let Some(path) = imported.path_of(expr).filter(|_| expr.is_attribute_expr()) else {
            continue;
        };
        let Some(advice) = job.advice(Subject::Name, &path) else {
            continue;
        };
        let Some((module, name)) = moved(job, &path) else {
            if path != RETURNS {
                edits.leave(span(expr).start, advice);
            }
            continue;
        };
        let new_path = format!("{module}.{name}");
        let mut parts = vec![(span(*expr), name.to_owned())];
        if imported
            .get(name)
            .is_some_and(|own| is_same_name(own, &new_path))
        {
            edits.rewrite(parts, format!("{path} → {new_path}"));
        } else if imported.get(name).is_none()
            && !is_taken(suite, name)
            && let Some(import) = new_import(suite, module, name, edits)
        {
            if !added.contains(&new_path) {
                parts.push(import);
            }
            edits.rewrite(parts, format!("{path} → {new_path}"));
            added.push(new_path);
        } else {
            edits.leave(span(expr).start, advice);
        }
    }
}

/// `odoo.tests` gives out all that `odoo.tests.common` has.
pub fn is_same_name(one: &str, other: &str) -> bool {
    let shortened = one.replacen("odoo.tests.common.", "odoo.tests.", 1);
    one == other || (shortened == other && one.ends_with("Case"))
}

/// Adds an import after the file's last one from Odoo's own package.
fn new_import(suite: &[Stmt], module: &str, name: &str, edits: &Edits) -> Option<Edit> {
    let is_from_odoo = |stmt: &&Stmt| {
        let code = &edits.source[span(*stmt)];
        code.starts_with("from odoo") || code.starts_with("import odoo")
    };
    let is_import = |stmt: &&Stmt| matches!(stmt, Stmt::Import(_) | Stmt::ImportFrom(_));
    let first = suite.iter().position(|stmt| is_from_odoo(&stmt))?;
    let imports = suite[first..].iter().take_while(is_import);
    let last = imports.filter(is_from_odoo).last()?;
    let end = edits.line_end(span(last).end);
    Some(insertion(end, format!("\nfrom {module} import {name}")))
}

fn remove_returns(job: &Job, suite: &[Stmt], imported: &Imported, edits: &mut Edits) {
    if job.trip.outdated(Subject::Name, RETURNS).is_none() {
        return;
    }
    let functions = statements(suite)
        .into_iter()
        .filter_map(Stmt::as_function_def_stmt);
    for decorator in functions.flat_map(|function| &function.decorator_list) {
        if let Expr::Call(call) = &decorator.expression
            && imported.path_of(&call.func).as_deref() == Some(RETURNS)
        {
            let removal = edits.removal(span(decorator));
            edits.rewrite(vec![removal], "@api.returns removed");
        }
    }
}

/// `get_module_resource` took the parts of a path, and `file_path` takes the whole.
fn join_path(call: &ExprCall, edits: &mut Edits) {
    let parts = &*call.arguments.args;
    let (Some(first), Some(last)) = (parts.first(), parts.last()) else {
        return;
    };
    let words = "the parts of the path joined";
    let texts: Option<Vec<_>> = parts.iter().map(text_of).collect();
    let is_plain = parts
        .iter()
        .all(|part| content(part, edits.source).is_some());
    let whole = span(first).start..span(last).end;
    if let Some(texts) = texts.filter(|_| is_plain) {
        edits.replace(whole, format!("{:?}", texts.join("/")), words);
        return;
    }
    let start = insertion(whole.start, "\"/\".join([");
    edits.rewrite(vec![start, insertion(whole.end, "])")], words);
    let advice = "file_path raises FileNotFoundError where the old function gave False.";
    edits.leave(whole.start, advice);
}

/// Turns `fields.first(records)` into `records[:1]`. Gives the span of each name that goes.
fn port_firsts(job: &Job, all: &[&Expr], imported: &Imported, edits: &mut Edits) -> Vec<Span> {
    let mut gone = Vec::new();
    for call in all.iter().filter_map(|expr| expr.as_call_expr()) {
        if call.func.is_attribute_expr()
            && imported.path_of(&call.func).as_deref() == Some(FIRST)
            && job.trip.outdated(Subject::Name, FIRST).is_some()
            && let [records] = &*call.arguments.args
        {
            let whole = span(call);
            let name = span(&*call.func);
            let is_simple = matches!(records, Expr::Name(_) | Expr::Attribute(_) | Expr::Call(_))
                && span(records) == (name.end + 1..whole.end - 1)
                && !edits.source[whole.clone()].contains('\n');
            let brackets = usize::from(is_simple);
            let start = (name.start..name.end + brackets, String::new());
            let end = (whole.end - brackets..whole.end, "[:1]".to_owned());
            edits.rewrite(vec![start, end], "fields.first → [:1]");
            gone.push(name);
        }
    }
    gone
}
