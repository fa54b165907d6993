//! The results of functions outside the module: which ones clean a value, and which pass it on.

use sdd_base::text::regex;

use super::call::Call;
use super::run::{Frame, Run};
use super::value::{Origin, Value};
use super::{harm, traits};
use crate::addons::python::last_name;

/// The result of a call that is neither to the module's own code nor to a method of records.
pub fn of_other_call<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, call: &Call<'a>) -> Value<'a> {
    if is_predictable(call) {
        return Value::default().with_guessable_at(Some(frame.unit.line(call.node)));
    }
    let known = cleaned(call)
        .or_else(|| new_object(frame, call))
        .or_else(|| built_text(call));
    if let Some(result) = known {
        return result;
    }
    if let Some(added) = added_to_receiver(call) {
        if let Some(container) = call.holder() {
            run.add_to(frame, container, added);
        }
        return Value::default();
    }
    // The answer of another server is not the caller's.
    if call.receiver.is(traits::HTTP_CLIENT) {
        return Value::default();
    }
    passed_on(frame, call)
}

fn is_predictable(call: &Call) -> bool {
    let is_random = call.path.starts_with("random.") && call.name != "SystemRandom";
    is_random
        || matches!(
            call.path.as_str(),
            "uuid.uuid1" | "time.time" | "time.time_ns"
        )
}

/// A value that is made from the receiver and all the arguments.
fn from_operands<'a>(call: &Call<'a>) -> Value<'a> {
    call.receiver.or(call.any_given()).part()
}

/// The result of a function that converts, escapes or quotes.
fn cleaned<'a>(call: &Call<'a>) -> Option<Value<'a>> {
    let is_for_shell = call.path.starts_with("shlex.") || call.path.starts_with("pipes.");
    Some(match call.name.as_str() {
        "int" | "float" | "bool" | "len" | "round" | "abs" | "sum" | "UUID" | "Decimal" => {
            call.positional(0).part().safe_for(harm::TEXT)
        }
        // If its argument is unsafe, that is reported here, and not again further on.
        "Markup" => call.positional(0).safe_for(harm::HTML).with(traits::MARKUP),
        "escape" | "html_escape" | "html_sanitize" | "plaintext2html" | "nl2br" | "clean"
            if call.path != "re.escape" =>
        {
            let escaped = from_operands(call).safe_for(harm::HTML);
            escaped.without(traits::HAS_TAGS).with(traits::MARKUP)
        }
        "quote" | "join" if is_for_shell => from_operands(call).safe_for(harm::SHELL),
        "quote" | "quote_plus" | "url_quote" | "url_quote_plus" | "urlencode" | "url_encode"
        | "slugify" | "slug" | "_slug" | "_slugify" | "keep_query" => {
            from_operands(call).safe_for(harm::TEXT)
        }
        "basename" | "secure_filename" | "safe_join" | "file_path" | "clean_filename" => {
            from_operands(call).safe_for(harm::PATH)
        }
        "SQL" | "identifier" | "Identifier" | "Literal" | "mogrify" | "quote_ident"
        | "Placeholder" => Value::of(traits::MARKUP),
        "hexdigest" | "digest" | "strftime" | "isoformat" | "to_date" | "to_datetime"
        | "to_string" | "from_string" | "strptime" | "date" | "hex" => {
            from_operands(call).only_guessable()
        }
        _ => return None,
    })
}

/// The result of a function that gives a path, an HTTP client or the request's data.
fn new_object<'a>(frame: &Frame<'a>, call: &Call<'a>) -> Option<Value<'a>> {
    Some(match call.name.as_str() {
        "realpath" | "abspath" | "normpath" | "resolve" => {
            let kind = call.receiver.traits_among(traits::FILE_PATH);
            from_operands(call).with(traits::RESOLVED | kind)
        }
        "Path" | "PurePath" | "joinpath" => from_operands(call).with(traits::FILE_PATH),
        "Session" | "session" | "Client" if regex!(r"^(requests|httpx)\.").is_match(&call.path) => {
            Value::of(traits::HTTP_CLIENT)
        }
        "get_json_data" | "get_http_params" | "get_json" | "get_data"
            if call.path.contains("request") =>
        {
            let data = Value::from(Origin::Caller, frame.code(call.node));
            data.with(traits::OPEN_KEYS | traits::CONTAINER)
        }
        _ => return None,
    })
}

