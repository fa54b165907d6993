//! Who may call a route, and what it then does with superuser rights.

use ruff_python_ast::{Expr, StmtFunctionDef};
use sdd_base::text::regex;

use super::calls::Call;
use super::statements::Frame;
use super::value::{
    Value, {self},
};
use super::{Run, Unit};
use crate::addons::python::{Literal, last_name};
use crate::checks::{Severity, rules};

rules! {
    ROUTE_SUDO = Error "route-sudo": "A route takes records of the caller's choice with `sudo`, and checks no token or owner. It is an ERROR where the public can change them.";
    MASS = Error "mass-assignment": "The caller chooses the fields that `create` or `write` sets with `sudo`, or on a public route.";
    SUDO = Warn "sudo-unjustified": "`sudo()` in a model, without a comment that says why: one with justif, reason, bypass, acl or sudo.";
    NO_AUTH = Warn "route-public": "A route with `auth='none'`, or one for logged-in users that any site may call.";
    CSRF = Warn "csrf-disabled": "A route that takes a POST with `csrf=False` and checks no signature, or that changes records on a GET.";
}

pub struct Route {
    line: u32,
    paths: String,
    auth: Option<String>,
    pub is_http: bool,
    methods: Option<Vec<String>>,
    csrf_off: Option<u32>,
    any_origin: Option<u32>,
}

impl Route {
    pub(super) fn of(unit: &Unit, function: &StmtFunctionDef) -> Option<Self> {
        let call = function
            .decorator_list
            .iter()
            .filter_map(|one| one.expression.as_call_expr())
            .find(|call| last_name(&call.func) == "route")?;
        let keyword = |name| {
            call.arguments
                .find_keyword(name)
                .map(|keyword| (Literal::plain(&keyword.value), unit.line(keyword)))
        };
        let text = |name| Some(keyword(name)?.0.text()?.to_owned());
        Some(Self {
            line: call
                .arguments
                .find_keyword("auth")
                .map_or(unit.line(call), |auth| unit.line(auth)),
            paths: unit.code(&call.arguments).to_owned(),
            auth: text("auth"),
            // An override keeps the type of the route that it overrides.
            is_http: !call.arguments.is_empty() && text("type").is_none_or(|kind| kind == "http"),
            methods: keyword("methods")
                .map(|(list, _)| list.texts().map(str::to_uppercase).collect()),
            csrf_off: keyword("csrf")
                .filter(|(flag, _)| flag.truth() == Some(false))
                .map(|(_, line)| line),
            any_origin: keyword("cors")
                .filter(|(origin, _)| origin.text() == Some("*"))
                .map(|(_, line)| line),
        })
    }

    fn is_public(&self) -> bool {
        matches!(self.auth.as_deref(), Some("public" | "none"))
    }

    pub(super) fn argument<'a>(
        &self,
        name: &str,
        value: Value<'a>,
        function: &StmtFunctionDef,
    ) -> Value<'a> {
        let converter = self.paths.split('<').find_map(|part| {
            part.split_once('>')?
                .0
                .strip_suffix(name)?
                .strip_suffix(':')
        });
        match converter {
            Some(converter) if converter.starts_with("model") => Value::of(value::RECORDS),
            Some(converter) if regex!("^(int|float|uuid|any)").is_match(converter) => {
                value.safe_for(value::ALL & !value::CHOICE)
            }
            _ if function
                .parameters
                .kwarg
                .as_ref()
                .is_some_and(|rest| rest.name.as_str() == name) =>
            {
                value.with(value::CONTAINER)
            }
            _ => value,
        }
    }
}

impl<'p, 'a> Run<'p, 'a> {
    pub(super) fn note_check(&mut self, call: &Call) {
        let checks = regex!(
            r"consteq|compare_digest|check_access|has_access|has_group|_access$|_is_(admin|system|internal)|(verify|check|valid)\w*(token|sign|hash|hmac|origin|auth|secret|key)|authenticate|_from_(token|request|context)|_with_access|^_check_"
        );
        self.has_checked |= checks.is_match(&call.name);
    }

