//! The values that operators and literals make from values that are already known.

use ruff_python_ast::{Expr, ExprBinOp, ExprSubscript, Operator};
use sdd_base::text::regex;

use super::run::{Frame, Run};
use super::syntax::text_of;
use super::value::Value;
use super::{harm, traits};
use crate::addons::python::last_name;

pub fn binary<'a>(frame: &Frame, node: &ExprBinOp, left: Value<'a>, right: Value<'a>) -> Value<'a> {
    match node.op {
        Operator::Mod if text_of(&node.left).is_some_and(formats_only_numbers) => left,
        Operator::Mod => left.joined(right.without(traits::MARKUP | traits::RECORDS)),
        // As in `base_url + "/api/"`.
        Operator::Add if right.is(traits::ANCHORED) && !left.lets_caller(harm::URL) => {
            left.joined(right).with(traits::ANCHORED)
        }
        // The clock and a number of seconds give a time, not a token.
        Operator::Add if adds_to_clock(frame, node) => Value::default(),
        Operator::Add => left.joined(right),
        Operator::Div if left.is(traits::FILE_PATH) => {
            left.or(right.part()).without(traits::RESOLVED)
        }
        Operator::BitOr | Operator::BitAnd => left.or(right),
        // As in `"%s, " * count`.
        Operator::Mult if left.is_harmless() => left,
        // The rest is arithmetic.
        _ => left.or(right).safe_for(harm::TEXT),
    }
}

fn formats_only_numbers(format: &str) -> bool {
    !regex!(r"%(\(\w+\))?[-\d.]*[sra]").is_match(format)
}

fn adds_to_clock(frame: &Frame, sum: &ExprBinOp) -> bool {
    frame.code(&*sum.left).contains("time()") && !frame.code(sum).contains("str(")
}

/// The value of an f-string with this `code`, from those of its parts.
pub fn f_string<'a>(code: &str, parts: &[Value<'a>]) -> Value<'a> {
    let Some((&first, rest)) = parts.split_first() else {
        return Value::of(traits::BUILT);
    };
    // A fixed base from a variable, then a slash, is as good as a literal host.
    let has_fixed_base =
        !first.lets_caller(harm::URL) && regex!(r#"^\w*['"]+\{[^}]*\}/"#).is_match(code);
    let mut text = first;
    for &part in rest {
        if has_fixed_base {
            text = text.with(traits::ANCHORED);
        }
        text = text.joined(part);
    }
    text.with(traits::BUILT)
}

/// The value of `whole[key]`.
pub fn subscript<'a>(
    run: &Run,
    frame: &Frame,
    node: &ExprSubscript,
    whole: Value<'a>,
    key: Value<'a>,
) -> Value<'a> {
    if whole.is(traits::RECORDS) {
        let caller_chooses_model = last_name(&node.value) == "env" && key.is_callers_text();
        if caller_chooses_model {
            return whole.or(key.part()).with(traits::OPEN_KEYS);
        }
        return whole;
    }
    if is_query_key(frame.code(&*node.slice)) && !whole.is(traits::OPEN_KEYS) {
        return whole.query().without(traits::CONTAINER);
    }
    if run.route.is_some() {
        return whole.item();
    }
    // An item of what RPC sends may be another dictionary, with keys of the caller's choice.
    whole.without(traits::CONTAINER)
}

/// Whether it is the index or the key under which a query stands beside its parameters.
pub fn is_query_key(code: &str) -> bool {
    matches!(code.trim_matches(['"', '\'']), "0" | "sql" | "query")
}

/// The value of a list, a tuple or a set. `any_item` is what any of its `items` may be.
pub fn sequence<'a>(items: &[Expr], any_item: Value<'a>) -> Value<'a> {
    let mut whole = any_item
        .without(traits::RECORDS | traits::ANCHORED)
        .with(traits::CONTAINER);
    // `create` also takes a list of dictionaries.
    let wraps_dictionary = items.len() == 1 && any_item.is(traits::CONTAINER);
    if !wraps_dictionary {
        whole = whole.without(traits::OPEN_KEYS);
    }
    if is_scoping_condition(items) {
        whole = whole.with(traits::SCOPED);
    }
    whole
}

/// Whether it is a condition of a domain that keeps it to what the caller may see.
fn is_scoping_condition(items: &[Expr]) -> bool {
    let [field, operator, _] = items else {
        return false;
    };
    let scoping_field = regex!(r"token|uuid|secret|published|public|hash|key$");
    matches!(text_of(operator), Some("=" | "in"))
        && text_of(field).is_some_and(|field| scoping_field.is_match(field))
}
