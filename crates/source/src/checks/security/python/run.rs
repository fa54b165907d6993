//! The state of the walk from one entry point, and of each function on its way.

use ruff_python_ast::Expr;
use ruff_text_size::Ranged;
use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::{PathEnds, Variables};
use super::program::{Function, FunctionId, Program, UnitId};
use super::route::Route;
use super::syntax::is_model;
use super::traits;
use super::unit::Unit;
use super::value::Value;
use crate::checks::Finding;

/// A function with a value for each of its parameters.
#[derive(PartialEq, Eq, Hash)]
pub struct Invocation<'a> {
    pub function: FunctionId,
    pub arguments: Vec<Value<'a>>,
}

/// The walk from one entry point through all that it calls.
///
/// Runs share nothing that changes, so they work in parallel and their order does not matter. Code
/// may be walked more than once, as in a loop, so `findings` may hold duplicates.
pub struct Run<'a> {
    pub program: &'a Program<'a>,
    /// The variables at the top of each unit. It is empty while those are being computed.
    pub globals: &'a [Variables<'a>],
    /// How a message names the entry point: "the route show".
    pub entry: String,
    pub route: Option<Route<'a>>,
    pub findings: Vec<Finding>,
    /// The findings that hold only if the entry point never checks who is calling.
    pub unless_checked: Vec<Finding>,
    /// It has checked a token, a right or an owner, on some path.
    pub has_checked_caller: bool,
    /// It has changed records, on some path.
    pub has_written: bool,
    /// The functions that are being followed now, the outermost first.
    pub stack: Vec<FunctionId>,
    pub results: FxHashMap<Invocation<'a>, Value<'a>>,
    /// Each function that has been followed.
    pub reached: FxHashSet<FunctionId>,
    /// What has been stored in `self` by the module's classes that are not models.
    pub object_attributes: Variables<'a>,
}

impl<'a> Run<'a> {
    pub fn new(program: &'a Program<'a>, globals: &'a [Variables<'a>], entry: String) -> Self {
        Self {
            program,
            globals,
            entry,
            route: None,
            findings: Vec::new(),
            unless_checked: Vec::new(),
            has_checked_caller: false,
            has_written: false,
            stack: Vec::new(),
            results: FxHashMap::default(),
            reached: FxHashSet::default(),
            object_attributes: Variables::default(),
        }
    }

    /// If `place` is an attribute of a plain object, keeps the value for that object's other
    /// methods.
    pub fn store_in_object(&mut self, frame: &Frame<'a>, place: &Expr, value: Value<'a>) {
        let place = frame.code(place);
        if !frame.is_in_model() && place.starts_with("self.") {
            let old = self.object_attributes.entry(place).or_default();
            *old = old.or(value);
        }
    }

    /// Puts a value into a list or a dictionary.
    pub fn add_to(&mut self, frame: &mut Frame<'a>, container: &Expr, value: Value<'a>) {
        self.store_in_object(frame, container, value);
        if let Some(old) = frame.variables.get_mut(frame.code(container))
            && !old.is(traits::RECORDS)
        {
            *old = old.or(value);
        }
    }
}

/// Why a function is being followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The run starts with it. In a route, what it returns is the answer to the request.
    Entry,
    Helper,
}

/// One function, or the top level of a unit, while it is followed.
pub struct Frame<'a> {
    pub unit: &'a Unit<'a>,
    pub unit_id: UnitId,
    /// `None` at the top level.
    pub function: Option<Function<'a>>,
    pub role: Role,
    /// Their values on the path that is being followed.
    pub variables: Variables<'a>,
    /// The expression last assigned to each name, on any path. It tells aliases, and what else a
    /// check on the name proves.
    pub assigned: FxHashMap<&'a str, &'a Expr>,
    /// What any `return` so far has given.
    pub returned: Value<'a>,
    pub loop_depth: usize,
    /// The paths that have left the innermost loop by `break`.
    pub breaks: PathEnds<'a>,
    /// Those that have ended its round by `continue`.
    pub continues: PathEnds<'a>,
    /// Inside a `try`: each point from which an exception may have come.
    pub raises: Option<PathEnds<'a>>,
}

impl<'a> Frame<'a> {
    pub fn of_top_level(program: &'a Program<'a>, unit_id: UnitId) -> Self {
        Self {
            unit: &program.units[unit_id],
            unit_id,
            function: None,
            role: Role::Helper,
            variables: Variables::default(),
            assigned: FxHashMap::default(),
            returned: Value::default(),
            loop_depth: 0,
            breaks: PathEnds::default(),
            continues: PathEnds::default(),
            raises: None,
        }
    }

    pub fn of_function(program: &'a Program<'a>, function: Function<'a>, role: Role) -> Self {
        Self {
            function: Some(function),
            role,
            ..Self::of_top_level(program, function.unit)
        }
    }

    pub fn code(&self, node: &impl Ranged) -> &'a str {
        self.unit.code(node)
    }

    /// Whether `self` stands for records. A plain function with a `self` is taken to be patched
    /// into a model.
    pub fn is_in_model(&self) -> bool {
        self.function
            .is_some_and(|function| function.class.is_none_or(is_model))
    }

    /// For a name, the expression last assigned to it. Any other expression stands for itself.
    pub fn behind_name(&self, expr: &'a Expr) -> &'a Expr {
        let Expr::Name(name) = expr else { return expr };
        self.assigned.get(name.id.as_str()).copied().unwrap_or(expr)
    }
}
