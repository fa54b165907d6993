//! Walks all of a file's code to find what it refers to.
//!
//! The walk also meets the errors that Python's compiler reports and the parser does not, such as
//! a `return` outside a function.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    Alias, Comprehension, ExceptHandler, Expr, ExprCall, ExprNamed, Identifier, ModModule,
    Parameters, Pattern, Stmt, StmtClassDef, StmtFunctionDef, TypeParams,
};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::FxHashSet;

use super::builtins::is_builtin;
use super::scopes::{Context, Moment, ScopeKind, Scopes, TOP_LEVEL};
use crate::addons::file::Broken;
use crate::addons::python::file::{Binding, File};
use crate::addons::python::import::{Guard, Import};
use crate::addons::python::name::Name;
use crate::addons::python::syntax::{MAX_DEPTH, too_deep};
use crate::addons::python::uses::{Use, Uses};
use crate::addons::python::walk::{chain, last_name};

/// How many uses of newer syntax are noted for one file.
const MAX_NEW_SYNTAX: usize = 3;
/// How many arguments are searched for a repeated name. Each is compared with all before it.
const MAX_COMPARED_ARGUMENTS: usize = 256;
/// How many parts of an `and` or an `or` are searched for a question to the registry.
const MAX_CONDITION_PARTS: usize = 8;

/// `file` must already have its outline.
pub(super) fn read(file: &File, parsed: &Parsed<ModModule>, own: Name) -> Result<Uses, Broken> {
    let mut reader = UsesReader {
        file,
        own,
        has_lazy_annotations: file.imports_name("annotations"),
        scopes: Scopes::new(),
        context: Context::START,
        depth: 0,
        loads: Vec::new(),
        uses: Uses::default(),
        broken: None,
    };
    reader.visit_body(parsed.suite());
    if let Some(broken) = reader.broken {
        return Err(broken);
    }
    reader.resolve_loads();

    let mut uses = reader.uses;
    let unsupported = parsed.unsupported_syntax_errors();
    for error in unsupported.iter().take(MAX_NEW_SYNTAX) {
        uses.new_syntax.push(Use {
            line: file.text.line(error.range.start()),
            name: error.to_string(),
            is_at_import: true,
        });
    }
    Ok(uses)
}

/// One place where a name is read.
struct Load<'a> {
    name: &'a str,
    /// The whole attribute chain that starts with the name.
    expr: &'a Expr,
    context: Context,
    moment: Moment,
}

struct UsesReader<'a> {
    file: &'a File,
    own: Name<'a>,
    /// The file has `from __future__ import annotations`.
    has_lazy_annotations: bool,
    scopes: Scopes<'a>,
    /// That of the code which is being visited.
    context: Context,
    /// How deep that code lies in an expression.
    depth: usize,
    loads: Vec<Load<'a>>,
    uses: Uses,
    /// The first error.
    broken: Option<Broken>,
}

impl<'a> UsesReader<'a> {
    /// Finds the undefined names and the paths into Odoo, once all bindings are known.
    fn resolve_loads(&mut self) {
        let has_star_import = self.file.imports_name("*");
        let mut seen = FxHashSet::default();
        for load in &self.loads {
            let (name, list) = match self.scopes.resolve(load.name, load.context, load.moment) {
                None if has_star_import || is_builtin(load.name) => continue,
                None => (load.name.to_owned(), &mut self.uses.undefined),
                Some(TOP_LEVEL) => match self.path_into_odoo(load) {
                    Some(path) => (path, &mut self.uses.paths),
                    None => continue,
                },
                Some(_) => continue,
            };
            let is_at_import = load.context.is_at_import();
            if seen.insert((name.clone(), is_at_import)) {
                list.push(Use {
                    line: self.file.text.line(load.expr.start()),
                    name,
                    is_at_import,
                });
            }
        }
    }

