//! Reads a `def` statement.

use ruff_python_ast::{self as ast, Expr, Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;

use crate::addons::python::file::File;
use crate::addons::python::function::{Decorator, Function, Parameter, ParameterKind};
use crate::addons::python::walk::{decorator_name, last_name, string};

pub(super) fn read_function(file: &File, definition: &StmtFunctionDef) -> Function {
    let parameters = &definition.parameters;
    let positional = parameters.posonlyargs.iter().chain(&parameters.args);
    let takes = match parameters.vararg {
        Some(_) => usize::MAX,
        None => positional.clone().count(),
    };
    let without_default = positional.filter(|parameter| parameter.default.is_none());
    let decorators = definition.decorator_list.iter();
    Function {
        line: file.text.line(definition.name.start()),
        needs: without_default.count(),
        takes,
        parameters: read_parameters(parameters),
        deprecation: deprecation(definition),
        decorators: decorators.map(|one| read_decorator(file, one)).collect(),
        has_docstring: definition.body.first().is_some_and(is_string),
        range: definition.range().into(),
    }
}

fn read_parameters(parameters: &ast::Parameters) -> Box<[Parameter]> {
    let kinds = [
        (ParameterKind::PositionOnly, parameters.posonlyargs.len()),
        (ParameterKind::Ordinary, parameters.args.len()),
        (ParameterKind::MorePositions, parameters.vararg.iter().len()),
        (ParameterKind::KeywordOnly, parameters.kwonlyargs.len()),
        (ParameterKind::MoreKeywords, parameters.kwarg.iter().len()),
    ];
    let kinds = kinds
        .into_iter()
        .flat_map(|(kind, count)| std::iter::repeat_n(kind, count));
    let read = |(parameter, kind): (ast::AnyParameterRef, _)| Parameter {
        name: parameter.name().as_str().into(),
        kind,
        has_default: parameter.default().is_some(),
    };
    parameters.iter().zip(kinds).map(read).collect()
}

/// The words of `@deprecated("…")`, or of a first statement `warn("…", DeprecationWarning)`.
fn deprecation(definition: &StmtFunctionDef) -> Option<Box<str>> {
    let mut decorators = definition.decorator_list.iter();
    let call = match decorators.find(|one| decorator_name(one) == "deprecated") {
        Some(decorator) => decorator.expression.as_call_expr()?,
        None => {
            let first = definition.body.iter().find(|stmt| !is_string(stmt))?;
            let call = first.as_expr_stmt()?.value.as_call_expr()?;
            let category = call.arguments.find_argument_value("category", 1)?;
            (last_name(category) == "DeprecationWarning").then_some(call)?
        }
    };
    Some(string(call.arguments.args.first()?)?.into())
}

fn is_string(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Expr(only) if only.value.is_string_literal_expr())
}

fn read_decorator(file: &File, decorator: &ast::Decorator) -> Decorator {
    let mut arguments = Vec::new();
    let mut keywords = Vec::new();
    if let Expr::Call(call) = &decorator.expression {
        for argument in &call.arguments.args {
            arguments.push(file.value_of(argument));
        }
        for keyword in &call.arguments.keywords {
            let name = keyword.arg.as_deref().unwrap_or("**");
            keywords.push((name.into(), file.value_of(&keyword.value)));
        }
    }
    Decorator {
        line: file.text.line(decorator.start()),
        name: decorator_name(decorator).into(),
        arguments,
        keywords,
    }
}
