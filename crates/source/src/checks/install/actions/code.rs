//! The Python of server actions and crons, which Odoo compiles for its sandbox when it saves them.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};

use super::names;
use crate::addons::data::{Given, Record};
use crate::addons::file::{Broken, Text};
use crate::addons::python;
use crate::addons::typing::{self, Count, Records};
use crate::checks::install::check::{At, Check};
use crate::checks::install::python::undefined_names::UNDEFINED;
use crate::checks::install::queries::referenced_model;
use crate::checks::install::runtime::{self, Site};
use crate::checks::rules;

rules! {
    /// Odoo compiles the `code` of a server action or a cron when it saves the record, and its
    /// sandbox refuses `import`, `class`, `with`, a `return` outside a function, an assignment to
    /// an attribute, and any name with two underscores in a row. Code of several lines must start
    /// at the left margin of the file.
    ///
    /// # Example
    ///
    /// ```xml
    /// <field name="code">record.state = 'lent'</field>
    /// ```
    ///
    /// # Fix
    ///
    /// Change a record with `write()`. Better still, move the code into a method of the model, and
    /// call that.
    ///
    /// ```xml
    /// <field name="code">record.write({'state': 'lent'})</field>
    /// ```
    CODE = Error "action-code":
        "Code of a server action or cron that does not compile, or that the sandbox forbids.";
}

/// The code of an action, without the blanks around it.
struct Code<'c> {
    text: Text,
    /// Where its first line stands in the data file.
    start: At<'c>,
}

impl<'c> Code<'c> {
    fn of(record: Record, at: At<'c>) -> Option<Self> {
        let value = record.value("code")?;
        let Given::Text(source) = value.given else {
            return None;
        };
        let leading_blanks = &source[..source.len() - source.trim_start().len()];
        let skipped_lines = leading_blanks.matches('\n').count() as u32;
        Some(Self {
            text: Text::new(source.trim().to_owned()),
            start: at.line(value.line + skipped_lines),
        })
    }

    fn at_line(&self, line: u32) -> At<'c> {
        self.start.line(self.start.line + line - 1)
    }

    fn at_offset(&self, offset: TextSize) -> At<'c> {
        self.at_line(self.text.line(offset))
    }
}

pub fn check_code(check: &Check, record: Record, at: At) {
    let Some(code) = Code::of(record, at) else {
        return;
    };
    let parsed = match python::tree(&code.text) {
        Ok(parsed) => parsed,
        Err(broken) => return report_broken(check, &code, &broken),
    };
    let mut sandbox = Sandbox {
        check,
        code: &code,
        is_in_function: false,
    };
    sandbox.visit_body(parsed.suite());
    for expr in names::undefined_names(check, parsed.suite()) {
        let message = format!(
            "An action's code has no name `{}`.",
            python::last_name(expr)
        );
        let hint = format!(
            "Move the code into a method of the model. An action is given: {}.",
            names::GIVEN
        );
        check.report(
            UNDEFINED,
            code.at_offset(expr.start()).tolerated(),
            message,
            hint,
        );
    }
    if let Some(model) = referenced_model(check, record) {
        let one = Records::new(model, Count::One);
        let several = one.clone().counted(Count::Unknown);
        let given = [
            ("model", one.clone()),
            ("record", one),
            ("records", several),
        ];
        let reading = typing::read_block(check, parsed.suite(), &given);
        let site = Site::embedded(check, &code.text, code.start);
        runtime::check_reading(&site, &reading);
    }
}

fn report_broken(check: &Check, code: &Code, broken: &Broken) {
    let mut at = code.at_line(broken.line);
    if !broken.is_refused {
        at = at.tolerated();
    }
    let message = format!("The action's code does not compile: {}.", broken.why);
    let hint = if broken.why.contains("indent") {
        "Start each of its lines at the left margin of the file."
    } else {
        "Correct this line."
    };
    check.report(CODE, at, message, hint);
}

/// Walks the code, and reports what Odoo's sandbox forbids.
struct Sandbox<'s, 'a> {
    check: &'s Check<'a>,
    code: &'s Code<'s>,
    is_in_function: bool,
}

impl Sandbox<'_, '_> {
    fn forbid(&self, what: &str, offset: TextSize) {
        let hint = "Move the code into a method of the model, and call that. Change a record with \
                    write().";
        self.forbid_with_hint(what, offset, hint);
    }

    fn forbid_with_hint(&self, what: &str, offset: TextSize, hint: &str) {
        let at = self.code.at_offset(offset);
        let message = format!("Odoo forbids {what} in an action's code.");
        self.check.report(CODE, at, message, hint);
    }
}

impl<'ast> Visitor<'ast> for Sandbox<'_, '_> {
    fn visit_stmt(&mut self, stmt: &'ast Stmt) {
        let was_in_function = self.is_in_function;
        match stmt {
            Stmt::Import(_) | Stmt::ImportFrom(_) => self.forbid("`import`", stmt.start()),
            Stmt::ClassDef(_) => self.forbid("`class`", stmt.start()),
            Stmt::With(_) => self.forbid("`with`", stmt.start()),
            Stmt::Return(_) if !self.is_in_function => {
                let hint = "Assign the result to the variable `action`.";
                self.forbid_with_hint("`return`", stmt.start(), hint);
            }
            Stmt::FunctionDef(_) => self.is_in_function = true,
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
        self.is_in_function = was_in_function;
    }

    fn visit_expr(&mut self, expr: &'ast Expr) {
        let name = python::last_name(expr);
        if let Expr::Attribute(attribute) = expr
            && !attribute.ctx.is_load()
        {
            let owner = python::last_name(&attribute.value);
            let what = format!("assigning to `{owner}.{}`", attribute.attr);
            self.forbid(&what, expr.start());
        } else if name.contains("__") {
            self.forbid(&format!("the name `{name}`"), expr.start());
        }
        visitor::walk_expr(self, expr);
    }
}
