//! A domain is checked before it is sent, because one that is dropped or misread matches every record.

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

pub fn check(domain: &[Value]) -> Result<()> {
    // Read from the end, each operator needs its operands among the terms after it.
    let mut terms = 0_usize;
    for item in domain.iter().rev() {
        let shown = || text::clip(&item.to_string(), 120);
        match (item.as_str(), item.as_array().map(Vec::as_slice)) {
            (Some("&" | "|"), _) if terms >= 2 => terms -= 1,
            (Some("!"), _) if terms >= 1 => {}
            (Some("&" | "|" | "!"), _) => {
                refuse!(
                    "In the domain, {} lacks an operand. Operators come before their terms.",
                    shown()
                )
            }
            (_, Some([field, Value::String(operator), value]))
                if field.as_str().is_some_and(|name| !name.is_empty()) || field.is_u64() =>
            {
                let operator = operator.to_lowercase();
                if !OPERATORS.contains(&operator.as_str()) {
                    refuse!(
                        "The domain term {} has an unknown operator. Use one of: {}.",
                        shown(),
                        OPERATORS.join(", ")
                    );
                }
                if let Some(inner) = value.as_array().filter(|_| operator.ends_with("any")) {
                    check(inner)?;
                }
                terms += 1;
            }
            _ => refuse!(
                "{} is not a domain term. A domain is a list such as [[\"state\",\"=\",\"sale\"]].",
                shown()
            ),
        }
    }
    Ok(())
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

    #[test]
    fn fuzz_domains() {
        /// As Odoo reads one: from the front, counting the terms that are still owed.
        fn is_whole(domain: &[Value]) -> bool {
            let owed = domain
                .iter()
                .fold(0, |owed: usize, item| match item.as_str() {
                    Some("&" | "|") => owed.max(1) + 1,
                    Some(_) => owed.max(1),
                    None => owed.saturating_sub(1),
                });
            let inner = domain.iter().filter(|term| {
                term[1]
                    .as_str()
                    .is_some_and(|word| word.to_lowercase().ends_with("any"))
            });
            owed == 0
                && inner
                    .filter_map(|term| term[2].as_array())
                    .all(|domain| is_whole(domain))
        }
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
