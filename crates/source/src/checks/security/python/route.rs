//! What a `@route` decorator says.

use ruff_python_ast::{Arguments, StmtFunctionDef};
use sdd_base::text::regex;

use super::syntax::is_named;
use super::unit::Unit;
use super::value::Value;
use super::{harm, traits};
use crate::addons::python::{Literal, last_name};

/// Who may call a route.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Auth {
    /// A user with a session. It is the default.
    User,
    Public,
    None,
    Bearer,
    /// A method that some module has added.
    Other,
}

pub struct Route<'a> {
    /// The line of `auth=`, or else of the decorator.
    pub line: u32,
    pub auth: Auth,
    /// It answers with a page, not with JSON.
    pub is_http: bool,
    /// In capitals. `None` allows all.
    pub methods: Option<Vec<String>>,
    /// The line of `csrf=False`.
    pub csrf_off_line: Option<u32>,
    /// The line of `cors='*'`.
    pub any_origin_line: Option<u32>,
    /// The code of all the decorator's arguments, which has the URL patterns.
    arguments: &'a str,
    function: &'a StmtFunctionDef,
}

/// A keyword argument of the decorator.
struct Setting {
    value: Literal,
    line: u32,
}

impl Setting {
    fn find(unit: &Unit, arguments: &Arguments, name: &str) -> Option<Self> {
        let keyword = arguments.find_keyword(name)?;
        Some(Self {
            value: Literal::plain(&keyword.value),
            line: unit.line(keyword),
        })
    }

    fn text(setting: Option<&Self>) -> Option<&str> {
        setting?.value.text()
    }
}

impl<'a> Route<'a> {
    pub fn of(unit: &Unit<'a>, function: &'a StmtFunctionDef) -> Option<Self> {
        let call = function
            .decorator_list
            .iter()
            .filter_map(|decorator| decorator.expression.as_call_expr())
            .find(|call| last_name(&call.func) == "route")?;
        let setting = |name| Setting::find(unit, &call.arguments, name);
        let auth = setting("auth");
        let has_http_type = matches!(Setting::text(setting("type").as_ref()), None | Some("http"));
        let csrf_off = setting("csrf").filter(|csrf| csrf.value.truth() == Some(false));
        let any_origin = setting("cors").filter(|cors| cors.value.text() == Some("*"));
        Some(Self {
            line: auth.as_ref().map_or(unit.line(call), |auth| auth.line),
            auth: match Setting::text(auth.as_ref()) {
                None | Some("user") => Auth::User,
                Some("public") => Auth::Public,
                Some("none") => Auth::None,
                Some("bearer") => Auth::Bearer,
                Some(_) => Auth::Other,
            },
            // An override, which has no arguments, keeps the type of the route that it overrides.
            is_http: has_http_type && !call.arguments.is_empty(),
            methods: setting("methods")
                .map(|methods| methods.value.texts().map(str::to_uppercase).collect()),
            csrf_off_line: csrf_off.map(|csrf| csrf.line),
            any_origin_line: any_origin.map(|cors| cors.line),
            arguments: unit.code(&call.arguments),
            function,
        })
    }

    /// Whether it can be called without logging in.
    pub fn is_public(&self) -> bool {
        matches!(self.auth, Auth::Public | Auth::None)
    }

    /// What the function gets for a parameter, when the request has `sent` a value for it.
    pub fn argument(&self, parameter: &str, sent: Value<'a>) -> Value<'a> {
        if let Some(converter) = self.converter_of(parameter) {
            if converter.starts_with("model") {
                return Value::of(traits::RECORDS);
            }
            if regex!("^(int|float|uuid|any)").is_match(converter) {
                return sent.safe_for(harm::TEXT);
            }
        }
        if is_named(self.function.parameters.kwarg.as_deref(), parameter) {
            return sent.with(traits::CONTAINER);
        }
        sent
    }

    /// `int` for the parameter `id` of `/book/<int:id>`.
    fn converter_of(&self, parameter: &str) -> Option<&str> {
        self.arguments.split('<').find_map(|part| {
            let (slot, _) = part.split_once('>')?;
            slot.strip_suffix(parameter)?.strip_suffix(':')
        })
    }
}
