//! Follows values through a module's Python, from routes and methods that RPC can call to where they do harm.
//!
//! Each entry point is run over abstract values. A call to one of the module's own functions is followed with its
//! arguments, so a helper is at fault only for what some caller gives it.

mod calls;
mod expressions;
mod literals;
pub(super) mod routes;
pub(super) mod sinks;
mod statements;
mod value;

use rayon::prelude::*;
use ruff_python_ast::{Expr, Stmt, StmtClassDef, StmtFunctionDef};
use ruff_text_size::Ranged;
use rustc_hash::{FxHashMap, FxHashSet};
use value::{Origin, Value};

use super::File;
use crate::addons::file::Text;
use crate::addons::python::{
    Import, Literal, Name, last_name, {self},
};
use crate::checks::Finding;

/// A model that the module makes.
pub struct ModelFacts {
    pub name: String,
    pub is_transient: bool,
    pub company_field: Option<(String, u32)>,
}

/// A file, or the code of a server action.
struct Unit<'a> {
    file: &'a File,
    text: &'a Text,
    /// The lines of `file` before it.
    skipped: u32,
    body: &'a [Stmt],
    dotted: String,
    imports: FxHashMap<String, String>,
}

#[derive(Clone, Copy)]
struct Function<'a> {
    unit: usize,
    class: Option<&'a StmtClassDef>,
    definition: &'a StmtFunctionDef,
}

#[derive(Default)]
struct Program<'a> {
    units: Vec<Unit<'a>>,
    functions: Vec<Function<'a>>,
    by_name: FxHashMap<&'a str, Vec<usize>>,
    /// The module's own fields, each with whether it holds free text.
    fields: FxHashMap<&'a str, bool>,
}

impl<'a> Unit<'a> {
    fn line(&self, node: &impl Ranged) -> u32 {
        self.skipped + self.text.line(node.start())
    }

    fn code(&self, node: &impl Ranged) -> &'a str {
        &self.text.content[node.range()]
    }

    /// The dotted path of a name or an attribute chain, through the file's imports. Empty for anything else.
    fn path(&self, expr: &Expr) -> String {
        let Some((root, rest)) = python::chain(expr) else {
            return String::new();
        };
        std::iter::once(self.imports.get(root).map_or(root, String::as_str))
            .chain(rest)
            .collect::<Vec<_>>()
            .join(".")
    }
}

fn attribute<'a>(class: &'a StmtClassDef, name: &str) -> Option<&'a Expr> {
    class
        .body
        .iter()
        .filter_map(Stmt::as_assign_stmt)
        .find(|assign| {
            assign
                .targets
                .iter()
                .any(|target| last_name(target) == name)
        })
        .map(|assign| &*assign.value)
}

fn is_model(class: &StmtClassDef) -> bool {
    class
        .bases()
        .iter()
        .any(|base| last_name(base).ends_with("Model"))
        || attribute(class, "_inherit").is_some()
}

struct Imports<'a>(Name<'a>, FxHashMap<String, String>);

impl<'a> ruff_python_ast::statement_visitor::StatementVisitor<'a> for Imports<'_> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        self.1.extend(
            Import::all_of(stmt, self.0, 0, false)
                .into_iter()
                .map(|(_, bound, path)| (bound, path)),
        );
        ruff_python_ast::statement_visitor::walk_stmt(self, stmt);
    }
}

impl<'a> Program<'a> {
    fn add(
        &mut self,
        module: &str,
        file: &'a File,
        text: &'a Text,
        skipped: u32,
        body: &'a [Stmt],
    ) {
        let dotted = format!(
            "odoo.addons.{module}.{}",
            file.path.trim_end_matches(".py").replace('/', ".")
        );
        let (dotted, is_package) = dotted
            .strip_suffix(".__init__")
            .map_or((dotted.clone(), false), |package| {
                (package.to_owned(), true)
            });
        let mut imports = Imports(
            Name {
                dotted: &dotted,
                is_package,
            },
            FxHashMap::default(),
        );
        ruff_python_ast::statement_visitor::StatementVisitor::visit_body(&mut imports, body);
        let imports = imports.1;
        if !file.is_test {
            self.declare(body, None);
        }
        self.units.push(Unit {
            file,
            text,
            skipped,
            body,
            dotted,
            imports,
        });
    }