    /// A method of a recordset, with its result. `None` for any other call.
    pub(super) fn records_call(
        &mut self,
        frame: &mut Frame<'p, 'a>,
        call: &Call<'a>,
    ) -> Option<Value<'a>> {
        let (records, name) = (call.receiver, call.name.as_str());
        let as_superuser = matches!(name, "with_user" | "env" | "Environment")
            && regex!(r"SUPERUSER_ID|su=True|^\(1\)|user_root|user_admin")
                .is_match(frame.unit.code(&call.node.arguments));
        if as_superuser
            || (name == "sudo"
                && call
                    .node
                    .arguments
                    .args
                    .first()
                    .is_none_or(|flag| Literal::plain(flag).truth() != Some(false)))
        {
            self.justified(frame, call);
            let is_chosen = records.is_callers(value::CHOICE)
                && records.is(value::RECORDS)
                && !records.is(value::SUDO);
            let picked = if is_chosen {
                self.picked(frame, call, records)
            } else {
                0
            };
            return Some(records.with(value::RECORDS | value::SUDO | picked));
        }
        if !records.is(value::RECORDS) {
            return None;
        }
        let (first, same) = (
            call.argument(0, "domain"),
            Value::of(
                records.traits & (value::RECORDS | value::SUDO | value::SCOPED | value::PICKED),
            ),
        );
        Some(match name {
            "sudo" | "with_user" => records.without(value::SUDO | value::PICKED),
            "with_context" | "with_company" | "exists" | "filtered" | "sorted" | "ensure_one" => {
                records
            }
            "browse" | "search" | "search_read" | "search_fetch" | "name_search" => {
                let choice = first
                    .or(records)
                    .part()
                    .safe_for(value::ALL & !value::CHOICE);
                let is_chosen = choice.is_callers(value::CHOICE) && !first.is(value::SCOPED);
                let picked = if is_chosen && records.is(value::SUDO) {
                    self.picked(frame, call, choice)
                } else {
                    0
                };
                same.with(picked | (first.traits & value::SCOPED))
                    .or(if is_chosen { choice } else { Value::default() })
            }
            "create" | "write" | "update" | "unlink" | "copy" => {
                self.has_written = true;
                self.change(
                    frame,
                    call,
                    if name == "unlink" {
                        Value::default()
                    } else {
                        call.everything()
                    },
                );
                same
            }
            "mapped"
                if call.node.arguments.args.first().is_some_and(|path| {
                    regex!(r#"[."']name["']$"#).is_match(frame.unit.code(path))
                }) =>
            {
                Value::from(value::Origin::Stored, frame.unit.code(call.node))
            }
            // What looks like a record may be a field's text.
            "_" | "strip" | "lower" | "upper" | "replace" | "format" | "join" | "get" | "split" => {
                return None;
            }
            "get_param" | "fetchall" | "fetchone" | "dictfetchall" | "execute" => Value::default(),
            _ => same.without(value::PICKED),
        })
    }

    fn picked(&mut self, frame: &Frame<'p, 'a>, call: &Call<'a>, choice: Value) -> value::Traits {
        let Some(route) = &self.route else { return 0 };
        if route.is_public()
            || call.name != "search" && call.name != "search_read"
            || choice.is(value::OPEN_KEYS)
        {
            let who = if route.is_public() {
                "Anyone"
            } else {
                "Any user, a portal user too,"
            };
            let message = format!(
                "{who} can choose records through `{}` of {}, and they are taken with sudo.",
                choice.source, self.entry
            );
            let hint = "Drop sudo, keep the search to the user's own records, or check an access token with consteq.";
            self.unless_checked.push(
                frame
                    .unit
                    .file
                    .finding(ROUTE_SUDO, self.line_of(frame, call), message, hint)
                    .at_most(Severity::Warn),
            );
        }
        value::PICKED
    }

    /// Where the method's name stands, which in a long chain is not where the call starts.
    fn line_of(&self, frame: &Frame, call: &Call) -> u32 {
        call.node
            .func
            .as_attribute_expr()
            .map_or(frame.unit.line(call.node), |method| {
                frame.unit.line(&method.attr)
            })
    }

