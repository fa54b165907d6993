//! Parses Python, and refuses what is nested too deeply to be walked by recursion.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ModModule, PythonVersion};
use ruff_python_parser::{Mode, ParseOptions, Parsed};

use super::nesting;
use crate::addons::file::{Broken, Text};

/// CPython's own compiler gives up at some thousands.
pub(super) const MAX_DEPTH: usize = 2000;
const MAX_EXPRESSION_BYTES: usize = 1 << 20;

/// The syntax tree of a file or a block of code, which is safe to walk by recursion.
pub fn tree(text: &Text) -> Result<Parsed<ModModule>, Broken> {
    let parsed = parse_leniently(&text.content)?;
    if let Some(broken) = syntax_error(&parsed, text) {
        return Err(broken);
    }
    let mut check = DepthCheck::default();
    check.visit_body(parsed.suite());
    if check.is_too_deep {
        return Err(too_deep());
    }
    Ok(parsed)
}

/// One expression, as in an `eval`, a domain or a modifier. It is safe to walk by recursion.
pub fn expression(source: &str) -> Result<Expr, Broken> {
    if source.len() > MAX_EXPRESSION_BYTES {
        return Err(Broken::skipped("it is over the limit of 1 MiB"));
    }
    if nesting::is_too_deep_to_parse(source) {
        return Err(too_deep());
    }
    let expr = ruff_python_parser::parse_expression(source.trim())
        .map_err(|error| Broken::refused(1, error.error.to_string()))?
        .into_expr();
    // Each level takes at least one byte, so a short expression needs no check.
    if source.len() > MAX_DEPTH {
        let mut check = DepthCheck::default();
        check.visit_expr(&expr);
        if check.is_too_deep {
            return Err(too_deep());
        }
    }
    Ok(expr)
}

/// Gives a tree even for code with syntax errors.
pub(super) fn parse_leniently(source: &str) -> Result<Parsed<ModModule>, Broken> {
    if nesting::is_too_deep_to_parse(source) {
        return Err(too_deep());
    }
    // The oldest Python of any Odoo from 17 on. Newer syntax is noted, and is no error.
    let options = ParseOptions::from(Mode::Module).with_target_version(PythonVersion::PY310);
    let parsed = ruff_python_parser::parse_unchecked(source, options).try_into_module();
    let parsed = parsed.expect("the mode is that of a module");
    if nesting::is_too_deep_to_walk(parsed.tokens()) {
        return Err(too_deep());
    }
    Ok(parsed)
}

pub(super) fn syntax_error(parsed: &Parsed<ModModule>, text: &Text) -> Option<Broken> {
    // The parser lets it pass in a string or a comment, and Python does not.
    if let Some(at) = memchr::memchr(0, text.content.as_bytes()) {
        return Some(Broken::refused(text.line(at), "it holds a NUL character"));
    }
    let first = parsed.errors().first()?;
    let why = format!("syntax error: {}", first.error);
    Some(Broken::refused(text.line(first.location.start()), why))
}

pub(super) fn too_deep() -> Broken {
    Broken::skipped(format!("its code is nested over {MAX_DEPTH} deep"))
}

#[derive(Default)]
struct DepthCheck {
    depth: usize,
    is_too_deep: bool,
}

impl<'a> Visitor<'a> for DepthCheck {
    fn visit_expr(&mut self, expr: &'a Expr) {
        self.depth += 1;
        self.is_too_deep |= self.depth > MAX_DEPTH;
        if !self.is_too_deep {
            visitor::walk_expr(self, expr);
        }
        self.depth -= 1;
    }
}