/// The result of a function that puts text together.
fn built_text<'a>(call: &Call<'a>) -> Option<Value<'a>> {
    let first = call.positional(0);
    Some(match call.name.as_str() {
        "format" | "format_map" | "replace" | "substitute" => {
            let inserted = call.any_given().without(traits::MARKUP | traits::RECORDS);
            call.receiver.joined(inserted)
        }
        "_" | "_lt" | "gettext" => {
            let translated = first.joined(call.any_given().part());
            if call.node.arguments.len() > 1 {
                translated
            } else {
                translated.without(traits::BUILT)
            }
        }
        "join" if call.path.starts_with("os.path") => from_operands(call).with(traits::BUILT),
        "join" => call.receiver.joined(first.without(traits::MARKUP)),
        // The second address can replace the host of the first.
        "urljoin" | "url_join" => first.part().or(call.any_given().part()),
        _ => return None,
    })
}

/// What the call puts into the list, set or dictionary that it is a method of.
fn added_to_receiver<'a>(call: &Call<'a>) -> Option<Value<'a>> {
    match call.name.as_str() {
        "append" | "extend" | "insert" | "add" | "setdefault" => Some(call.any_given().part()),
        "update" => {
            let keys = call.positional(0).traits_among(traits::OPEN_KEYS);
            Some(call.any_given().part().with(keys))
        }
        _ => None,
    }
}

/// Only what is known to pass on its argument does so. Any other function is taken to make its own
/// result.
fn passed_on<'a>(frame: &Frame<'a>, call: &Call<'a>) -> Value<'a> {
    let first = call.positional(0);
    let receiver = call.receiver;
    match call.name.as_str() {
        // The key does not reach the result: a lookup in a fixed dictionary is a check.
        "get" | "pop" | "getlist" => receiver.item().or(call.argument(1, "default")),
        "dict" | "copy" | "deepcopy" | "to_dict" | "items" | "list" | "tuple" | "sorted" => {
            let items = receiver.or(first).or(call.any_given().part());
            items.with(traits::CONTAINER)
        }
        "dumps" => from_operands(call).without(traits::BUILT | traits::HAS_TAGS),
        "loads" | "literal_eval" => first.part().with(traits::OPEN_KEYS | traits::CONTAINER),
        "map" if maps_to_safe_values(call) => from_operands(call).safe_for(harm::TEXT),
        "sub" if keeps_only_some_characters(frame, call) => {
            from_operands(call).safe_for(harm::TEXT)
        }
        "getattr" => first.without(traits::OPEN_KEYS),
        "super" => {
            let own = frame.variables.get("self").copied().unwrap_or_default();
            first.without(traits::OPEN_KEYS).or(own.only_traits())
        }
        name if keeps_content(name) => from_operands(call),
        _ if call.holder().is_some() && !receiver.is(traits::RECORDS) => receiver.item(),
        _ => Value::default(),
    }
}

fn maps_to_safe_values(call: &Call) -> bool {
    let function = call.first_expr().map(last_name);
    matches!(function, Some("int" | "float" | "escape" | "quote"))
}

/// Whether the pattern of a `re.sub` matches everything outside some class of characters.
fn keeps_only_some_characters(frame: &Frame, call: &Call) -> bool {
    let negated_class = regex!(r"\[\^|\\W|\\D");
    call.first_expr()
        .is_some_and(|pattern| negated_class.is_match(frame.code(pattern)))
}

fn keeps_content(function: &str) -> bool {
    let known = regex!(concat!(
        r"^(str|repr|bytes|ustr|unquote\w*|url_unquote\w*|b64decode|urlsafe_b64decode|decodebytes",
        r"|next|iter|enumerate|zip|filter|map|reversed|set|min|max|dedent|url_?parse|urlsplit",
        r"|unescape|BytesIO|StringIO|md5|sha\d+|dirname|expanduser|splitext|Request|sub)$",
    ));
    known.is_match(function)
}
