//! The usual ways in which Python code checks a value, and what each of them proves.

use ruff_python_ast::Expr;
use sdd_base::text::regex;

use super::harm::{self, Harms};
use super::run::Frame;
use super::traits;
use super::value::Value;
use crate::addons::python::{free_names, last_name};

/// Whether a function of this name, called for no result, is taken to check its arguments.
pub fn raises_on_bad_argument(function: &str) -> bool {
    let is_subprocess = function.starts_with("check_call") || function == "check_output";
    !is_subprocess && regex!(r"check|valid|ensure|assert|verify").is_match(function)
}

/// Whether a true result of a function of this name is taken to say that its arguments are safe.
pub fn approves_argument(function: &str) -> bool {
    regex!(r"^(full)?match$|valid|safe|allowed|^_?is_local").is_match(function)
}

/// Whether a function of this name is taken to check who is calling.
pub fn checks_caller(function: &str) -> bool {
    let check = regex!(concat!(
        r"consteq|compare_digest|check_access|has_access|has_group|_access$",
        r"|_is_(admin|system|internal)",
        r"|(verify|check|valid)\w*(token|sign|hash|hmac|origin|auth|secret|key)",
        r"|authenticate|_from_(token|request|context)|_with_access|^_check_",
    ));
    check.is_match(function)
}

/// Whether an instance of this class holds no free text.
pub fn is_safe_type(class: &Expr) -> bool {
    matches!(last_name(class), "int" | "float" | "bool" | "SQL")
}

/// The harms that `text` cannot do once it is known to start with `prefix`.
pub fn prevented_by_prefix(frame: &Frame, text: Value, prefix: Option<&Expr>) -> Harms {
    let mut harms = harm::NONE;
    // A path that still has `..` in it can leave the folder that it starts with.
    if text.is(traits::RESOLVED) {
        harms |= harm::PATH;
    }
    // Any host can follow `/` or `https://`.
    let without_host = regex!(r#"^\(?['"](/|https?:?/*)['"]"#);
    if !prefix.is_some_and(|prefix| without_host.is_match(frame.code(prefix))) {
        harms |= harm::URL;
    }
    harms
}

/// A check of a URL's host or of a path's root also makes the whole URL or path safe.
pub fn extend_to_whole<'a>(frame: &mut Frame<'a>, checked: &'a Expr, harms: Harms) {
    let part = frame.behind_name(checked);
    let Some(decided) = harms_decided_by(frame, part) else {
        return;
    };
    let harms = harms & decided;
    let mut names = free_names(part);
    if harms == harm::URL {
        // As in `parts = urlparse(url)`, before a check of `parts.netloc`.
        let sources = names.iter().filter_map(|name| frame.assigned.get(name));
        let earlier: Vec<_> = sources.flat_map(|source| free_names(source)).collect();
        names.extend(earlier);
    }
    for name in names {
        if let Some(value) = frame.variables.get_mut(name) {
            *value = value.safe_for(harms);
        }
    }
}

/// The harms of a whole value that depend only on this part or form of it.
fn harms_decided_by(frame: &Frame, part: &Expr) -> Option<Harms> {
    let host_or_root = regex!(r"\.(netloc|hostname|host)\b|(commonpath|dirname|parents?)\b");
    if let Some(found) = host_or_root.captures(frame.code(part)) {
        let is_host = found.get(1).is_some();
        return Some(if is_host { harm::URL } else { harm::PATH });
    }
    let method = last_name(&part.as_call_expr()?.func);
    matches!(method, "lower" | "upper" | "strip").then_some(harm::ALL)
}
