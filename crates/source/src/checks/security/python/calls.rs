//! Calls: into the module's own functions, and through what is known to clean or to pass on a value.

use ruff_python_ast::{Expr, ExprCall};
use sdd_base::text::regex;

use super::Run;
use super::statements::Frame;
use super::value::{
    Value, {self},
};
use crate::addons::python::last_name;

/// Names that many classes have, so that one in the module says nothing of the receiver.
const COMMON_METHODS: &str = "create write unlink read search search_read search_count browse copy get update execute format join \
    append render post run send open load loads";

pub struct Call<'a> {
    pub node: &'a ExprCall,
    /// What is called, through aliases.
    pub callee: &'a Expr,
    pub name: String,
    /// Through the file's imports.
    pub path: String,
    pub receiver: Value<'a>,
    pub arguments: Vec<Value<'a>>,
    pub keywords: Vec<(Option<&'a str>, Value<'a>)>,
}

impl<'a> Call<'a> {
    /// An argument by its place or its name.
    pub fn argument(&self, position: usize, name: &str) -> Value<'a> {
        let named = || {
            self.keywords
                .iter()
                .find(|(own, _)| *own == Some(name))
                .map(|(_, value)| *value)
        };
        self.arguments
            .get(position)
            .copied()
            .or_else(named)
            .unwrap_or_default()
    }

    pub fn keyword(&self, name: &str) -> Option<&'a Expr> {
        self.node
            .arguments
            .find_keyword(name)
            .map(|keyword| &keyword.value)
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        crate::addons::python::Literal::plain(self.keyword(name)?).truth()
    }

    pub fn everything(&self) -> Value<'a> {
        Value::any(
            self.arguments
                .iter()
                .copied()
                .chain(self.keywords.iter().map(|(_, value)| *value)),
        )
    }

    pub fn holder(&self) -> Option<&'a Expr> {
        self.callee.as_attribute_expr().map(|method| &*method.value)
    }
}

