//! Where the walks start: at the top of each file, at what outsiders can call, and at the helpers
//! that nothing in the module calls.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::paths::Variables;
use super::program::{Function, FunctionId, Program};
use super::route::Route;
use super::run::{Frame, Invocation, Role, Run};
use super::syntax::{has_decorator, is_model};
use super::value::{Origin, Value};
use super::{route_settings, statements, traits};
use crate::checks::Finding;

/// A method with one of these decorators is not called through RPC.
const NOT_FOR_RPC: [&str; 4] = ["private", "staticmethod", "classmethod", "property"];

/// What is left of the run that started at one function.
struct Report {
    start: FunctionId,
    findings: Vec<Finding>,
    reached: FxHashSet<FunctionId>,
}

impl Report {
    /// Whether its function calls the other's, and not the other way round.
    fn is_caller_of(&self, other: &Self) -> bool {
        self.reached.contains(&other.start) && !other.reached.contains(&self.start)
    }
}

pub fn follow_all(program: &Program) -> Vec<Finding> {
    let mut findings = Vec::new();
    let globals = follow_top_levels(program, &mut findings);
    let (exposed, mut helpers): (Vec<_>, Vec<_>) =
        (0..program.functions.len()).partition(|id| is_exposed(program.functions[*id]));

    let mut reached = FxHashSet::default();
    for report in follow_each(program, &globals, &exposed, Origin::Caller) {
        findings.extend(report.findings);
        reached.extend(report.reached);
    }

    helpers.retain(|helper| !reached.contains(helper));
    let reports = follow_each(program, &globals, &helpers, Origin::Unknown);
    for report in reports.iter().filter(|report| !report.findings.is_empty()) {
        // A helper that another one calls is judged by what that one gives it.
        if !reports.iter().any(|other| other.is_caller_of(report)) {
            findings.extend_from_slice(&report.findings);
        }
    }
    findings
}

/// Follows the top level of each unit, and gives the variables that each one ends with.
fn follow_top_levels<'a>(
    program: &'a Program<'a>,
    findings: &mut Vec<Finding>,
) -> Vec<Variables<'a>> {
    let mut globals = Vec::new();
    for (id, unit) in program.units.iter().enumerate() {
        let mut frame = Frame::of_top_level(program, id);
        if !unit.file().is_test {
            let mut run = Run::new(program, &[], "this file".to_owned());
            statements::block(&mut run, &mut frame, unit.body);
            findings.extend(run.findings);
        }
        globals.push(frame.variables);
    }
    globals
}

/// Whether it is a route, or a method that RPC can call.
fn is_exposed(function: Function) -> bool {
    let definition = function.definition;
    if has_decorator(definition, "route") {
        return true;
    }
    function.class.is_some_and(is_model)
        && !definition.name.starts_with('_')
        && !NOT_FOR_RPC
            .iter()
            .any(|name| has_decorator(definition, name))
}

fn follow_each<'a>(
    program: &'a Program<'a>,
    globals: &'a [Variables<'a>],
    functions: &[FunctionId],
    origin: Origin,
) -> Vec<Report> {
    functions
        .par_iter()
        .map(|id| follow_from(program, globals, *id, origin))
        .collect()
}

/// Follows a function whose arguments all come from `origin`.
fn follow_from<'a>(
    program: &'a Program<'a>,
    globals: &'a [Variables<'a>],
    start: FunctionId,
    origin: Origin,
) -> Report {
    let function = program.functions[start];
    let definition = function.definition;
    let unit = &program.units[function.unit];
    let route = Route::of(unit, definition);

    let mut arguments = Vec::new();
    for parameter in &definition.parameters {
        let name = parameter.name();
        let sent = Value::from(origin, name).with(traits::OPEN_KEYS);
        arguments.push(
            route
                .as_ref()
                .map_or(sent, |route| route.argument(name, sent)),
        );
    }
    let entry = match route {
        Some(_) => format!("the route {}", definition.name),
        None => definition.name.to_string(),
    };
    let mut run = Run::new(program, globals, entry);
    run.route = route;

    let invocation = Invocation {
        function: start,
        arguments,
    };
    statements::follow_function(&mut run, invocation, Role::Entry);
    route_settings::check(&mut run, unit.file());
    if !run.has_checked_caller {
        run.findings.append(&mut run.unless_checked);
    }
    Report {
        start,
        findings: run.findings,
        reached: run.reached,
    }
}
