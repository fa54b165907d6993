//! A domain in words, as in `Status is "Draft" and Total is above 500`.

use odoo_client::fields::Field;
use odoo_facts::FieldKind;
use serde_json::Value;

use super::Labels;
use crate::phrase::{Phrase, say};

/// A longer domain is only counted. Nobody could follow it in a sentence.
const MAX_ITEMS: usize = 40;
const VALUES_SHOWN: usize = 10;
const VALUE_CHARS: usize = 120;

#[derive(Clone, Copy, PartialEq)]
enum Joint {
    And,
    Or,
}

struct Part {
    words: Phrase,
    /// What joins its terms, if it has several.
    joint: Option<Joint>,
}

impl Part {
    fn single(words: Phrase) -> Self {
        Self { words, joint: None }
    }

    /// In brackets, if it would otherwise be misread beside `joint`.
    fn beside(self, joint: Joint) -> Phrase {
        match self.joint {
            Some(own) if own != joint => say!("evidence.domain.group", terms = self.words),
            _ => self.words,
        }
    }

    fn joined(self, joint: Joint, other: Self) -> Self {
        let (first, second) = (self.beside(joint), other.beside(joint));
        let words = match joint {
            Joint::And => say!("evidence.domain.and", first, second),
            Joint::Or => say!("evidence.domain.or", first, second),
        };
        let joint = Some(joint);
        Self { words, joint }
    }
}

/// `None` for a domain that matches every record.
pub fn in_words(model: &str, domain: &[Value], labels: &Labels) -> Option<Phrase> {
    Reader {
        model: Some(model),
        labels,
    }
    .domain(domain)
}

struct Reader<'a> {
    /// `None` behind a link whose model is not known.
    model: Option<&'a str>,
    labels: &'a Labels<'a>,
}

impl Reader<'_> {
    fn domain(&self, domain: &[Value]) -> Option<Phrase> {
        if domain.len() > MAX_ITEMS {
            let count = domain.iter().filter(|item| item.is_array()).count();
            return Some(say!("evidence.domain.long", count));
        }
        // Read from the end, an operator takes the parts that were read last.
        let mut parts: Vec<Part> = Vec::new();
        for item in domain.iter().rev() {
            let part = match item.as_str() {
                Some("&") => parts.pop()?.joined(Joint::And, parts.pop()?),
                Some("|") => parts.pop()?.joined(Joint::Or, parts.pop()?),
                Some(_) => Part::single(say!("evidence.domain.not", terms = parts.pop()?.words)),
                None => Part::single(self.term(item)),
            };
            parts.push(part);
        }
        let all = parts.into_iter().rev();
        Some(all.reduce(|all, next| all.joined(Joint::And, next))?.words)
    }

    fn term(&self, term: &Value) -> Phrase {
        let (name, operator, operand) = (&term[0], &term[1], &term[2]);
        let (field, known) = match name.as_str() {
            Some(path) => self.labels.path(self.model, path),
            None => (name.to_string(), None),
        };
        let operator = operator.as_str().unwrap_or_default().to_lowercase();
        if let Some(words) = presence(&field, &operator, operand, known.as_ref()) {
            return words;
        }
        let Some(inner) = operand.as_array().filter(|_| operator.ends_with("any")) else {
            return comparison(field, &operator, self.value(operand, known.as_ref()));
        };
        let linked = Reader {
            model: known.as_ref().and_then(|field| field.relation.as_deref()),
            labels: self.labels,
        };
        match (linked.domain(inner), operator.as_str()) {
            (Some(terms), "any") => say!("evidence.domain.any", field, terms),
            (Some(terms), _) => say!("evidence.domain.not_any", field, terms),
            (None, "any") => say!("evidence.domain.set", field),
            (None, _) => say!("evidence.domain.empty", field),
        }
    }

    fn value(&self, value: &Value, field: Option<&Field>) -> Phrase {
        let choices = field.map_or(&[][..], |field| &field.selection);
        let choice = choices.iter().find(|(key, _)| key == value);
        let linked = field.and_then(|field| field.relation.as_deref());
        let record = linked.zip(value.as_i64());
        if let Some(name) = record.and_then(|(model, id)| self.labels.record(model, id)) {
            return Phrase::quote(&name, VALUE_CHARS);
        }
        match choice.map_or(value, |(_, label)| label) {
            Value::String(text) => Phrase::quote(text, VALUE_CHARS),
            Value::Array(items) => {
                let items = items.iter().map(|item| self.value(item, field));
                Phrase::list(items.collect::<Vec<_>>(), VALUES_SHOWN)
            }
            Value::Bool(false) | Value::Null => say!("evidence.domain.nothing"),
            other => other.to_string().into(),
        }
    }
}