    fn declare(&mut self, body: &'a [Stmt], class: Option<&'a StmtClassDef>) {
        for stmt in body {
            match stmt {
                Stmt::FunctionDef(definition) => {
                    self.by_name
                        .entry(&definition.name)
                        .or_default()
                        .push(self.functions.len());
                    self.functions.push(Function {
                        unit: self.units.len(),
                        class,
                        definition,
                    });
                }
                Stmt::ClassDef(inner) => {
                    let first = self.functions.len();
                    self.declare(&inner.body, Some(inner));
                    let constructor = (first..self.functions.len()).find(|index| {
                        self.functions[*index].definition.name.as_str() == "__init__"
                    });
                    self.by_name
                        .entry(&inner.name)
                        .or_default()
                        .extend(constructor);
                }
                Stmt::Assign(assign) if class.is_some() => {
                    if let Some(("fields", kind)) = assign
                        .value
                        .as_call_expr()
                        .and_then(|call| python::chain(&call.func))
                    {
                        *self
                            .fields
                            .entry(last_name(&assign.targets[0]))
                            .or_default() |=
                            matches!(kind[..], ["Char" | "Text" | "Binary" | "Json"]);
                    }
                }
                _ => python::blocks(stmt)
                    .into_iter()
                    .for_each(|inner| self.declare(inner, class)),
            }
        }
    }

    /// The path of something that one of the module's files has itself imported.
    fn through_exports(&self, path: String) -> String {
        let onward = |unit: &Unit| {
            let rest = path.strip_prefix(&unit.dotted)?.strip_prefix('.')?;
            let name = rest.split('.').next()?;
            Some(format!(
                "{}{}",
                unit.imports
                    .get(name)
                    .filter(|target| !path.starts_with(*target))?,
                &rest[name.len()..]
            ))
        };
        path.starts_with("odoo.addons.")
            .then(|| self.units.iter().find_map(onward))
            .flatten()
            .unwrap_or(path)
    }

    fn models(&self) -> Vec<ModelFacts> {
        let classes = self
            .units
            .iter()
            .filter(|unit| !unit.file.is_test)
            .flat_map(|unit| {
                unit.body
                    .iter()
                    .filter_map(move |stmt| Some((unit, stmt.as_class_def_stmt()?)))
            });
        let facts = |(unit, class): (&Unit, &StmtClassDef)| {
            let name = Literal::plain(attribute(class, "_name")?)
                .text()?
                .to_owned();
            let extends = attribute(class, "_inherit").is_some_and(|parents| {
                Literal::plain(parents).texts().any(|parent| parent == name)
            });
            let base = class
                .bases()
                .iter()
                .map(last_name)
                .find(|base| matches!(*base, "Model" | "TransientModel"))
                .filter(|_| !extends)?;
            let company_field = attribute(class, "company_id")
                .map(|field| (unit.file.path.clone(), unit.line(field)));
            Some(ModelFacts {
                name,
                is_transient: base == "TransientModel",
                company_field,
            })
        };
        classes.filter_map(facts).collect()
    }
}

/// One entry point being followed.
struct Run<'p, 'a> {
    program: &'p Program<'a>,
    /// The values at the top of each file.
    globals: &'p [statements::Variables<'a>],
    /// For a message: "the route show".
    entry: String,
    route: Option<routes::Route>,
    findings: Vec<Finding>,
    /// Those that hold only if the entry point never checks who is calling.
    unless_checked: Vec<Finding>,
    has_checked: bool,
    has_written: bool,
    stack: Vec<usize>,
    results: FxHashMap<(usize, Vec<Value<'a>>), Value<'a>>,
    reached: FxHashSet<usize>,
    /// What the objects of the module's plain classes have been given to keep.
    kept: statements::Variables<'a>,
}

