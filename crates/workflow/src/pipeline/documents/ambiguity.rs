//! Wording in a requirement that two readers would understand differently. It is advice only.

use regex::Regex;
use sdd_base::text::{self, regex};

use super::requirements::Requirement;

struct Rule {
    name: &'static str,
    /// The ambiguous words.
    words: &'static Regex,
    /// What makes those words clear, if the sentence has it too.
    unless: Option<&'static Regex>,
    advice: &'static str,
}

struct Ambiguity {
    rule: &'static str,
    words: String,
    advice: &'static str,
}

fn rules() -> [Rule; 5] {
    [
        Rule {
            name: "unquantified-adjective",
            words: regex!(concat!(
                r"(?i)\b(fast|quick(ly)?|slow|efficient(ly)?|easy|easily|intuitive|user-friendly",
                r"|robust|scalable|large|r[aá]pid[oa]s?|r[aá]pidamente|eficientes?",
                r"|f[aá]cil(mente)?|intuitiv[oa]|escalable)\b|快速|高效|易用|友好",
            )),
            unless: Some(regex!("[0-9]")),
            advice: "give a number that a test can measure",
        },
        Rule {
            name: "placeholder",
            words: regex!(
                r"\b(TODO|TBD|TBC|FIXME|XXX)\b|\?\?\?|(?i)to be (defined|decided)|por definir|待定"
            ),
            unless: None,
            advice: "decide it, or ask the person",
        },
        Rule {
            name: "vague-quantifier",
            words: regex!(concat!(
                r"(?i)\b(some|several|many|few|various|etc|as needed|appropriate",
                r"|algun[oa]s|vari[oa]s|much[oa]s|poc[oa]s)\b|一些|若干|等等",
            )),
            unless: None,
            advice: "say which, or how many",
        },
        Rule {
            name: "passive-no-actor",
            words: regex!(concat!(
                r"(?i)\b(must|shall|should|will|can) be (\w+ed|sent|shown|done|made)\b",
                r"|\b(debe|deber[aá])n? ser \w+[ai]d[oa]s?\b",
            )),
            unless: Some(regex!(r"(?i)\b(by|por)\b")),
            advice: "say who or what does it",
        },
        Rule {
            name: "compound-requirement",
            words: regex!(concat!(
                r"(?i)\b(must|shall|should|deben?)\b.*\b(and|or|y|o)\b",
                r".*\b(must|shall|should|deben?)\b|\band/or\b|\by/o\b",
            )),
            unless: None,
            advice: "split it, so that each part can pass or fail alone",
        },
    ]
}

/// A line for each ambiguity in the requirements.
pub fn findings(requirements: &[Requirement]) -> Vec<String> {
    let mut findings = Vec::new();
    for Requirement { id, line, text, .. } in requirements {
        for Ambiguity {
            rule,
            words,
            advice,
        } in ambiguities_in(text)
        {
            let words = text::quote(&words, 60);
            findings.push(format!("{rule} spec.md:{line} {id} {words}: {advice}"));
        }
    }
    findings
}

fn ambiguities_in(requirement: &str) -> Vec<Ambiguity> {
    // Neither the criterion's own number nor a name in backticks says anything about the wording.
    let sentence = regex!(r"(?i)^\W*AC\W?\d+\w?|`[^`]*`").replace_all(requirement, "");
    let mut found = Vec::new();
    for rule in rules() {
        if rule.unless.is_some_and(|clear| clear.is_match(&sentence)) {
            continue;
        }
        if let Some(words) = rule.words.find(&sentence) {
            found.push(Ambiguity {
                rule: rule.name,
                words: words.as_str().to_owned(),
                advice: rule.advice,
            });
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::ambiguities_in;

    #[test]
    fn each_rule_has_a_hit_and_a_near_miss() {
        for (rule, hit, miss) in [
            (
                "unquantified-adjective",
                "AC1: The list loads fast",
                "AC1: The list loads fast, within 2 s",
            ),
            (
                "placeholder",
                "The limit is TBD",
                "Todo pedido tiene un límite",
            ),
            (
                "vague-quantifier",
                "Algunos usuarios aprueban",
                "Someone in `some` group approves",
            ),
            (
                "passive-no-actor",
                "Orders must be approved",
                "Orders must be approved by a manager",
            ),
            (
                "compound-requirement",
                "It must save and must print",
                "It must save name and date",
            ),
        ] {
            let broken: Vec<_> = ambiguities_in(hit).iter().map(|found| found.rule).collect();
            assert_eq!(broken, [rule]);
            assert!(ambiguities_in(miss).is_empty(), "{miss}");
        }
    }
}
