//! What a file's code refers to: names, Odoo's API, models and XML ids.

use ruff_python_ast::visitor::{
    Visitor, {self},
};
use ruff_python_ast::{Comprehension, ExceptHandler, Expr, ModModule, Parameters, Pattern, Stmt};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Binding, File, Import, MAX_DEPTH, Name, chain, last_name};
use crate::addons::file::Broken;

const BUILTINS: &str = "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile \
    complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals \
    hasattr hash help hex id input int isinstance issubclass iter len license list locals map max memoryview min next object \
    oct open ord pow print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple \
    type vars zip Ellipsis NotImplemented BaseException BaseExceptionGroup Exception ExceptionGroup GeneratorExit \
    KeyboardInterrupt StopAsyncIteration StopIteration SystemExit Warning";
/// Each of these followed by `Error`.
const BUILTIN_ERRORS: &str = "Arithmetic Assertion Attribute BlockingIO BrokenPipe Buffer ChildProcess ConnectionAborted \
    Connection ConnectionRefused ConnectionReset EOF Environment FileExists FileNotFound FloatingPoint IO Import Indentation \
    Index Interrupted IsADirectory Key Lookup Memory ModuleNotFound Name NotADirectory NotImplemented OS Overflow Permission \
    ProcessLookup Recursion Reference Runtime Syntax System Tab Timeout Type UnboundLocal UnicodeDecode UnicodeEncode Unicode \
    UnicodeTranslate Value Windows ZeroDivision";
/// Each of these followed by `Warning`.
const BUILTIN_WARNINGS: &str = "Bytes Deprecation Encoding Future Import PendingDeprecation Resource Runtime Syntax Unicode User";

fn is_builtin(name: &str) -> bool {
    static ALL: std::sync::LazyLock<FxHashSet<String>> = std::sync::LazyLock::new(|| {
        let words = |all: &'static str, end: &'static str| {
            all.split_whitespace()
                .map(move |word| format!("{word}{end}"))
        };
        words(BUILTINS, "")
            .chain(words(BUILTIN_ERRORS, "Error"))
            .chain(words(BUILTIN_WARNINGS, "Warning"))
            .collect()
    });
    ALL.contains(name) || (name.starts_with("__") && name.ends_with("__"))
}

#[derive(Debug)]
pub struct Use {
    pub line: u32,
    pub name: String,
    /// It runs whenever the file is imported, with nothing to catch a failure.
    pub is_at_import: bool,
}

#[derive(Default)]
pub struct Uses {
    pub undefined: Vec<Use>,
    /// Dotted paths into Odoo and its addons, each once.
    pub paths: Vec<Use>,
    /// `env["model"]`
    pub models: Vec<Use>,
    /// `env.ref("xml.id")`
    pub xml_ids: Vec<Use>,
    /// `fields.Date.context_today()`
    pub without_record: Vec<Use>,
    /// Imports inside functions.
    pub late_imports: Vec<Import>,
    /// Syntax that needs a Python after 3.10.
    pub new_syntax: Vec<Use>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Module,
    Class,
    Function,
    Comprehension,
}

struct Scope<'a> {
    kind: Kind,
    parent: usize,
    /// Each name with the moment of its first binding.
    bound: FxHashMap<&'a str, u32>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    scope: usize,
    is_late: bool,
    is_guarded: bool,
    is_in_loop: bool,
}

struct Load<'a> {
    name: &'a str,
    /// The whole attribute chain that starts with the name.
    expr: &'a Expr,
    place: Place,
    moment: u32,
}

struct Reader<'a> {
    file: &'a File,
    own: Name<'a>,
    scopes: Vec<Scope<'a>>,
    place: Place,
    loads: Vec<Load<'a>>,
    moment: u32,
    depth: usize,
    has_lazy_annotations: bool,
    uses: Uses,
    broken: Option<Broken>,
}

