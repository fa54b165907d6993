//! Python expressions in XML, as several rules read them.

use std::fmt::Display;

use ruff_python_ast::Expr;
use sdd_base::text::quote;

use super::check::{At, Check};
use crate::addons::file::Broken;
use crate::addons::python;
pub use crate::addons::python::{items, string};
use crate::checks::Rule;

/// The built-in names that Odoo's sandbox gives to all code.
const SAFE_BUILTINS: &str = "bytes str unicode bool int float enumerate dict list tuple map abs \
                             min max sum reduce filter sorted round len repr set all any ord chr \
                             divmod isinstance range xrange zip Exception";

pub fn is_safe_builtin(name: &str) -> bool {
    has_word(SAFE_BUILTINS, name)
}

/// Whether a list of words, with blanks between them, has this one.
pub fn has_word(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

/// Parses `code`, and reports it under `rule` if it is no expression. `role` is the subject of the
/// message.
pub fn require_expression(
    check: &Check,
    rule: &Rule,
    code: &str,
    at: At,
    role: impl Display,
) -> Option<Expr> {
    match python::expression(code) {
        Ok(expr) => return Some(expr),
        Err(broken) if broken.is_refused => {
            let code = quote(code, 100);
            let message = format!(
                "{role} is not a Python expression: {code} ({}).",
                broken.why
            );
            let hint = "Check its quotes, brackets and operators.";
            check.report(rule, at, message, hint);
        }
        Err(broken) => {
            let in_file = Broken {
                line: at.line,
                ..broken
            };
            check.report_not_read(at.file, &in_file);
        }
    }
    None
}
