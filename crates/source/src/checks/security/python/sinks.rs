//! Where a value does harm.

use ruff_python_ast::Expr;
use sdd_base::text::{clip, regex};

use super::super::{DEBUG, secrets};
use super::Run;
use super::calls::Call;
use super::literals::name_of;
use super::statements::Frame;
use super::value::{
    Harms, Origin, Value, {self},
};
use crate::addons::python::last_name;
use crate::checks::{Rule, Severity, rules};

rules! {
    SQL = Error "sql-injection": "A caller's or a stored text becomes part of a query.";
    pub CODE = Error "dynamic-exec": "`eval`, `exec`, a shell, `pickle`, `yaml.load` or a template is given text that is not fixed.";
    pub HTML = Error "html-injection": "Text becomes HTML without escaping: `Markup`, a route's answer, `sanitize=False`, `innerHTML`, `markup()`.";
    PATH = Error "path-traversal": "A caller chooses which file is read, written or removed.";
    pub REDIRECT = Error "open-redirect": "A request chooses the site to which it is sent on.";
    REQUEST = Error "request-forgery": "A caller chooses the address that the server requests.";
    TLS = Warn "tls-unverified": "An outbound request that does not check the certificate.";
    TOKEN = Warn "token-compare": "A token is compared with `==`, whose timing gives it away, or is checked only when it is given.";
    RANDOM = Warn "weak-random": "A token or password comes from `random` or the clock.";
}

fn hint(rule: &Rule, harm: Harms) -> &'static str {
    match harm {
        value::SQL => {
            "Pass values as parameters: cr.execute(\"… = %s\", [value]). Take a column or an order from a fixed list."
        }
        value::SHELL => "Pass a list of arguments, with a fixed program and without shell=True.",
        value::CODE => {
            "Read data with json.loads or ast.literal_eval, and choose behaviour from a fixed table."
        }
        value::HTML => {
            "Write Markup(\"<b>%s</b>\") % value, which escapes it, or render a QWeb template."
        }
        value::PATH => {
            "Open it with odoo.tools.file_open, keep only os.path.basename, or use an attachment."
        }
        _ if rule.id == REDIRECT.id => {
            "Use request.redirect, which stays on this site unless local=False."
        }
        _ => "Keep the scheme and host fixed, or check the host against a list.",
    }
}

fn has_safe_loader(call: &Call) -> bool {
    let loader = call
        .node
        .arguments
        .find_argument_value("Loader", 1)
        .filter(|_| call.path.starts_with("yaml."));
    loader.is_some_and(|loader| regex!(r"^C?(Safe|Base)Loader$").is_match(last_name(loader)))
}

impl<'p, 'a> Run<'p, 'a> {
    /// Reports a value that can do `harm`. `floor` is the least origin that counts, `certain` the least that is an ERROR.
    fn reach(
        &mut self,
        frame: &Frame<'p, 'a>,
        (rule, harm): (&Rule, Harms),
        node: &Expr,
        value: Value,
        sink: &str,
        [floor, certain]: [Origin; 2],
    ) {
        let Some(origin) = value.origin(harm).filter(|origin| *origin >= floor) else {
            return;
        };
        let source = clip(value.source, 60);
        let from = match origin {
            Origin::Caller => format!("`{source}`, which the caller of {} sets,", self.entry),
            Origin::Stored => format!("`{source}`, which users fill,"),
            Origin::Unknown => format!("The argument `{source}` of {}", self.entry),
        };
        let finding = frame.unit.file.finding(
            rule,
            frame.unit.line(node),
            format!("{from} reaches {sink} unchecked."),
            hint(rule, harm),
        );
        self.findings.push(finding.at_most(if origin >= certain {
            Severity::Error
        } else {
            Severity::Warn
        }));
    }

    fn flag(&mut self, frame: &Frame<'p, 'a>, rule: &Rule, node: &Expr, message: &str, hint: &str) {
        self.findings.push(
            frame
                .unit
                .file
                .finding(rule, frame.unit.line(node), message, hint),
        );
    }

