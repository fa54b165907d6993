//! A domain is checked before it is sent, because one that is dropped or misread matches every
//! record.

use sdd_base::{refuse, text};
use serde_json::Value;

use crate::error::Result;

const OPERATORS: [&str; 24] = [
    "=",
    "!=",
    "<>",
    "==",
    ">",
    ">=",
    "<",
    "<=",
    "=?",
    "in",
    "not in",
    "like",
    "not like",
    "ilike",
    "not ilike",
    "=like",
    "not =like",
    "=ilike",
    "not =ilike",
    "child_of",
    "parent_of",
    "any",
    "not any",
    "access",
];

/// Refuses a domain that is not well formed.
pub fn check(domain: &[Value]) -> Result<()> {
    // Read from the end, each operator needs its operands among the terms after it.
    let mut terms = 0_usize;
    for item in domain.iter().rev() {
        let operands = match item.as_str() {
            Some("&" | "|") => 2,
            Some("!") => 1,
            _ => {
                check_term(item)?;
                0
            }
        };
        if terms < operands {
            refuse!(
                "In the domain, {} lacks an operand. Operators come before their terms.",
                show(item)
            );
        }
        // An operator and its operands are one term to what stands before them.
        terms = terms - operands + 1;
    }
    Ok(())
}

/// Checks one `[field, operator, value]`.
fn check_term(term: &Value) -> Result<()> {
    let (operator, value) = match term.as_array().map(Vec::as_slice) {
        Some([field, Value::String(operator), value]) if can_be_compared(field) => {
            (operator, value)
        }
        _ => refuse!(
            "{} is not a domain term. A domain is a list such as [[\"state\",\"=\",\"sale\"]].",
            show(term)
        ),
    };
    let operator = operator.to_lowercase();
    if !OPERATORS.contains(&operator.as_str()) {
        refuse!(
            "The domain term {} has an unknown operator. Use one of: {}.",
            show(term),
            OPERATORS.join(", ")
        );
    }
    if operator.ends_with("any")
        && let Some(inner) = value.as_array()
    {
        check(inner)?;
    }
    Ok(())
}

/// A field's name, or a number as in `[1, "=", 1]`, the term that is always true.
fn can_be_compared(field: &Value) -> bool {
    field.as_str().is_some_and(|name| !name.is_empty()) || field.is_u64()
}

fn show(item: &Value) -> String {
    text::clip(&item.to_string(), 120)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn refuses_what_it_cannot_understand() {
        let leaf = json!(["a", "=", 1]);
        for good in [
            json!([]),
            json!([leaf, leaf]),
            json!(["|", "!", leaf, leaf]),
            json!([[1, "=", 1]]),
            json!([["a", "any", [leaf]]]),
        ] {
            assert!(check(good.as_array().unwrap()).is_ok(), "{good}");
        }
        for bad in [
            leaf.clone(),
            json!([[]]),
            json!([[leaf]]),
            json!([leaf, "|", leaf]),
            json!([["a", "is", 1]]),
            json!([["a", "any", leaf]]),
            json!([["a", "NOT ANY", ["|", leaf]]]),
        ] {
            assert!(check(bad.as_array().unwrap()).is_err(), "{bad}");
        }
    }

    /// Reads a domain as Odoo does: from the front, counting the terms that must still follow.
    fn is_whole(domain: &[Value]) -> bool {
        let mut expected = 0_usize;
        for item in domain {
            expected = match item.as_str() {
                Some("&" | "|") => expected.max(1) + 1,
                Some(_) => expected.max(1),
                None => expected.saturating_sub(1),
            };
        }
        expected == 0 && domain.iter().filter_map(inner_domain).all(is_whole)
    }

    fn inner_domain(term: &Value) -> Option<&[Value]> {
        if !term[1].as_str()?.to_lowercase().ends_with("any") {
            return None;
        }
        term[2].as_array().map(Vec::as_slice)
    }

    #[test]
    fn fuzz_domains() {
        let samples = [
            r#"["|","!",["a","=",1],"&",["b","in",[1]],[1,"=",1]]"#,
            r#"[["l","any",["|",["a","=","x"],["b","<",2]]],["l","NOT ANY",["!",["a","=",1]]]]"#,
        ];
        sdd_base::fuzz::run(&samples, |text| {
            let domain: Vec<Value> = serde_json::from_str(text).unwrap_or_default();
            assert!(check(&domain).is_err() || is_whole(&domain));
        });
    }
}