impl<'p, 'a> Run<'p, 'a> {
    fn new(
        program: &'p Program<'a>,
        globals: &'p [statements::Variables<'a>],
        entry: String,
    ) -> Self {
        let (
            route,
            findings,
            unless_checked,
            has_checked,
            has_written,
            stack,
            results,
            reached,
            kept,
        ) = Default::default();
        Self {
            program,
            globals,
            entry,
            route,
            findings,
            unless_checked,
            has_checked,
            has_written,
            stack,
            results,
            reached,
            kept,
        }
    }

    fn enter(
        program: &'p Program<'a>,
        globals: &'p [statements::Variables<'a>],
        index: usize,
        origin: Origin,
    ) -> Self {
        let Function {
            unit, definition, ..
        } = program.functions[index];
        let route = routes::Route::of(&program.units[unit], definition);
        let mut run = Self::new(
            program,
            globals,
            format!(
                "{}{}",
                if route.is_some() { "the route " } else { "" },
                definition.name
            ),
        );
        let argument = |name: &'a str| {
            let value = Value::from(origin, name).with(value::OPEN_KEYS);
            route
                .as_ref()
                .map_or(value, |route| route.argument(name, value, definition))
        };
        let arguments = definition
            .parameters
            .iter()
            .map(|parameter| argument(parameter.name()))
            .collect();
        run.route = route;
        run.follow(index, arguments, true);
        run.judge_route(&program.units[unit]);
        if !run.has_checked {
            run.findings.append(&mut run.unless_checked);
        }
        run
    }
}

/// `scripts` are pieces of Python in data files, each with its first line.
pub(super) fn scan(
    module: &str,
    files: &[File],
    scripts: &[(&File, u32, String)],
) -> (Vec<Finding>, Vec<ModelFacts>) {
    let scripts: Vec<_> = scripts
        .iter()
        .map(|(file, line, code)| {
            (
                *file,
                line - 1,
                Text::new(code.trim_start_matches([' ', '\t']).to_owned()),
            )
        })
        .collect();
    let sources = files
        .iter()
        .filter(|file| file.path.ends_with(".py"))
        .map(|file| (file, 0, &file.text));
    let sources: Vec<_> = sources
        .chain(
            scripts
                .iter()
                .map(|(file, skipped, text)| (*file, *skipped, text)),
        )
        .collect();
    let trees: Vec<_> = sources
        .par_iter()
        .map(|(.., text)| python::tree(text))
        .collect();
    let (mut program, mut findings) = (Program::default(), Vec::new());
    for ((file, skipped, text), tree) in sources.iter().zip(&trees) {
        match tree {
            Ok(tree) => program.add(module, file, text, *skipped, tree.suite()),
            Err(broken) if file.path.ends_with(".py") => {
                findings.push(Finding::not_read(&file.path, broken))
            }
            Err(_) => {}
        }
    }
    let mut globals = Vec::new();
    for (index, unit) in program.units.iter().enumerate() {
        findings.extend(literals::scan(unit));
        let mut run = Run::new(&program, &[], "this file".to_owned());
        globals.push(if unit.file.is_test {
            Default::default()
        } else {
            run.top_level(index)
        });
        findings.append(&mut run.findings);
    }
    let is_entry = |function: &Function| {
        let decorated = |name| {
            function.definition.decorator_list.iter().any(|one| {
                last_name(
                    one.expression
                        .as_call_expr()
                        .map_or(&one.expression, |call| &call.func),
                ) == name
            })
        };
        decorated("route")
            || (function.class.is_some_and(is_model)
                && !function.definition.name.starts_with('_')
                && !["private", "staticmethod", "classmethod", "property"]
                    .into_iter()
                    .any(decorated))
    };
    let (entries, helpers): (Vec<_>, Vec<_>) =
        (0..program.functions.len()).partition(|index| is_entry(&program.functions[*index]));
    let runs: Vec<_> = entries
        .par_iter()
        .map(|index| Run::enter(&program, &globals, *index, Origin::Caller))
        .map(|run| (run.findings, run.reached))
        .collect();
    let reached: FxHashSet<_> = runs
        .iter()
        .flat_map(|(_, reached)| reached)
        .copied()
        .collect();
    findings.extend(runs.into_iter().flat_map(|(found, _)| found));
    // A helper that another one calls is judged by what that one gives it.
    let runs: Vec<_> = helpers
        .par_iter()
        .filter(|index| !reached.contains(index))
        .map(|index| {
            (
                *index,
                Run::enter(&program, &globals, *index, Origin::Unknown),
            )
        })
        .collect();
    let is_called = |index: &usize, own: &Run| {
        runs.iter()
            .any(|(caller, run)| run.reached.contains(index) && !own.reached.contains(caller))
    };
    findings.extend(
        runs.iter()
            .filter(|(index, run)| !run.findings.is_empty() && !is_called(index, run))
            .flat_map(|(_, run)| run.findings.clone()),
    );
    (findings, program.models())
}
