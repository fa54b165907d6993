//! Gives a loop to a `create` that takes the values of one record.

use odoo_facts::changes::CREATE_TAKES_LIST;
use ruff_python_ast::{Stmt, StmtFunctionDef};

use super::syntax::{code_of, expressions, methods, model_classes, span, statements, uses_of};
use crate::addons::python::{decorator_name, last_name};
use crate::port::edits::{Edit, Edits, insertion};
use crate::port::job::Job;

const LIST: &str = "vals_list";
const RESULT: &str = "created";

pub fn port(job: &Job, suite: &[Stmt], edits: &mut Edits) {
    if !job.trip.enters(CREATE_TAKES_LIST) {
        return;
    }
    let all = model_classes(suite).into_iter().flat_map(methods);
    for method in all.filter(|method| method.name.as_str() == "create") {
        let mut decorators = method.decorator_list.iter();
        let Some(decorator) = decorators.find(|one| decorator_name(one) == "model") else {
            continue;
        };
        let Some(body) = with_loop(method, edits) else {
            let advice = "create is now given a list. Write @api.model_create_multi, and loop \
                over the list.";
            edits.leave(span(&method.name).start, advice);
            continue;
        };
        let end = span(&decorator.expression).end;
        let start = end - last_name(&decorator.expression).len();
        let mut parts = vec![(start..end, "model_create_multi".to_owned())];
        parts.extend(body);
        edits.rewrite(parts, "create takes a list, and loops over it");
    }
}

/// The old body runs once for each record, as it did when Odoo made the loop.
fn with_loop(method: &StmtFunctionDef, edits: &Edits) -> Option<Vec<Edit>> {
    let [_, parameter] = &method.parameters.args[..] else {
        return None;
    };
    let one = parameter.name().as_str();
    let code = code_of(method);
    let (last, before) = code.split_last()?;
    last.as_return_stmt()?.value.as_ref()?;
    let start = span(&code[0]).start;
    let is_plain = edits.starts_line(start)
        && !statements(before).iter().any(|stmt| stmt.is_return_stmt())
        && uses_of(code, RESULT).is_empty()
        && (one == LIST || uses_of(code, LIST).is_empty())
        && !has_long_string(code, edits);
    if !is_plain {
        return None;
    }

    let indent = edits.indent(start);
    let step = indent.strip_prefix(edits.indent(span(&method.name).start))?;
    let list = if one == LIST { "all_vals" } else { LIST };
    let first_line = first_line_with_comments(start, edits);
    let head = format!("{indent}{RESULT} = self.browse()\n{indent}for {one} in {list}:\n");
    let mut parts = vec![
        (span(parameter), list.to_owned()),
        insertion(first_line, head),
    ];
    let end = edits.line_end(span(last).end);
    let mut at = first_line;
    for line in edits.source[first_line..end].split_inclusive('\n') {
        if !line.trim().is_empty() {
            parts.push(insertion(at, step));
        }
        at += line.len();
    }
    let keyword = span(last).start;
    parts.push((keyword..keyword + "return".len(), format!("{RESULT} |=")));
    parts.push(insertion(end, format!("\n{indent}return {RESULT}")));
    Some(parts)
}

/// Where the comments start that stand right above a statement.
fn first_line_with_comments(statement: usize, edits: &Edits) -> usize {
    let mut start = edits.line_start(statement);
    while start > 0 {
        let above = edits.line_start(start - 1);
        if !edits.source[above..start].trim_start().starts_with('#') {
            break;
        }
        start = above;
    }
    start
}

/// Whether more indentation would change a string.
fn has_long_string(code: &[Stmt], edits: &Edits) -> bool {
    let mut strings = expressions(code);
    strings.retain(|expr| expr.is_string_literal_expr() || expr.is_f_string_expr());
    strings.into_iter().any(|string| {
        let text = &edits.source[span(string)];
        let may_span_lines = text.contains("\"\"\"") || text.contains("'''") || text.contains('\\');
        text.contains('\n') && may_span_lines
    })
}
