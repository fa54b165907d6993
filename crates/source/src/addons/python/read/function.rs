//! Reads a `def` statement.

use ruff_python_ast::{self as ast, Expr, Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;

use crate::addons::python::file::File;
use crate::addons::python::function::{Decorator, Function};
use crate::addons::python::walk::decorator_name;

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
        decorators: decorators.map(|one| read_decorator(file, one)).collect(),
        has_docstring: definition.body.first().is_some_and(is_string),
        range: definition.range().into(),
    }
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