    /// The dotted path of an unguarded attribute chain that starts at an import from Odoo.
    fn path_into_odoo(&self, load: &Load) -> Option<String> {
        if !load.expr.is_attribute_expr() || load.context.is_guarded() {
            return None;
        }
        match self.file.names.get(load.name)? {
            Binding::Import(path) if path.starts_with("odoo") => {
                self.file.qualify(load.expr, self.own)
            }
            _ => None,
        }
    }

    fn bind(&mut self, name: &'a str) {
        self.scopes.bind(self.context.scope, name);
    }

    fn in_context(&mut self, context: Context, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.context, context);
        visit(self);
        self.context = outer;
    }

    fn in_new_scope(&mut self, kind: ScopeKind, visit: impl FnOnce(&mut Self)) {
        let context = Context {
            scope: self.scopes.add(kind, self.context.scope),
            is_late: self.context.is_late || kind == ScopeKind::Function,
            guard: self.context.guard,
            is_in_loop: false,
        };
        self.in_context(context, visit);
    }

    fn refuse(&mut self, at: TextSize, why: &str) {
        if self.broken.is_none() {
            let line = self.file.text.line(at);
            self.broken = Some(Broken::refused(line, format!("syntax error: {why}")));
        }
    }

    fn refuse_repeated(&mut self, names: impl Iterator<Item = &'a Identifier> + Clone) {
        for (index, name) in names.clone().take(MAX_COMPARED_ARGUMENTS).enumerate() {
            let mut earlier = names.clone().take(index);
            if earlier.any(|earlier| earlier.id == name.id) {
                self.refuse(name.start(), &format!("the argument `{name}` is repeated"));
                return;
            }
        }
    }

    fn function_statement(&mut self, function: &'a StmtFunctionDef) {
        for decorator in &function.decorator_list {
            self.visit_decorator(decorator);
        }
        if let Some(parameters) = &function.type_params {
            self.bind_type_parameters(parameters);
        }
        if let Some(returns) = &function.returns {
            self.visit_annotation(returns);
        }
        self.function(Some(&function.parameters), |reader| {
            reader.visit_body(&function.body);
        });
        self.bind(&function.name);
    }

    fn class_statement(&mut self, class: &'a StmtClassDef) {
        for decorator in &class.decorator_list {
            self.visit_decorator(decorator);
        }
        if let Some(parameters) = &class.type_params {
            self.bind_type_parameters(parameters);
        }
        if let Some(arguments) = &class.arguments {
            self.visit_arguments(arguments);
        }
        self.in_new_scope(ScopeKind::Class, |reader| reader.visit_body(&class.body));
        self.bind(&class.name);
    }

    fn bind_type_parameters(&mut self, parameters: &'a TypeParams) {
        for parameter in &parameters.type_params {
            self.bind(parameter.name());
        }
    }

    /// A `def` or a lambda. Its defaults and annotations belong to the scope around it.
    fn function(&mut self, parameters: Option<&'a Parameters>, body: impl FnOnce(&mut Self)) {
        if let Some(parameters) = parameters {
            let names: Vec<_> = parameters.iter().map(|one| one.name()).collect();
            self.refuse_repeated(names.iter().copied());
            self.visit_parameters(parameters);
        }
        self.in_new_scope(ScopeKind::Function, |reader| {
            if let Some(parameters) = parameters {
                reader.bind_parameters(parameters);
            }
            body(reader);
        });
    }

    fn bind_parameters(&mut self, parameters: &'a Parameters) {
        for parameter in parameters {
            let name = parameter.name();
            if self.scopes.binds(self.context.scope, name) {
                self.refuse(parameter.start(), &format!("duplicate argument {name}"));
            }
            self.bind(name);
        }
    }

    fn import(&mut self, stmt: &'a Stmt, aliases: &'a [Alias]) {
        for alias in aliases {
            self.bind(first_part(alias.asname.as_ref().unwrap_or(&alias.name)));
        }
        // Importing from a submodule also binds it in its package.
        if let Stmt::ImportFrom(from) = stmt
            && let Some(submodule) = &from.module
            && self.own.is_package
            && from.level == 1
        {
            self.bind(first_part(submodule));
        }
        if self.context.is_late {
            let line = self.file.text.line(stmt.start());
            for bound in Import::in_statement(stmt, self.own, line, self.context.guard) {
                self.uses.late_imports.push(bound.import);
            }
        }
    }

    fn walk_loop(&mut self, stmt: &'a Stmt) {
        let mut context = self.context;
        context.is_in_loop = true;
        self.in_context(context, |reader| visitor::walk_stmt(reader, stmt));
    }

    fn walk_guarded(&mut self, stmt: &'a Stmt) {
        let mut context = self.context;
        context.guard = Guard::Guarded;
        self.in_context(context, |reader| visitor::walk_stmt(reader, stmt));
    }

    fn expression(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) if !name.ctx.is_load() => self.bind(&name.id),
            Expr::Name(_) | Expr::Attribute(_) => self.attribute_chain(expr),
            Expr::Lambda(lambda) => self.function(lambda.parameters.as_deref(), |reader| {
                reader.visit_expr(&lambda.body);
            }),
            Expr::ListComp(list) => self.comprehension(&list.generators, None, &list.elt),
            Expr::SetComp(set) => self.comprehension(&set.generators, None, &set.elt),
            Expr::Generator(each) => self.comprehension(&each.generators, None, &each.elt),
            Expr::DictComp(dict) => {
                self.comprehension(&dict.generators, dict.key.as_deref(), &dict.value);
            }
            Expr::Named(named) => self.named_expression(named),
            Expr::Subscript(item) => {
                if last_name(&item.value) == "env"
                    && let Some(model) = self.unguarded_string(&item.slice)
                {
                    self.uses.models.push(model);
                }
                visitor::walk_expr(self, expr);
            }
            Expr::Call(call) => {
                self.call(call);
                visitor::walk_expr(self, expr);
            }
            _ => visitor::walk_expr(self, expr),
        }
    }

    /// A name, or `a.b.c`.
    fn attribute_chain(&mut self, whole: &'a Expr) {
        let mut root = whole;
        while let Expr::Attribute(attribute) = root {
            root = &attribute.value;
        }
        let Expr::Name(name) = root else {
            self.visit_expr(root);
            return;
        };
        if name.id == "self" && self.context.is_late {
            return;
        }
        let expr = match whole {
            // `module.name = value` needs the module, not the name.
            Expr::Attribute(attribute) if !attribute.ctx.is_load() => &attribute.value,
            _ => whole,
        };
        self.loads.push(Load {
            name: &name.id,
            expr,
            context: self.context,
            moment: self.scopes.next_moment(),
        });
    }

    fn comprehension(
        &mut self,
        generators: &'a [Comprehension],
        key: Option<&'a Expr>,
        value: &'a Expr,
    ) {
        // Only the first iterable belongs to the scope around the comprehension.
        if let Some(first) = generators.first() {
            self.visit_expr(&first.iter);
        }
        self.in_new_scope(ScopeKind::Comprehension, |reader| {
            for (index, generator) in generators.iter().enumerate() {
                if index > 0 {
                    reader.visit_expr(&generator.iter);
                }
                reader.visit_expr(&generator.target);
                for condition in &generator.ifs {
                    reader.visit_expr(condition);
                }
            }
            if let Some(key) = key {
                reader.visit_expr(key);
            }
            reader.visit_expr(value);
        });
    }

    /// `name := value`
    fn named_expression(&mut self, named: &'a ExprNamed) {
        self.visit_expr(&named.value);
        let mut context = self.context;
        context.scope = self.scopes.outside_comprehensions(context.scope);
        self.in_context(context, |reader| reader.visit_expr(&named.target));
    }

    fn call(&mut self, call: &'a ExprCall) {
        let keywords = call.arguments.keywords.iter();
        self.refuse_repeated(keywords.filter_map(|keyword| keyword.arg.as_ref()));
        match last_name(&call.func) {
            "context_today" if call.arguments.is_empty() => self.note_call_without_record(call),
            "ref" if call.arguments.len() == 1 => self.note_xml_id(call),
            _ => {}
        }
    }

    fn note_call_without_record(&mut self, call: &ExprCall) {
        if let Some(path) = self.file.qualify(&call.func, self.own)
            && path.starts_with("odoo.fields.")
        {
            self.uses.without_record.push(Use {
                line: self.file.text.line(call.start()),
                name: path,
                is_at_import: self.context.is_at_import(),
            });
        }
    }

    fn note_xml_id(&mut self, call: &ExprCall) {
        if let Expr::Attribute(method) = &*call.func
            && last_name(&method.value) == "env"
            && let Some(argument) = call.arguments.args.first()
            && let Some(id) = self.unguarded_string(argument)
        {
            self.uses.xml_ids.push(id);
        }
    }

    fn unguarded_string(&self, expr: &Expr) -> Option<Use> {
        if self.context.is_guarded() {
            return None;
        }
        let string = expr.as_string_literal_expr()?;
        Some(Use {
            line: self.file.text.line(expr.start()),
            name: string.value.to_str().to_owned(),
            is_at_import: false,
        })
    }
}

