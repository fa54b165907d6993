//! The places in Python where a value does harm.

use ruff_python_ast::{Expr, ExprAttribute};
use ruff_text_size::Ranged;
use sdd_base::text::regex;

use super::call::Call;
use super::flow::{Flow, Sink};
use super::run::{Frame, Role, Run};
use super::syntax::name_of;
use super::value::{Origin, Value};
use super::{harm, traits};
use crate::addons::python::last_name;
use crate::checks::security::general_rules::DEBUG;
use crate::checks::security::sink_rules::{CODE, HTML, PATH, TLS};
use crate::checks::{Finding, Severity};

const PAGE: &str = "the page that is sent";

/// What may be wrong with a call.
pub enum Danger<'a> {
    /// It is unsafe, whatever values it is given.
    Always(Finding),
    Flow(Flow<'a>),
    /// It runs a list of words without a shell, so only the first one matters. The value of that
    /// expression goes to [`into_program`].
    Program(&'a Expr),
}

/// What may be wrong with a call to something outside the module. The first kind that fits counts.
pub fn danger_of<'a>(run: &Run, frame: &Frame<'a>, call: &Call<'a>) -> Option<Danger<'a>> {
    let is_query = matches!(
        call.name.as_str(),
        "execute" | "executemany" | "execute_values" | "SQL" | "copy_expert"
    );
    if is_query {
        return query(frame, call).map(Danger::Flow);
    }
    if call.name == "safe_eval" {
        return safe_eval(run, frame, call).map(Danger::Flow);
    }
    interpreter(frame, call)
        .or_else(|| chosen_code(call))
        .or_else(|| command(frame, call))
        .or_else(|| html(frame, call))
        .or_else(|| redirect(call))
        .or_else(|| file_access(frame, call))
        .or_else(|| outbound_request(call))
        .or_else(|| debugger(frame, call))
}

/// A flow whose message names the function that is called.
fn into_function<'a>(value: Value<'a>, sink: Sink, call: &Call) -> Flow<'a> {
    Flow::new(value, sink, format!("{}()", call.name))
}

fn query<'a>(frame: &Frame, call: &Call<'a>) -> Option<Flow<'a>> {
    let text = if call.name == "execute_values" {
        call.argument(1, "sql")
    } else {
        call.first_given()
    };
    let is_built = text.is(traits::BUILT);
    // Many objects have an `execute`.
    if call.name == "execute" && !is_built && !is_on_cursor(frame, call) {
        return None;
    }
    // A helper may be given a whole query that its caller wrote.
    let least = if is_built {
        Origin::Unknown
    } else {
        Origin::Stored
    };
    let flow = Flow::new(text, Sink::Query, "the text of a query").warn_from(least);
    // What stands between quotes could have been a parameter, wherever it comes from.
    if text.is(traits::QUOTED) {
        return Some(flow.error_from(Origin::Unknown));
    }
    Some(flow)
}

fn is_on_cursor(frame: &Frame, call: &Call) -> bool {
    let cursor = regex!(r"(?i)(^|[._])(cr|cur|cursor|conn|connection|db)\b");
    call.holder()
        .is_some_and(|holder| cursor.is_match(frame.code(holder)))
}

/// `safe_eval` keeps code from the system, but not from the records that it is given.
fn safe_eval<'a>(run: &Run, frame: &Frame, call: &Call<'a>) -> Option<Flow<'a>> {
    let is_given_sudo = call
        .arguments
        .iter()
        .skip(1)
        .any(|value| value.is(traits::SUDO))
        || call
            .keywords
            .iter()
            .any(|keyword| keyword.value.is(traits::SUDO));
    let exec_or_env = regex!(r#"['"]exec['"]|\benv\b['"=]"#);
    let flow = into_function(call.first_given(), Sink::Code, call);
    if is_given_sudo || exec_or_env.is_match(frame.code(&call.node.arguments)) {
        return Some(flow.warn_from(Origin::Stored));
    }
    run.route.is_some().then_some(flow)
}

/// `eval`, and the loaders that can make any object.
fn interpreter<'a>(frame: &Frame, call: &Call) -> Option<Danger<'a>> {
    let runs_argument = regex!(concat!(
        r"^((builtins\.)?(eval|exec)",
        r"|(c?[pP]ickle|dill|marshal|jsonpickle)\.(loads?|decode|Unpickler)",
        r"|yaml\.(unsafe_)?load(_all)?)$",
    ));
    let is_given_literal = call.first_expr().is_some_and(Expr::is_literal_expr);
    if is_given_literal || !runs_argument.is_match(&call.path) || has_safe_loader(call) {
        return None;
    }
    let message = format!("{}() runs whatever its argument says.", call.path);
    let finding = frame
        .unit
        .finding(CODE, call.function_expr(), &message, Sink::Code.hint());
    Some(Danger::Always(finding))
}

