//! The Python of server actions and crons, which Odoo compiles for its sandbox when it saves them.

use ruff_python_ast::visitor::{
    Visitor, {self},
};
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};
use sdd_base::text::did_you_mean;

use super::{At, Check};
use crate::addons::data::{Given, Record};
use crate::addons::file::Text;
use crate::addons::python;
use crate::checks::rules;

rules! {
    CODE = Error "action-code": "Code of a server action or cron that does not compile, that the sandbox forbids, or that calls no method.";
}

pub(super) fn is_safe_builtin(name: &str) -> bool {
    let names = "bytes str unicode bool int float enumerate dict list tuple map abs min max sum reduce filter sorted round len \
        repr set all any ord chr divmod isinstance range xrange zip Exception";
    names.split_ascii_whitespace().any(|known| known == name)
}

#[derive(Default)]
struct Sandbox {
    forbidden: Vec<(TextSize, String)>,
    /// How many the statement is inside.
    functions: usize,
}

impl<'a> Visitor<'a> for Sandbox {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        let word = match stmt {
            Stmt::Import(_) | Stmt::ImportFrom(_) => "import",
            Stmt::ClassDef(_) => "class",
            Stmt::With(_) => "with",
            Stmt::Return(_) if self.functions == 0 => "return",
            _ => "",
        };
        self.forbidden
            .extend((!word.is_empty()).then(|| (stmt.start(), format!("`{word}`"))));
        self.functions += usize::from(stmt.is_function_def_stmt());
        visitor::walk_stmt(self, stmt);
        self.functions -= usize::from(stmt.is_function_def_stmt());
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Attribute(attribute) if !attribute.ctx.is_load() => self.forbidden.push((
                expr.start(),
                format!(
                    "assigning to `{}.{}`",
                    python::last_name(&attribute.value),
                    attribute.attr
                ),
            )),
            _ if python::last_name(expr).contains("__") => self.forbidden.push((
                expr.start(),
                format!("the name `{}`", python::last_name(expr)),
            )),
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}

impl<'a> Check<'a> {
    pub(super) fn action_code(&self, record: Record<'a>, at: At) {
        let Some((value, Given::Text(code))) =
            record.value("code").map(|value| (value, value.given))
        else {
            return;
        };
        let first = value.line
            + code[..code.len() - code.trim_start().len()]
                .matches('\n')
                .count() as u32;
        let text = Text::new(code.trim().to_owned());
        let at_line = |line: u32| at.line(first + line - 1);
        let parsed = match python::tree(&text) {
            Ok(parsed) => parsed,
            Err(broken) => {
                let at = at_line(broken.line).soft_unless(broken.is_refused);
                return self.report(
                    CODE,
                    at,
                    format!("The action's code does not compile: {}.", broken.why),
                    if broken.why.contains("indent") {
                        "Start each of its lines at the left margin of the file."
                    } else {
                        "Correct this line."
                    },
                );
            }
        };
        let mut sandbox = Sandbox::default();
        sandbox.visit_body(parsed.suite());
        for (offset, what) in sandbox.forbidden {
            let hint = match what.as_str() {
                "`return`" => "Assign the result to the variable `action`.",
                _ => {
                    "Move the code into a method of the model, and call that. Change a record with write()."
                }
            };
            self.report(
                CODE,
                at_line(text.line(offset)),
                format!("Odoo forbids {what} in an action's code."),
                hint,
            );
        }
        let Some(model) = record
            .reference("model_id")
            .and_then(|id| self.model_behind(&id))
        else {
            return;
        };
        python::each_in_body(parsed.suite(), |expr| {
            if let Some(("model" | "record" | "records", rest)) = expr
                .as_call_expr()
                .and_then(|call| python::chain(&call.func))
                && let [name] = rest.as_slice()
                && self.method(&model, name).is_missing()
            {
                let near = did_you_mean(
                    name,
                    model.classes.iter().flat_map(|class| class.methods.keys()),
                );
                self.report(
                    CODE,
                    at_line(text.line(expr.start())).soft(),
                    format!(
                        "The action calls {name}, which {} does not have.",
                        model.name
                    ),
                    format!("Define the method.{near}"),
                );
            }
        });
    }
}