    fn change(&mut self, frame: &Frame<'p, 'a>, call: &Call<'a>, values: Value) {
        let (is_public, is_sudo, line) = (
            self.route.as_ref().is_some_and(Route::is_public),
            call.receiver.is(value::SUDO),
            self.line_of(frame, call),
        );
        let is_override = frame.function.is_some_and(|function| {
            matches!(
                function.definition.name.as_str(),
                "create" | "write" | "copy"
            )
        }) || matches!(self.entry.as_str(), "create" | "write" | "copy");
        if values.is(value::OPEN_KEYS)
            && values.is_callers(value::SQL)
            && (is_sudo || is_public)
            && !is_override
        {
            let message = format!(
                "The caller of {} chooses which fields {}() sets, through `{}`.",
                self.entry, call.name, values.source
            );
            let finding = frame.unit.file.finding(
                MASS,
                line,
                message,
                "Build the values from a fixed list of field names.",
            );
            self.findings
                .push(finding.at_most(if is_sudo && self.route.is_some() {
                    Severity::Error
                } else {
                    Severity::Warn
                }));
        } else if is_public && call.receiver.is(value::PICKED) && call.name != "create" {
            let message = format!(
                "Anyone can {} records of their choice through {}, with sudo.",
                call.name, self.entry
            );
            self.unless_checked.push(frame.unit.file.finding(
                ROUTE_SUDO,
                line,
                message,
                "Require a login, or check an access token with consteq.",
            ));
        }
    }

    /// The contract's rule. In a route the rules above say more.
    fn justified(&mut self, frame: &Frame<'p, 'a>, call: &Call<'a>) {
        let (unit, line) = (frame.unit, self.line_of(frame, call));
        let is_setting = call.holder().is_some_and(|holder: &Expr| {
            regex!(r"ir\.(config_parameter|sequence|model|default)").is_match(unit.code(holder))
        });
        let has_comment = |line: u32| {
            line > 0
                && regex!(r"(?i)#.*(justif|reason|bypass|acl|sudo)")
                    .is_match(unit.file.text.on_line(line))
        };
        if call.name == "sudo"
            && self.route.is_none()
            && !is_setting
            && ![line, line - 1, unit.line(call.node) - 1]
                .into_iter()
                .any(has_comment)
        {
            self.findings.push(unit.file.finding(
                SUDO,
                line,
                "sudo() skips all access checks, and no comment says why that is safe.",
                "Drop it, or add a comment: # sudo: <reason>.",
            ));
        }
    }

    pub(super) fn judge_route(&mut self, unit: &Unit) {
        let Some(route) = &self.route else { return };
        let mut report = |rule, line, message: &str, hint: &str| {
            self.findings
                .push(unit.file.finding(rule, line, message, hint))
        };
        let takes = |method: &str| {
            route
                .methods
                .as_ref()
                .is_none_or(|methods| methods.iter().any(|own| own == method))
        };
        if route.auth.as_deref() == Some("none") {
            report(
                NO_AUTH,
                route.line,
                "With auth='none' the route has no user and no access rights at all.",
                "Write auth='public' or auth='user', unless it must run without a database.",
            );
        }
        let has_session = matches!(route.auth.as_deref(), None | Some("user"));
        if let Some(line) = route.any_origin.filter(|_| has_session) {
            report(
                NO_AUTH,
                line,
                "With cors='*' any site may call this route of logged-in users.",
                "Name the one origin that needs it.",
            );
        }
        let is_safe = route.methods.as_ref().is_some_and(|methods| {
            methods
                .iter()
                .all(|method| matches!(method.as_str(), "GET" | "HEAD" | "OPTIONS"))
        });
        match route
            .csrf_off
            .filter(|_| route.is_http && route.auth.as_deref() != Some("bearer"))
        {
            Some(line) if !is_safe && (has_session || !self.has_checked) => {
                report(
                    CSRF,
                    line,
                    "With csrf=False another site can send this request in a user's name.",
                    "Remove it, and put csrf_token in the form. A webhook must check a signature.",
                );
            }
            _ if route.is_http
                && has_session
                && takes("GET")
                && route
                    .methods
                    .as_ref()
                    .is_some_and(|methods| methods.len() == 1)
                && self.has_written =>
            {
                report(
                    CSRF,
                    route.line,
                    "This route changes records on a GET, which no CSRF token protects.",
                    "Write methods=['POST'].",
                );
            }
            _ => {}
        }
    }
}