fn has_safe_loader(call: &Call) -> bool {
    let loader = call.node.arguments.find_argument_value("Loader", 1);
    call.path.starts_with("yaml.")
        && loader.is_some_and(|loader| regex!(r"^C?(Safe|Base)Loader$").is_match(last_name(loader)))
}

/// An import, a template or a method that is chosen by a value.
fn chosen_code<'a>(call: &Call<'a>) -> Option<Danger<'a>> {
    let flow = match call.name.as_str() {
        // `string.Template` and `fields.Date.from_string` run no code.
        "__import__"
        | "import_module"
        | "Template"
        | "from_string"
        | "_render_template"
        | "render_template_string"
            if !call.path.starts_with("string.") && !call.path.contains("fields.") =>
        {
            into_function(call.first_given(), Sink::Code, call)
        }
        // A name that is built, as in `f"_run_{kind}"`, reaches only some methods.
        "getattr"
            if call.first_given().is(traits::RECORDS) && !call.positional(1).is(traits::BUILT) =>
        {
            Flow::new(call.positional(1), Sink::Code, "getattr() on records")
        }
        _ => return None,
    };
    Some(Danger::Flow(flow))
}

fn command<'a>(frame: &Frame<'a>, call: &Call<'a>) -> Option<Danger<'a>> {
    let starts_process = regex!(concat!(
        r"^(os\.(system|popen|exec\w+|spawn\w+)|(subprocess|commands)\.",
        r"(run|call|check_call|check_output|Popen|getoutput|getstatusoutput))$",
    ));
    if !starts_process.is_match(&call.path) {
        return None;
    }
    let whole = call.first_given();
    let words: &[Expr] = match call.first_expr().map(|first| frame.behind_name(first)) {
        Some(Expr::List(list)) => &list.elts,
        _ => &[],
    };
    if uses_shell(call, words) {
        let flow = Flow::new(whole, Sink::Shell, "a shell");
        return Some(Danger::Flow(
            flow.warn_from(Origin::Unknown).error_from(Origin::Unknown),
        ));
    }
    match words.first() {
        Some(program) => Some(Danger::Program(program)),
        // The program cannot be told from its arguments.
        None if whole.is(traits::CONTAINER) => None,
        None => Some(Danger::Flow(into_program(whole))),
    }
}

fn uses_shell(call: &Call, words: &[Expr]) -> bool {
    let asks_for_shell = call.keyword_expr("shell").is_some() && !call.turns_off("shell");
    asks_for_shell
        || call.path.starts_with("os.")
        || matches!(call.name.as_str(), "getoutput" | "getstatusoutput")
        || words.iter().any(|word| name_of(word) == "-c")
}

/// The flow of a value that names a program.
pub fn into_program(program: Value<'_>) -> Flow<'_> {
    let flow = Flow::new(program, Sink::Shell, "the program to run");
    flow.warn_from(Origin::Stored).error_from(Origin::Stored)
}

fn html<'a>(frame: &Frame, call: &Call<'a>) -> Option<Danger<'a>> {
    let text = call.first_given();
    Some(match call.name.as_str() {
        "Markup" => {
            let least = if text.is(traits::BUILT) {
                Origin::Unknown
            } else {
                Origin::Stored
            };
            Danger::Flow(Flow::new(text, Sink::Html, "Markup()").warn_from(least))
        }
        "make_response" | "Response" if text.is(traits::HAS_TAGS) => {
            Danger::Flow(Flow::new(text, Sink::Html, PAGE).warn_from(Origin::Stored))
        }
        "Html" if call.turns_off("sanitize") && !is_computed_field(call) => {
            let message = "This Html field keeps scripts: sanitize=False.";
            let finding =
                frame
                    .unit
                    .finding(HTML, call.function_expr(), message, "Leave `sanitize` on.");
            Danger::Always(finding.at_most(Severity::Warn))
        }
        _ => return None,
    })
}

fn is_computed_field(call: &Call) -> bool {
    call.keyword_expr("compute").is_some() || call.keyword_expr("related").is_some()
}

fn redirect<'a>(call: &Call<'a>) -> Option<Danger<'a>> {
    if !matches!(call.name.as_str(), "redirect" | "redirect_query") {
        return None;
    }
    let may_leave_site = call.path.starts_with("werkzeug") || call.turns_off("local");
    may_leave_site
        .then(|| Danger::Flow(Flow::new(call.first_given(), Sink::Redirect, "a redirect")))
}