pub(super) fn read(file: &File, parsed: &Parsed<ModModule>, own: Name) -> Result<Uses, Broken> {
    let imports = |name: &str| {
        file.imports
            .iter()
            .any(|import| import.name.as_deref() == Some(name))
    };
    let mut reader = Reader {
        file,
        own,
        scopes: vec![Scope {
            kind: Kind::Module,
            parent: 0,
            bound: FxHashMap::default(),
        }],
        place: Place::default(),
        loads: Vec::new(),
        moment: 0,
        depth: 0,
        has_lazy_annotations: imports("annotations"),
        uses: Uses::default(),
        broken: None,
    };
    reader.visit_body(parsed.suite());
    if let Some(broken) = reader.broken {
        return Err(broken);
    }
    let (mut uses, mut seen, has_star) = (
        std::mem::take(&mut reader.uses),
        FxHashSet::default(),
        imports("*"),
    );
    for load in &reader.loads {
        let is_at_import = !load.place.is_late && !load.place.is_guarded;
        let used = |name| Use {
            line: file.text.line(load.expr.start()),
            name,
            is_at_import,
        };
        match reader.scope_of(load) {
            None if has_star || is_builtin(load.name) => {}
            None if seen.insert((load.name.to_owned(), is_at_import)) => {
                uses.undefined.push(used(load.name.to_owned()))
            }
            Some(0) if load.expr.is_attribute_expr() && !load.place.is_guarded => {
                let is_odoo = matches!(file.names.get(load.name), Some(Binding::Import(path)) if path.starts_with("odoo"));
                let path = is_odoo.then(|| file.qualify(load.expr, own)).flatten();
                uses.paths.extend(
                    path.filter(|path| seen.insert((path.clone(), is_at_import)))
                        .map(used),
                );
            }
            _ => {}
        }
    }
    uses.new_syntax.extend(
        parsed
            .unsupported_syntax_errors()
            .iter()
            .take(3)
            .map(|error| Use {
                line: file.text.line(error.range.start()),
                name: error.to_string(),
                is_at_import: true,
            }),
    );
    Ok(uses)
}

impl<'a> Reader<'a> {
    /// The scope that binds the name by the time it is used.
    fn scope_of(&self, load: &Load) -> Option<usize> {
        let mut at = load.place.scope;
        loop {
            let scope = &self.scopes[at];
            let runs_in_order = match scope.kind {
                Kind::Module => !load.place.is_late,
                Kind::Class => true,
                Kind::Function | Kind::Comprehension => false,
            };
            let is_bound =
                |first: &u32| !runs_in_order || load.place.is_in_loop || *first < load.moment;
            // A class's names are not seen from the functions inside it.
            if (scope.kind != Kind::Class || at == load.place.scope)
                && scope.bound.get(load.name).is_some_and(is_bound)
            {
                return Some(at);
            }
            if at == 0 {
                return None;
            }
            at = scope.parent;
        }
    }

    fn bind(&mut self, name: &'a str) {
        self.moment += 1;
        self.scopes[self.place.scope]
            .bound
            .entry(name)
            .or_insert(self.moment);
    }

    fn at(&mut self, place: Place, read: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.place, place);
        read(self);
        self.place = outer;
    }

    fn inside(&mut self, kind: Kind, read: impl FnOnce(&mut Self)) {
        self.scopes.push(Scope {
            kind,
            parent: self.place.scope,
            bound: FxHashMap::default(),
        });
        let is_late = self.place.is_late || kind == Kind::Function;
        self.at(
            Place {
                scope: self.scopes.len() - 1,
                is_late,
                is_in_loop: false,
                ..self.place
            },
            read,
        );
    }

    fn refuse(&mut self, at: TextSize, why: &str) {
        self.broken.get_or_insert_with(|| {
            Broken::refused(self.file.text.line(at), format!("syntax error: {why}"))
        });
    }

    fn once_each(&mut self, names: impl Iterator<Item = &'a ruff_python_ast::Identifier> + Clone) {
        let mut all = names.clone().take(256).enumerate();
        if let Some((_, twice)) =
            all.find(|(at, name)| names.clone().take(*at).any(|earlier| earlier.id == name.id))
        {
            self.refuse(
                twice.start(),
                &format!("the argument `{twice}` is repeated"),
            );
        }
    }

    fn function(&mut self, parameters: Option<&'a Parameters>, body: impl FnOnce(&mut Self)) {
        self.once_each(
            parameters
                .iter()
                .flat_map(|all| all.iter())
                .map(|one| one.name())
                .collect::<Vec<_>>()
                .into_iter(),
        );
        parameters
            .into_iter()
            .for_each(|parameters| self.visit_parameters(parameters));
        self.inside(Kind::Function, |reader| {
            for parameter in parameters.into_iter().flat_map(Parameters::iter) {
                if reader.scopes[reader.place.scope]
                    .bound
                    .contains_key(parameter.name().as_str())
                {
                    reader.refuse(
                        parameter.start(),
                        &format!("duplicate argument {}", parameter.name()),
                    );
                }
                reader.bind(parameter.name());
            }
            body(reader);
        });
    }

    fn comprehension(&mut self, generators: &'a [Comprehension], results: &[Option<&'a Expr>]) {
        generators
            .first()
            .into_iter()
            .for_each(|first| self.visit_expr(&first.iter));
        self.inside(Kind::Comprehension, |reader| {
            for (index, generator) in generators.iter().enumerate() {
                let iter = (index > 0).then_some(&generator.iter);
                iter.into_iter()
                    .chain([&generator.target])
                    .chain(&generator.ifs)
                    .for_each(|part| reader.visit_expr(part));
            }
            results
                .iter()
                .flatten()
                .for_each(|result| reader.visit_expr(result));
        });
    }

    fn literal_use(&self, expr: &Expr) -> Option<Use> {
        let name = expr
            .as_string_literal_expr()
            .filter(|_| !self.place.is_guarded)?
            .value
            .to_str()
            .to_owned();
        Some(Use {
            line: self.file.text.line(expr.start()),
            name,
            is_at_import: false,
        })
    }

    fn import(&mut self, stmt: &'a Stmt, aliases: &'a [ruff_python_ast::Alias]) {
        for alias in aliases {
            self.bind(
                alias
                    .asname
                    .as_ref()
                    .unwrap_or(&alias.name)
                    .split('.')
                    .next()
                    .unwrap_or_default(),
            );
        }
        // Importing from a submodule also binds it in its package.
        let from = stmt
            .as_import_from_stmt()
            .filter(|from| self.own.is_package && from.level == 1);
        from.and_then(|from| from.module.as_ref()?.split('.').next())
            .into_iter()
            .for_each(|name| self.bind(name));
        if self.place.is_late {
            let all = Import::all_of(
                stmt,
                self.own,
                self.file.text.line(stmt.start()),
                self.place.is_guarded,
            );
            self.uses
                .late_imports
                .extend(all.into_iter().map(|(import, ..)| import));
        }
    }
}