impl<'p, 'a> Run<'p, 'a> {
    pub(super) fn call(&mut self, frame: &mut Frame<'p, 'a>, node: &'a ExprCall) -> Value<'a> {
        let alias = node
            .func
            .as_name_expr()
            .and_then(|name| frame.written.get(name.id.as_str()))
            .filter(|alias| matches!(alias, Expr::Name(_) | Expr::Attribute(_)));
        let callee = alias.copied().unwrap_or(&node.func);
        let receiver = match callee {
            Expr::Attribute(method) => self.value(frame, &method.value),
            Expr::Name(_) => Value::default(),
            other => self.value(frame, other),
        };
        let arguments = node
            .arguments
            .args
            .iter()
            .map(|argument| self.value(frame, argument))
            .collect();
        let keywords = node
            .arguments
            .keywords
            .iter()
            .map(|keyword| (keyword.arg.as_deref(), self.value(frame, &keyword.value)))
            .collect();
        let path = self.program.through_exports(frame.unit.path(callee));
        let name = if path.is_empty() {
            last_name(callee)
        } else {
            path.rsplit('.').next().unwrap_or_default()
        }
        .to_owned();
        let call = Call {
            node,
            callee,
            name,
            path,
            receiver,
            arguments,
            keywords,
        };
        call.keywords
            .iter()
            .for_each(|(name, value)| self.guessable(frame, *value, name.unwrap_or_default()));
        self.note_check(&call);
        if let Some(index) = self.resolve(frame, &call) {
            let arguments = self
                .bind(index, &call)
                .into_iter()
                .map(|argument| Value {
                    guessable: 0,
                    ..argument
                })
                .collect();
            let result = self.follow(index, arguments, false);
            let is_elsewhere =
                result.guessable > 0 && self.program.functions[index].unit != frame.index;
            return Value {
                guessable: if is_elsewhere {
                    frame.unit.line(node)
                } else {
                    result.guessable
                },
                ..result
            };
        }
        self.sinks(frame, &call);
        self.records_call(frame, &call)
            .unwrap_or_else(|| self.result(frame, &call))
    }

    fn resolve(&self, frame: &Frame<'p, 'a>, call: &Call<'a>) -> Option<usize> {
        let candidates = || {
            self.program
                .by_name
                .get(call.name.as_str())
                .into_iter()
                .flatten()
                .map(|index| (*index, &self.program.functions[*index]))
        };
        let plain = || candidates().filter(|(_, function)| function.class.is_none());
        let methods = || candidates().filter(|(_, function)| function.class.is_some());
        let own_class = frame.function.and_then(|function| function.class);
        let package = frame
            .unit
            .dotted
            .match_indices('.')
            .nth(2)
            .map_or(&*frame.unit.dotted, |(at, _)| &frame.unit.dotted[..at]);
        let found = match call.holder() {
            _ if call.path.starts_with(package) => plain()
                .find(|(_, function)| {
                    call.path
                        .strip_suffix(&call.name)
                        .and_then(|module| module.strip_suffix('.'))
                        == Some(&self.program.units[function.unit].dotted)
                })
                .or_else(|| candidates().next()),
            None => candidates().find(|(_, function)| {
                function.unit == frame.index
                    && function
                        .class
                        .is_none_or(|class| class.name.as_str() == call.name)
            }),
            Some(Expr::Call(outer)) if last_name(&outer.func) == "super" => None,
            Some(_)
                if COMMON_METHODS
                    .split_ascii_whitespace()
                    .any(|common| common == call.name)
                    && own_class.is_none_or(super::is_model)
                        | (call.holder().map(last_name) != Some("self")) =>
            {
                None
            }
            Some(holder)
                if crate::addons::python::chain(holder).is_some_and(|(root, _)| {
                    root != "request" && frame.unit.imports.contains_key(root)
                }) =>
            {
                None
            }
            Some(_) => methods()
                .find(|(_, function)| {
                    function
                        .class
                        .zip(own_class)
                        .is_some_and(|(theirs, own)| std::ptr::eq(theirs, own))
                })
                .or_else(|| methods().next()),
        };
        found.map(|(index, _)| index)
    }

    /// A value for each parameter of the function.
    fn bind(&self, index: usize, call: &Call<'a>) -> Vec<Value<'a>> {
        let parameters = &self.program.functions[index].definition.parameters;
        let takes_self = parameters
            .iter()
            .next()
            .is_some_and(|first| matches!(first.name().as_str(), "self" | "cls"));
        let mut positional = takes_self
            .then_some(call.receiver)
            .into_iter()
            .chain(call.arguments.iter().copied());
        let spread = Value::any(
            call.keywords
                .iter()
                .filter(|(name, _)| name.is_none())
                .map(|(_, value)| *value),
        );
        let is = |slot: &Option<Box<ruff_python_ast::Parameter>>, name: &str| {
            slot.as_ref().is_some_and(|one| one.name.as_str() == name)
        };
        let one = |name: &str| match call.keywords.iter().find(|(own, _)| *own == Some(name)) {
            Some((_, value)) => *value,
            None if is(&parameters.vararg, name) => Value::any(positional.by_ref()).part(),
            None if is(&parameters.kwarg, name) => spread.or(Value::any(
                call.keywords
                    .iter()
                    .filter(|(own, _)| own.is_some_and(|own| !parameters.includes(own)))
                    .map(|(_, value)| value.part()),
            )),
            None => positional.next().unwrap_or(spread.part()),
        };
        parameters
            .iter()
            .map(|parameter| parameter.name().as_str())
            .map(one)
            .collect()
    }

    fn result(&mut self, frame: &mut Frame<'p, 'a>, call: &Call<'a>) -> Value<'a> {
        let (first, everything, receiver) =
            (call.argument(0, ""), call.everything(), call.receiver);
        let passed = receiver.or(everything).part();
        match call.name.as_str() {
            _ if call.path.starts_with("random.") && call.name != "SystemRandom" || matches!(&*call.path, "uuid.uuid1" | "time.time" | "time.time_ns") => {
                Value { guessable: frame.unit.line(call.node), ..Value::default() }
            }
            "int" | "float" | "bool" | "len" | "round" | "abs" | "sum" | "UUID" | "Decimal" => Value { guessable: first.guessable, ..first.part().safe_for(value::ALL & !value::CHOICE) },
            "Markup" => first.safe_for(value::HTML).with(value::MARKUP),
            "escape" | "html_escape" | "html_sanitize" | "plaintext2html" | "nl2br" | "clean" if call.path != "re.escape" => passed.safe_for(value::HTML).without(value::HAS_TAGS).with(value::MARKUP),
            "quote" | "join" if call.path.starts_with("shlex.") || call.path.starts_with("pipes.") => passed.safe_for(value::SHELL),
            "quote" | "quote_plus" | "url_quote" | "url_quote_plus" | "urlencode" | "url_encode" | "slugify" | "slug" | "_slug" | "_slugify" | "keep_query" => passed.safe_for(value::ALL & !value::CHOICE),
            "basename" | "secure_filename" | "safe_join" | "file_path" | "clean_filename" => passed.safe_for(value::PATH),
            "SQL" | "identifier" | "Identifier" | "Literal" | "mogrify" | "quote_ident" | "Placeholder" => Value::of(value::MARKUP),
            "hexdigest" | "digest" | "strftime" | "isoformat" | "to_date" | "to_datetime" | "to_string" | "from_string" | "strptime" | "date" | "hex" => Value { guessable: passed.guessable, ..Value::default() },
            "realpath" | "abspath" | "normpath" | "resolve" => passed.with(value::RESOLVED | (receiver.traits & value::FILE_PATH)),
            "Path" | "PurePath" | "joinpath" => passed.with(value::FILE_PATH),
            "Session" | "session" | "Client" if regex!(r"^(requests|httpx)\.").is_match(&call.path) => Value::of(value::HTTP_CLIENT),
            "get_json_data" | "get_http_params" | "get_json" | "get_data" if call.path.contains("request") => Value::from(value::Origin::Caller, frame.unit.code(call.node)).with(value::OPEN_KEYS | value::CONTAINER),
            "format" | "format_map" | "replace" | "substitute" => receiver.joined(everything.without(value::MARKUP | value::RECORDS)),
            "_" | "_lt" | "gettext" => first.joined(everything.part()).without(if call.node.arguments.len() > 1 { 0 } else { value::BUILT }),
            "join" if call.path.starts_with("os.path") => passed.with(value::BUILT),
            "join" => receiver.joined(first.without(value::MARKUP)),
            "urljoin" | "url_join" => first.part().or(everything.part()),
            "append" | "extend" | "insert" | "add" | "update" | "setdefault" => {
                let keys = if call.name == "update" { first.traits & value::OPEN_KEYS } else { 0 };
                call.holder().into_iter().for_each(|holder| self.add_to(frame, holder, everything.part().with(keys)));
                Value::default()
            }
            _ if receiver.is(value::HTTP_CLIENT) => Value::default(),
            // The key does not reach the result: a lookup in a fixed dictionary is a check.
            "get" | "pop" | "getlist" => receiver.without(value::CONTAINER | value::OPEN_KEYS).or(call.argument(1, "default")),
            "dict" | "copy" | "deepcopy" | "to_dict" | "items" | "list" | "tuple" | "sorted" => receiver.or(first).or(everything.part()).with(value::CONTAINER),
            "dumps" => passed.without(value::BUILT | value::HAS_TAGS),
            "loads" | "literal_eval" => first.part().with(value::OPEN_KEYS | value::CONTAINER),
            "map" if call.node.arguments.args.first().is_some_and(|function| matches!(last_name(function), "int" | "float" | "escape" | "quote")) => passed.safe_for(value::ALL & !value::CHOICE),
            "sub" if call.node.arguments.args.first().is_some_and(|pattern| regex!(r"\[\^|\\W|\\D").is_match(frame.unit.code(pattern))) => passed.safe_for(value::ALL & !value::CHOICE),
            "getattr" | "super" => first.without(value::OPEN_KEYS).or(Value::of(frame.variables.get("self").filter(|_| call.name == "super").map_or(0, |own| own.traits))),
            // Only what is known to hand on its argument does so. Any other function is taken to make its own result.
            name if regex!(r"^(str|repr|bytes|ustr|unquote\w*|url_unquote\w*|b64decode|urlsafe_b64decode|decodebytes|next|iter|enumerate|zip|filter|map|reversed|set|min|max|dedent|url_?parse|urlsplit|unescape|BytesIO|StringIO|md5|sha\d+|dirname|expanduser|splitext|Request|sub)$").is_match(name) => passed,
            _ if call.holder().is_some() && !receiver.is(value::RECORDS) => receiver.without(value::OPEN_KEYS | value::CONTAINER),
            _ => Value::default(),
        }
    }
}