fn file_access<'a>(frame: &Frame, call: &Call<'a>) -> Option<Danger<'a>> {
    if is_unfiltered_tar(frame, call) {
        let message = "A tar archive can name files outside the folder.";
        let finding =
            frame
                .unit
                .finding(PATH, call.function_expr(), message, "Pass filter=\"data\".");
        return Some(Danger::Always(finding.at_most(Severity::Warn)));
    }
    let flow = into_function(accessed_path(call)?, Sink::File, call);
    Some(Danger::Flow(flow.warn_from(Origin::Stored)))
}

fn is_unfiltered_tar(frame: &Frame, call: &Call) -> bool {
    call.name == "extractall"
        && !frame.code(&call.node.arguments).contains("filter")
        && frame
            .unit
            .imports
            .values()
            .any(|import| import.starts_with("tarfile"))
}

/// The path of the file that the call reads, writes or removes.
fn accessed_path<'a>(call: &Call<'a>) -> Option<Value<'a>> {
    let takes_path = regex!(concat!(
        r"^((io\.|codecs\.)?open",
        r"|os\.(remove|unlink|rmdir|listdir|scandir|rename|replace|makedirs|mkdir|chmod|open)",
        r"|shutil\.\w+|.*\.(send_file|Stream\.from_path))$",
    ));
    if takes_path.is_match(&call.path) && call.name != "from_path" {
        let takes_two = call.path.starts_with("shutil.") || call.name == "rename";
        return Some(if takes_two {
            call.any_given()
        } else {
            call.first_given()
        });
    }
    match call.name.as_str() {
        "read_text" | "read_bytes" | "write_text" | "write_bytes" | "open" | "unlink"
        | "iterdir"
            if call.receiver.is(traits::FILE_PATH) =>
        {
            Some(call.receiver)
        }
        // The method of an upload.
        "save" if call.receiver.lets_caller(harm::PATH) => Some(call.first_given()),
        _ => None,
    }
}

fn outbound_request<'a>(call: &Call<'a>) -> Option<Danger<'a>> {
    let name = call.name.as_str();
    let function = regex!(
        r"^(requests|httpx)\.(get|post|put|patch|delete|head|request)$|\.(urlopen|urlretrieve)$"
    );
    let is_client_method = call.receiver.is(traits::HTTP_CLIENT)
        && matches!(
            name,
            "get" | "post" | "put" | "patch" | "delete" | "head" | "request"
        );
    if !is_client_method && !function.is_match(&call.path) {
        return None;
    }
    // `request` takes the HTTP method first.
    let position = if name == "request" { 1 } else { 0 };
    let url = call.argument(position, "url");
    let flow = Flow::new(url, Sink::Request, "the address of a request");
    Some(Danger::Flow(flow.warn_from(Origin::Stored)))
}

fn debugger<'a>(frame: &Frame, call: &Call) -> Option<Danger<'a>> {
    if !matches!(call.name.as_str(), "set_trace" | "breakpoint") {
        return None;
    }
    let finding = frame.unit.finding(
        DEBUG,
        call.function_expr(),
        "A debugger call is left in.",
        "Remove it.",
    );
    Some(Danger::Always(finding))
}

/// Checks a value that a function returns, which for an HTTP route is the page.
pub fn check_returned(run: &mut Run, frame: &Frame, expr: &Expr, value: Value) {
    let is_page =
        frame.role == Role::Entry && run.route.as_ref().is_some_and(|route| route.is_http);
    let is_built_text = value.is(traits::BUILT) && !value.is(traits::CONTAINER | traits::RECORDS);
    if !is_page || !is_built_text {
        return;
    }
    let least = if value.is(traits::HAS_TAGS) {
        Origin::Stored
    } else {
        Origin::Caller
    };
    Flow::new(value, Sink::Html, PAGE)
        .warn_from(least)
        .check(run, frame, expr);
}

/// Checks that a call does not turn off the check of a server's certificate.
pub fn check_certificate(run: &mut Run, frame: &Frame, call: &Call) {
    if call.turns_off("verify")
        && let Some(flag) = call.keyword_expr("verify")
    {
        report_unverified(run, frame, flag);
    } else if call.name == "_create_unverified_context" {
        report_unverified(run, frame, call.function_expr());
    }
}

/// Checks an attribute that has just been assigned, for `session.verify = False`.
pub fn check_assigned_attribute(run: &mut Run, frame: &Frame, target: &ExprAttribute) {
    if target.attr.as_str() == "verify"
        && let Some(&flag) = frame.assigned.get(frame.code(target))
        && frame.code(flag) == "False"
    {
        report_unverified(run, frame, target);
    }
}

fn report_unverified(run: &mut Run, frame: &Frame, node: &impl Ranged) {
    let message = "The server's certificate is not checked.";
    let hint = "Leave the check on. For a private authority, give the path of its certificate.";
    run.findings
        .push(frame.unit.finding(TLS, node, message, hint));
}