    pub(super) fn sinks(&mut self, frame: &mut Frame<'p, 'a>, call: &Call<'a>) {
        use Origin::{Caller, Stored, Unknown};
        let (path, name, at) = (call.path.as_str(), call.name.as_str(), &*call.node.func);
        let (first, shown) = (
            call.arguments
                .first()
                .or(call.keywords.first().map(|(_, value)| value))
                .copied()
                .unwrap_or_default(),
            format!("{name}()"),
        );
        let is_literal = call
            .node
            .arguments
            .args
            .first()
            .is_some_and(Expr::is_literal_expr);
        match name {
            "execute" | "executemany" | "execute_values" | "SQL" | "copy_expert" => {
                let query = if name == "execute_values" { call.argument(1, "sql") } else { first };
                let is_cursor = name != "execute" || call.holder().is_some_and(|holder| regex!(r"(?i)(^|[._])(cr|cur|cursor|conn|connection|db)\b").is_match(frame.unit.code(holder)));
                if is_cursor || query.is(value::BUILT) {
                    let floor = if query.is(value::BUILT) { Unknown } else { Stored };
                    self.reach(frame, (SQL, value::SQL), at, query, "the text of a query", [floor, if query.is(value::QUOTED) { Unknown } else { Caller }]);
                }
            }
            _ if !is_literal && regex!(r"^((builtins\.)?(eval|exec)|(c?[pP]ickle|dill|marshal|jsonpickle)\.(loads?|decode|Unpickler)|yaml\.(unsafe_)?load(_all)?)$").is_match(path) && !has_safe_loader(call) => {
                self.flag(frame, CODE, at, &format!("{path}() runs whatever its argument says."), hint(CODE, value::CODE));
            }
            "safe_eval" => {
                let has_power = call.arguments.iter().skip(1).chain(call.keywords.iter().map(|(_, value)| value)).any(|value| value.is(value::SUDO))
                    || regex!(r#"['"]exec['"]|\benv\b['"=]"#).is_match(frame.unit.code(&call.node.arguments));
                let levels = if has_power { [Stored, Caller] } else if self.route.is_some() { [Caller, Caller] } else { return };
                self.reach(frame, (CODE, value::CODE), at, first, &shown, levels);
            }
            "__import__" | "import_module" | "Template" | "from_string" | "_render_template" | "render_template_string" if !path.starts_with("string.") && !path.contains("fields.") => {
                self.reach(frame, (CODE, value::CODE), at, first, &shown, [Caller, Caller]);
            }
            "getattr" if first.is(value::RECORDS) && !call.argument(1, "").is(value::BUILT) => self.reach(frame, (CODE, value::CODE), at, call.argument(1, ""), "getattr() on records", [Caller, Caller]),
            _ if regex!(r"^(os\.(system|popen|exec\w+|spawn\w+)|(subprocess|commands)\.(run|call|check_call|check_output|Popen|getoutput|getstatusoutput))$").is_match(path) => self.shell(frame, call, first),
            "Markup" => {
                let levels = if first.is(value::BUILT) { [Unknown, Caller] } else { [Stored, Caller] };
                self.reach(frame, (HTML, value::HTML), at, first, "Markup()", levels);
            }
            "make_response" | "Response" if first.is(value::HAS_TAGS) => self.reach(frame, (HTML, value::HTML), at, first, "the page that is sent", [Stored, Caller]),
            "Html" if call.flag("sanitize") == Some(false) && call.keyword("compute").or(call.keyword("related")).is_none() => {
                self.findings.push(frame.unit.file.finding(HTML, frame.unit.line(at), "This Html field keeps scripts: sanitize=False.", "Leave `sanitize` on.").at_most(Severity::Warn));
            }
            "redirect" | "redirect_query" if path.starts_with("werkzeug") || call.flag("local") == Some(false) => {
                self.reach(frame, (REDIRECT, value::URL), at, first, "a redirect", [Caller, Caller]);
            }
            "extractall" if !frame.unit.code(&call.node.arguments).contains("filter") && frame.unit.imports.values().any(|import| import.starts_with("tarfile")) => {
                self.findings.push(frame.unit.file.finding(PATH, frame.unit.line(at), "A tar archive can name files outside the folder.", "Pass filter=\"data\".").at_most(Severity::Warn));
            }
            _ if regex!(r"^((io\.|codecs\.)?open|os\.(remove|unlink|rmdir|listdir|scandir|rename|replace|makedirs|mkdir|chmod|open)|shutil\.\w+|.*\.(send_file|Stream\.from_path))$").is_match(path) && name != "from_path" => {
                let paths = if path.starts_with("shutil.") || name == "rename" { call.everything() } else { first };
                self.reach(frame, (PATH, value::PATH), at, paths, &shown, [Stored, Caller]);
            }
            "read_text" | "read_bytes" | "write_text" | "write_bytes" | "open" | "unlink" | "iterdir" if call.receiver.is(value::FILE_PATH) => {
                self.reach(frame, (PATH, value::PATH), at, call.receiver, &shown, [Stored, Caller]);
            }
            "save" if call.receiver.is_callers(value::PATH) => self.reach(frame, (PATH, value::PATH), at, first, &shown, [Stored, Caller]),
            _ if regex!(r"^(requests|httpx)\.(get|post|put|patch|delete|head|request)$|\.(urlopen|urlretrieve)$").is_match(path) || call.receiver.is(value::HTTP_CLIENT) && matches!(name, "get" | "post" | "put" | "patch" | "delete" | "head" | "request") => {
                let url = call.argument(usize::from(name == "request"), "url");
                self.reach(frame, (REQUEST, value::URL), at, url, "the address of a request", [Stored, Caller]);
            }
            "set_trace" | "breakpoint" => self.flag(frame, DEBUG, at, "A debugger call is left in.", "Remove it."),
            _ => {}
        }
        if let Some(off) = call
            .keyword("verify")
            .filter(|_| call.flag("verify") == Some(false))
            .or((name == "_create_unverified_context").then_some(at))
        {
            self.unverified(frame, off);
        }
    }

    pub(super) fn unverified(&mut self, frame: &Frame<'p, 'a>, node: &Expr) {
        self.flag(
            frame,
            TLS,
            node,
            "The server's certificate is not checked.",
            "Leave the check on. For a private authority, give the path of its certificate.",
        );
    }

    fn shell(&mut self, frame: &mut Frame<'p, 'a>, call: &Call<'a>, command: Value<'a>) {
        let words = call.node.arguments.args.first().map(|first| {
            first
                .as_name_expr()
                .and_then(|name| frame.written.get(name.id.as_str()).copied())
                .unwrap_or(first)
        });
        let words = words
            .and_then(Expr::as_list_expr)
            .map(|list| &list.elts[..])
            .unwrap_or_default();
        let runs_shell = words.iter().any(|word| name_of(word) == "-c");
        let has_shell = call.path.starts_with("os.")
            || call.name.starts_with("get")
            || call.keyword("shell").is_some() && call.flag("shell") != Some(false);
        let (value, sink) = match words.first() {
            _ if has_shell || runs_shell => (command, "a shell"),
            Some(program) => (self.value(frame, program), "the program to run"),
            None if command.is(value::CONTAINER) => return,
            None => (command, "the program to run"),
        };
        let floor = if has_shell || runs_shell {
            Origin::Unknown
        } else {
            Origin::Stored
        };
        self.reach(
            frame,
            (CODE, value::SHELL),
            &call.node.func,
            value,
            sink,
            [floor, floor],
        );
    }

    pub(super) fn returned(&mut self, frame: &Frame<'p, 'a>, expr: &'a Expr, value: Value<'a>) {
        if frame.is_entry
            && self.route.as_ref().is_some_and(|route| route.is_http)
            && value.is(value::BUILT)
            && !value.is(value::CONTAINER | value::RECORDS)
        {
            self.reach(
                frame,
                (HTML, value::HTML),
                expr,
                value,
                "the page that is sent",
                [
                    if value.is(value::HAS_TAGS) {
                        Origin::Stored
                    } else {
                        Origin::Caller
                    },
                    Origin::Caller,
                ],
            );
        }
        if let Some(function) = frame.function {
            self.guessable(frame, value, &function.definition.name);
        }
    }

    /// A value that is given to a name.
    pub(super) fn guessable(&mut self, frame: &Frame<'p, 'a>, value: Value, name: &str) {
        if value.guessable > 0
            && (secrets::is_secret_name(name)
                || regex!(
                    r"(^|_)(otp|nonce|pin|salt|(access|reset|verification|confirmation|login|security|auth)_code)$"
                )
                .is_match(name))
        {
            let message = format!("`{name}` is made by a generator that can be predicted.");
            self.findings.push(frame.unit.file.finding(
                RANDOM,
                value.guessable,
                message,
                "Use secrets.token_urlsafe() or uuid.uuid4().",
            ));
        }
    }

    /// `token and not consteq(token, secret)` refuses a wrong token, and lets a missing one through.
    pub(super) fn optional_check(
        &mut self,
        frame: &Frame<'p, 'a>,
        test: &'a ruff_python_ast::ExprBoolOp,
    ) {
        if let [given @ Expr::Name(name), Expr::UnaryOp(not)] = &test.values[..]
            && test.op.is_and()
            && frame
                .variables
                .get(name.id.as_str())
                .is_some_and(|value| value.is_callers(value::SQL))
            && let Some(check) = not
                .operand
                .as_call_expr()
                .filter(|call| matches!(last_name(&call.func), "consteq" | "compare_digest"))
            && check
                .arguments
                .args
                .iter()
                .any(|side| last_name(side) == name.id.as_str())
        {
            self.flag(
                frame,
                TOKEN,
                given,
                &format!("A request without `{}` skips this check.", name.id),
                "Write: if not token or not consteq(…).",
            );
        }
    }

    pub(super) fn token_comparison(
        &mut self,
        frame: &Frame<'p, 'a>,
        sides: [&'a Expr; 2],
        values: [Value<'a>; 2],
    ) {
        let is_token = |side: &Expr| {
            let name = side.as_call_expr().map_or(name_of(side), |call| {
                call.arguments
                    .args
                    .first()
                    .map_or(last_name(&call.func), name_of)
            });
            secrets::is_secret_name(name)
                || regex!(r"(?i)(signature|hmac|digest|(^|_)sig|otp)$").is_match(name)
        };
        let was_written = |side: &Expr| {
            frame
                .written
                .get(frame.unit.code(side))
                .is_some_and(|source| is_token(source))
        };
        if sides.iter().any(|side| is_token(side) || was_written(side))
            && !sides.iter().any(|side| side.is_literal_expr())
            && values.iter().any(|value| {
                value
                    .origin(value::SQL)
                    .is_some_and(|origin| origin != Origin::Stored)
            })
        {
            self.has_checked = true;
            self.flag(
                frame,
                TOKEN,
                sides[0],
                "A secret is compared with == or !=, whose timing tells how much of it was right.",
                "Use odoo.tools.consteq, and refuse an empty token.",
            );
        }
    }
}
