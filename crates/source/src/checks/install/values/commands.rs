//! The commands with which a record fills a One2many or a Many2many, such as `(4, id)`.

use sdd_base::text::quote;

use super::assignment::{Assignment, ModelField};
use super::forms::VALUE;
use super::selections;
use crate::addons::python::Literal;
use crate::checks::install::check::Check;
use crate::checks::install::names::require_field;

// The numbers with which the commands start.
const CREATE: i64 = 0;
const UPDATE: i64 = 1;
const DELETE: i64 = 2;
const UNLINK: i64 = 3;
const LINK: i64 = 4;
const SET: i64 = 6;

pub fn check_commands<'a>(
    check: &Check<'a>,
    assignment: &Assignment<'_, 'a>,
    commands: &[Literal],
) {
    let &Assignment { name, at, .. } = assignment;
    for command in commands.iter().filter_map(Literal::items) {
        match command {
            [Literal::Int(CREATE | UPDATE), _, values @ Literal::Dict(_)] => {
                check_line(check, assignment, values);
            }
            [Literal::Int(LINK), Literal::Text(id), ..] if id.parse::<i64>().is_err() => {
                let text = quote(id, 60);
                let message = format!("A command for `{name}` has the text {text} for an id.");
                check.report(VALUE, at, message, format!("Write ref('{id}')."));
            }
            [Literal::Int(CREATE | UPDATE | SET), _]
            | [Literal::Int(CREATE | UPDATE | DELETE | UNLINK | LINK | SET)] => {
                let message = format!("A command for `{name}` has too few parts.");
                let hint = "Write (0, 0, values), (4, id) or (6, 0, ids).";
                check.report(VALUE, at, message, hint);
            }
            _ => {}
        }
    }
}

/// The dictionary of values for a record of the other model.
fn check_line<'a>(check: &Check<'a>, assignment: &Assignment<'_, 'a>, values: &Literal) {
    let &Assignment { step, at, .. } = assignment;
    let comodel = assignment
        .target
        .and_then(|target| check.comodel(target.model, target.field));
    let Some(model) = &comodel else {
        return;
    };
    let role = format_args!("A line of `{}`", assignment.name);
    for (key, value) in values.pairs() {
        if let Some(name) = key.text()
            && let Some(field) = &require_field(check, model, name, at, role)
            && let Some(text) = value.text()
        {
            let target = Some(ModelField { model, field });
            let in_line = Assignment {
                name,
                target,
                step,
                at,
            };
            selections::check_key(check, &in_line, text);
        }
    }
}