impl<'a> Visitor<'a> for UsesReader<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::FunctionDef(function) => self.function_statement(function),
            Stmt::ClassDef(class) => self.class_statement(class),
            Stmt::Import(import) => self.import(stmt, &import.names),
            Stmt::ImportFrom(import) => self.import(stmt, &import.names),
            Stmt::Global(global) => {
                for name in &global.names {
                    self.scopes.bind_global(name);
                }
            }
            Stmt::Return(_) if self.scopes.kind(self.context.scope) != ScopeKind::Function => {
                self.refuse(stmt.start(), "return outside a function");
            }
            Stmt::Break(_) | Stmt::Continue(_) if !self.context.is_in_loop => {
                self.refuse(stmt.start(), "break or continue outside a loop");
            }
            Stmt::For(_) | Stmt::While(_) => self.walk_loop(stmt),
            // A condition on what is installed guards its branches as a `try` does.
            Stmt::If(branch) if !self.context.is_late || asks_registry(&branch.test) => {
                self.walk_guarded(stmt);
            }
            Stmt::Try(_) => self.walk_guarded(stmt),
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn visit_annotation(&mut self, expr: &'a Expr) {
        if !self.has_lazy_annotations && !self.context.is_late {
            self.visit_expr(expr);
        }
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(inner) = handler;
        if let Some(name) = &inner.name {
            self.bind(name);
        }
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        let captured = match pattern {
            Pattern::MatchAs(capture) => capture.name.as_ref(),
            Pattern::MatchStar(capture) => capture.name.as_ref(),
            Pattern::MatchMapping(mapping) => mapping.rest.as_ref(),
            _ => None,
        };
        if let Some(name) = captured {
            self.bind(name);
        }
        visitor::walk_pattern(self, pattern);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        if self.depth > MAX_DEPTH {
            self.broken.get_or_insert_with(too_deep);
            return;
        }
        self.depth += 1;
        self.expression(expr);
        self.depth -= 1;
    }
}

fn first_part(dotted: &str) -> &str {
    dotted.split('.').next().unwrap_or_default()
}

/// Whether a condition is like `"model" in self.env`.
fn asks_registry(test: &Expr) -> bool {
    match test {
        Expr::Compare(compare) => compare.comparators.iter().any(is_registry),
        Expr::BoolOp(combined) => {
            let mut parts = combined.values.iter().take(MAX_CONDITION_PARTS);
            parts.any(|part| part.is_compare_expr() && asks_registry(part))
        }
        _ => false,
    }
}

fn is_registry(expr: &Expr) -> bool {
    matches!(
        last_name(expr),
        "env" | "registry" | "pool" | "_fields" | "_init_modules"
    ) && chain(expr).is_some()
}