impl<'a> Visitor<'a> for Reader<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::FunctionDef(function) => {
                function
                    .decorator_list
                    .iter()
                    .for_each(|decorator| self.visit_decorator(decorator));
                function
                    .type_params
                    .iter()
                    .flat_map(|all| all.iter())
                    .for_each(|one| self.bind(one.name()));
                function
                    .returns
                    .iter()
                    .for_each(|returns| self.visit_annotation(returns));
                self.function(Some(&function.parameters), |reader| {
                    reader.visit_body(&function.body)
                });
                self.bind(&function.name);
            }
            Stmt::ClassDef(class) => {
                class
                    .decorator_list
                    .iter()
                    .for_each(|decorator| self.visit_decorator(decorator));
                class
                    .type_params
                    .iter()
                    .flat_map(|all| all.iter())
                    .for_each(|one| self.bind(one.name()));
                class
                    .arguments
                    .iter()
                    .for_each(|arguments| self.visit_arguments(arguments));
                self.inside(Kind::Class, |reader| reader.visit_body(&class.body));
                self.bind(&class.name);
            }
            Stmt::Import(import) => self.import(stmt, &import.names),
            Stmt::ImportFrom(import) => self.import(stmt, &import.names),
            Stmt::Global(global) => self.scopes[0]
                .bound
                .extend(global.names.iter().map(|name| (name.as_str(), 0))),
            Stmt::Return(_) if self.scopes[self.place.scope].kind != Kind::Function => {
                self.refuse(stmt.start(), "return outside a function");
            }
            Stmt::Break(_) | Stmt::Continue(_) if !self.place.is_in_loop => {
                self.refuse(stmt.start(), "break or continue outside a loop");
            }
            Stmt::For(_) | Stmt::While(_) => {
                self.at(
                    Place {
                        is_in_loop: true,
                        ..self.place
                    },
                    |reader| visitor::walk_stmt(reader, stmt),
                );
            }
            // A condition on what is installed guards its branches as a `try` does.
            Stmt::If(branch) if !self.place.is_late || asks_registry(&branch.test) => {
                self.at(
                    Place {
                        is_guarded: true,
                        ..self.place
                    },
                    |reader| visitor::walk_stmt(reader, stmt),
                );
            }
            Stmt::Try(_) => self.at(
                Place {
                    is_guarded: true,
                    ..self.place
                },
                |reader| visitor::walk_stmt(reader, stmt),
            ),
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn visit_annotation(&mut self, expr: &'a Expr) {
        if !self.has_lazy_annotations && !self.place.is_late {
            self.visit_expr(expr);
        }
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(inner) = handler;
        inner.name.iter().for_each(|name| self.bind(name));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        let name = match pattern {
            Pattern::MatchAs(capture) => &capture.name,
            Pattern::MatchStar(capture) => &capture.name,
            Pattern::MatchMapping(mapping) => &mapping.rest,
            _ => &None,
        };
        name.iter().for_each(|name| self.bind(name));
        visitor::walk_pattern(self, pattern);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        if self.depth > MAX_DEPTH {
            self.broken.get_or_insert_with(super::too_deep);
            return;
        }
        self.depth += 1;
        let mut root = expr;
        while let Expr::Attribute(attribute) = root {
            root = &attribute.value;
        }
        match (expr, root) {
            (Expr::Name(name), _) if !name.ctx.is_load() => self.bind(&name.id),
            (_, Expr::Name(name)) if name.id == "self" && self.place.is_late => {}
            (_, Expr::Name(name)) => {
                self.moment += 1;
                // `module.name = value` needs the module, not the name.
                let stored = expr
                    .as_attribute_expr()
                    .filter(|attribute| !attribute.ctx.is_load());
                let expr = stored.map_or(expr, |attribute| &attribute.value);
                self.loads.push(Load {
                    name: &name.id,
                    expr,
                    place: self.place,
                    moment: self.moment,
                });
            }
            (Expr::Attribute(_), _) => self.visit_expr(root),
            (Expr::Lambda(lambda), _) => self.function(lambda.parameters.as_deref(), |reader| {
                reader.visit_expr(&lambda.body)
            }),
            (Expr::ListComp(list), _) => self.comprehension(&list.generators, &[Some(&list.elt)]),
            (Expr::SetComp(set), _) => self.comprehension(&set.generators, &[Some(&set.elt)]),
            (Expr::Generator(each), _) => self.comprehension(&each.generators, &[Some(&each.elt)]),
            (Expr::DictComp(dict), _) => {
                self.comprehension(&dict.generators, &[dict.key.as_deref(), Some(&dict.value)])
            }
            (Expr::Named(named), _) => {
                self.visit_expr(&named.value);
                let mut scope = self.place.scope;
                while self.scopes[scope].kind == Kind::Comprehension {
                    scope = self.scopes[scope].parent;
                }
                self.at(
                    Place {
                        scope,
                        ..self.place
                    },
                    |reader| reader.visit_expr(&named.target),
                );
            }
            _ => {
                let keywords = expr
                    .as_call_expr()
                    .map_or(&[][..], |call| &call.arguments.keywords);
                self.once_each(keywords.iter().filter_map(|keyword| keyword.arg.as_ref()));
                match expr {
                    Expr::Subscript(item) if last_name(&item.value) == "env" => {
                        self.uses.models.extend(self.literal_use(&item.slice));
                    }
                    Expr::Call(call)
                        if call.arguments.is_empty()
                            && last_name(&call.func) == "context_today" =>
                    {
                        let path = self
                            .file
                            .qualify(&call.func, self.own)
                            .filter(|path| path.starts_with("odoo.fields."));
                        let (line, is_at_import) = (
                            self.file.text.line(call.start()),
                            !self.place.is_late && !self.place.is_guarded,
                        );
                        self.uses.without_record.extend(path.map(|name| Use {
                            line,
                            name,
                            is_at_import,
                        }));
                    }
                    Expr::Call(call)
                        if call.arguments.len() == 1 && last_name(&call.func) == "ref" =>
                    {
                        let of_env = call
                            .func
                            .as_attribute_expr()
                            .is_some_and(|func| last_name(&func.value) == "env");
                        let id = call.arguments.args.first().filter(|_| of_env);
                        self.uses
                            .xml_ids
                            .extend(id.and_then(|id| self.literal_use(id)));
                    }
                    _ => {}
                }
                visitor::walk_expr(self, expr);
            }
        }
        self.depth -= 1;
    }
}

/// `"model" in self.env`
fn asks_registry(test: &Expr) -> bool {
    match test {
        Expr::Compare(compare) => compare.comparators.iter().any(|right| {
            chain(right).is_some()
                && matches!(last_name(right), "env" | "registry" | "pool" | "_fields")
        }),
        Expr::BoolOp(either) => either
            .values
            .iter()
            .take(8)
            .filter(|value| value.is_compare_expr())
            .any(asks_registry),
        _ => false,
    }
}
