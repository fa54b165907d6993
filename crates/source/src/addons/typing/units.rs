//! The pieces of code that are read one by one.

use std::rc::Rc;

use ruff_python_ast::{Decorator, Expr, Stmt, StmtClassDef, StmtFunctionDef};
use ruff_text_size::Ranged;

use super::reader::Reader;
use super::reading::Reading;
use super::value::{Count, Records, Rights, Type};
use super::variables::{Variable, Variables};
use crate::addons::file::Text;
use crate::addons::model_kind::ModelKind;
use crate::addons::module::Definition;
use crate::addons::python::{Class, decorator_name, each_in_body};
use crate::addons::registry::Model;
use crate::addons::scope::Scope;

/// A function, a method, or an argument of a field.
pub struct Unit<'a, 'e> {
    /// For code in a model's class.
    pub owner: Option<(Rc<Model<'a>>, &'a Class)>,
    pub code: Code<'e>,
    pub reading: Reading<'a, 'e>,
}

#[derive(Clone, Copy)]
pub enum Code<'e> {
    Function(&'e StmtFunctionDef),
    /// Such as `default` or `domain`.
    Argument {
        field: &'e str,
        name: &'e str,
        value: &'e Expr,
    },
}

/// Reads all functions of a file, and hands each to `visit`. `definitions` are the file's models.
pub fn units_of<'a, 'e>(
    scope: &Scope<'a>,
    text: &Text,
    body: &'e [Stmt],
    definitions: &[&'a Definition],
    visit: &mut dyn FnMut(Unit<'a, 'e>),
) {
    for stmt in body {
        match stmt {
            Stmt::FunctionDef(function) => {
                visit(plain_function(scope, function, Variables::default()).0);
            }
            Stmt::ClassDef(class) => {
                let line = text.line(class.name.start());
                let definition = definitions.iter().find(|one| one.class.line == line);
                match definition.map(|one| (scope.model(&one.model).found(), &*one.class)) {
                    Some((Some(model), own)) => model_class(scope, class, &model, own, visit),
                    _ => plain_class(scope, class, visit),
                }
            }
            _ => {}
        }
    }
}

/// Reads code in which these names are given, such as that of a server action.
pub fn read_block<'a, 'e>(
    scope: &Scope<'a>,
    body: &'e [Stmt],
    given: &[(&'e str, Records<'a>)],
) -> Reading<'a, 'e> {
    let mut reader = Reader::new(scope, variables_of(given));
    reader.block(body);
    reader.reading
}

/// The same for one expression, as in a template.
pub fn read_expression<'a, 'e>(
    scope: &Scope<'a>,
    expr: &'e Expr,
    given: &[(&'e str, Records<'a>)],
) -> (Type<'a, 'e>, Reading<'a, 'e>) {
    let mut reader = Reader::new(scope, variables_of(given));
    let value = reader.evaluate(expr);
    (value, reader.reading)
}

fn variables_of<'a, 'e>(given: &[(&'e str, Records<'a>)]) -> Variables<'a, 'e> {
    let mut variables = Variables::default();
    for (name, records) in given {
        variables.set(Variable::Local(name), Type::Records(records.clone()));
    }
    variables
}

/// Also gives the variables at the function's end.
fn plain_function<'a, 'e>(
    scope: &Scope<'a>,
    function: &'e StmtFunctionDef,
    given: Variables<'a, 'e>,
) -> (Unit<'a, 'e>, Variables<'a, 'e>) {
    let mut reader = Reader::new(scope, given);
    reader.block(&function.body);
    let unit = Unit {
        owner: None,
        code: Code::Function(function),
        reading: reader.reading,
    };
    (unit, reader.variables)
}

/// What the set-up of a test class keeps on `self` is known in its other methods.
fn plain_class<'a, 'e>(
    scope: &Scope<'a>,
    class: &'e StmtClassDef,
    visit: &mut dyn FnMut(Unit<'a, 'e>),
) {
    let is_set_up = |method: &StmtFunctionDef| matches!(&*method.name, "setUpClass" | "setUp");
    if is_skipped(&class.decorator_list) {
        return;
    }
    let methods = class.body.iter().filter_map(Stmt::as_function_def_stmt);
    let methods = methods.filter(|method| !is_skipped(&method.decorator_list));
    let mut fixtures = Variables::default();
    for method in methods.clone().filter(|method| is_set_up(method)) {
        let (unit, at_end) = plain_function(scope, method, fixtures);
        visit(unit);
        fixtures = at_end;
        fixtures.keep(|variable| matches!(variable, Variable::Fixture(_)));
    }
    // A helper may put something else there.
    for helper in methods
        .clone()
        .filter(|method| !is_set_up(method) && !method.name.starts_with("test"))
    {
        each_in_body(&helper.body, |expr| {
            if let Expr::Attribute(attribute) = expr
                && attribute.ctx.is_store()
            {
                fixtures.set(Variable::Fixture(&attribute.attr), Type::Unknown);
            }
        });
    }
    for method in methods.filter(|method| !is_set_up(method)) {
        visit(plain_function(scope, method, fixtures.clone()).0);
    }
}

/// A test that never runs.
fn is_skipped(decorators: &[Decorator]) -> bool {
    decorators.iter().any(|one| decorator_name(one) == "skip")
}

fn model_class<'a, 'e>(
    scope: &Scope<'a>,
    class: &'e StmtClassDef,
    model: &Rc<Model<'a>>,
    own: &'a Class,
    visit: &mut dyn FnMut(Unit<'a, 'e>),
) {
    let this = |count| Records {
        model: Rc::clone(model),
        count,
        rights: Rights::Caller,
        is_self: true,
    };
    let mut finish = |code, reading| {
        let owner = Some((Rc::clone(model), own));
        visit(Unit {
            owner,
            code,
            reading,
        });
    };
    for stmt in &class.body {
        if let Stmt::FunctionDef(method) = stmt {
            let given = [("self", this(count_of_self(method, model, own)))];
            let has_self = method
                .parameters
                .iter()
                .next()
                .is_some_and(|first| first.name() == "self");
            let given = if has_self { &given[..] } else { &[] };
            finish(
                Code::Function(method),
                read_block(scope, &method.body, given),
            );
        }
        for (field, name, value) in field_arguments(stmt, own) {
            let mut reader = Reader::new(scope, Variables::default());
            if let Expr::Lambda(lambda) = value {
                reader.lambda(lambda, Type::Records(this(Count::Unknown)));
            } else {
                reader.evaluate(value);
            }
            finish(Code::Argument { field, name, value }, reader.reading);
        }
    }
}

/// The arguments that hold code, each with the name of its field and its own.
fn field_arguments<'e>(stmt: &'e Stmt, class: &Class) -> Vec<(&'e str, &'e str, &'e Expr)> {
    let mut found = Vec::new();
    if let Stmt::Assign(assign) = stmt
        && let [Expr::Name(field)] = assign.targets.as_slice()
        && let Expr::Call(call) = &*assign.value
        && class.fields.contains_key(field.id.as_str())
    {
        for keyword in &call.arguments.keywords {
            if let Some(name @ ("default" | "domain")) = keyword.arg.as_deref() {
                found.push((field.id.as_str(), name, &keyword.value));
            }
        }
    }
    found
}

/// Odoo computes and checks many records at once, except those of a dialog.
fn count_of_self(method: &StmtFunctionDef, model: &Model, class: &Class) -> Count {
    let mut decorators = method.decorator_list.iter().map(decorator_name);
    let is_compute = class.names_method_in("compute", &method.name);
    if model.kind != Some(ModelKind::Regular) {
        Count::Unknown
    } else if decorators.any(|name| name == "constrains") || is_compute {
        Count::Several
    } else {
        Count::Unknown
    }
}