/// For a term that only asks whether a field is ticked or filled in.
fn presence(field: &str, operator: &str, operand: &Value, known: Option<&Field>) -> Option<Phrase> {
    let compared = operand.as_bool().or(operand.is_null().then_some(false))?;
    let is_set = match operator {
        "=" | "==" => compared,
        "!=" | "<>" => !compared,
        _ => return None,
    };
    let is_checkbox = known.is_some_and(|field| field.kind() == FieldKind::Boolean);
    Some(match (is_checkbox, is_set) {
        (true, true) => say!("evidence.domain.ticked", field),
        (true, false) => say!("evidence.domain.unticked", field),
        (false, true) => say!("evidence.domain.set", field),
        (false, false) => say!("evidence.domain.empty", field),
    })
}

fn comparison(field: String, operator: &str, value: Phrase) -> Phrase {
    match operator {
        "=" | "==" => say!("evidence.domain.is", field, value),
        "!=" | "<>" => say!("evidence.domain.is_not", field, value),
        ">" => say!("evidence.domain.above", field, value),
        ">=" => say!("evidence.domain.at_least", field, value),
        "<" => say!("evidence.domain.below", field, value),
        "<=" => say!("evidence.domain.at_most", field, value),
        "in" => say!("evidence.domain.in", field, value),
        "not in" => say!("evidence.domain.not_in", field, value),
        "like" | "ilike" => say!("evidence.domain.contains", field, value),
        "not like" | "not ilike" => say!("evidence.domain.lacks", field, value),
        "=like" | "=ilike" => say!("evidence.domain.fits", field, value),
        "not =like" | "not =ilike" => say!("evidence.domain.misfits", field, value),
        "child_of" => say!("evidence.domain.child_of", field, value),
        "parent_of" => say!("evidence.domain.parent_of", field, value),
        _ => say!("evidence.domain.other", field, operator, value),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn words(domain: Value) -> Option<String> {
        let words = in_words("book", domain.as_array()?, &Labels::default())?;
        Some(words.to_string())
    }

    #[test]
    fn brackets_keep_the_meaning_of_the_operators() {
        let [one, two, three] = [1, 2, 3].map(|number| json!(["n", "=", number]));
        for (domain, expected) in [
            (json!([one, two, three]), "n is 1 and n is 2 and n is 3"),
            (
                json!(["|", one, two, three]),
                "(n is 1 or n is 2) and n is 3",
            ),
            (
                json!(["|", one, "&", two, three]),
                "n is 1 or (n is 2 and n is 3)",
            ),
            (json!(["!", "|", one, two]), "not (n is 1 or n is 2)"),
        ] {
            assert_eq!(words(domain).unwrap(), expected);
        }
        assert_eq!(words(json!([])), None);
    }

    #[test]
    fn each_kind_of_term_reads_as_a_clause() {
        for (term, expected) in [
            (json!(["a.b", "!=", false]), "a / b is set"),
            (json!(["a", "=", false]), "a is not set"),
            (
                json!(["a", "not in", ["x", false]]),
                "a is none of \"x\", (empty)",
            ),
            (json!(["a", "ILIKE", "x"]), "a contains \"x\""),
            (
                json!(["a", "any", [["b", ">", 1.5]]]),
                "a has a record where (b is above 1.5)",
            ),
        ] {
            assert_eq!(words(json!([term])).unwrap(), expected);
        }
        let long = json!(vec![json!(["a", "=", 1]); 41]);
        assert_eq!(
            words(long).unwrap(),
            "41 conditions hold, which evidence.json lists"
        );
    }
}
